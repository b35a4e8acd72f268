package program

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

type golang struct {
	// results are those of the function being lowered.
	results syntax.Node
}

func (l golang) file(n syntax.Node) *Node {
	file := newUnit(n)
	for child := range n.Children() {
		switch name := child.Field("name"); child.Type() {
		case "package_clause":
		case "import_declaration":
			file.add(Imports, l.lower(child))
		case "type_declaration":
			file.add(TypesAndFunctions, l.lower(child))
		case "function_declaration":
			if name.Text() == "init" || name.Text() == "main" {
				file.add(Start, build(Call, name, "", l.function(child)))
			} else {
				file.add(TypesAndFunctions, build(Declare, child, "", l.lower(name), l.function(child)))
			}
		case "method_declaration":
			receiver := l.lower(child.Field("receiver").First().Field("type"))
			file.add(MethodsAndConstants, build(Assign, child, "", build(Member, name, name.Text(), receiver), l.function(child)))
		case "const_declaration":
			file.add(MethodsAndConstants, l.lower(child))
		default:
			file.add(Variables, l.lower(child))
		}
	}
	return file.Node
}

func (l golang) lower(n syntax.Node) *Node {
	switch n.Type() {
	case "block":
		return build(Block, n, "", lowerAll(n, l.lower)...)
	case "import_spec":
		return l.importSpec(n)
	case "type_spec":
		return build(Declare, n, "", l.lower(n.Field("name")), l.class(n))
	case "var_spec", "const_spec":
		return l.spec(n)
	case "short_var_declaration":
		return l.bind(Declare, n, lowerAll(n.Field("left"), l.lower), lowerAll(n.Field("right"), l.lower))
	case "assignment_statement":
		targets, values := lowerAll(n.Field("left"), l.lower), lowerAll(n.Field("right"), l.lower)
		if operator := strings.TrimSuffix(n.Field("operator").Text(), "="); operator != "" && len(targets) == 1 && len(values) == 1 {
			values[0] = operation(n, operator, targets[0], values[0])
		}
		if strings.HasPrefix(n.Text(), "*") && len(targets) == 1 && len(values) == 1 {
			values[0] = callOf(n, PutFunc, targets[0], values[0])
		}
		return l.bind(Assign, n, targets, values)
	case "send_statement":
		return callOf(n, PutFunc, l.lower(n.Field("channel")), l.lower(n.Field("value")))
	case "return_statement":
		return build(Return, n, "", l.returned(n))
	case "if_statement":
		return build(Block, n, "", l.lower(n.Field("initializer")), common(n, l.lower))
	case "expression_switch_statement":
		return build(Block, n, "", l.lower(n.Field("initializer")), switchOf(n, n, Block, l.lower))
	case "for_statement":
		return l.loop(n)
	case "identifier", "type_identifier", "package_identifier":
		return build(Name, n, n.Text())
	case "interpreted_string_literal":
		return quoted(n, 1, len(n.Text())-1, func(s string) string { return unescape(s, true) })
	case "raw_string_literal":
		return quoted(n, 1, len(n.Text())-1, verbatim)
	case "type_conversion_expression":
		return l.lower(n.Field("operand"))
	case "unary_expression":
		switch operand := l.lower(n.Field("operand")); {
		case n.Field("operator").Text() == "!":
			return build(Not, n, "", operand)
		case n.Field("operator").Text() == "&" && operand != nil && operand.Kind == Name:
			return build(Assign, n, "", operand, callOf(n, PointerFunc, operand))
		default:
			return operand
		}
	case "selector_expression":
		return build(Member, n, n.Field("field").Text(), l.lower(n.Field("operand")))
	case "qualified_type":
		return build(Member, n, n.Field("name").Text(), l.lower(n.Field("package")))
	case "composite_literal":
		return l.composite(n, n.Field("type"), n.Field("body"))
	case "func_literal":
		return l.function(n)
	case "map_type", "slice_type": // as the argument of make
		return build(Array, n, "")
	}
	return common(n, l.lower)
}

func (l golang) importSpec(n syntax.Node) *Node {
	path, name := strings.Trim(n.Field("path").Text(), "\"`"), n.Field("name").Text()
	if name == "." {
		name = ImportAll
	}
	parts := strings.Split(path, "/")
	for i := len(parts) - 1; name == "" && i >= 0; i-- {
		if isVersion := strings.Trim(parts[i], "0123456789") == "v"; !isVersion {
			name, _, _ = strings.Cut(strings.TrimSuffix(strings.TrimPrefix(parts[i], "go-"), "-go"), ".")
		}
	}
	return build(Declare, n, "", build(Name, n, name), importOf(n, path, ""))
}

// firstResult picks the result that matters from "value, err" or "nil, value, nil".
func firstResult(at syntax.Node, results []*Node) *Node {
	for i, result := range results {
		if result.Kind != Constant && (i == 0 || i < len(results)-1) {
			return build(Sequence, at, "", append(results[i+1:], result)...)
		}
	}
	return build(Test, at, "", results...)
}

// returned lowers the results of a return. They are kept apart if more than one could hold data.
func (l golang) returned(n syntax.Node) *Node {
	values, telling := lowerEach(slices.Collect(n.First().Children()), l.lower), 0
	for result := range l.results.Children() {
		names := result.Fields("name")
		if !n.First().Exists() {
			values = append(values, lowerEach(names, l.lower)...)
		}
		if kind := result.Field("type").Text(); result.Type() == "parameter_declaration" && kind != "error" && kind != "bool" && kind != "int" {
			telling += max(len(names), 1)
		}
	}
	if telling > 1 && len(values) > 1 {
		return callOf(n, ResultsFunc, values...)
	}
	return firstResult(n, slices.DeleteFunc(values, func(value *Node) bool { return value == nil }))
}

// bind pairs targets with values, or with the results of one call.
func (l golang) bind(kind Kind, at syntax.Node, targets, values []*Node) *Node {
	if len(targets) > 1 && len(values) == 1 && values[0] != nil && values[0].Kind == Call {
		// The first name holds them all at first, so that it can be seen whether an answer is ever read.
		all, call := targets[0], values[0]
		if all.Kind != Name || kind != Declare && all.Text != "_" {
			all, call = build(Name, at, newest), build(Sequence, at, "", call)
		}
		steps := []*Node{build(Declare, at, "", all, call)}
		for i, target := range slices.Backward(targets) {
			if target.Text != "_" && (i == 0 || target.Text != "err") {
				steps = append(steps, build(kind, at, "", target, callOf(at, ResultFunc, all, build(Constant, at, strconv.Itoa(i)))))
			}
		}
		return build(Sequence, at, "", steps...)
	}
	kids := make([]*Node, len(targets))
	for i, target := range targets {
		kids[i] = build(kind, at, "", target, nil)
		if i < len(values) {
			kids[i].Kids[1] = values[i]
		}
	}
	return build(Sequence, at, "", kids...)
}

func (l golang) spec(n syntax.Node) *Node {
	names := lowerEach(n.Fields("name"), l.lower)
	values := lowerAll(n.Field("value"), l.lower)
	if file := embedded(n); values == nil && file != "" {
		values = []*Node{callOf(n, EmbedFunc, build(String, n, file))}
	} else if values == nil && n.Field("type").Type() != "pointer_type" {
		values = []*Node{l.composite(n, n.Field("type"), syntax.Node{})}
	}
	return l.bind(Declare, n, names, values)
}

// embedded returns the one file that a go:embed line above a variable names.
func embedded(spec syntax.Node) string {
	const longestLine = 300
	start, _ := spec.Range()
	above := strings.TrimSpace(strings.TrimSuffix(spec.Between(max(start-longestLine, 0), start), "var "))
	file, ok := strings.CutPrefix(strings.TrimSpace(above[strings.LastIndexByte(above, '\n')+1:]), "//go:embed ")
	if !ok || strings.Contains(spec.Field("type").Text(), "FS") {
		return ""
	}
	return strings.Trim(file, ` "`)
}

func (l golang) loop(n syntax.Node) *Node {
	head, body := n.First(), n.Field("body")
	switch head.Type() {
	case "range_clause":
		pattern := build(Array, head, "", lowerAll(head.Field("left"), l.lower)...)
		return build(Block, n, "", build(Loop, n, "", pattern, callOf(head, EntriesFunc, l.lower(head.Field("right"))), l.lower(body)))
	case "block":
		head = syntax.Node{}
	}
	return build(Block, n, "", whileLoop(n, head, body, l.lower))
}

// composite lowers a literal of the given type. A struct becomes a call of its
// type, with a keyword for each field.
func (l golang) composite(at, literalType, body syntax.Node) *Node {
	elementType := literalType.Field("element")
	if literalType.Type() == "map_type" {
		elementType = literalType.Field("value")
	}
	element := func(n syntax.Node) *Node {
		if n.First().Type() == "literal_value" {
			return l.composite(n, elementType, n.First())
		}
		return l.lower(n)
	}
	kids := lowerAll(body, func(n syntax.Node) *Node {
		if n.Type() != "keyed_element" {
			return element(n)
		}
		parts := slices.Collect(n.Children())
		value := parts[len(parts)-1]
		if literalType.Type() == "map_type" {
			return keyed(Pair, n, l.lower(n.First()), element(value))
		}
		return build(Pair, n, n.First().Text(), element(value))
	})
	switch {
	case literalType.Type() == "map_type":
		return build(Object, at, "", kids...)
	case elementType.Exists():
		return build(Array, at, "", kids...)
	}
	return build(New, at, "", append([]*Node{l.lower(literalType)}, kids...)...)
}

func (l golang) function(n syntax.Node) *Node {
	l.results = n.Field("result")
	f := &Func{Name: n.Field("name").Text(), Body: l.lower(n.Field("body"))}
	if f.Result = l.lower(l.results); l.results.Type() == "parameter_list" {
		f.Result = l.lower(l.results.First().Field("type"))
		for result := range l.results.Children() {
			if names := result.Fields("name"); names != nil && f.Body != nil {
				f.Body.Kids = slices.Insert(f.Body.Kids, 0, l.bind(Declare, result, lowerEach(names, l.lower), nil))
			}
		}
	}
	if receiver := n.Field("receiver"); receiver.Exists() {
		f.Self = cmp.Or(receiver.First().Field("name").Text(), "_")
	}
	for declaration := range n.Field("parameters").Children() {
		p := Param{Type: l.lower(declaration.Field("type"))}
		if declaration.Type() == "variadic_parameter_declaration" {
			p.Rest = "*"
		}
		names := declaration.Fields("name")
		if names == nil {
			names = []syntax.Node{{}}
		}
		for _, name := range names {
			p.Pattern = l.lower(name)
			f.Params = append(f.Params, p)
		}
	}
	return functionOf(n, f)
}

var goNumber = text.Lazy(`^[\[\]*]*(u?int\d*|float\d+|bool)$`)

// class lowers a named type. Its embedded fields are its bases, and the tags of
// the others give the schema that an SDK would infer.
func (l golang) class(n syntax.Node) *Node {
	var bases, properties, types []*Node
	for field := range n.Field("type").Child("field_declaration_list").Children() {
		name, tagNode := field.Field("name").Text(), field.Field("tag")
		types = append(types, build(Pair, field, TypeOfField+name, deferred(field, l.lower(field.Field("type")))))
		if name == "" {
			bases = append(bases, l.lower(field.Field("type")))
			continue
		}
		tag := reflect.StructTag(strings.Trim(tagNode.Text(), "`"))
		if jsonName, _, _ := strings.Cut(tag.Get("json"), ","); jsonName != "" {
			name = jsonName
		}
		said := tag.Get("jsonschema")
		if _, after, isKeyed := strings.Cut(said, "description="); isKeyed {
			said = after
		}
		description := build(String, tagNode, said+tag.Get("jsonschema_description"))
		schema := build(Object, field, "", build(Pair, field, "description", description))
		if goNumber().MatchString(field.Field("type").Text()) {
			schema.Kids = append(schema.Kids, build(Pair, field, PlainField, build(String, field, field.Field("name").Text())))
		}
		properties = append(properties, build(Pair, field, name, schema))
	}
	members := build(Object, n, "", append(types, build(Pair, n, SchemaMember, build(Object, n, "", properties...)))...)
	return build(Class, n, n.Field("name").Text(), append([]*Node{members}, bases...)...)
}
