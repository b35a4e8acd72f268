package program

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

func isType(n syntax.Node) bool {
	kind, ok := strings.CutSuffix(n.Type(), "_declaration")
	return ok && slices.Contains([]string{"class", "interface", "enum", "record", "struct"}, kind)
}

// hasModifier reports whether a declaration is marked with a word such as "static".
func hasModifier(n syntax.Node, word string) bool {
	for child := range n.Children() {
		if child.Type() == "modifier" && child.Text() == word {
			return true
		}
		if child.Type() == "modifiers" { // whose words stand between its annotations
			next, end := child.Range()
			var words []string
			for note := range child.Children() {
				start, after := note.Range()
				words, next = append(words, strings.Fields(n.Between(next, start))...), after
			}
			return slices.Contains(append(words, strings.Fields(n.Between(next, end))...), word)
		}
	}
	return false
}

// notes lowers the annotations or the attributes of a declaration.
func (l managed) notes(n syntax.Node) []*Node {
	notes := lowerAll(n.Child("modifiers"), l.lower)
	for _, list := range n.Select(func(child syntax.Node) bool { return child.Type() == "attribute_list" }) {
		for attribute := range list.Children() {
			notes = append(notes, l.note(attribute, attribute.Field("name").Text(), lowerAll(attribute.Child("attribute_argument_list"), l.lower)))
		}
	}
	return notes
}

func (l managed) class(n syntax.Node) *Node {
	c, name := &class{at: n}, n.Field("name").Text()
	var bases, chained []*Node
	var header syntax.Node
	var inherit func(list syntax.Node)
	inherit = func(list syntax.Node) {
		for child := range list.Children() {
			switch kind := child.Type(); {
			case slices.Contains([]string{"superclass", "super_interfaces", "extends_interfaces", "type_list", "base_list", "primary_constructor_base_type"}, kind):
				inherit(child)
			case kind == "formal_parameters" || kind == "parameter_list":
				header = child
			case kind == "argument_list":
				chained = append(chained, l.chained(child, child, false))
			case child.FieldName() != "name" && l.path(child) != nil:
				bases = append(bases, deferred(child, l.path(child)))
			}
		}
	}
	if inherit(n); hasModifier(n, "partial") { // each part has the members of the others
		bases = append(bases, deferred(n, build(Member, n, name, build(Name, n, Everywhere))))
	}
	if params := l.parameters(header); header.Exists() {
		c.construct(params, append(chained, l.lower(n.Field("body").Child("compact_constructor_declaration").Field("body")))...)
		for _, p := range params {
			if header.Type() == "formal_parameters" && p.Pattern != nil { // a Java record's accessor
				field := build(Member, header, p.Pattern.Text, build(Name, header, This))
				c.add(header, p.Pattern.Text, functionOf(header, &Func{Self: This, Body: build(Return, header, "", field)}))
			}
		}
	}
	l.members(c, n.Field("body"))
	return c.node(name, bases)
}

func (l managed) members(c *class, body syntax.Node) {
	for n := range body.Children() {
		name, isStatic := strings.TrimPrefix(identifier(n.Field("name")), "@"), hasModifier(n, "static")
		switch kind := n.Type(); {
		case n.FieldName() == "condition", kind == "compact_constructor_declaration", kind == "enum_member_declaration":
		case isConditional(n), kind == "enum_body_declarations", kind == "ERROR":
			l.members(c, n)
		case isType(n):
			c.add(n, name, l.class(n))
		case kind == "field_declaration", kind == "constant_declaration", kind == "event_field_declaration":
			list := n
			if inner := n.Child("variable_declaration"); inner.Exists() {
				list = inner
			}
			for _, declarator := range list.Select(func(child syntax.Node) bool { return child.Type() == "variable_declarator" }) {
				l.field(c, n, declarator, list.Field("type"), isStatic || kind == "constant_declaration" || hasModifier(n, "const"))
			}
		case kind == "property_declaration", kind == "indexer_declaration", kind == "event_declaration":
			l.property(c, n, name)
		case kind == "enum_constant":
			c.add(n, name, deferred(n, call(New, n, build(Name, n, This), l.lower)))
			l.members(c, n.Field("body"))
		case kind == "static_initializer", kind == "constructor_declaration" && isStatic:
			c.members = append(c.members, deferred(n, l.lower(n.Child("block"))), deferred(n, l.lower(n.Child("arrow_expression_clause"))))
		case kind == "constructor_declaration":
			c.add(n, Constructor, l.function(n))
		case kind == "block":
			c.fields = append(c.fields, l.lower(n))
		case n.Field("body").Exists() && n.Field("parameters").Exists():
			c.add(n, name, l.function(n))
			if isEntry := strings.EqualFold(name, "main") || strings.Contains(n.Before(n.Field("name")), "ModuleInitializer"); isEntry {
				c.members = append(c.members, build(Deferred, n, Last, callOf(n.Field("name"), name)))
			}
		case kind != "method_declaration": // which has no body here, and is some other class's
			c.members = append(c.members, deferred(n, calling(l.lower(n))))
		}
	}
}

func (l managed) field(c *class, n, declarator, declared syntax.Node, isStatic bool) {
	name, value := strings.TrimPrefix(identifier(declarator.Field("name")), "@"), l.initial(declarator, declared)
	if isStatic {
		c.add(declarator, name, deferred(declarator, value))
		return
	}
	c.declare(declarator, name, typedParam(n, nil, declared, description(l.notes(n), nil), l.path))
	if value != nil {
		c.fields = append(c.fields, setField(declarator, name, value))
	}
}

// property lowers one of C#'s to a getter, or else to a field.
func (l managed) property(c *class, n syntax.Node, name string) {
	isComputed := false
	for _, accessor := range append(slices.Collect(n.Field("accessors").Children()), n) {
		body := either(accessor, "body", "value")
		if body.Type() != "block" && body.Type() != "arrow_expression_clause" {
			continue
		}
		f, key := &Func{Self: This, Body: l.body(body), Getter: true}, name
		if verb := accessor.Field("name").Text(); accessor.Type() == "accessor_declaration" && verb != "get" {
			f.Getter, f.Params, key = false, []Param{{Pattern: build(Name, accessor, "value")}}, Setter+name
		}
		isComputed = isComputed || f.Getter
		c.add(accessor, key, functionOf(accessor, f))
	}
	if !isComputed {
		l.field(c, n, n, n.Field("type"), hasModifier(n, "static"))
	}
}

func (l managed) body(n syntax.Node) *Node {
	if n.Type() == "block" || n.Type() == "constructor_body" {
		return l.lower(n)
	}
	return build(Return, n, "", l.lower(n))
}

func (l managed) function(n syntax.Node) *Node {
	list, notes := n.Field("parameters"), l.notes(n)
	f := &Func{Name: n.Field("name").Text(), Params: l.parameters(list), Notes: notes, Doc: description(notes, nil), Body: l.body(lastChild(n))}
	if strings.HasSuffix(n.Type(), "_declaration") && !hasModifier(n, "static") {
		f.Self = This
	}
	if chained := n.Child("constructor_initializer"); chained.Exists() {
		f.Body = build(Sequence, n, "", l.lower(chained), f.Body)
	}
	for p := range list.Children() {
		if name := l.path(p.Field("name")); name != nil && (hasModifier(p, "out") || hasModifier(p, "ref")) {
			f.Body = with(p, name, f.Body, callOf(p, PutFunc, build(Name, p, newest), name))
		}
	}
	f.Extends = hasModifier(list.First(), "this")
	return functionOf(n, f)
}

func (l managed) parameters(list syntax.Node) (params []Param) {
	if name := l.path(list); name != nil {
		return []Param{{Pattern: name}}
	}
	for n := range list.Children() {
		switch kind := n.Type(); {
		case kind == "formal_parameter", kind == "parameter":
			p := typedParam(n, l.path(n.Field("name")), n.Field("type"), description(l.notes(n), nil), l.path)
			p.Default = l.initial(n, n.Field("type"))
			params = append(params, p)
		case kind == "spread_parameter":
			params = append(params, Param{Pattern: l.path(lastChild(n).Field("name")), Rest: "*"})
		case n.FieldName() == "name": // after C#'s "params"
			params = append(params, Param{Pattern: l.path(n), Rest: "*"})
		case kind == "identifier" && n.FieldName() == "":
			params = append(params, Param{Pattern: l.path(n)})
		}
	}
	return params
}
