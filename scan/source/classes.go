package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

func (in *interpreter) class(n *program.Node, s *scope) *value {
	at := s.module.span(n)
	class := &value{object: &object{isClass: true, declared: &at}}
	o := class.object
	for _, base := range n.Kids[1:] {
		if v := in.evalLater(base, s); base != nil && base.Kind != program.Pair {
			o.classes = append(o.classes, v)
		}
	}
	o.fill = func() {
		if body := n.Kids[0].Unfold(); body.Kind == program.Block {
			members := s.child()
			members.activation = &activation{closure: s.activation.closure} // so that no open branch outlasts its names
			in.sequence(body, members)
			o.slots, members.slots = members.slots, slots{} // methods do not see them by name
		} else {
			inner := s.child()
			inner.add("this", class)
			in.fill(o, body, inner)
		}
		for i, member := range o.values {
			in.adopt(class, o.names[i], member)
		}
	}
	if n.Kids[0].Kind != program.Folded || in.deep || s.module.isNotable(n) {
		o.filled()
	}
	return class
}

// adopt makes a function a method of a class.
func (in *interpreter) adopt(class *value, name string, member *value) {
	if member == nil || member.closure == nil || member.closure.node == nil || member.closure.owner != nil {
		return
	}
	member.closure.owner = class.object
	if module := member.closure.scope.module; !module.isBundle() && !module.isTest && (!in.isLinked || !member.closure.node.Func.Getter) {
		if key := (methodKey{module.dependency, name}); !slices.Contains(in.methods[key][max(len(in.methods[key])-1, 0):], class) {
			in.methods[key] = append(in.methods[key], class)
		}
	}
}

func (in *interpreter) construct(class *value, c *call) *value {
	// A costly constructor is not evaluated again, and would leave a new instance
	// empty, so one instance stands for the rest.
	o := class.object
	instance := o.instance
	if instance == nil || !in.isCostly(in.constructorOf(class, instance)) {
		instance = &value{object: &object{classes: []*value{class}}}
	}
	// A Go struct is often first made empty, and the fullest one says the most.
	if o.instance == nil || in.language == fact.Go && c.keywords != nil && len(c.keywords.names) > len(o.instance.object.names) && !in.inTests {
		o.instance = instance
	}
	in.initialise(class, instance, c)
	return instance
}

func (in *interpreter) constructorOf(class, instance *value) *closure {
	for _, name := range []string{"constructor", "__init__"} {
		if constructor, _ := in.inherited(class, instance, name, 1); constructor != nil && constructor.closure != nil {
			return constructor.closure
		}
	}
	return nil
}

// initialise runs a class's constructor on an instance. With none, as for a Go
// struct or a data class, the keywords become the fields.
func (in *interpreter) initialise(class, instance *value, c *call) {
	if in.isLinked && in.initialiseLinked(instance, c) || !in.isLinked && in.initialiseScript(class, instance, c) {
		return
	}
	if c.keywords != nil {
		instance.object.copyFrom(&value{object: c.keywords})
	}
	rest := c.args
	for i := 0; in.language == fact.Go && len(rest) > 0 && i < len(class.object.names); i++ { // a struct's fields, in order
		if field, isField := strings.CutPrefix(class.object.names[i], program.TypeOfField); isField {
			instance.object.set(field, rest[0])
			rest = rest[1:]
		}
	}
	instance.object.mergeRest(in.blend(rest))
	instance.madeBy = c
}

func (in *interpreter) initialiseScript(class, instance *value, c *call) (hasConstructor bool) {
	var seen []*object // a class may be made its own ancestor
	for ancestor := class; ancestor != nil && ancestor.object != nil && !slices.Contains(seen, ancestor.object); {
		if seen = append(seen, ancestor.object); in.facts.Exceeds(deepestClass, len(seen), c.span()) {
			break
		}
		if fields, _ := ancestor.object.get(program.FieldsMember); fields != nil && fields.closure != nil {
			in.invoke(bound(fields.closure, instance), c.again())
		}
		if len(ancestor.object.classes) == 0 {
			break
		}
		ancestor = ancestor.object.classes[0].forced()
	}
	constructor := in.constructorOf(class, instance)
	if constructor != nil {
		in.invoke(constructor, c)
	}
	return constructor != nil
}

// constructWith is "new" on a plain function.
func (in *interpreter) constructWith(function *value, c *call) *value {
	prototype := in.member(function, "prototype", c.span())
	instance := function.object.instance
	if instance == nil || !in.isCostly(function.closure) {
		instance = &value{object: &object{classes: []*value{prototype}}}
		function.object.instance = instance
	}
	if result := in.invoke(bound(function.closure, instance), c).forced(); result != nil && result.object != nil {
		return result
	}
	return instance
}

func bound(method *closure, self *value) *closure {
	b := *method
	b.self = self
	return &b
}

// anyInstance stands for an instance whose making was not seen.
func (in *interpreter) anyInstance(class *object) *value {
	if class.instance == nil {
		classValue := &value{object: class}
		class.instance = &value{object: &object{classes: []*value{classValue}}}
		in.runRoot(root{trigger: fact.InScript, whose: in.frame.module.uncalled()}, in.frame.module, func() {
			in.initialise(classValue, class.instance, &call{node: in.frame.module.program, scope: in.frame.module.scope})
		})
	}
	return class.instance
}

// parentOf returns the running method's receiver, seen without its own class.
func (in *interpreter) parentOf(s *scope) *value { return in.viewOfSelf(s, false) }

// viewOfSelf returns that receiver as one of the method's own class, or of its bases.
func (in *interpreter) viewOfSelf(s *scope, isOwn bool) *value {
	for ; s != nil; s = s.parent {
		method := s.activation.closure
		if method == nil || method.owner == nil {
			continue
		}
		holder, slot := s.lookup(method.node.Func.Self)
		if holder == nil {
			return nil
		}
		classes := method.owner.classes
		if isOwn {
			classes = []*value{{object: method.owner}}
		}
		return &value{object: &object{classes: classes, viewOf: holder.values[slot]}}
	}
	return nil
}

// super is a call of the parent's constructor, or Python's view of the parent.
func (in *interpreter) super(c *call) *value {
	parent := in.viewOfSelf(c.scope, c.node.Text == program.OwnConstructor)
	if in.isLinked {
		in.runConstructor(parent, c)
	} else if in.language == fact.JavaScript {
		in.apply(in.member(parent, "constructor", c.span()), c)
	}
	return parent
}

var extendsError = text.Lazy(`^[^{:]*(?:extends |\()(\w*(?:Error|Exception))\s*[{)]`)

// makesError reports whether a call is that of an error class to its parent's constructor. An alias does not make one.
func (c *call) makesError() bool {
	const longestHeading = 200
	if c.name != "super" && c.name != "__init__" {
		return false
	}
	f := c.scope.activation.closure
	if f == nil || f.owner == nil || f.owner.declared == nil {
		return false
	}
	class := f.owner.declared.Text()
	parent := extendsError().FindStringSubmatch(class[:min(len(class), longestHeading)])
	return parent != nil && cmp.Or(c.scope.module.spellings[parent[1]], parent[1]) == parent[1]
}
