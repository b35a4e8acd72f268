package program

import (
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

// HoistedVar is the Text of a Declare that makes a name known without giving
// it a value. It leaves a parameter of the same name alone.
const HoistedVar = "var"

func (l *script) function(n syntax.Node) *Node {
	name, body := n.Field("name"), n.Field("body")
	f := &Func{Name: name.Text()}
	if n.Type() != "arrow_function" {
		f.Self = "this"
	}
	f.Getter = n.Type() == "method_definition" && strings.HasSuffix(strings.TrimSpace(n.Before(name)), "get")
	if only := n.Field("parameter"); only.Exists() {
		f.Params = []Param{{Pattern: l.lower(only)}}
	}
	var properties []*Node
	for p := range n.Field("parameters").Children() {
		param := l.parameter(p)
		f.Params = append(f.Params, param)
		// TypeScript's "private x" parameter is also a field.
		if pattern := p.Field("pattern"); pattern.Type() == "identifier" && p.Before(pattern) != "" {
			properties = append(properties, setField(p, param.Pattern.Text, param.Pattern))
		}
	}
	if body.Type() == "statement_block" {
		f.Body = lazily(body, func(body syntax.Node) *Node {
			lowered := new(script).body(body)
			lowered.Kids = append(properties, lowered.Kids...)
			return lowered
		})
	} else {
		f.Body = build(Return, body, "", l.lower(body))
	}
	return functionOf(n, f)
}

func (l *script) parameter(n syntax.Node) Param {
	var p Param
	if pattern := n.Field("pattern"); pattern.Exists() {
		p = Param{Pattern: l.lower(pattern), Default: l.lower(n.Field("value")), Type: l.lower(n.Field("type"))}
	} else {
		p.Pattern = l.lower(n)
	}
	if p.Pattern != nil && p.Pattern.Kind == Spread {
		p.Pattern, p.Rest = p.Pattern.Kids[0], "*"
	}
	return p
}

func setField(at syntax.Node, name string, value *Node) *Node {
	return build(Assign, at, "", build(Member, at, name, build(Name, at, "this")), value)
}

func (l *script) class(n syntax.Node) *Node {
	kids := []*Node{lazily(n.Field("body"), l.classBody)}
	base := n.Child("class_heritage").First()
	if base.Type() == "extends_clause" {
		base = base.Field("value")
	}
	if base.Exists() && base.Type() != "implements_clause" {
		kids = append(kids, l.lower(base))
	}
	return after(n, lowerEach(n.Fields("decorator"), l.lower), build(Class, n, n.Field("name").Text(), kids...))
}

// classBody gathers the initialisers of instance fields into one method.
func (l *script) classBody(n syntax.Node) *Node {
	var members, fields []*Node
	for member := range n.Children() {
		name := member.Field("name")
		if !name.Exists() {
			name = member.Field("property")
		}
		if name.Type() == "computed_property_name" && strings.HasSuffix(member.Type(), "field_definition") {
			members = append(members, l.lower(name))
		}
		members = append(members, lowerEach(member.Fields("decorator"), l.lower)...)
		switch value := member.Field("value"); {
		case !strings.HasSuffix(member.Type(), "field_definition"):
			members = append(members, l.property(member))
		case !value.Exists():
		case strings.Contains(member.Before(name), "static"):
			members = append(members, build(Pair, member, identifier(name), l.lower(value)))
		default:
			fields = append(fields, setField(member, identifier(name), l.lower(value)))
		}
	}
	if len(fields) > 0 {
		initialiser := functionOf(n, &Func{Self: "this", Body: build(Sequence, n, "", fields...)})
		members = append(members, build(Pair, n, FieldsMember, initialiser))
	}
	return build(Object, n, "", members...)
}
