package program

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

type golang struct{}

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
		return build(Return, n, "", firstResult(n, lowerAll(n.First(), l.lower)))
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

// bind pairs targets with values. A call with several results gives its value to the first.
func (l golang) bind(kind Kind, at syntax.Node, targets, values []*Node) *Node {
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
	if values == nil {
		values = []*Node{l.composite(n, n.Field("type"), syntax.Node{})}
	}
	return l.bind(Declare, n, names, values)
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
	f := &Func{Name: n.Field("name").Text(), Body: l.lower(n.Field("body"))}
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

// class lowers a named type. Its embedded fields are its bases, and the tags of
// the others give the schema that an SDK would infer.
func (l golang) class(n syntax.Node) *Node {
	var bases, properties []*Node
	for field := range n.Field("type").Child("field_declaration_list").Children() {
		name, tagNode := field.Field("name").Text(), field.Field("tag")
		if name == "" {
			bases = append(bases, l.lower(field.Field("type")))
			continue
		}
		tag := reflect.StructTag(strings.Trim(tagNode.Text(), "`"))
		if jsonName, _, _ := strings.Cut(tag.Get("json"), ","); jsonName != "" {
			name = jsonName
		}
		description := build(String, tagNode, tag.Get("jsonschema")+tag.Get("jsonschema_description"))
		properties = append(properties, build(Pair, field, name, build(Object, field, "", build(Pair, field, "description", description))))
	}
	members := build(Object, n, "", build(Pair, n, SchemaMember, build(Object, n, "", properties...)))
	return build(Class, n, n.Field("name").Text(), append([]*Node{members}, bases...)...)
}
