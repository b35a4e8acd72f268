package program

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

// python lowers the body of one module, class or function.
type python struct {
	// outer holds the names declared global or nonlocal.
	outer   []string
	inClass bool
}

func (l *python) block(n syntax.Node) *Node { return build(Sequence, n, "", lowerAll(n, l.lower)...) }

func (l *python) lower(n syntax.Node) *Node {
	switch n.Type() {
	case "block", "else_clause", "with_statement", "try_statement":
		return l.block(n)
	case "expression_statement":
		kids := lowerAll(n, l.lower)
		if len(kids) == 1 {
			return kids[0]
		}
		return build(Sequence, n, "", kids...)
	case "assignment":
		return l.assignment(n)
	case "augmented_assignment":
		target := l.lower(n.Field("left"))
		return l.bind(n, target, l.binary(n, strings.TrimSuffix(n.Field("operator").Text(), "="), target, l.lower(n.Field("right"))))
	case "function_definition", "class_definition", "decorated_definition":
		return l.definition(n)
	case "if_statement":
		return l.ifChain(slices.Insert(n.Fields("alternative"), 0, n))
	case "assert_statement":
		kids := append(lowerAll(n, l.lower), nil, nil)
		return build(If, n, "", kids[0], nil, build(Return, n, "", build(Test, n, "", kids[1])))
	case "match_statement":
		return l.match(n)
	case "except_clause":
		return build(If, n, "", nil, l.block(n), nil)
	case "for_statement":
		return build(Sequence, n, "", build(Loop, n, "", l.lower(n.Field("left")), l.lower(n.Field("right")), l.lower(n.Field("body"))), l.lower(n.Field("alternative")))
	case "while_statement":
		return build(Sequence, n, "", whileLoop(n, n.Field("condition"), n.Field("body"), l.lower), l.lower(n.Field("alternative")))
	case "import_statement", "import_from_statement":
		return pythonImport(n)
	case "global_statement", "nonlocal_statement":
		for name := range n.Children() {
			l.outer = append(l.outer, identifier(name))
		}
		return nil
	case "string":
		return l.text(n)
	case "concatenated_string":
		return build(Concat, n, "", lowerAll(n, l.lower)...)
	case "attribute":
		return build(Member, n, identifier(n.Field("attribute")), l.lower(n.Field("object")))
	case "dotted_name":
		return dotted(n)
	case "subscript", "generic_type":
		return l.subscript(n)
	case "keyword_argument":
		return build(Pair, n, identifier(n.Field("name")), l.lower(n.Field("value")))
	case "dictionary_splat":
		return build(Spread, n, "**", l.lower(n.First()))
	case "dictionary":
		return build(Object, n, "", lowerAll(n, l.lower)...)
	case "union_type", "constrained_type", "member_type", "splat_type": // which may hold a parameter's description
		return build(Other, n, "", lowerAll(n, l.lower)...)
	case "expression_list":
		return build(Array, n, "", lowerAll(n, l.lower)...)
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return l.comprehension(n)
	case "lambda":
		return l.function(n, nil)
	case "named_expression":
		return l.bind(n, l.lower(n.Field("name")), l.lower(n.Field("value")))
	case "as_pattern":
		return l.bind(n, l.lower(n.Field("alias")), l.lower(n.First()))
	case "conditional_expression":
		kids := append(lowerAll(n, l.lower), nil, nil, nil)
		return build(If, n, "", kids[1], kids[0], kids[2])
	case "binary_operator":
		return l.binary(n, n.Field("operator").Text(), l.lower(n.Field("left")), l.lower(n.Field("right")))
	case "comparison_operator":
		return l.comparison(n)
	case "not_operator":
		return build(Not, n, "", l.lower(n.Field("argument")))
	}
	return common(n, l.lower)
}

// bind makes a name local, unless the function declared it otherwise.
func (l *python) bind(at syntax.Node, pattern, value *Node) *Node {
	if pattern != nil && pattern.Kind == Name && slices.Contains(l.outer, pattern.Text) {
		return build(Assign, at, "", pattern, value)
	}
	return build(Declare, at, "", pattern, value)
}

// assignment gives a class's bare annotation its type as a value, since that is
// where a model of a tool's input keeps its description.
func (l *python) assignment(n syntax.Node) *Node {
	value := l.lower(n.Field("right"))
	if value == nil && l.inClass {
		value = build(Other, n, "", l.lower(n.Field("type")))
		return l.bind(n, l.lower(n.Field("left")), value)
	}
	return after(n, l.evaluated(n.Field("type")), l.bind(n, l.lower(n.Field("left")), value))
}

// evaluated lowers those annotations and defaults that hold a call: Python runs them where they stand.
func (l *python) evaluated(parts ...syntax.Node) (nodes []*Node) {
	for _, part := range parts {
		if strings.Contains(part.Text(), "(") {
			nodes = append(nodes, l.lower(part))
		}
	}
	return nodes
}

func (l *python) ifChain(clauses []syntax.Node) *Node {
	var chain *Node
	for _, clause := range slices.Backward(clauses) {
		if clause.Type() == "else_clause" {
			chain = l.block(clause)
		} else {
			chain = build(If, clause, "", l.lower(clause.Field("condition")), l.lower(clause.Field("consequence")), chain)
		}
	}
	return chain
}

func (l *python) match(n syntax.Node) *Node {
	kids := []*Node{l.lower(n.Field("subject"))}
	for clause := range n.Field("body").Children() {
		parts := []*Node{build(Sequence, clause, "", l.lower(clause.Field("guard")), l.lower(clause.Field("consequence")))}
		if pattern := clause.Child("case_pattern").First(); pattern.Type() == "union_pattern" {
			parts = append(parts, lowerAll(pattern, l.lower)...)
		} else if pattern.Exists() {
			parts = append(parts, l.lower(pattern))
		}
		kids = append(kids, build(Case, clause, "", parts...))
	}
	return build(Switch, n, "", kids...)
}

func dotted(n syntax.Node) *Node {
	var path *Node
	for part := range n.Children() {
		if path == nil {
			path = build(Name, part, identifier(part))
		} else {
			path = build(Member, n, identifier(part), path)
		}
	}
	return path
}

// subscript reads Annotated[T, ...] as a call, so that its notes stay within reach.
func (l *python) subscript(n syntax.Node) *Node {
	value, keys := l.lower(n.First()), n.Fields("subscript")
	if n.Type() == "generic_type" {
		keys = slices.Collect(n.Child("type_parameter").Children())
	}
	kids := append([]*Node{value}, lowerEach(keys, l.lower)...)
	switch {
	case len(keys) != 1 || n.Type() == "generic_type":
		return build(Call, n, "", kids...)
	case keys[0].Text() == "::-1":
		return callOf(n, ReverseFunc, value)
	case keys[0].Type() == "slice":
		return build(Other, n, "", kids...)
	}
	return keyed(Member, n, kids[1], value)
}

func (l *python) comprehension(n syntax.Node) *Node {
	body := l.lower(n.Field("body"))
	if body != nil && body.Kind == Pair {
		key := build(String, n, body.Text)
		if len(body.Kids) > 1 {
			key = body.Kids[1]
		}
		body = build(Array, n, "", key, body.Kids[0])
	}
	for _, clause := range slices.Backward(slices.Collect(n.Children())) {
		switch clause.Type() {
		case "for_in_clause":
			body = build(Loop, n, Collecting, l.lower(clause.Field("left")), l.lower(clause.Field("right")), body)
		case "if_clause":
			body = build(Sequence, n, "", l.lower(clause.First()), body)
		}
	}
	if n.Type() == "dictionary_comprehension" {
		body = callOf(n, "dict", body)
	}
	return build(Block, n, "", body)
}

func (l *python) binary(n syntax.Node, operator string, left, right *Node) *Node {
	switch operator {
	case "%":
		return callOf(n, FormatFunc, left, right)
	case "/":
		return callOf(n, JoinFunc, left, right)
	}
	return operation(n, operator, left, right)
}

// comparison reads `x in ("a", "b")` as a row of equalities.
func (l *python) comparison(n syntax.Node) *Node {
	operands := lowerEach(n.Select(func(child syntax.Node) bool { return child.FieldName() != "operators" }), l.lower)
	operator := n.Field("operators").Text()
	if operator == "not" { // the first word of two
		operator = "not in"
	}
	if len(operands) != 2 {
		return build(Test, n, "", operands...)
	}
	const longestRow = 32
	left, right := operands[0], operands[1]
	if operator != "in" || left == nil || left.Kind != Name && left.Kind != Member || right == nil || right.Kind != Array || len(right.Kids) == 0 || len(right.Kids) > longestRow {
		return operation(n, operator, left, right)
	}
	anyEqual := operation(n, "==", left, right.Kids[0])
	for _, item := range right.Kids[1:] {
		anyEqual = operation(n, "or", anyEqual, operation(n, "==", left, item))
	}
	return anyEqual
}

func (l *python) text(n syntax.Node) *Node {
	opening := strings.ToLower(n.Child("string_start").Text())
	decode := func(s string) string { return unescape(s, strings.Contains(opening, "b")) }
	if strings.Contains(opening, "r") {
		decode = verbatim
	}
	return interpolated(n, len(opening), len(n.Text())-len(n.Child("string_end").Text()), "interpolation", decode, l.lower)
}
