package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// The classes of Rust, Java and C#. They differ from a script's in that fields and
// methods have names apart, a name may have several methods, and "this" goes unsaid.

// linkedClass makes a class whose members and bases are evaluated once all are declared.
func (in *interpreter) linkedClass(n *program.Node, s *scope) *value {
	class := &value{object: &object{isClass: true}}
	class.object.fill = func() {
		inner := s.child()
		inner.add(program.This, class)
		for _, member := range n.Kids[0].Kids {
			in.evalLater(member, inner)
		}
		for _, base := range n.Kids[1:] {
			in.inherit(class, in.eval(base, s), s.module)
		}
	}
	in.postpone(s.module, false, func() { class.object.filled() })
	in.noteAnnotated(class, n, s)
	return class
}

func (in *interpreter) inherit(classes, bases *value, from *module) {
	for _, class := range classes.options() {
		for _, base := range bases.options() {
			if class.isClass() && base.isClass() && base != class {
				if class.object.classes = append(class.object.classes, base); !from.isTest && !in.inTests {
					in.heirs[base.object] = append(in.heirs[base.object], class)
				}
			}
		}
	}
}

func (v *value) isClass() bool { return v != nil && v.object != nil && v.object.isClass }

// lineage lists the classes of a class or an instance, nearest first.
func (in *interpreter) lineage(v *value) (classes []*object) {
	if v == nil || v.object == nil {
		return nil
	}
	queue := slices.Clone(v.object.classes)
	if v.object.isClass {
		queue = []*value{v}
	}
	in.searches++
	for search := in.searches; len(queue) > 0; queue = queue[1:] {
		if class := queue[0].object; class != nil && class.filled().searched != search {
			class.searched = search
			classes, queue = append(classes, class), append(queue, class.classes...)
			in.copied++
		}
		if in.facts.Exceeds(deepestClass, len(classes), in.frame.module.At) {
			break
		}
	}
	return classes
}

// methodsOf returns every method of a name that a receiver has, nearest first.
func (in *interpreter) methodsOf(receiver *value, name string) (methods *value) {
	for _, class := range in.lineage(receiver) {
		member, _ := class.get(name)
		for _, option := range member.options() {
			if f := option.function(); f != nil && !f.node.Func.Getter {
				methods = either(methods, &value{closure: bound(f, cmp.Or(receiver.object.viewOf, receiver))})
			}
		}
	}
	return methods
}

// linkedMethod returns what receiver.name(...) calls, if that is known.
func (in *interpreter) linkedMethod(receiver *value, name string, at fact.Span) *value {
	return receiver.each(func(receiver *value) *value {
		method := in.methodsOf(receiver, name)
		switch {
		case method != nil || receiver == nil:
		case receiver.isBuilder():
			if step := receiver.api.members[name]; step != nil {
				method = step.value
			}
		case receiver.object != nil && (len(receiver.object.classes) > 0 || receiver.object.missing != nil || receiver.object.isClass) || receiver.api != nil:
			if method = in.accessor(receiver, name, at); method == nil {
				method = in.linkedMember(receiver, name, at)
			}
		}
		if extension, _ := in.extensions.get(name); method == nil {
			return extension.each(func(v *value) *value {
				if v == nil {
					return nil
				}
				f := *v.closure
				f.bound = []*value{receiver}
				return &value{closure: &f}
			})
		}
		return method
	})
}

// accessor returns the getter or the setter that a library such as Lombok makes for a field, or nil.
func (in *interpreter) accessor(instance *value, name string, at fact.Span) *value {
	const verb = len("get")
	if len(name) <= verb || name[:verb] != "get" && name[:verb] != "set" {
		return nil
	}
	field := strings.ToLower(name[verb:verb+1]) + name[verb+1:]
	if !slices.ContainsFunc(in.lineage(instance), func(class *object) bool { return class.find(program.TypeOfField+field) >= 0 }) {
		return nil
	}
	return native(func(c *call) *value {
		if name[:verb] == "get" {
			return in.linkedMember(instance, field, at)
		}
		in.storeMember(instance, textValue(field, nil), c.arg(0), at)
		return instance
	})
}

// ownMethod returns the methods that a bare name calls.
func (in *interpreter) ownMethod(name string, s *scope) *value {
	for ; s != nil; s = s.parent {
		if slot := s.find(name); slot >= 0 && s.values[slot].function() != nil && in.language != fact.Java {
			return nil
		}
		if slot := s.find(program.This); slot >= 0 {
			if methods := s.values[slot].each(func(this *value) *value { return in.methodsOf(this, name) }); methods != nil {
				return methods
			}
		}
	}
	return nil
}

// overloadFor keeps those functions of the nearest class that can take a call's
// arguments. One that is running is taken to call another, if there is one.
func (in *interpreter) overloadFor(callee *value, c *call) *value {
	if callee == nil || callee.choices == nil {
		return callee
	}
	kept := callee.choices
	keep := func(test func(*closure) bool) {
		passed := slices.DeleteFunc(slices.Clone(kept), func(v *value) bool { return v.function() != nil && !test(v.closure) })
		if (&value{choices: passed}).function() != nil {
			kept = passed
		}
	}
	keep(func(f *closure) bool { return f.takes(c) })
	nearest := map[*value]*object{}
	keep(func(f *closure) bool {
		nearest[f.self] = cmp.Or(nearest[f.self], f.owner)
		return f.self == nil || nearest[f.self] == f.owner
	})
	keep(func(f *closure) bool { return in.historyOf(f.node).open == 0 })
	if len(kept) == 1 {
		return kept[0]
	}
	return &value{choices: kept}
}

func (f *closure) takes(c *call) bool {
	given, params := len(f.bound)+len(c.args), f.node.Func.Params
	if c.keywords != nil {
		given += len(c.keywords.names)
	}
	if f.takesSelfFirst(c) {
		given--
	}
	needed := slices.IndexFunc(params, func(p program.Param) bool { return p.Default != nil || p.Rest != "" })
	if needed < 0 {
		return given == len(params)
	}
	return given >= needed && (given <= len(params) || params[len(params)-1].Rest != "")
}

// takesSelfFirst reports whether a method is called through its class, as in Type::method(x).
func (f *closure) takesSelfFirst(c *call) bool {
	return f.node.Func.Self != "" && f.self.isClass() && len(c.args) > len(f.node.Func.Params)
}

// linkedMember reads a field. One that was not seen to be set is any value of its type.
func (in *interpreter) linkedMember(base *value, name string, at fact.Span) *value {
	return base.forced().each(func(base *value) *value {
		if base.isBuilder() {
			return in.partOf(base, name)
		}
		if base != nil && base.object == nil && base.api == nil && in.language == fact.CSharp && (name == "Value" || name == "Result") {
			return base // what an entry, an option or a task holds
		}
		if base == nil || base.object == nil || base.object.find(name) >= 0 && !base.object.isClass {
			return in.member(base, name, at)
		}
		for _, class := range in.lineage(base) {
			if declared, isField := class.get(program.TypeOfField + name); isField && !base.object.isClass {
				return in.instanceOf(declared, nil, in.frame.module.program, in.frame.module.scope).with(base.origins).with(base.object.rest.taint())
			}
		}
		if methods := in.methodsOf(base, name); methods != nil {
			return methods
		}
		return in.member(base, name, at)
	})
}

// holderOf returns the instance or the class around a scope that has a member of a name.
func (in *interpreter) holderOf(name string, s *scope) *value {
	for ; s != nil; s = s.parent {
		slot := s.find(program.This)
		if slot < 0 {
			continue
		}
		for _, this := range s.values[slot].options() {
			for _, class := range in.lineage(this) {
				switch member, isMember := class.get(name); {
				case class.find(program.TypeOfField+name) >= 0, member.function() != nil, this.object.find(name) >= 0:
					return s.values[slot]
				case isMember:
					return &value{object: class}
				}
			}
		}
	}
	return nil
}

// assignLinked stores to a field that goes without "this", to a property, or to a part of
// a builder. It reports whether the target is a member.
func (in *interpreter) assignLinked(target *program.Node, v *value, s *scope) bool {
	var base *value
	switch {
	case target == nil:
	case target.Kind == program.Member && len(target.Kids) == 1:
		if base = in.eval(target.Kids[0], s); base == nil {
			return true
		}
	case target.Kind == program.Name:
		if variable, _ := s.lookup(target.Text); variable == nil {
			base = in.holderOf(target.Text, s)
		}
	}
	c := &call{node: target, scope: s, args: []*value{v}}
	for _, holder := range base.options() {
		switch setter := in.methodsOf(holder, program.Setter+target.Text); {
		case holder.isBuilder():
			in.setPart(holder, target.Text, v.forced())
		case setter != nil:
			in.apply(setter, c)
		default:
			in.storeMember(holder, textValue(target.Text, nil), v, c.span())
		}
	}
	if base != nil && !base.isClass() {
		in.noteSetting(target.Text, c)
	}
	return base != nil
}

// initialiseLinked sets the fields of all of an instance's classes, and runs its constructor if it has one.
func (in *interpreter) initialiseLinked(instance *value, c *call) (hasConstructor bool) {
	for _, fields := range slices.Backward(in.methodsOf(instance, program.FieldsMember).options()) {
		in.apply(fields, c.again())
	}
	return in.runConstructor(instance, c)
}

func (in *interpreter) runConstructor(instance *value, c *call) (exists bool) {
	constructors := in.methodsOf(instance, program.Constructor)
	if constructors != nil {
		in.apply(constructors, &call{node: c.node, scope: c.scope, args: c.args, keywords: c.keywords})
	}
	return constructors != nil
}

// instanceOf returns any value of a type, or else the fallback. An interface stands for the few classes that have it.
func (in *interpreter) instanceOf(declared, fallback *value, at *program.Node, s *scope) *value {
	const mostHeirs = 3
	return cmp.Or(declared.forced().each(func(t *value) (instance *value) {
		switch {
		case t.isClass():
			if heirs := in.heirs[t.object]; len(heirs) <= mostHeirs {
				for _, heir := range heirs {
					instance = either(instance, in.anyInstance(heir.object))
				}
			}
			return either(instance, in.anyInstance(t.object))
		case t != nil && t.api != nil && slices.Contains([]string{"client", "service", "builder"}, t.api.operation):
			return in.perform(t, &call{node: at, scope: s})
		}
		return nil
	}), fallback)
}
