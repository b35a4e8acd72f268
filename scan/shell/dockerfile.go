package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/dockerfile"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// A build is the state of a Dockerfile.
type build struct {
	*machine
	dockerfile.File
	// shell is the program, with its options, that SHELL has named.
	shell []string
	// entrypoint is the program to which CMD gives arguments.
	entrypoint []string
	// global are the arguments declared before the first stage: all that a FROM can see.
	global map[string]data
}

var dockersOwnSyntax = text.Lazy(`^(?:(?:index\.)?docker\.io/)?docker/dockerfile(?:-upstream)?(?:[:@]|$)`)

func (m *machine) runDockerfile(source fact.Snippet) {
	b := &build{machine: m, File: dockerfile.Open(source)}
	if b.Syntax.Text != "" && !dockersOwnSyntax().MatchString(b.Syntax.Text) {
		m.notUnderstood(b.Syntax.At, "its syntax line has Docker download a custom program to build it")
	}
	for in := range b.Instructions() {
		if m.fuel < 0 || !m.within(len(in.Line.Text), statementLimit) {
			return
		}
		b.instruction(in)
	}
}

func (b *build) instruction(in dockerfile.Instruction) {
	argv, isJSON := in.JSON()
	switch in.Keyword {
	case "FROM":
		b.from(in)
	case "RUN":
		b.showInstruction(in, nil)
		b.runArgs(in)
	case "ENTRYPOINT":
		b.entrypoint = argv
		b.runArgs(in)
	case "CMD":
		if b.runArgs(in); isJSON && b.entrypoint != nil {
			b.runWords(slices.Concat(b.entrypoint, argv), in.Args.At)
		}
	case "HEALTHCHECK":
		for check := range dockerfile.Open(in.Args).Instructions() {
			b.runArgs(check)
		}
	case "SHELL":
		b.shell = argv
	case "ENV", "ARG":
		b.declare(in)
	case "COPY", "ADD":
		b.showInstruction(in, in.Operands())
		b.add(in)
	case "WORKDIR":
		b.showInstruction(in, []string{in.Args.Text})
	case "LABEL", "EXPOSE", "USER", "VOLUME", "MAINTAINER", "STOPSIGNAL":
	default: // Docker refuses it, but a document's fence may hold any command
		b.run(fact.Shell, in.Line, data{})
	}
}

// runArgs runs the arguments of RUN and its kin, in any of their forms.
func (b *build) runArgs(in dockerfile.Instruction) {
	defer b.isolate()()
	script := in.Script
	if argv, ok := in.JSON(); ok {
		b.runWords(argv, in.Args.At)
		return
	}
	if len(in.Heredocs) == 1 && strings.HasPrefix(in.Args.Text, "<<") && len(strings.Fields(strings.TrimLeft(in.Args.Text, "<-"))) == 1 {
		if script = in.Heredocs[0].Body; b.runByShebang(script) {
			return
		}
	}
	switch {
	case len(b.shell) == 0 && b.Escape == '`': // a Windows image
		b.run(fact.Batch, script, data{})
		b.run(fact.Shell, script, data{})
	case len(b.shell) == 0:
		b.run(fact.Shell, script, data{})
	case IsShell(b.shell[0]) && !strings.Contains(strings.Join(b.shell, ""), " "):
		b.run((&command{name: ProgramName(b.shell[0])}).language(), script, data{})
	default:
		b.runWords(append(slices.Clip(b.shell), script.Text), script.At)
	}
}

func (m *machine) runWords(argv []string, at fact.Span) {
	m.run(fact.Shell, fact.Snippet{Text: Quote(argv), At: at}, data{})
}

// runByShebang runs a script whose first line names another language than shell, and reports whether it does.
func (m *machine) runByShebang(script fact.Snippet) bool {
	language := walk.LanguageOfShebang(strings.TrimLeft(script.Text, " \t"))
	if language == fact.PlainText || language == fact.Shell {
		return false
	}
	if language == fact.Foreign {
		m.notUnderstood(script.At, "it holds a script in a language that vetgate cannot analyse")
	}
	m.result.Code = append(m.result.Code, fact.Code{Snippet: script, Language: language, Context: m.scene, Holes: m.originsOf})
	return true
}

func (b *build) from(in dockerfile.Instruction) {
	if b.watch == nil {
		return
	}
	if b.global == nil {
		b.global = b.copyVariables()
	}
	stage := b.variables // a later stage may build on this one
	b.variables = maps.Clone(b.global)
	b.showInstruction(in, in.Operands())
	b.variables = stage
}

// declare sets variables. Those of one instruction do not see each other.
func (b *build) declare(in dockerfile.Instruction) {
	var declared []binding
	for _, v := range in.Variables() {
		value, isKnown := b.variables[v.Name]
		if v.HasValue {
			value, isKnown = b.expand(v.Value, in.Args.At), true
		} else if global, ok := b.global[v.Name]; ok {
			value, isKnown = global, true
		}
		if b.watch != nil && in.Keyword == "ARG" {
			if given, ok := b.watch.buildArguments[v.Name]; ok {
				value, isKnown = data{text: given}, true
			}
		}
		if isKnown {
			declared = append(declared, binding{v.Name, value})
		}
	}
	if b.watch == nil {
		defer b.keepWorse()() // another stage may have the earlier value
	}
	for _, v := range declared {
		b.export(v.name, v.value, in.Args.At)
	}
}

// add records the files that come from a URL or a here-document.
func (b *build) add(in dockerfile.Instruction) {
	operands := in.Operands()
	if len(operands) < 2 {
		return
	}
	destination := b.expand(operands[len(operands)-1], in.Args.At)
	write := func(name string, content data) {
		file := destination
		if strings.HasSuffix(file.text, "/") || file.text == "." {
			file.text = path.Join(file.text, path.Base(name))
		}
		b.writeFile(file, content, in.Args.At)
	}
	for _, document := range in.Heredocs {
		write(document.Name, b.literal(document.Body.Text))
		// It may be started with the container, or by a name that is not followed.
		if strings.HasPrefix(strings.TrimLeft(document.Body.Text, "\t"), "#!") && b.watch == nil && !b.runByShebang(document.Body) {
			b.run(fact.Shell, document.Body, data{})
		}
	}
	for _, operand := range operands[:len(operands)-1] {
		if source := b.expand(operand, in.Args.At); in.Keyword == "ADD" && strings.Contains(source.text, "://") {
			write(source.text, b.fetch(source, in.Args.At))
		}
	}
}

// showInstruction hands the watcher an instruction that names an image or moves files.
func (b *build) showInstruction(in dockerfile.Instruction, operands []string) {
	if b.watch == nil {
		return
	}
	c := &command{name: in.Keyword, at: in.Line.At}
	for _, word := range slices.Concat(in.Flags, operands) {
		c.args = append(c.args, b.expand(word, in.Line.At))
	}
	b.watch.Command(b.callOf(c))
}

// expand gives a word its value. Docker knows a shell's quotes and variables, and none of its other marks.
func (b *build) expand(word string, at fact.Span) data {
	if !strings.ContainsAny(word, "$'\"\\`") {
		return b.literal(word)
	}
	var plain strings.Builder
	var quote byte
	for i := 0; i < len(word); i++ {
		switch c := word[i]; {
		case quote == '\'' && c != quote:
		case c == b.Escape && i+1 < len(word):
			i++
			plain.WriteByte('\\')
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case strings.HasPrefix(word[i:], "$("), c == '`', c == '\\', quote == 0 && strings.IndexByte(" \t;&|<>()", c) >= 0:
			plain.WriteByte('\\')
		}
		plain.WriteByte(word[i])
	}
	value := b.unknown(at)
	s := &posixScript{machine: b.machine, source: fact.Snippet{Text: "_=" + plain.String(), At: at}}
	parse(s.source.Text, syntax.LangBash, func(first *syntax.Stmt) bool {
		if call, ok := first.Cmd.(*syntax.CallExpr); ok && len(call.Assigns) > 0 {
			value = s.word(call.Assigns[0].Value)
		}
		return false
	})
	return value
}
