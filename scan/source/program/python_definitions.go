package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

// definition lowers a def or a class, with its decorators.
func (l *python) definition(n syntax.Node) *Node {
	decorators := n.Select(func(child syntax.Node) bool { return child.Type() == "decorator" })
	if len(decorators) > 0 {
		n = n.Field("definition")
	}
	name := n.Field("name")
	var value *Node
	if n.Type() == "class_definition" {
		members := (&python{inClass: true}).block(n.Field("body"))
		members.Kind = Block
		value = build(Class, n, identifier(name), append([]*Node{members}, lowerAll(n.Field("superclasses"), l.lower)...)...)
	} else {
		value = l.function(n, decorators)
	}
	for _, decorator := range slices.Backward(decorators) {
		value = build(Decorate, decorator, "", l.lower(decorator), value)
	}
	signature := []syntax.Node{n.Field("return_type")}
	for p := range n.Field("parameters").Children() {
		signature = append(signature, p.Field("type"), p.Field("value"))
	}
	return after(n, l.evaluated(signature...), l.bind(n, l.lower(name), value))
}

func (l *python) function(n syntax.Node, decorators []syntax.Node) *Node {
	decoratedAs := func(name string) bool {
		return slices.ContainsFunc(decorators, func(d syntax.Node) bool { return strings.HasSuffix(d.Text(), name) })
	}
	f := &Func{Name: identifier(n.Field("name")), Getter: decoratedAs("property")}
	for p := range n.Field("parameters").Children() {
		if !strings.HasSuffix(p.Type(), "_separator") {
			f.Params = append(f.Params, l.parameter(p))
		}
	}
	isMethod := l.inClass && !decoratedAs("staticmethod") && len(f.Params) > 0
	if isMethod && f.Params[0].Pattern != nil && f.Params[0].Rest == "" {
		f.Self, f.Params = f.Params[0].Pattern.Text, f.Params[1:]
	}
	if body := n.Field("body"); n.Type() == "lambda" {
		f.Body = build(Return, body, "", new(python).lower(body))
	} else if f.Body = new(python).block(body); len(f.Body.Kids) > 0 && f.Body.Kids[0].Kind == String {
		f.Doc = f.Body.Kids[0]
	}
	return functionOf(n, f)
}

func (l *python) parameter(n syntax.Node) Param {
	p := Param{Default: l.lower(n.Field("value")), Type: l.lower(n.Field("type"))}
	if strings.HasSuffix(n.Type(), "_parameter") {
		n = n.First()
	}
	switch n.Type() {
	case "list_splat_pattern":
		p.Rest, n = "*", n.First()
	case "dictionary_splat_pattern":
		p.Rest, n = "**", n.First()
	}
	p.Pattern = l.lower(n)
	return p
}

func pythonImport(n syntax.Node) *Node {
	from := identifier(n.Field("module_name"))
	var kids []*Node
	bind := func(name string, value *Node) {
		kids = append(kids, build(Declare, n, "", build(Name, n, name), value))
	}
	if n.Child("wildcard_import").Exists() {
		bind(ImportAll, importOf(n, from, ""))
	}
	for _, imported := range n.Fields("name") {
		name, alias := identifier(imported), ""
		if imported.Type() == "aliased_import" {
			name, alias = identifier(imported.Field("name")), identifier(imported.Field("alias"))
		}
		top, _, _ := strings.Cut(name, ".")
		switch {
		case from != "":
			bind(cmp.Or(alias, name), importOf(n, from, name))
		case alias != "":
			bind(alias, importOf(n, name, ""))
		default: // "import a.b" runs a.b, and binds a
			kids = append(kids, importOf(n, name, ""))
			bind(top, importOf(n, top, ""))
		}
	}
	return build(Sequence, n, "", kids...)
}
