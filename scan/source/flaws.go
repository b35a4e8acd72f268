package source

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

// The places where a tool's argument can do more than its author meant. Each has a fixed part
// that shows the intent: a folder, a program, a query, a token. Without it there is only a capability.

// flaws is a set of the ways in which an argument can be abused.
type flaws uint8

const (
	shellFlaw flaws = 1 << iota
	optionFlaw
	pathFlaw
	hostFlaw
	queryFlaw
	// quoteFlaw is leaving a string in double quotes. Only escaping clears it, so it is no part of anyFlaw.
	quoteFlaw
	// rootFlaw is naming any file on the machine. Only a test that the path lies in a folder clears it, so nor is this.
	rootFlaw
	anyFlaw = quoteFlaw - 1
)

//go:embed flaws.txt
var flawsText string

type flawData struct {
	envelopes, keepers, wholeMatchers, compilers, gitMethods table.Set
	roles, encodings                                         map[string]string
	checks, formats, signs, openArguments                    map[string]flaws
	samples                                                  map[flaws][]string
	programs                                                 map[string][]string
	validators, fileStems                                    []string
}

var flawTable = sync.OnceValue(func() *flawData {
	t := table.Parse(flawsText)
	named := map[string]flaws{"shell": shellFlaw, "option": optionFlaw, "path": pathFlaw, "host": hostFlaw, "query": queryFlaw, "any": anyFlaw}
	byWord := func(section string) map[string]flaws {
		index := map[string]flaws{}
		for word, flaw := range t.Index(section) {
			index[word] = named[flaw]
		}
		return index
	}
	d := &flawData{
		envelopes: t.Set("envelopes"), keepers: t.Set("keepers"), wholeMatchers: t.Set("whole-matchers"), compilers: t.Set("compilers"), gitMethods: t.Set("git-methods"),
		roles: t.Index("roles"), encodings: t.Index("encodings"), validators: t.Words("validators"), fileStems: t.Words("file-stems"), samples: map[flaws][]string{}, programs: map[string][]string{},
		checks: byWord("checks"), formats: byWord("formats"), signs: byWord("signs"), openArguments: byWord("open-arguments"),
	}
	for _, row := range t.Rows("samples") {
		d.samples[named[row[0]]] = row[1:]
	}
	for _, row := range t.Rows("programs") {
		d.programs[row[0]] = row[1:]
	}
	return d
})

func misuse(how fact.Misuse, argument *fact.Origin, at fact.Span, of ...string) fact.Effect {
	return fact.Effect{Kind: fact.Misused, At: at, Object: string(how), Content: argument.Detail, Args: of, Inputs: []*fact.Origin{argument}}
}

// opening returns the value that a string starts with, if that is not known.
func (in *interpreter) opening(s string) *value {
	first, _ := utf8.DecodeRuneInString(s)
	return in.holes[first]
}

// uncheckedIn finds an argument in a string that can still cause a flaw, and the text before it.
func (in *interpreter) uncheckedIn(s string, flaw flaws) (argument *fact.Origin, before string) {
	for i, r := range s {
		if fact.IsHole(r) {
			if argument = in.unchecked(in.holes[r].taint(), flaw); argument != nil {
				return argument, s[:i]
			}
		}
	}
	return nil, ""
}

// notePath records a path that is meant to stay in a folder, and need not.
func (in *interpreter) notePath(path *value, at fact.Span) {
	argument := in.unchecked(path.taint(), pathFlaw)
	if argument == nil {
		return
	}
	if test := in.barePrefix(argument.Detail); test.File != nil {
		in.emit(misuse(fact.BarePrefix, argument, test))
		return
	}
	if in.isAnyPath(path) {
		return
	}
	for _, p := range in.texts(path) {
		argument, base := in.uncheckedIn(p.text, pathFlaw)
		start := in.opening(base)
		isWorkingFolder := start != nil && start.madeBy != nil && text.ContainsAny(start.madeBy.name, "cwd", "Getwd", "current_dir") && utf8.RuneCountInString(base) == len("./")
		if strings.ContainsAny(base, `/\`) && strings.Trim(base, "~./") != "" && !isWorkingFolder && !strings.Contains(base, "://") {
			e := misuse(fact.Traversal, argument, at)
			e.Built = p.joined
			in.emit(e)
		}
	}
}

// joinPath joins the parts of a path, and remembers where.
func (in *interpreter) joinPath(parts []*value, c *call) *value {
	path := in.join(parts, "/")
	if at := c.span(); steers(path) {
		for _, option := range path.options() {
			option.joined = &at
		}
	}
	return path
}

// noteHandedPath takes unknown code whose name speaks of files to use the path that it is given.
func (in *interpreter) noteHandedPath(c *call) {
	if in.serving && slices.ContainsFunc(c.arg(0).options(), func(v *value) bool { return v.joined != nil }) && hasStem(strings.ToLower(c.name), flawTable().fileStems) {
		in.notePath(c.arg(0), c.span())
	}
}

// isAnyPath reports whether the caller may name the folder too.
func (in *interpreter) isAnyPath(path *value) bool {
	return slices.ContainsFunc(in.texts(path), func(p *value) bool { return steers(in.opening(p.text)) })
}

// notePathMethod looks at all the choices of a path object, whose method is then called on each by itself.
func (in *interpreter) notePathMethod(c *call) {
	method := in.library.methods.members[c.name]
	if method != nil && len(c.receiver.options()) > 1 && slices.Contains([]string{"read", "write", "open", "touch", "list", "delete"}, method.operation) {
		if argument := in.unchecked(c.receiver.taint(), pathFlaw); argument != nil && in.barePrefix(argument.Detail).File == nil && in.isAnyPath(c.receiver) {
			in.pass(c.receiver.taint(), pathFlaw)
		}
	}
}

// noteOptions records the arguments that a program may take for options.
func (in *interpreter) noteOptions(program string, words []string, at fact.Span) {
	valued, isRisky := flawTable().programs[program]
	operands := 0
	for i, word := range words {
		isValue := i > 0 && (slices.Contains(valued, words[i-1]) || program == "tar" && i == 1 && strings.HasSuffix(words[0], "f"))
		switch argument := in.unchecked(in.opening(word).taint(), optionFlaw); {
		case !isRisky, word == "--", word == "--end-of-options", program == "ssh" && operands > 0:
			return
		case isValue, strings.HasPrefix(word, "-"):
		case argument != nil && (flawTable().openArguments[argument.Detail] == optionFlaw || program == "git" && operands == 0):
			return // the caller is meant to say what it does
		case argument != nil:
			in.emit(misuse(fact.OptionInjection, argument, at, program))
			return
		default:
			operands++
		}
	}
}

// noteCommands looks at what a command line was found to do. It takes the arguments that
// have been checked out of a shell's input, and else leaves the flaw to be that of the shell.
func (in *interpreter) noteCommands(effects []fact.Effect, isShell bool) {
	if !in.serving {
		return
	}
	isAppleScript := len(effects) > 0 && effects[0].Object == "osascript" &&
		!slices.ContainsFunc(effects, func(e fact.Effect) bool { return e.Kind == fact.Run && e.Object != "osascript" })
	for i := range effects {
		if e := &effects[i]; e.Kind == fact.RunShell {
			e.Inputs = in.shellInputs(e.Object, e.Inputs, isAppleScript)
			isShell = isShell || e.Input(fact.ToolInput) != nil
		}
	}
	for _, e := range effects {
		if e.Kind == fact.Run && e.Steered && !isShell {
			in.noteOptions(e.Object, e.Args, e.At)
		}
	}
}

// shellInputs drops the tool's input from those of a command line whose program is fixed, if it has passed a check.
func (in *interpreter) shellInputs(line string, origins []*fact.Origin, isAppleScript bool) []*fact.Origin {
	if fact.StartsUnknown(strings.TrimSpace(line)) || !in.areCleared(origins, shellFlaw) && !in.staysInQuotes(line, origins, isAppleScript) {
		return origins
	}
	return withOneInput(origins, nil)
}

// noteGit looks at a call of a library that drives git.
func (in *interpreter) noteGit(c *call) {
	if !in.serving || len(c.node.Kids) == 0 {
		return
	}
	switch callee := c.scope.module.source(c.node.Kids[0]); {
	case strings.HasSuffix(callee, ".index.add"): // GitPython joins each to the working tree, and reads what that leads to
		if argument := in.unchecked(c.arg(0).taint(), pathFlaw); argument != nil {
			in.emit(misuse(fact.Traversal, argument, c.span()))
		}
	case in.language == fact.Python && strings.HasSuffix(callee, ".git."+c.name), in.language == fact.JavaScript && flawTable().gitMethods[c.name]:
		var words []string
		if c.name != "raw" && c.name != "execute" {
			words = []string{c.name}
		}
		for _, word := range in.argv(c.args) {
			choices := in.texts(word)
			words = append(words, choices[len(choices)-1].text)
		}
		in.noteOptions("git", words, c.span())
	}
}

// noteHost records a request that takes the server's credential wherever its caller says.
func (in *interpreter) noteHost(address string, carried []*fact.Origin, at fact.Span) {
	_, host, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		host = address
	}
	argument := in.unchecked(in.opening(host).taint(), hostFlaw)
	// With no scheme in sight, it may be a path under a base that was not followed.
	if argument == nil || !hasScheme && !text.ContainsAny(strings.ToLower(argument.Detail), "url", "uri", "host", "link", "server", "address") {
		return
	}
	for _, o := range carried {
		if o.Kind == fact.Variable && fingerprints.IsSecretName(o.Detail) || o.Kind == fact.Credential && !o.Guessed {
			in.emit(misuse(fact.RequestForgery, argument, at, o.Detail))
			return
		}
	}
}

var (
	queryText = text.Lazy(`(?is)^\s*(select\s|insert\s+into|update\s.*\sset\s|delete\s+from|drop\s|create\s|alter\s|with\s.*\sas|\([&|]?\(?\w+=)`)
	// surelyQuery is for a call whose name, such as run or get, does not show that it takes one.
	surelyQuery = text.Lazy(`(?is)^\s*(select\s.*\sfrom\s|insert\s+(or\s+\w+\s+)?into|update\s.*\sset\s|delete\s+from|(drop|create|alter)\s+table|pragma\s|(?-i:DESCRIBE|SHOW|EXPLAIN\s+SELECT)\s)`)
)

// injectsQuery reports whether a call is given a query with an unchecked argument in its text.
// A tool that takes a whole query is meant to run it, even inside one of its own.
func (in *interpreter) injectsQuery(a *api, c *call) bool {
	return slices.ContainsFunc(in.stringsIn(listOf(c.everything()...), 1), func(v *value) bool {
		if !steers(v) {
			return false
		}
		argument, before := in.uncheckedIn(v.text, queryFlaw)
		if argument == nil || flawTable().openArguments[argument.Detail] == queryFlaw && strings.HasSuffix(strings.TrimSpace(before), "(") {
			return false
		}
		return a.detail == "" && queryText().MatchString(v.text) || surelyQuery().MatchString(v.text)
	})
}

// noteServiceQuery looks at a call of a database's client.
func (in *interpreter) noteServiceQuery(c *call) {
	if in.serving && steers(c.arg(0)) && in.injectsQuery(&api{detail: "maybe"}, c.again(c.arg(0))) {
		in.emit(fact.Effect{Kind: fact.Query, At: c.span(), Object: c.name, Inputs: c.arg(0).taint()})
	}
}
