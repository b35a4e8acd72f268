package program

import (
	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// Exports is the name of the object that holds what a module exports. An ES
// module is lowered to fill it, as a CommonJS one does.
const Exports = "<exports>"

func importOf(at syntax.Node, module, export string) *Node {
	if export == "" {
		return build(Import, at, module)
	}
	return build(Import, at, module, build(String, at, export))
}

func (l *script) moduleOf(n syntax.Node) string {
	if source := l.lower(n.Field("source")); source != nil {
		return source.Text
	}
	return ""
}

var importsTypes = text.Lazy(`^(import|export)\s+type\s*[{*]`)

func (l *script) importStatement(n syntax.Node) *Node {
	module := l.moduleOf(n)
	bind := func(name syntax.Node, export string) *Node {
		return build(Declare, name, "", build(Name, name, identifier(name)), importOf(n, module, export))
	}
	if clause := n.Child("import_require_clause"); clause.Exists() {
		module = l.moduleOf(clause)
		return bind(clause.First(), "")
	}
	var kids []*Node
	onlyTypes := importsTypes().MatchString(n.Text()) // which loads nothing
	if !onlyTypes {
		kids = append(kids, importOf(n, module, ""))
	}
	for part := range n.Child("import_clause").Children() {
		switch part.Type() {
		case "identifier":
			kids = append(kids, bind(part, "default"))
		case "namespace_import":
			if !onlyTypes {
				kids = append(kids, bind(part.First(), ""))
			}
		case "named_imports":
			for specifier := range part.Children() {
				name, alias := specifierNames(specifier)
				kids = append(kids, bind(alias, identifier(name)))
			}
		}
	}
	return build(Sequence, n, "", kids...)
}

func specifierNames(n syntax.Node) (name, alias syntax.Node) {
	if name, alias = n.Field("name"), n.Field("alias"); !alias.Exists() {
		alias = name
	}
	return name, alias
}

func (l *script) exportStatement(n syntax.Node) *Node {
	exports := build(Name, n, Exports)
	export := func(name string, value *Node) *Node {
		return build(Assign, n, "", build(Member, n, name, exports), value)
	}
	module := l.moduleOf(n)
	var kids []*Node
	switch declaration, clause, namespace := n.Field("declaration"), n.Child("export_clause"), n.Child("namespace_export"); {
	case declaration.Exists():
		kids = append(kids, l.lower(declaration))
		isDefault := len(n.Before(declaration)) >= len("export default")
		for _, name := range declaredNames(kids[0]) {
			kids = append(kids, export(name.Text, name))
			if isDefault {
				kids = append(kids, export("default", name))
			}
		}
	case clause.Exists():
		if module != "" && !importsTypes().MatchString(n.Text()) {
			kids = append(kids, importOf(n, module, ""))
		}
		for specifier := range clause.Children() {
			name, alias := specifierNames(specifier)
			value := build(Name, name, identifier(name))
			if module != "" {
				value = importOf(n, module, identifier(name))
			}
			kids = append(kids, export(identifier(alias), value))
		}
	case namespace.Exists():
		kids = append(kids, export(identifier(namespace.First()), importOf(n, module, "")))
	case module != "":
		kids = append(kids, callOf(n, AssignFunc, exports, importOf(n, module, "")))
	default:
		kids = append(kids, export("default", build(Sequence, n, "", lowerAll(n, l.lower)...)))
	}
	return build(Sequence, n, "", kids...)
}

// declaredNames lists the names that a declaration or a pattern binds.
func declaredNames(n *Node) []*Node {
	if n == nil {
		return nil
	}
	var names []*Node
	switch n.Kind {
	case Name:
		names = append(names, n)
	case Declare, Assign, Default, Pair, Spread:
		names = declaredNames(n.Kids[0])
	case Sequence, Object, Array:
		for _, kid := range n.Kids {
			names = append(names, declaredNames(kid)...)
		}
	}
	return names
}
