package source

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// A scope holds the variables of a block, a function or a module.
type scope struct {
	slots
	parent *scope
	module *module
	// activation is the call that made the scope.
	activation *activation
	// declaresIn takes the declarations of a Go file, which belong to its package.
	declaresIn *scope
	table      *moduleTable
	// within is the survey of the bundled module that the scope lies in.
	within *survey
}

// An activation is one call of a function, or the run of a module's top level.
type activation struct {
	closure *closure
	result  *value
	// done is set once a branch that is sure to be taken has returned.
	done bool
	// isChosen is set once the called tool's name has decided a branch. Until then a return
	// skips nothing, since an exception or a jump may get past it.
	isChosen bool
	// overwritten holds the old values of variables set in the open branches.
	overwritten []overwrite
	branches    int
}

type overwrite struct {
	scope *scope
	slot  int
	old   *value
}

func (s *scope) child() *scope {
	return &scope{parent: s, module: s.module, activation: s.activation, within: s.within}
}

func (s *scope) lookup(name string) (holder *scope, slot int) {
	for ; s != nil; s = s.parent {
		if slot := s.find(name); slot >= 0 {
			return s, slot
		}
	}
	return nil, -1
}

// declare binds a name in s itself.
func (s *scope) declare(name string, v *value) {
	if s.declaresIn != nil {
		s = s.declaresIn
	}
	if slot := s.find(name); slot >= 0 {
		s.store(s, slot, v)
	} else {
		s.add(name, v)
	}
}

// assign binds a name where it was declared or, failing that, in the module.
func (s *scope) assign(name string, v *value) {
	if holder, slot := s.lookup(name); holder != nil {
		s.store(holder, slot, v)
	} else {
		s.module.scope.add(name, v)
	}
}

// store replaces a variable of the running function. It only adds to another
// function's, since when that one reads it is not known.
func (s *scope) store(holder *scope, slot int, v *value) {
	a, old := s.activation, holder.values[slot]
	switch {
	case holder.activation != a:
		v = either(old, v)
	case a.branches > 0:
		a.overwritten = append(a.overwritten, overwrite{holder, slot, old})
	}
	holder.values[slot] = v
}

// branch evaluates code that may be skipped. Afterwards a variable that it set
// may have its old value or its new one.
func (in *interpreter) branch(n *program.Node, s *scope) *value {
	if n == nil {
		return nil
	}
	a := s.activation
	mark, done := len(a.overwritten), a.done
	a.branches++
	result := in.eval(n, s)
	a.branches--
	for _, o := range a.overwritten[mark:] {
		o.scope.values[o.slot] = either(o.old, o.scope.values[o.slot])
	}
	a.overwritten, a.done = a.overwritten[:mark], done
	return result
}

// bind matches a pattern against a value. set is declare or assign.
func (in *interpreter) bind(pattern *program.Node, v *value, s *scope, set func(*scope, string, *value)) {
	if pattern = pattern.Unfold(); pattern == nil {
		return
	}
	switch pattern.Kind {
	case program.Name:
		in.noteAlias(pattern, v, s)
		if name := pattern.Text; in.library.keptNames[name] && v != nil && v.isOpaque() && !s.module.isBundle() {
			v = v.with([]*fact.Origin{{Kind: fact.Entrusted, At: s.module.span(pattern), Detail: name}})
		}
		set(s, pattern.Text, v)
	case program.Member:
		in.storeMember(in.eval(pattern.Kids[0], s), in.key(pattern, s), v, s.module.span(pattern))
	case program.Default:
		in.bind(pattern.Kids[0], either(v, in.eval(pattern.Kids[1], s)), s, set)
	case program.Spread:
		in.bind(pattern.Kids[0], v, s, set)
	case program.Object:
		for _, part := range pattern.Kids {
			if part.Kind == program.Pair {
				in.bind(part.Kids[0], in.index(v.forced(), in.key(part, s), s.module.span(part)), s, set)
			} else {
				in.bind(part, v, s, set)
			}
		}
	case program.Array:
		for i, part := range pattern.Kids {
			if part != nil && part.Kind == program.Spread && v.isList() && i < len(v.object.filled().items) {
				in.bind(part, listOf(in.elements(v)[i:]...), s, set)
				continue
			}
			in.bind(part, v.forced().each(func(v *value) *value { return itemOf(v, i) }), s, set)
		}
	case program.Other: // a slice
		if parts := in.evalAll(pattern.Kids, s); len(parts) > 0 && in.language == fact.Python {
			in.storeMember(parts[0], nil, v, s.module.span(pattern))
		}
	default:
		in.eval(pattern, s)
	}
}

func itemOf(v *value, i int) *value {
	switch {
	case v == nil:
		return nil
	case v.object != nil && i < len(v.object.filled().items):
		return v.object.items[i]
	case v.object != nil:
		return v.object.rest.with(v.origins)
	case v.handle != nil: // such as a connection's reader and writer
		return v
	}
	return dataFrom(v.origins...)
}
