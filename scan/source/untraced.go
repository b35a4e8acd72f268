package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// Data can travel in ways that are not followed: through a queue, an event, an
// exception, a library. This file joins the two ends of such a trip, as a guess.

// A looseEnd is one end: a place that runs code of no known origin, or a call of
// unknown code that is handed a download.
type looseEnd struct {
	*call
	frame *frame
	// names are those of the function that runs the code, or of the one that is called.
	names []string
	// download is set at the second kind of end.
	download *fact.Origin
}

// noteUntraced remembers a call that runs code, if nothing is known of that code.
func (in *interpreter) noteUntraced(code *value, c *call) {
	m := c.scope.module
	if in.inTests || m.isBundle() || !fact.IsUnknown(code.text) || len(code.origins) > 0 {
		return
	}
	end := looseEnd{call: c, frame: in.frame}
	if answer := in.opening(code.text); answer.isRemoteService() && m.dependency == "" { // whoever can post there chooses the code
		end.guessRun(in.response(answer.handle.target, c).origins[0])
		return
	}
	if f := in.sweeping; f != nil {
		end.names = []string{cmp.Or(f.node.Func.Name, f.key), f.key}
	}
	in.untraced = append(in.untraced, end)
}

// joinLooseEnds takes code of no known origin to be what its file downloads or
// decodes, or a download that is handed to a function of its name.
func (in *interpreter) joinLooseEnds() {
	runners := map[string][]*module{}
	for _, end := range in.untraced {
		m := end.scope.module
		if m.foreign != nil && m.dependency == "" {
			end.guessRun(m.foreign)
		}
		for _, name := range end.names {
			if name == "exports" || name == "default" {
				name = path.Base(m.dependency)
			}
			if name != "" && !slices.Contains(runners[name], m) {
				runners[name] = append(runners[name], m)
			}
		}
	}
	for _, end := range in.handedDownloads {
		isUsed := func(m *module) bool {
			return m.dependency == "" || strings.Contains(end.scope.module.Text, strings.TrimSuffix(path.Base(m.dependency), ".py"))
		}
		if slices.ContainsFunc(end.names, func(name string) bool { return slices.ContainsFunc(runners[name], isUsed) }) {
			end.guessRun(end.download)
		}
	}
}

func (end looseEnd) guessRun(code *fact.Origin) {
	facts := end.frame.record()
	facts.Effects = append(facts.Effects, fact.Effect{Kind: fact.Evaluate, At: end.span(), Object: end.name, Inputs: fact.AsGuesses([]*fact.Origin{code})})
}

// mayEvaluate takes unknown code to run a download that it is handed whole, if its
// name or the option before says so. After a function or a fixed program, a download is data.
func (in *interpreter) mayEvaluate(c *call) {
	m := c.scope.module
	if m.dependency != "" || c.repeatsDownload || fact.Find(taintOf(c.everything()), fact.Download) == nil || in.onlyShowsOrKeeps(c) || isGivenWork(c) ||
		c.receiver != nil && c.receiver.madeBy != nil && in.library.notRunning[c.receiver.madeBy.name] {
		return
	}
	end := looseEnd{call: c, frame: in.frame, names: []string{c.name}}
	callee := c.calleeNode()
	if origin := m.spelling(callee); origin != "" {
		end.names = append(end.names, origin)
	}
	runs := slices.ContainsFunc(end.names, func(name string) bool { return in.library.runners[name] || !m.isBundle() && in.library.saysRun(name) })
	if c.name == "exec" && c.isMethod && in.language == fact.JavaScript { // a regular expression's, unless it is a module's
		runs = callee != nil && len(callee.Kids) > 0 && m.spelling(callee.Kids[0]) != "" && !isPattern(c.receiver)
	}
	if c.name == "$" { // a shell's takes a template, and a page's query takes parentheses
		runs = !strings.HasPrefix(m.source(c.node), "$(")
	}
	for _, word := range in.argv(c.everything()) {
		for _, s := range in.texts(word) {
			if end.download = fact.Find(s.origins, fact.Download); end.download != nil && fact.StartsUnknown(s.text) && (!end.download.Guessed || in.library.runners[c.name]) {
				if runs {
					end.guessRun(end.download)
				} else if !m.isBundle() {
					in.handedDownloads = append(in.handedDownloads, end)
				}
				return
			}
			runs = runs && !strings.Contains(s.text, " ") || in.library.codeOptions[s.text]
		}
	}
}

var dataArgument = text.Lazy(`^(?:[\w.]*(?:\bid|_id|Id|ID)$|JSON\.stringify\(|json\.dumps\()`)

// isGivenWork reports whether a call is handed a function to run, or is a method that starts from an identifier or a record, as a prepared statement does.
func isGivenWork(c *call) bool {
	last := c.arg(max(len(c.args)-1, 0))
	if c.arg(0).function() != nil || c.name == "Run" && last.function() != nil {
		return true
	}
	return c.isMethod && (c.name == "run" || c.name == "execute") && c.calleeNode() != nil && len(c.node.Kids) > 1 && dataArgument().MatchString(c.scope.module.source(c.node.Kids[1]))
}

var nameWords = text.Lazy(`[A-Z]?[a-z]+|[A-Z]+`)

// saysRun reports whether the name of a function or a package says that it runs what it is given.
func (l *library) saysRun(name string) bool {
	words := nameWords().FindAllString(name, -1)
	return len(words) > 0 && !l.notRunning[name] &&
		(l.runningVerbs[strings.ToLower(words[0])] || l.runningWords[strings.ToLower(words[len(words)-1])] || l.runningWords[name])
}

// calleeNode returns what is called, as it is written. A callback has none.
func (c *call) calleeNode() *program.Node {
	if c.node.Kind != program.Call && c.node.Kind != program.New || c.name == "" && c.node.Kids[0] != nil && c.node.Kids[0].Kind != program.Call {
		return nil
	}
	return c.node.Kids[0]
}

// spelling returns the name that an expression has where it comes from: that of
// an export, a package or a member. It sees through the file's own names for them.
func (m *module) spelling(n *program.Node) string {
	switch {
	case n == nil:
	case n.Kind == program.Name:
		return m.spellings[n.Text]
	case n.Kind == program.Import && len(n.Kids) > 0 && n.Kids[0].Text != "default":
		return n.Kids[0].Text
	case n.Kind == program.Import, n.Kind == program.Member:
		return path.Base(n.Text)
	case n.Kind == program.Call && len(n.Kids) == 2 && m.source(n.Kids[0]) == "require" && n.Kids[1] != nil:
		return path.Base(n.Kids[1].Text)
	}
	return ""
}

// isMadeOfConstants reports whether a string was put together by the code, out of its own literals alone.
func isMadeOfConstants(s *value) bool {
	return s.at.File == nil && len(s.origins) == 0 && !fact.HasHole(s.text)
}
