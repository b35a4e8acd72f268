package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

// managed lowers Java and C#, whose grammars differ in little but their words.
type managed struct{ unit }

func lowerManaged(n syntax.Node) *Node {
	l := managed{newUnit(n)}
	l.topLevel(n)
	return l.Node
}

func (l managed) topLevel(parent syntax.Node) {
	for n := range parent.Children() {
		if n.Type() == "global_statement" {
			n = n.First()
		}
		switch kind := n.Type(); {
		case n.FieldName() == "condition":
		case kind == "package_declaration":
			l.Text += "." + lastChild(n).Text()
		case strings.HasSuffix(kind, "namespace_declaration"):
			l.Text += "." + n.Field("name").Text()
			l.topLevel(n.Field("body"))
		case isConditional(n):
			l.topLevel(n)
		case kind == "import_declaration", kind == "using_directive":
			l.importOf(n)
		case isType(n), kind == "method_declaration", kind == "local_function_statement":
			l.add(TypesAndFunctions, l.lower(n))
			if name := n.Field("name"); name.Text() == "main" {
				l.add(Start, build(Deferred, name, Last, callOf(name, "main")))
			}
		default:
			l.add(Start, l.lower(n))
		}
	}
}

// isConditional reports whether n is a branch of C#'s #if. Every branch is read.
func isConditional(n syntax.Node) bool {
	return strings.HasPrefix(n.Type(), "preproc_if") || strings.HasPrefix(n.Type(), "preproc_el")
}

func (l managed) importOf(n syntax.Node) {
	switch alias, path := n.Field("name"), l.path(lastChild(n)); {
	case n.Child("asterisk").Exists():
		l.use(n, ImportAll, l.path(n.First()))
	case alias.Exists():
		l.use(n, alias.Text(), path)
	case n.Type() == "using_directive":
		l.use(n, ImportAll, path)
	case path != nil:
		l.use(n, path.Text, path)
	}
}

// path lowers the name of a type or a namespace.
func (l managed) path(n syntax.Node) *Node {
	switch n.Type() {
	case "identifier", "type_identifier", "predefined_type", "implicit_parameter":
		return build(Name, n, strings.TrimPrefix(identifier(n), "@"))
	case "scoped_identifier", "scoped_type_identifier", "qualified_name":
		return l.member(n, l.path(n.First()), lastChild(n))
	case "generic_type", "generic_name", "primary_constructor_base_type":
		return l.path(n.First())
	case "alias_qualified_name":
		return l.member(n, build(Name, n, Everywhere), lastChild(n))
	}
	return nil
}

func (l managed) member(at syntax.Node, holder *Node, name syntax.Node) *Node {
	if named := l.path(name); named != nil {
		return build(Member, at, named.Text, holder)
	}
	return holder // as in Outer.this
}

func (l managed) lower(n syntax.Node) *Node {
	field := func(name string) *Node { return l.lower(n.Field(name)) }
	if isType(n) {
		return overload(n, n.Field("name").Text(), l.class(n))
	}
	switch n.Type() {
	case "block", "constructor_body", "using_statement", "try_with_resources_statement":
		return build(Block, n, "", l.statements(n)...)
	case "local_variable_declaration", "variable_declaration":
		return build(Sequence, n, "", lowerAll(n, func(declarator syntax.Node) *Node { return l.local(declarator, n.Field("type")) })...)
	case "resource", "declaration_expression":
		return l.local(n, n.Field("type"))
	case "local_declaration_statement", "arrow_expression_clause", "argument", "attribute_argument", "element_value_pair", "cast_expression", "ref_expression", "checked_expression", "constant_pattern":
		return l.argument(n)
	case "postfix_unary_expression":
		return l.lower(n.First())
	case "method_declaration", "local_function_statement":
		return overload(n, n.Field("name").Text(), l.function(n))
	case "lambda_expression", "anonymous_method_expression":
		return l.function(n)
	case "assignment_expression":
		return compound(n, l.lower)
	case "unary_expression", "prefix_unary_expression":
		if strings.HasPrefix(n.Text(), "!") {
			return build(Not, n, "", l.lower(lastChild(n)))
		}
	case "instanceof_expression", "is_pattern_expression":
		return build(Test, n, "", build(Declare, n, "", l.bound(lastChild(n)), l.lower(n.First())))
	case "conditional_expression":
		return build(If, n, "", field("condition"), field("consequence"), field("alternative"))
	case "enhanced_for_statement", "foreach_statement":
		pattern, over := either(n, "name", "left"), either(n, "value", "right")
		return build(Block, n, "", build(Loop, n, "", l.lower(pattern), l.lower(over), field("body")))
	case "for_statement":
		steps := lowerEach(append(n.Fields("init"), n.Fields("initializer")...), l.lower)
		steps = append(steps, whileLoop(n, n.Field("condition"), n.Field("body"), l.lower))
		return build(Block, n, "", append(steps, lowerEach(n.Fields("update"), l.lower)...)...)
	case "catch_clause":
		return build(If, n, "", nil, build(Block, n, "", l.statements(n)...), nil)
	case "catch_formal_parameter", "catch_declaration":
		return build(Declare, n, "", field("name"), nil)
	case "preproc_if", "preproc_elif", "preproc_else":
		return build(If, n, "", nil, build(Sequence, n, "", l.statements(n)...), nil)
	case "switch_statement", "switch_expression":
		return l.switchOf(n)
	case "yield_statement": // C#'s "yield return", or the value of a case in Java
		if strings.HasPrefix(n.Text(), "yield return") {
			return build(Return, n, "yield", build(Array, n, "", l.lower(n.First())))
		}
		return l.lower(n.First())
	case "throw_expression":
		return build(Test, n, "", l.lower(n.First()))
	case "modifiers", "modifier", "attribute_list", "global_attribute", "annotation_type_declaration", "delegate_declaration", "module_declaration", "type_argument_list":
		return nil
	}
	return l.expression(n)
}

func (l managed) expression(n syntax.Node) *Node {
	switch n.Type() {
	case "identifier", "predefined_type", "generic_name", "qualified_name", "alias_qualified_name", "scoped_type_identifier", "implicit_parameter":
		return l.path(n)
	case "base":
		return build(Name, n, "super")
	case "class_literal", "typeof_expression":
		return l.path(n.First())
	case "null_literal":
		return build(Constant, n, "null")
	case "boolean_literal":
		return build(Constant, n, n.Text())
	case "decimal_integer_literal", "hex_integer_literal", "integer_literal":
		return number(n)
	case "string_literal", "character_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression":
		return l.text(n)
	case "field_access", "member_access_expression", "method_reference":
		if name := lastChild(n); name.Text() != n.First().Text() || n.Type() != "method_reference" {
			return l.member(n, l.lower(n.First()), name)
		}
		return l.lower(n.First()) // Type::new
	case "conditional_access_expression", "array_access", "element_access_expression":
		switch key := lastChild(n); key.Type() {
		case "member_binding_expression":
			return l.member(n, l.lower(n.First()), key.First())
		case "bracketed_argument_list", "element_binding_expression":
			keys := append(lowerAll(key, l.lower), nil)
			return after(n, keys[1:], keyed(Member, n, keys[0], l.lower(n.First())))
		default:
			return keyed(Member, n, l.lower(key), l.lower(n.First()))
		}
	case "method_invocation":
		if object := n.Field("object"); object.Exists() {
			return call(Call, n, l.member(n, l.lower(object), n.Field("name")), l.lower)
		}
		return call(Call, n, l.path(n.Field("name")), l.lower)
	case "invocation_expression":
		if name := n.Field("arguments").First().Text(); n.Field("function").Text() == "nameof" {
			return build(String, n, name[strings.LastIndexByte(name, '.')+1:])
		}
		return call(Call, n, l.lower(n.Field("function")), l.lower)
	case "explicit_constructor_invocation", "constructor_initializer":
		return l.chained(n, lastChild(n), strings.HasPrefix(strings.TrimLeft(n.Text(), ": \t\n"), "this"))
	case "object_creation_expression", "implicit_object_creation_expression":
		return l.creation(n, n.Field("type"))
	case "array_creation_expression", "implicit_array_creation_expression":
		if items := lastChild(n); strings.Contains(items.Type(), "initializer") {
			return l.lower(items)
		}
		return after(n, lowerAll(n, l.lower), build(Array, n, ""))
	case "array_initializer", "element_value_array_initializer", "initializer_expression", "element_binding_expression", "collection_expression", "tuple_expression":
		return build(Array, n, "", lowerAll(n, l.lower)...)
	case "range_expression":
		if strings.HasPrefix(n.Text(), "..") {
			return build(Spread, n, "", l.lower(n.First()))
		}
	case "anonymous_object_creation_expression":
		return l.anonymous(n)
	case "annotation", "marker_annotation":
		return l.note(n, n.Field("name").Text(), lowerAll(n.Field("arguments"), l.lower))
	}
	return common(n, l.lower)
}

// either returns the child under Java's name for a field, or else under C#'s.
func either(n syntax.Node, java, csharp string) syntax.Node {
	if child := n.Field(java); child.Exists() {
		return child
	}
	return n.Field(csharp)
}

// statements puts local functions first, since they may be called before they are declared.
func (l managed) statements(n syntax.Node) []*Node {
	var functions, rest []*Node
	for child := range n.Children() {
		if child.Type() == "local_function_statement" {
			functions = append(functions, l.lower(child))
		} else if statement := l.lower(child); statement != nil {
			rest = append(rest, statement)
		}
	}
	return append(functions, rest...)
}

// argument lowers what only wraps its last child, with the name that it may give that.
func (l managed) argument(n syntax.Node) *Node {
	value := lastChild(n)
	lowered := l.lower(value)
	if name := either(n, "key", "name"); name.Exists() && name.Text() != n.Text() {
		return build(Pair, n, name.Text(), lowered)
	}
	return lowered
}

// local declares a variable. An "out" one has no value yet, and gets one that a call can fill.
func (l managed) local(n, declared syntax.Node) *Node {
	switch n.Type() {
	case "declaration_expression":
		name := l.lower(n.Field("name"))
		return build(Sequence, n, "", build(Declare, n, "", name, build(Other, n, "")), name)
	case "variable_declarator":
		return build(Declare, n, "", l.lower(n.First()), l.initial(n, declared))
	case "resource":
		return build(Declare, n, "", l.lower(n.Field("name")), l.lower(lastChild(n)))
	}
	return nil
}

// initial lowers the value that a declaration gives, if any.
func (l managed) initial(n, declared syntax.Node) *Node {
	switch value := lastChild(n); {
	case value.FieldName() != "" && value.FieldName() != "value":
		return nil
	case value.Type() == "implicit_object_creation_expression":
		return l.creation(value, declared)
	default:
		return l.lower(value)
	}
}

// bound returns the name that a pattern gives to what it matches, if any.
func (l managed) bound(pattern syntax.Node) *Node {
	switch pattern.Type() {
	case "pattern", "type_pattern", "declaration_pattern", "var_pattern", "recursive_pattern":
		if last := lastChild(pattern); last.Type() != "identifier" {
			return l.bound(last)
		}
		return l.path(lastChild(pattern))
	case "identifier":
		if pattern.FieldName() == "name" {
			return l.path(pattern)
		}
	}
	return nil
}

// switchOf lowers a statement or an expression. A case with no body joins the one below it.
func (l managed) switchOf(n syntax.Node) *Node {
	clauses := slices.Collect(n.Field("body").Children())
	if clauses == nil {
		clauses = n.Select(func(arm syntax.Node) bool { return arm.Type() == "switch_expression_arm" })
	}
	kids := []*Node{build(Name, n, newest)}
	var labels, body []*Node
	isOpen := false
	var read func(part syntax.Node, isLabel bool)
	read = func(part syntax.Node, isLabel bool) {
		switch kind := part.Type(); {
		case kind == "switch_label":
			isOpen = isOpen || !part.First().Exists()
			for label := range part.Children() {
				read(label, true)
			}
		case kind == "constant_pattern" || isLabel && !strings.HasSuffix(kind, "pattern") && kind != "guard":
			labels = append(labels, l.lower(part))
		case strings.HasSuffix(kind, "pattern") || kind == "discard":
			isOpen, body = true, append(body, build(Declare, part, "", l.bound(part), build(Name, part, newest)))
		default:
			body = append(body, l.lower(part))
		}
	}
	for _, clause := range clauses {
		for part := range clause.Children() {
			read(part, false)
		}
		if isOpen = isOpen || strings.HasPrefix(clause.Text(), "default"); len(body) == 0 {
			continue
		}
		if isOpen {
			body, labels = append(labels, body...), nil
		}
		kids = append(kids, build(Case, clause, "", append([]*Node{build(Sequence, clause, "", body...)}, labels...)...))
		labels, body, isOpen = nil, nil, false
	}
	return with(n, l.lower(n.First()), build(Switch, n, "", kids...))
}

// chained is a constructor's call of its parent's, or of another of its own class.
func (l managed) chained(at, arguments syntax.Node, isOwn bool) *Node {
	chained := callOf(at, "super", lowerEach(slices.Collect(arguments.Children()), l.lower)...)
	if isOwn {
		chained.Text = OwnConstructor
	}
	return chained
}

// creation lowers "new", with the body of an anonymous class or the initialiser of an object.
func (l managed) creation(n, created syntax.Node) *Node {
	initialiser := n.Child("initializer_expression")
	if created.Type() == "array_type" {
		return l.lower(initialiser)
	}
	if created.Type() == "nullable_type" {
		created = created.First()
	}
	callee := l.path(created)
	if body := n.Child("class_body"); body.Exists() {
		c := &class{at: n}
		l.members(c, body)
		callee = c.node("", []*Node{callee})
	}
	made := build(New, n, "", append([]*Node{callee}, lowerEach(slices.Collect(n.Child("argument_list").Children()), l.lower)...)...)
	if !initialiser.Exists() {
		return made
	}
	it := build(Name, n, newest)
	return with(n, made, append(l.initialise(it, initialiser), it)...)
}

// initialise lowers C#'s { A = 1, ["k"] = 2, item } to the stores and calls that it stands for.
func (l managed) initialise(object *Node, initialiser syntax.Node) (steps []*Node) {
	for entry := range initialiser.Children() {
		left, right := entry.Field("left"), entry.Field("right")
		target := l.member(entry, object, left)
		if left.Type() == "element_binding_expression" {
			target = keyed(Member, entry, l.lower(left.First()), object)
		}
		switch add := build(Member, entry, "Add", object); {
		case entry.Type() == "initializer_expression":
			steps = append(steps, build(Call, entry, "", append([]*Node{add}, lowerAll(entry, l.lower)...)...))
		case entry.Type() != "assignment_expression":
			steps = append(steps, build(Call, entry, "", add, l.lower(entry)))
		case right.Type() == "initializer_expression" && right.First().Type() == "assignment_expression":
			steps = append(steps, build(Assign, entry, "", target, build(Object, entry, "")))
			steps = append(steps, l.initialise(target, right)...)
		default:
			steps = append(steps, build(Assign, entry, "", target, l.lower(right)))
		}
	}
	return steps
}

// anonymous lowers new { a = 1, b }, whose names the grammar does not tell from its values.
func (l managed) anonymous(n syntax.Node) *Node {
	object := build(Object, n, "")
	var name syntax.Node
	_, last := n.Range()
	for child := range n.Children() {
		if _, end := child.Range(); !name.Exists() && strings.HasPrefix(strings.TrimSpace(n.Between(end, min(end+64, last))), "=") {
			name = child
		} else if value := l.lower(child); value != nil {
			object.Kids, name = append(object.Kids, build(Pair, child, cmp.Or(name.Text(), value.Text), value)), syntax.Node{}
		}
	}
	return object
}

// text lowers every kind of string. Only Java's text blocks, of those in three quotes, have escapes.
func (l managed) text(n syntax.Node) *Node {
	source := strings.TrimSuffix(strings.TrimSuffix(n.Text(), "u8"), "U8")
	body := strings.TrimLeft(source, "$@")
	prefix, quotes := source[:len(source)-len(body)], len(body)-len(strings.TrimLeft(body, `"`))
	decode := cooked
	switch {
	case strings.Contains(prefix, "@"):
		quotes, decode = 1, strings.NewReplacer(`""`, `"`).Replace
	case quotes < len(`"""`):
		quotes = 1
	case n.Type() != "string_literal":
		decode = verbatim
	}
	if inner := decode; strings.Count(prefix, "$") == 1 {
		decode = func(s string) string { return singleBraces.Replace(inner(s)) }
	}
	return interpolated(n, len(prefix)+quotes, len(source)-quotes, "interpolation", decode, l.lower)
}

var singleBraces = strings.NewReplacer("{{", "{", "}}", "}")
