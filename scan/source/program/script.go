package program

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

// script lowers JavaScript and TypeScript, one function's body at a time.
type script struct {
	// hoisted declares each var of the function, wherever it stands.
	hoisted []*Node
}

// body lowers the statements of a file or a function.
func (l *script) body(n syntax.Node) *Node {
	statements := l.statements(n)
	return build(Sequence, n, "", append(l.hoisted, statements...)...)
}

// statements puts function declarations and imports first, as JavaScript does.
func (l *script) statements(n syntax.Node) []*Node {
	var functions, imports, rest []*Node
	for child := range n.Children() {
		kind := child.Type()
		if kind == "export_statement" {
			kind = child.Field("declaration").Type()
		}
		switch statement := l.lower(child); {
		case statement == nil:
		case strings.HasSuffix(kind, "function_declaration"):
			functions = append(functions, statement)
		case kind == "import_statement":
			imports = append(imports, statement)
		default:
			rest = append(rest, statement)
		}
	}
	return slices.Concat(functions, imports, rest)
}

func (l *script) lower(n syntax.Node) *Node {
	switch n.Type() {
	case "statement_block":
		return build(Block, n, "", l.statements(n)...)
	case "lexical_declaration", "variable_declaration":
		return l.declaration(n)
	case "function_declaration", "generator_function_declaration":
		return build(Declare, n, "", l.lower(n.Field("name")), l.function(n))
	case "class_declaration", "abstract_class_declaration":
		return build(Declare, n, "", l.lower(n.Field("name")), l.class(n))
	case "enum_declaration":
		return build(Declare, n, "", l.lower(n.Field("name")), build(Object, n, "", lowerAll(n.Field("body"), l.property)...))
	case "switch_statement":
		return switchOf(n, n.Field("body"), Sequence, l.lower)
	case "for_in_statement":
		return l.forIn(n)
	case "for_statement":
		return build(Block, n, "", l.lower(n.Field("initializer")), whileLoop(n, n.Field("condition"), n.Field("body"), l.lower), l.lower(n.Field("increment")))
	case "catch_clause":
		return build(If, n, "", nil, build(Block, n, "", build(Declare, n, "", l.lower(n.Field("parameter")), nil), l.lower(n.Field("body"))), nil)
	case "import_statement":
		return l.importStatement(n)
	case "export_statement":
		return l.exportStatement(n)
	case "meta_property":
		return build(Name, n, ImportMeta)
	case "import":
		return build(Name, n, "require")
	case "property_identifier", "private_property_identifier":
		return build(String, n, identifier(n))
	case "string":
		return quoted(n, 1, len(n.Text())-1, cooked)
	case "regex":
		return build(Pattern, n, n.Field("pattern").Text())
	case "template_string":
		return interpolated(n, 1, len(n.Text())-1, "template_substitution", cooked, l.lower)
	case "sequence_expression", "type_assertion":
		return build(Sequence, n, "", lowerAll(n, l.lower)...)
	case "member_expression":
		if n.Text() == "import.meta" {
			return build(Name, n, ImportMeta)
		}
		return build(Member, n, identifier(n.Field("property")), l.lower(n.Field("object")))
	case "new_expression":
		return call(New, n, l.lower(n.Field("constructor")), l.lower)
	case "object", "array":
		return l.literal(n)
	case "object_pattern":
		return build(Object, n, "", lowerAll(n, l.property)...)
	case "assignment_pattern":
		return build(Default, n, "", l.lower(n.Field("left")), l.lower(n.Field("right")))
	case "function", "function_expression", "generator_function", "arrow_function":
		return l.function(n)
	case "class":
		return l.class(n)
	case "assignment_expression":
		return build(Assign, n, "", l.lower(n.Field("left")), l.lower(n.Field("right")))
	case "augmented_assignment_expression":
		target := l.lower(n.Field("left"))
		return build(Assign, n, "", target, operation(n, strings.TrimSuffix(n.Field("operator").Text(), "="), target, l.lower(n.Field("right"))))
	case "unary_expression":
		return l.unary(n)
	case "update_expression":
		return build(Test, n, "", calling(l.lower(n.First())))
	}
	return common(n, l.lower)
}

func (l *script) declaration(n syntax.Node) *Node {
	return build(Sequence, n, "", lowerAll(n, func(declarator syntax.Node) *Node {
		if declarator.Type() != "variable_declarator" {
			return nil
		}
		pattern, value := l.lower(declarator.Field("name")), l.lower(declarator.Field("value"))
		if n.Type() == "lexical_declaration" {
			return build(Declare, declarator, "", pattern, value)
		}
		l.hoisted = append(l.hoisted, build(Declare, declarator, HoistedVar, pattern, nil))
		if value == nil {
			return nil
		}
		return build(Assign, declarator, "", pattern, value)
	})...)
}

func (l *script) forIn(n syntax.Node) *Node {
	over := l.lower(n.Field("right"))
	if n.Field("operator").Text() == "in" {
		over = callOf(n, KeysFunc, over)
	}
	return build(Block, n, "", build(Loop, n, "", l.lower(n.Field("left")), over, l.lower(n.Field("body"))))
}

// unary reads !0 and !1 as the booleans that a minifier means by them.
func (l *script) unary(n syntax.Node) *Node {
	switch argument := l.lower(n.Field("argument")); {
	case n.Text() == "!0":
		return build(Constant, n, "true")
	case n.Text() == "!1":
		return build(Constant, n, "false")
	case n.Field("operator").Text() == "typeof":
		return build(Test, n, TypeOf, argument)
	case n.Field("operator").Text() == "!":
		return build(Not, n, "", argument)
	default:
		return build(Test, n, "", argument)
	}
}

// lazily puts off lowering a bracket that has yet to be parsed.
func lazily(n syntax.Node, lower lowering) *Node {
	if !n.Folded() {
		return lower(n)
	}
	detached := n.Detached()
	folded := build(Folded, n, n.Type())
	folded.Func = &Func{lower: func() *Node { return lower(detached) }}
	return folded
}

func (l *script) literal(n syntax.Node) *Node {
	return lazily(n, func(n syntax.Node) *Node {
		if n.Type() == "array" {
			return build(Array, n, "", lowerAll(n, l.lower)...)
		}
		return build(Object, n, "", lowerAll(n, l.property)...)
	})
}

// property lowers one entry of an object, a pattern or an enum.
func (l *script) property(n syntax.Node) *Node {
	switch n.Type() {
	case "enum_assignment":
		return keyed(Pair, n, l.lower(n.Field("name")), l.lower(n.Field("value")))
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return build(Pair, n, identifier(n), build(Name, n, identifier(n)))
	case "object_assignment_pattern":
		name := n.Field("left")
		return build(Pair, n, identifier(name), build(Default, n, "", l.lower(name), l.lower(n.Field("right"))))
	case "method_definition":
		return keyed(Pair, n, l.lower(n.Field("name")), l.function(n))
	}
	return l.lower(n)
}
