package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/scan/fact"
)

// A descriptor is an open file: where what is written to it goes, and what can be read from it.
type descriptor struct {
	file    data
	content data
}

// descriptorOf returns the number of the descriptor that a path such as /dev/fd/3 stands for.
func descriptorOf(file string) (number string, ok bool) {
	if i := slices.Index([]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}, file); i >= 0 {
		return "012"[i : i+1], true
	}
	folder, number, ok := strings.Cut(file, "/fd/")
	return number, ok && (folder == "/dev" || strings.HasPrefix(folder, "/proc/"))
}

// statement applies a statement's redirections around its command.
func (s *posixScript) statement(statement *syntax.Stmt, stdin data) data {
	s.input = stdin
	if len(statement.Redirs) == 0 {
		return s.command(statement.Cmd, stdin)
	}
	outer := s.descriptors
	s.descriptors = map[string]descriptor{}
	maps.Copy(s.descriptors, outer)
	s.fuel -= len(outer) / 8
	var outputs, opened []data
	for _, r := range statement.Redirs {
		number, d := s.redirect(r)
		s.descriptors[number] = d
		if r.Op == syntax.RdrAll || r.Op == syntax.AppAll {
			s.descriptors["2"] = d
		}
		// A program may be told to read any descriptor, so each counts as its input.
		if d.content.text != "" && number == "0" {
			stdin = d.content
		} else {
			stdin = stdin.plus(d.content)
		}
		if d.file.text != "" && number == "1" {
			outputs = append(outputs, d.file)
		} else if d.file.text != "" && r.Op != syntax.DplOut && r.Op != syntax.DplIn {
			opened = append(opened, d.file)
		}
	}
	out, at := s.command(statement.Cmd, stdin), s.span(statement)
	for _, file := range opened {
		if !slices.ContainsFunc(outputs, func(output data) bool { return output.text == file.text }) {
			s.writeFile(file, data{}, at)
		}
	}
	for _, file := range outputs {
		s.writeFile(file, out, at)
	}
	if len(outputs) > 0 && s.descriptors["1"].file.text != "" {
		out = data{}
	}
	if call, ok := statement.Cmd.(*syntax.CallExpr); !ok || len(call.Args) != 1 || call.Args[0].Lit() != "exec" {
		s.descriptors = outer
	}
	return out
}

// redirect returns the descriptor that a redirection opens, and its number.
func (s *posixScript) redirect(r *syntax.Redirect) (number string, d descriptor) {
	target, at := s.word(r.Word), s.span(r)
	number = "1"
	if strings.HasPrefix(r.Op.String(), "<") {
		number = "0"
	}
	if r.N != nil {
		number = r.N.Value
	}
	if name, isNamed := strings.CutPrefix(number, "{"); isNamed {
		s.assign(strings.TrimSuffix(name, "}"), data{text: number})
	}
	other, isCopy := descriptorOf(target.text)
	if (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && (strings.Trim(target.text, "0123456789-") == "" || strings.HasPrefix(target.text, "{")) {
		other, isCopy = strings.TrimSuffix(target.text, "-"), true
	}
	switch peer, isSocket := socketDevice(target.text); {
	case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc:
		if r.Hdoc != nil { // in it a backslash is mostly itself
			d.content = s.parts(r.Hdoc.Parts, "$`")
		} else {
			d.content = s.unclosedDocument(r, target.text)
		}
	case r.Op == syntax.DplIn && strings.HasPrefix(target.text, "_"):
		d.content = s.unclosedDocument(r, s.unclosed)
	case r.Op == syntax.WordHdoc:
		d.content = target
	case isCopy:
		d = s.descriptors[other]
	case isSocket:
		d = descriptor{target, s.from(fact.Peer, at, peer)}
	case r.Op == syntax.RdrIn || r.Op == syntax.DplIn:
		d.content = s.readFile(target, at)
	case r.Op == syntax.RdrInOut:
		d = descriptor{target, s.readFile(target, at)}
	default:
		d.file = target
	}
	return number, d
}

// toOutput also writes what a script prints to the file, if any, that "exec" has made its output.
func (s *posixScript) toOutput(printed data, at fact.Span) data {
	if file := s.descriptors["1"].file; file.text != "" && printed.text != "" && s.depth == 1 {
		s.writeFile(file, printed, at)
	}
	return printed
}

// unclosedDocument returns the lines after a redirection, to the end or, in an
// indented fence, to a closer that is indented too.
func (s *posixScript) unclosedDocument(r *syntax.Redirect, closer string) data {
	_, end := s.bounds(r.Word)
	_, rest, _ := strings.Cut(s.source.Text[end:], "\n")
	var body stream
	indent := rest[:len(rest)-len(strings.TrimLeft(rest, " "))]
	for line := range strings.Lines(rest) {
		if s.fuel--; strings.TrimSpace(line) == closer {
			break
		}
		body.add(s.literal(strings.TrimPrefix(line, indent)))
	}
	return body.data()
}
