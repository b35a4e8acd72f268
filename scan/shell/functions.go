package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A function is one that a POSIX script declares.
type function struct {
	body   *syntax.Stmt
	source fact.Snippet
	called bool
	// running counts its calls that are under way.
	running int
	// uncertain is set if it may not be declared when it is called; acts once it has done more than print.
	uncertain, acts bool
	// printed is the data that its latest call gave.
	printed []*fact.Origin
}

func (s *posixScript) declare(node *syntax.FuncDecl) {
	if node.Name == nil || node.Body == nil {
		return
	}
	// A function's tree stays in memory.
	start, end := s.bounds(node)
	if s.kept += end - start; !s.within(s.kept, statementLimit) {
		return
	}
	name := node.Name.Value
	s.functions[name] = &function{body: node.Body, source: s.source, uncertain: s.scopes > 0}
	s.declared = append(s.declared, s.functions[name])
	if body := strings.Join(strings.Fields(s.reuse(data{text: s.span(node.Body).Text()}).text), ""); strings.Contains(body, name+"|"+name+"&") {
		s.emit(fact.Effect{Kind: fact.Spawn, At: s.span(node), Endless: true})
	}
}

// callUnused reads the functions that nothing here calls, since another script may.
func (s *posixScript) callUnused() {
	for i := 0; i < len(s.declared); i++ { //nolint:intrange // a call may declare more
		if f := s.declared[i]; !f.called {
			s.callFunction(f, nil, data{})
		}
	}
}

// callFunction reads a function's body with its arguments in place. Once fuel runs low,
// a scan skips the calls that pass only plain words to a function that only prints.
func (s *posixScript) callFunction(f *function, args []data, stdin data) data {
	all := joined(args)
	if f.running > 1 { // it is deep in itself, and has been read twice
		return s.unknown(s.source.At, fact.Union(all.origins, stdin.origins)...)
	}
	if f.called && !f.acts && s.watch == nil && s.fuel < fuelFor(f.source.Text)*15/16 && fact.KindsOf(all.origins)|fact.KindsOf(stdin.origins) == 0 && !text.ContainsAny(all.text, "/", "|", "~") {
		return s.filtered(all, s.source.At, f.printed)
	}
	defer s.unsettle()() // what it sets may be local
	caller, outer := s.source, s.arguments
	f.called, f.running, s.source = true, f.running+1, f.source
	s.arguments = args
	deeds := s.deeds
	out := s.statement(f.body, stdin)
	f.acts = f.acts || s.deeds > deeds
	f.printed, f.running, s.source, s.arguments = out.origins, f.running-1, caller, outer
	return out
}

// argument returns $1 and the like, where the function was given it.
func (s *posixScript) argument(name string) (data, bool) {
	if (name == "@" || name == "*") && len(s.arguments) > 0 {
		return s.reuse(joined(s.arguments)), true
	}
	if name != "" && name[0] >= '1' && name[0] <= '9' {
		if n, err := strconv.Atoi(name); err == nil && n <= len(s.arguments) {
			return s.reuse(s.arguments[n-1]), true
		}
	}
	return data{}, false
}

func (s *posixScript) shift(args []data) {
	count, err := strconv.Atoi(joined(args).text)
	if err != nil || count < 0 {
		count = 1
	}
	s.arguments = s.arguments[min(count, len(s.arguments)):]
}
