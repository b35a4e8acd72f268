package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/scan/fact"
)

// loop runs a "for" once for each item. Only fuel bounds it, so no item is lost in silence.
func (s *posixScript) loop(node *syntax.ForClause, stdin data) data {
	over, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		s.wordsIn(node.Loop)
		return s.repeat(func() data { return s.branch(node.Do, stdin) })
	}
	items := s.arguments
	if over.InPos.IsValid() {
		items = s.words(over.Items)
	}
	if len(items) == 0 {
		items = []data{s.unknown(s.span(over))}
	}
	return s.repeat(func() data {
		var out stream
		for _, item := range items {
			if s.fuel--; s.fuel >= 0 {
				s.variables[over.Name.Value] = item
				out.add(s.branch(node.Do, stdin))
			}
		}
		return out.data()
	})
}

// while runs a loop once or, where it reads text that is known, once for each line.
func (s *posixScript) while(node *syntax.WhileClause, stdin data) data {
	call := firstCall(node.Cond)
	reads := call != nil && call.Args[0].Lit() == "read"
	return s.repeat(func() data {
		if !reads || stdin.text == "" {
			return s.condition(node.Cond, stdin).plus(s.branch(node.Do, stdin))
		}
		var out stream
		seen := map[string]bool{}
		for line := range strings.Lines(stdin.text) {
			// Lines that differ only in what is unknown all carry the same origins.
			if s.fuel--; s.fuel >= 0 && !seen[fact.Show(line)] {
				seen[fact.Show(line)] = true
				s.condition(node.Cond, data{line, stdin.origins})
				out.add(s.branch(node.Do, data{}))
			}
		}
		return out.data()
	})
}

// repeat runs a loop again for as long as a round leaves the next one data of a new kind.
func (s *posixScript) repeat(round func() data) data {
	if s.loops++; s.loops == 1 {
		clear(s.used)
	}
	defer func() { s.loops-- }()
	for {
		before := s.tainted
		if out := round(); s.tainted == before || s.fuel < 0 || s.watch != nil {
			return out
		}
	}
}

// condition runs the test of an "if" or a loop. What it prints is rarely more than a trace.
func (s *posixScript) condition(list []*syntax.Stmt, stdin data) data {
	printed := s.statements(list, stdin)
	if fact.KindsOf(printed.origins)&(secrets|foreignCode) == 0 || s.watch != nil && fact.Find(printed.origins, fact.Download) == nil {
		return data{}
	}
	return printed
}

// firstCall returns the simple command with which a list opens, if it does.
func firstCall(list []*syntax.Stmt) *syntax.CallExpr {
	if len(list) == 0 {
		return nil
	}
	if chain, ok := list[0].Cmd.(*syntax.BinaryCmd); ok {
		return firstCall([]*syntax.Stmt{chain.X})
	}
	if call, ok := list[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call
	}
	return nil
}
