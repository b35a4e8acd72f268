package program

import (
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

// A lowering turns one language's syntax into nodes. It deals with what is peculiar
// to the language, and leaves the rest to [common].
type lowering func(syntax.Node) *Node

// common lowers what means the same in every grammar. Data passes through a form that nobody knows.
func common(n syntax.Node, lower lowering) *Node {
	field := func(name string) *Node { return lower(n.Field(name)) }
	switch n.Type() {
	case "identifier", "type_identifier", "this", "super", "shorthand_property_identifier_pattern":
		return build(Name, n, identifier(n))
	case "number", "integer", "int_literal", "true", "false":
		return build(Constant, n, strings.ToLower(n.Text()))
	case "null", "none", "nil":
		return build(Constant, n, "null")
	case "expression_statement", "parenthesized_expression", "await", "await_expression", "else_clause", "go_statement", "defer_statement",
		"type", "type_annotation", "generic_type", "pointer_type", "instantiation_expression", "type_instantiation_expression",
		"as_expression", "satisfies_expression", "non_null_expression", "type_assertion_expression", "slice_expression",
		"computed_property_name", "as_pattern_target", "case_pattern", "literal_element", "decorator":
		return lower(n.First())
	case "spread_element", "rest_pattern", "list_splat", "list_splat_pattern", "variadic_argument":
		return build(Spread, n, "", lower(n.First()))
	case "array_pattern", "list", "tuple", "set", "pattern_list", "tuple_pattern", "list_pattern":
		return build(Array, n, "", lowerAll(n, lower)...)
	case "pair", "pair_pattern":
		return keyed(Pair, n, field("key"), field("value"))
	case "subscript_expression", "index_expression":
		return keyed(Member, n, field("index"), lower(n.First()))
	case "call", "call_expression":
		return call(Call, n, field("function"), lower)
	case "binary_expression", "boolean_operator":
		return operation(n, n.Field("operator").Text(), field("left"), field("right"))
	case "if_statement", "ternary_expression":
		return build(If, n, "", field("condition"), field("consequence"), field("alternative"))
	case "while_statement", "do_statement":
		return whileLoop(n, n.Field("condition"), n.Field("body"), lower)
	case "return_statement":
		return build(Return, n, "", lower(n.First()))
	case "yield", "yield_expression":
		return build(Return, n, "yield", lower(n.First()))
	case "throw_statement", "raise_statement":
		return build(Return, n, "", build(Test, n, "", lower(n.First())))
	case "", "float", "ellipsis", "undefined", "jsx_text", "hash_bang_line", "empty_statement", "pass_statement", "break_statement", "continue_statement",
		"type_arguments", "type_parameters", "interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature":
		return nil
	}
	if strings.HasSuffix(n.Type(), "_type") {
		return nil
	}
	return build(Other, n, "", lowerAll(n, lower)...)
}

// call keeps each argument in its place. A template or a generator stands where the list would.
func call(kind Kind, n syntax.Node, callee *Node, lower lowering) *Node {
	args := n.Field("arguments")
	if args.Type() == "template_string" || args.Type() == "generator_expression" {
		return build(kind, n, "", callee, lower(args))
	}
	kids := []*Node{callee}
	for arg := range args.Children() {
		kids = append(kids, lower(arg))
	}
	return build(kind, n, "", kids...)
}

// switchOf lowers a switch whose cases are among the children of clauses, each to a
// body of the kind given. An empty case that is no Block joins the one below it.
func switchOf(n, clauses syntax.Node, kind Kind, lower lowering) *Node {
	kids := []*Node{lower(n.Field("value"))}
	var labels []*Node
	for clause := range clauses.Children() {
		if clause.FieldName() != "" {
			continue
		}
		var body []*Node
		for child := range clause.Children() {
			switch {
			case child.FieldName() != "value":
				body = append(body, lower(child))
			case child.Type() == "expression_list":
				labels = append(labels, lowerAll(child, lower)...)
			default:
				labels = append(labels, lower(child))
			}
		}
		if len(body) > 0 || kind == Block {
			if !clause.Field("value").Exists() { // the default
				body, labels = append(labels, body...), nil
			}
			kids = append(kids, build(Case, clause, "", append([]*Node{build(kind, clause, "", body...)}, labels...)...))
			labels = nil
		}
	}
	if len(labels) > 0 {
		kids = append(kids, build(Case, n, "", append([]*Node{nil}, labels...)...))
	}
	return build(Switch, n, "", kids...)
}
