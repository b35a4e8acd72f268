package program

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

type rust struct {
	unit
	// self is the type that "Self" stands for.
	self *Node
	// repeated is the pattern of the variables that repeat in the macro being defined.
	repeated *Node
}

func lowerRust(n syntax.Node) *Node {
	l := rust{unit: newUnit(n)}
	l.add(Start, l.items(n)...)
	return l.Node
}

func (l rust) lower(n syntax.Node) *Node {
	field := func(name string) *Node { return l.lower(n.Field(name)) }
	switch n.Type() {
	case "block":
		return l.block(Block, n)
	case "let_declaration", "let_condition":
		declaration := build(Declare, n, "", cmp.Or(l.pattern(n.Field("pattern")), build(Name, n, "_")), field("value"))
		if n.Type() == "let_declaration" && !n.Field("alternative").Exists() {
			return declaration
		}
		return build(Test, n, "", declaration, build(If, n, "", nil, field("alternative"), nil))
	case "let_chain":
		return build(Test, n, "", lowerAll(n, l.lower)...)
	case "assignment_expression", "compound_assignment_expr":
		assignment := compound(n, l.lower)
		if strings.HasPrefix(n.Text(), "*") {
			assignment.Kids[1] = callOf(n, PutFunc, assignment.Kids[0], assignment.Kids[1])
		}
		return assignment
	case "if_expression":
		return build(Block, n, "", build(If, n, "", field("condition"), field("consequence"), field("alternative")))
	case "match_expression":
		return l.match(n)
	case "for_expression":
		return build(Block, n, "", build(Loop, n, "", l.pattern(n.Field("pattern")), field("value"), field("body")))
	case "while_expression", "loop_expression":
		return build(Block, n, "", whileLoop(n, n.Field("condition"), n.Field("body"), l.lower))
	case "return_expression":
		return build(Return, n, "", l.lower(n.First()))
	case "closure_expression", "function_item":
		return l.function(n, nil, nil)
	case "try_expression", "generic_function", "type_cast_expression":
		return l.lower(n.First())
	case "async_block", "unsafe_block", "const_block", "try_block":
		return l.lower(lastChild(n))
	case "unary_expression", "reference_expression":
		switch operand := l.lower(lastChild(n)); {
		case strings.HasPrefix(n.Text(), "!"):
			return build(Not, n, "", operand)
		case n.Child("mutable_specifier").Exists() && operand != nil && operand.Kind == Name:
			return build(Assign, n, "", operand, callOf(n, PointerFunc, operand))
		default:
			return operand
		}
	case "field_expression":
		return build(Member, n, rustName(n.Field("field")), field("value"))
	case "index_expression":
		if key := lastChild(n); key.Type() != "range_expression" {
			return keyed(Member, n, l.lower(key), l.lower(n.First()))
		}
		return after(n, []*Node{l.lower(lastChild(n))}, l.lower(n.First()))
	case "call_expression":
		return grown(n, call(Call, n, field("function"), l.lower))
	case "struct_expression":
		return build(New, n, "", append([]*Node{l.path(n.Field("name"))}, lowerAll(n.Field("body"), l.lower)...)...)
	case "field_initializer":
		return build(Pair, n, rustName(n.Field("field")), field("value"))
	case "shorthand_field_initializer":
		return build(Pair, n, rustName(lastChild(n)), l.path(lastChild(n)))
	case "base_field_initializer":
		return build(Spread, n, "**", l.lower(n.First()))
	case "array_expression", "tuple_expression":
		return build(Array, n, "", lowerAll(n, l.lower)...)
	case "macro_invocation":
		return l.macro(n)
	case "string_literal", "raw_string_literal", "char_literal":
		return rustText(n)
	case "integer_literal":
		return number(n)
	case "boolean_literal":
		return build(Constant, n, n.Text())
	case "attribute_item", "inner_attribute_item", "label", "lifetime":
		return nil
	}
	if path := l.path(n); path != nil {
		return path
	}
	return common(n, l.lower)
}

func rustName(n syntax.Node) string { return strings.TrimPrefix(n.Text(), "r#") }

// path lowers the name of a value, a type or a module.
func (l rust) path(n syntax.Node) *Node {
	switch n.Type() {
	case "identifier", "type_identifier", "shorthand_field_identifier", "self", "metavariable", "primitive_type":
		switch name := rustName(n); name {
		case "Self":
			return l.self
		case "None":
			return build(Constant, n, "null")
		case "$crate":
			return build(Name, n, Everywhere)
		default:
			return build(Name, n, name)
		}
	case "crate", "super":
		return build(Name, n, Everywhere)
	case "scoped_identifier", "scoped_type_identifier":
		return l.within(n, l.path(n.Field("path")), n.Field("name"))
	case "generic_type", "generic_type_with_turbofish", "bracketed_type", "qualified_type":
		return l.path(n.First())
	}
	return nil
}

// within lowers the last step of a path. A macro's variable there names a member that is not known.
func (l rust) within(at syntax.Node, module *Node, name syntax.Node) *Node {
	switch {
	case module == nil || module.Kind == Name && module.Text == "self" || name.Type() == "super":
		return l.path(name)
	case name.Type() == "self":
		return module
	}
	return build(Member, at, rustName(name), module)
}

// block lowers statements, after the items that stand among them.
func (l rust) block(kind Kind, n syntax.Node) *Node {
	outer := l.unit
	l.unit = unit{newUnit(n).Node, outer.renamed}
	statements := l.items(n)
	if last := len(statements) - 1; last >= 0 && !strings.HasSuffix(lastChild(n).Text(), ";") { // the block's value, and so no statement
		statements[last] = build(Sequence, n, "", statements[last])
	}
	outer.Text += l.Text
	var items []*Node
	for _, part := range l.Kids {
		items = append(items, part.Kids...)
	}
	return build(kind, n, "", append(items, statements...)...)
}

// pattern sees through Some(x) and its kin, as a call of them does.
func (l rust) pattern(n syntax.Node) *Node {
	inside := n.Select(func(child syntax.Node) bool { return child.FieldName() == "" && child.Type() != "mutable_specifier" })
	switch n.Type() {
	case "identifier", "shorthand_field_identifier", "self", "metavariable":
		if name := rustName(n); name != "" && !unicode.IsUpper(rune(name[0])) {
			return build(Name, n, name)
		}
	case "struct_pattern":
		fields := build(Object, n, "")
		for _, field := range inside {
			if name := field.Field("name"); name.Exists() {
				fields.Kids = append(fields.Kids, build(Pair, field, rustName(name), l.pattern(lastChild(field))))
			}
		}
		return fields
	case "tuple_pattern", "slice_pattern", "tuple_struct_pattern":
		if len(inside) == 1 && n.Type() == "tuple_struct_pattern" {
			return l.pattern(inside[0])
		}
		return build(Array, n, "", l.positions(n, inside)...)
	case "ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern", "or_pattern", "match_pattern":
		if len(inside) > 0 {
			return l.pattern(inside[0])
		}
	}
	return nil
}

// positions keeps a place for each "_" among the patterns, for which the tree has no node.
func (l rust) positions(n syntax.Node, patterns []syntax.Node) (kept []*Node) {
	next, _ := n.Range()
	if _, end := n.Field("type").Range(); end > 0 {
		next = end
	}
	for _, pattern := range patterns {
		start, end := pattern.Range()
		kept, next = append(append(kept, make([]*Node, strings.Count(n.Between(next, start), "_"))...), l.pattern(pattern)), end
	}
	return kept
}

func (l rust) match(n syntax.Node) *Node {
	it := build(Name, n, newest)
	kids := []*Node{it}
	for arm := range n.Field("body").Children() {
		pattern := arm.Field("pattern")
		if !pattern.Exists() {
			kids = append(kids, build(Case, arm, "", l.lower(arm)))
			continue
		}
		guard := pattern.Field("condition")
		parts := []*Node{build(Block, arm, "", build(Declare, arm, "", l.pattern(pattern), it), l.lower(guard), build(Sequence, arm, "", l.lower(arm.Field("value"))))}
		if !guard.Exists() {
			parts = append(parts, l.labels(pattern.First())...)
		}
		kids = append(kids, build(Case, arm, "", parts...))
	}
	return with(n, l.lower(n.Field("value")), build(Switch, n, "", kids...))
}

// labels lists the strings that a pattern matches. A nil one stands for anything else.
func (l rust) labels(pattern syntax.Node) (labels []*Node) {
	switch pattern.Type() {
	case "string_literal":
		return []*Node{rustText(pattern)}
	case "or_pattern":
		for option := range pattern.Children() {
			labels = append(labels, l.labels(option)...)
		}
		return labels
	}
	return []*Node{nil}
}

// grown makes an assignment of x.push_str(y) and x.push(y), since a string and a path are changed in place.
func grown(at syntax.Node, call *Node) *Node {
	method := call.Kids[0]
	if method == nil || method.Kind != Member || len(call.Kids) != 2 || method.Kids[0] == nil || method.Kids[0].Kind != Name {
		return call
	}
	switch variable, added := method.Kids[0], call.Kids[1]; {
	case method.Text == "push_str" || method.Text == "push" && at.Field("arguments").First().Type() == "char_literal":
		return build(Assign, at, "", variable, build(Concat, at, "", variable, added))
	case method.Text == "push":
		return build(Assign, at, "", variable, callOf(at, PushFunc, variable, added))
	}
	return call
}

var continuedLine = text.Lazy(`\\(\\|\n\s*)`)

func rustText(n syntax.Node) *Node {
	source := n.Text()
	opening := strings.IndexAny(source, `"'`) + 1
	if strings.Contains(source[:opening], "r") {
		return quoted(n, opening, len(strings.TrimRight(source, "#"))-1, verbatim)
	}
	return quoted(n, opening, len(source)-1, func(s string) string {
		if strings.Contains(s, "\\\n") {
			s = continuedLine().ReplaceAllStringFunc(s, func(escape string) string { return escape[:2] })
		}
		return unescape(s, true)
	})
}
