// Package makefile finds the commands of a Makefile, with its variables expanded as GNU make
// would. Every rule counts as run and every condition as both true and false.
package makefile

import (
	"maps"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A File is what a Makefile runs. Its facts hold the gaps, and the files that it includes.
type File struct {
	fact.Facts
	Commands []Command
}

// A Command is a line for a shell. In it, a variable that the file does not set is one of
// the shell's, and what $(shell) prints is a substitution.
type Command struct {
	fact.Snippet
	// Shell is the program that runs it, with its options, if the file names one.
	Shell string
}

type rule struct {
	targets, prerequisites string
	recipe                 []fact.Snippet
}

type reader struct {
	File
	// variables holds each value that a variable may have, unexpanded.
	variables map[string][]string
	// exported holds the place of each that a recipe may find in its environment.
	exported   map[string]fact.Span
	exportsAll bool
	rules      []*rule
	// current is the rule that a recipe's line would belong to.
	current      *rule
	recipePrefix string
	oneShell     bool
	// conditions counts those that are open.
	conditions int
	// at is the line that is being expanded, and work what expanding has cost.
	at          fact.Span
	work, depth int
	// choices are those that the line has led to so far.
	choices []choice
	// expanding holds the variables that are being expanded, and overridden those that no later value displaces.
	expanding, overridden map[string]bool
}

// Read reads a Makefile.
func Read(source fact.Snippet) *File {
	r := &reader{variables: map[string][]string{}, expanding: map[string]bool{}, overridden: map[string]bool{}, exported: map[string]fact.Span{}, recipePrefix: "\t"}
	r.read(source)
	for i := 0; i < len(r.rules); i++ { //nolint:intrange // a recipe may define more
		r.runRecipe(r.rules[i])
	}
	r.runExported()
	return &r.File
}

var (
	definition = text.Lazy(`^(?:(?:export|override|private)\s+)*define\s+([^\s=:+?!]+)\s*([:+?!]*=)?`)
	modifiers  = text.Lazy(`^(?:(?:export|override|private)\s+)*`)
	joint      = text.Lazy(`[ \t]*\\\n[ \t]*`)
	comment    = text.Lazy(`(?s)(^|[^\\])#.*`)
)

func (r *reader) read(source fact.Snippet) {
	for next := 0; next < len(source.Text) && r.spend(1); {
		last, _ := text.FindLine(source.Text, next, isComplete)
		line := source.Slice(next, next+len(strings.TrimSuffix(source.Text[next:last.End], "\n")))
		r.at, next = line.At, last.End
		if r.current != nil && strings.HasPrefix(line.Text, r.recipePrefix) {
			line.Text = strings.ReplaceAll(line.Text, "\n"+r.recipePrefix, "\n")[len(r.recipePrefix):]
			r.current.recipe = append(r.current.recipe, line)
			continue
		}
		plain := strings.TrimSpace(joint().ReplaceAllString(line.Text, " "))
		if found := definition().FindStringSubmatch(plain); found != nil {
			var body string
			body, next = definitionAt(source.Text, next)
			r.assign(found[1], found[2], body, false)
		} else if plain != "" && plain[0] != '#' {
			r.statement(plain, line)
		}
	}
}

// isComplete reports whether no backslash continues a line.
func isComplete(line string) bool {
	line = strings.TrimSuffix(line, "\n")
	return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 0
}

// definitionAt returns the lines from start up to their "endef", and the offset after that.
func definitionAt(s string, start int) (body string, end int) {
	open := 1
	closer, found := text.FindLine(s, start, func(line string) bool {
		if word := strings.TrimSpace(line); line[0] != '\t' && definition().MatchString(word) {
			open++
		} else if line[0] != '\t' && strings.HasPrefix(word+" ", "endef ") {
			open--
		}
		return open == 0
	})
	if !found {
		return "", start // make refuses it, so its lines are read as they stand
	}
	return strings.TrimSuffix(s[start:closer.Start], "\n"), closer.End
}

// statement reads a line that is no recipe's. plain is its text, with the continuations joined.
func (r *reader) statement(plain string, line fact.Snippet) {
	bare := strings.ReplaceAll(comment().ReplaceAllString(plain, "$1"), `\#`, "#")
	keyword, rest, _ := strings.Cut(strings.ReplaceAll(bare, "\t", " "), " ")
	mark := indexOutside(bare, "=:")
	switch {
	case mark >= 0 && !isConditional(keyword) && r.assignment(bare, false):
		r.current = nil
	case isConditional(keyword):
		r.conditions++
		r.expandAll(rest)
	case keyword == "export":
		r.exportsAll = r.exportsAll || rest == ""
		for name := range strings.FieldsSeq(r.expand(rest)) {
			r.exported[name] = line.At
		}
	case keyword == "else":
		r.expandAll(rest)
	case keyword == "endif":
		r.conditions = max(r.conditions-1, 0)
	case keyword == "include" || keyword == "-include" || keyword == "sinclude":
		for name := range strings.FieldsSeq(strings.Join(r.expandAll(rest), " ")) {
			r.References = append(r.References, fact.Reference{From: line.At, Path: name, Runs: true, As: fact.Make})
		}
	case keyword == "load" || keyword == "-load":
		r.Unread(line.At, "it loads native code into make")
	case r.current != nil && line.Text[0] == ' ' && !ruleHead().MatchString(bare): // a tab that a document has turned into spaces
		r.current.recipe = append(r.current.recipe, line)
	case mark >= 0:
		r.rule(plain, line)
	default:
		// What a call expands to is read in its turn. A bare command is one that a document shows.
		for _, expanded := range r.expandAll(bare) {
			if !strings.HasPrefix(bare, "$") {
				r.Commands = append(r.Commands, Command{Snippet: fact.Snippet{Text: expanded, At: line.At}})
			} else if expanded != bare && indexOutside(expanded, "=:") >= 0 {
				r.evaluate(expanded)
			}
		}
	}
}

var ruleHead = text.Lazy(`^[\w$(){}%./ -]+::?(?:\s|$)`)

func isConditional(keyword string) bool {
	keyword, _, _ = strings.Cut(keyword, "(")
	return slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, keyword)
}

// indexOutside returns the offset of the first of marks that is in no $(...), or -1.
func indexOutside(s, marks string) int {
	for i := 0; i < len(s); i++ {
		if s[i] == '$' && i+1 < len(s) {
			i = referenceEnd(s, i) - 1
		} else if strings.IndexByte(marks, s[i]) >= 0 {
			return i
		}
	}
	return -1
}

// assignment reads a line if it is an assignment, and reports whether it is.
func (r *reader) assignment(line string, isUncertain bool) bool {
	modified := modifiers().FindString(line)
	line = line[len(modified):]
	mark := indexOutside(line, "=:")
	if mark < 0 {
		return false
	}
	value, isAssignment := strings.CutPrefix(strings.TrimLeft(line[mark:], ":"), "=")
	name := strings.TrimRight(line[:mark], "+?!")
	if !isAssignment || indexOutside(strings.TrimSpace(name), " \t") >= 0 {
		return false
	}
	r.assign(name, line[len(name):len(line)-len(value)], strings.TrimLeft(value, " \t"), isUncertain)
	if strings.Contains(modified, "export") {
		r.exported[strings.TrimSpace(name)] = r.at
	}
	if strings.Contains(modified, "override") {
		r.overridden[strings.TrimSpace(name)] = true
	}
	return true
}

func (r *reader) assign(name, operator, value string, isUncertain bool) {
	name = strings.TrimSpace(r.expand(name))
	earlier, values := r.variables[name], []string{value}
	switch {
	case name == ".RECIPEPREFIX":
		r.recipePrefix = (r.expand(value) + "\t")[:1]
	case operator == "!=":
		value = "$(shell " + value + ")"
		fallthrough
	case strings.HasPrefix(operator, ":"):
		values = r.expandAll(value)
		for i := range values {
			values[i] = strings.ReplaceAll(values[i], "$", "$$")
		}
	case operator == "+=" && earlier != nil:
		for i := range earlier {
			if r.spend(len(earlier[i]) / 16) {
				earlier[i] += " " + value
			}
		}
		return
	}
	if isUncertain || r.conditions > 0 || operator == "?=" || r.overridden[name] {
		values = append(earlier, values...)
	}
	r.variables[name] = values
}

func (r *reader) rule(plain string, line fact.Snippet) {
	colon := indexOutside(plain, ":")
	if colon < 0 {
		return
	}
	rest, recipe := strings.TrimLeft(plain[colon:], ":"), ""
	if r.assignment(strings.TrimSpace(rest), true) { // for this target alone
		return
	}
	if end := indexOutside(rest, ";#"); end >= 0 {
		if rest[end] == ';' {
			recipe = rest[end+1:]
		}
		rest = rest[:end]
	}
	r.current = &rule{targets: strings.TrimSpace(r.expand(plain[:colon])), prerequisites: strings.TrimSpace(r.expand(rest))}
	r.rules = append(r.rules, r.current)
	r.exportsAll = r.exportsAll || r.current.targets == ".EXPORT_ALL_VARIABLES"
	r.oneShell = r.oneShell || r.current.targets == ".ONESHELL"
	if recipe != "" {
		r.current.recipe = []fact.Snippet{{Text: recipe, At: line.At}}
	}
}

var recipeMarks = text.Lazy(`(^|[^\\]\n)[ \t@+-]+`)

func (r *reader) runRecipe(rule *rule) {
	first, _, _ := strings.Cut(rule.prerequisites, " ")
	r.variables["@"], r.variables["<"] = strings.Fields(strings.ReplaceAll(rule.targets, "$", "$$")), []string{first}
	r.variables["^"], r.variables["+"], r.variables["?"] = []string{rule.prerequisites}, []string{rule.prerequisites}, []string{rule.prerequisites}
	lines := rule.recipe
	if r.oneShell && len(lines) > 1 {
		var whole strings.Builder
		for _, line := range lines {
			whole.WriteString(line.Text + "\n")
		}
		at := lines[0].At
		at.End = max(at.End, lines[len(lines)-1].At.End)
		lines = []fact.Snippet{{Text: whole.String(), At: at}}
	}
	for _, line := range lines {
		r.at = line.At
		for _, expanded := range r.expandAll(line.Text) {
			r.run(recipeMarks().ReplaceAllString(expanded, "$1"))
		}
	}
}

func (r *reader) run(line string) {
	shells := []string{""}
	if len(r.variables["SHELL"])+len(r.variables[".SHELLFLAGS"]) > 0 && !r.expanding["SHELL"] && !r.expanding[".SHELLFLAGS"] {
		shells = r.expandAll("$(SHELL) $(.SHELLFLAGS)")
	}
	for _, shell := range shells {
		if r.spend(len(line)) {
			r.Commands = append(r.Commands, Command{fact.Snippet{Text: line, At: r.at}, strings.TrimSpace(shell)})
		}
	}
}

// runExported expands the variables that recipes may get in their environment, and puts them first.
func (r *reader) runExported() {
	recipes := r.Commands
	r.Commands = nil
	for name := range r.variables {
		if _, ok := r.exported[name]; r.exportsAll && !ok {
			r.exported[name] = r.at
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.exported)) {
		if r.at = r.exported[name]; shellName().MatchString(name) && len(r.variables[name]) > 0 {
			for _, value := range r.expandAll("$(" + name + ")") {
				r.Commands = append(r.Commands, Command{Snippet: fact.Snippet{Text: "export " + name + `="` + escaped(value) + `"`, At: r.at}})
			}
		}
	}
	r.Commands = append(r.Commands, recipes...)
}

func escaped(value string) string {
	if strings.Contains(value, "$(") {
		return value
	}
	return strings.NewReplacer(`"`, `\"`, "`", "\\`", `\`, `\\`).Replace(value)
}
