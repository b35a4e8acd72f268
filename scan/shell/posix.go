package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/scan/fact"
)

// A posixScript walks the parsed statements of one POSIX shell script.
type posixScript struct {
	*machine
	// source is the part of the script that the parser was last given.
	source    fact.Snippet
	functions map[string]*function
	declared  []*function
	// kept counts the bytes of those.
	kept int
	// arguments are those of the function that is running.
	arguments []data
	// input is what the current command, and so a substitution in it, can read.
	input data
	// unclosed is the word that would close the here-document that the parser last refused.
	unclosed string
}

func (m *machine) runPOSIX(script fact.Snippet, stdin data) data {
	s := &posixScript{machine: m, functions: map[string]*function{}, arguments: m.pending}
	if m.pending = nil; m.watch != nil {
		s.functions = m.watch.functions
	}
	out := s.read(script, stdin)
	// A watcher is after what will run. Only the input's own functions may be called later.
	if m.watch == nil || script.At.File == m.scene.Entry {
		s.callUnused()
	}
	return out
}

// bounds returns a node's offsets, kept within the source.
func (s *posixScript) bounds(node syntax.Node) (start, end int) {
	end = min(int(node.End().Offset()), len(s.source.Text))
	return min(int(node.Pos().Offset()), end), end
}

func (s *posixScript) span(node syntax.Node) fact.Span { return s.source.Locate(s.bounds(node)) }

func (s *posixScript) statements(list []*syntax.Stmt, stdin data) data {
	if len(list) == 1 {
		return s.statement(list[0], stdin)
	}
	var out stream
	for _, statement := range list {
		out.add(s.statement(statement, stdin))
	}
	return out.data()
}

func (s *posixScript) command(node syntax.Command, stdin data) data {
	if _, isChain := node.(*syntax.BinaryCmd); !isChain {
		if !s.enter() {
			return data{}
		}
		defer s.leave()
	}
	var out data
	switch node := node.(type) {
	case *syntax.CallExpr:
		return s.call(node, stdin)
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			defer s.unsettle()()
			return s.statement(node.Y, s.reuse(s.statement(node.X, stdin)))
		}
		s.gated(func() { out = s.statement(node.X, stdin) }, func() { out = s.reuse(out).plus(s.statement(node.Y, stdin)) })
	case *syntax.Block:
		return s.statements(node.Stmts, stdin)
	case *syntax.Subshell:
		defer s.keepFolder()()
		defer s.isolate()()
		return s.statements(node.Stmts, stdin)
	case *syntax.IfClause:
		return s.choose(node, stdin)
	case *syntax.WhileClause:
		return s.while(node, stdin)
	case *syntax.ForClause:
		return s.loop(node, stdin)
	case *syntax.CaseClause:
		s.word(node.Word)
		var all stream
		for _, item := range node.Items {
			s.words(item.Patterns)
			all.add(s.branch(item.Stmts, stdin))
		}
		return all.data()
	case *syntax.FuncDecl:
		s.declare(node)
	case *syntax.DeclClause:
		return s.declareVariables(node)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return s.statement(node.Stmt, stdin)
		}
	case *syntax.CoprocClause:
		s.notUnderstood(s.span(node), "what is written to its coprocess is not followed")
		return s.statement(node.Stmt, stdin)
	case nil:
		return stdin // as in $(<file)
	default:
		s.tested = lookedAt(s.span(node), s.wordsIn(node).origins)
	}
	return out
}

// choose takes every branch of an "if".
func (s *posixScript) choose(node *syntax.IfClause, stdin data) data {
	var all stream
	s.gated(func() { all.add(s.condition(node.Cond, stdin)) }, func() {
		for clause := node; clause != nil; clause = clause.Else {
			if clause != node {
				all.add(s.condition(clause.Cond, stdin))
			}
			all.add(s.branch(clause.Then, stdin))
		}
	})
	return all.data()
}

// branch runs statements that may be skipped, so a variable that they set
// keeps the origins that it had before.
func (s *posixScript) branch(list []*syntax.Stmt, stdin data) data {
	defer s.unsettle()()
	return s.statements(list, stdin)
}

// declareVariables handles export, declare and local. With no names they print the environment.
func (s *posixScript) declareVariables(node *syntax.DeclClause) data {
	if !slices.ContainsFunc(node.Args, func(a *syntax.Assign) bool { return a.Name != nil || !strings.HasPrefix(a.Value.Lit(), "-") }) {
		return s.environment(s.span(node))
	}
	if node.Variant.Value != "export" && node.Args[0].Name == nil && node.Args[0].Value.Lit() == "-n" {
		for _, a := range node.Args[1:] {
			if a.Name != nil {
				s.references[a.Name.Value] = true
			}
		}
	}
	s.assignAll(node.Args, node.Variant.Value == "export" || node.Args[0].Naked && node.Args[0].Name == nil && node.Args[0].Value.Lit() == "-x")
	return data{}
}

func (s *posixScript) assignAll(assignments []*syntax.Assign, exported bool) {
	for _, a := range assignments {
		value := s.word(a.Value)
		if a.Name == nil {
			if name, rest, ok := strings.Cut(value.text, "="); ok { // export "NAME=value"
				s.assign(name, data{rest, value.origins})
			}
			continue
		}
		earlier, isSet := s.variables[a.Name.Value]
		switch {
		case a.Index != nil:
			s.wordsIn(a.Index)
			if isSet {
				value = joined([]data{s.reuse(earlier), value})
			}
		case a.Naked && !isSet:
			continue
		case a.Array != nil && a.Append:
			value = joined([]data{s.reuse(earlier), s.wordsIn(a.Array)})
		case a.Array != nil:
			value = s.wordsIn(a.Array)
		case a.Append || a.Naked:
			value = s.reuse(earlier).plus(value)
		}
		if name := a.Name.Value; name == "PROMPT_COMMAND" {
			s.runCode(&command{name: "sh", at: s.span(a)}, fact.Shell, value)
		} else if len(name) == len("PS1") && strings.HasPrefix(name, "PS") {
			s.expandAgain(value, s.span(a))
		}
		if exported {
			s.export(a.Name.Value, value, s.span(a))
		} else {
			s.assign(a.Name.Value, value)
		}
	}
}

func (s *posixScript) call(node *syntax.CallExpr, stdin data) data {
	if s.isPowerShellAssignment(node) {
		return s.runPowerShell(s.source.Slice(s.bounds(node)), stdin)
	}
	words := s.words(node.Args)
	isPrefix := len(node.Assigns) > 0 && len(node.Args) > 0
	if isPrefix { // it is for the program alone
		defer s.isolate()()
	}
	s.assignAll(node.Assigns, isPrefix)
	if len(words) == 0 {
		return data{}
	}
	// A Windows path, whose backslashes were not meant as escapes.
	if written := node.Args[0].Lit(); strings.Contains(written, `\`) && roleOf(words[0].text) == "" && roleOf(written) != "" {
		words[0].text = written
	}
	if node.Args[0].Lit() == "" {
		s.deeds++ // another call may give it another program
	}
	f := s.functions[words[0].text]
	if f == nil || f.running > 0 && (tables().roles[words[0].text] != "" || s.watch != nil) {
		return s.builtin(words, stdin, s.span(node))
	}
	var out data
	// A function named as a program may never have been declared, or be gone with the shell that declared it.
	if tables().roles[words[0].text] != "" && (f.uncertain || s.watch != nil && !slices.Contains(s.declared, f)) {
		out = s.execute(words, stdin, s.span(node))
	}
	return out.plus(s.callFunction(f, words[1:], stdin))
}

// isPowerShellAssignment recognises "$name = value", unless the name holds a program.
func (s *posixScript) isPowerShellAssignment(node *syntax.CallExpr) bool {
	if len(node.Args) < 3 || node.Args[1].Lit() != "=" || len(node.Assigns) > 0 {
		return false
	}
	p, ok := node.Args[0].Parts[0].(*syntax.ParamExp)
	return ok && p.Short && p.Param != nil && roleOf(s.variables[p.Param.Value].text) == ""
}

// builtin handles the commands that change the script's own state, and executes any other.
func (s *posixScript) builtin(words []data, stdin data, at fact.Span) data {
	switch name, args := words[0].text, words[1:]; {
	case name == "shift":
		s.shift(args)
	case name == "read" || name == "mapfile" || name == "readarray":
		s.readInto(parseArguments(args, tables().valued[name+"-builtin"], false), stdin, at)
	case name == "set" && len(args) > 0 && (args[0].text == "--" || !strings.ContainsAny(args[0].text, "-+/=")):
		s.arguments = parseArguments(args, nil, true).operands
	case name == "printf" && len(args) > 2 && args[0].text == "-v":
		s.assign(args[1].text, (&command{name: name, args: args[2:], at: at}).printed())
	default:
		if name == "unset" && len(args) > 0 && s.functions[args[len(args)-1].text] != nil {
			s.functions[args[len(args)-1].text].uncertain = true
		}
		return s.execute(words, stdin, at)
	}
	return data{}
}

// readInto gives each name a field of the input, and the last one all that is left.
func (s *posixScript) readInto(a arguments, input data, at fact.Span) {
	if a.has("-s") && input.text == "" { // what is typed is not shown
		input = s.from(fact.Entrusted, at, "read")
	}
	if number, ok := a.get("-u"); ok {
		input = s.descriptors[number.text].content
	}
	if len(a.operands) == 0 {
		a.operands = []data{{text: "REPLY"}}
	}
	_, splitsElsewhere := s.variables["IFS"]
	rest := strings.TrimSpace(s.reuse(input).text)
	for i, name := range a.operands {
		field := rest
		if i+1 < len(a.operands) {
			field, rest, _ = strings.Cut(rest, " ")
		}
		value := data{field, input.origins}
		if field == "" || fact.IsUnknown(field) || splitsElsewhere && len(a.operands) > 1 {
			value = s.filtered(input, at, input.origins)
			s.fuel-- // so that the next name gets another hole
		}
		s.noteTaint(name.text, value)
		s.variables[name.text] = value
	}
}
