package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

// eachItem visits the children of a list, each with the attributes and the doc comment that stand before it.
func (l rust) eachItem(list syntax.Node, visit func(n syntax.Node, notes []*Node, doc *Node)) {
	var notes, doc []*Node
	next, _ := list.Range()
	if list.Type() == "source_file" {
		next = 0
	}
	for n := range list.Children() {
		start, end := n.Range()
		doc, next = append(doc, docComments(n, next, start)...), end
		if n.Type() != "attribute_item" {
			var comment *Node
			if doc != nil {
				comment = &Node{Kind: Concat, Start: doc[0].Start, End: doc[len(doc)-1].End, Kids: doc}
			}
			visit(n, notes, description(notes, comment))
			notes, doc = nil, nil
		} else if attribute := n.First(); attribute.First().Text() == "doc" {
			doc = append(doc, build(Concat, n, "", l.lower(attribute.Field("value"))))
		} else {
			notes = append(notes, l.attribute(attribute))
		}
	}
}

// docComments returns the text of those that stand between two offsets.
func docComments(in syntax.Node, from, to int) (lines []*Node) {
	isInBlock := false
	for line := range strings.Lines(in.Between(from, to)) {
		trimmed := strings.TrimLeft(line, " \t,({")
		if isInBlock = isInBlock || strings.HasPrefix(trimmed, "/**"); isInBlock || strings.HasPrefix(trimmed, "///") {
			said := strings.TrimLeft(trimmed, "/* ")
			lines = append(lines, &Node{Kind: String, Start: int32(from + len(line) - len(said)), End: int32(from + len(line)), Text: said})
		}
		isInBlock, from = isInBlock && !strings.Contains(line, "*/"), from+len(line)
	}
	if len(lines) > 0 {
		last := lines[len(lines)-1]
		last.Text = strings.TrimSuffix(strings.TrimSpace(last.Text), "*/")
		last.End = last.Start + int32(len(last.Text))
	}
	return lines
}

func (l rust) attribute(n syntax.Node) *Node {
	if n.Text() == "cfg(test)" {
		return build(Object, n, n.Text())
	}
	args := []*Node{l.lower(n.Field("value"))}
	if tokens := n.Field("arguments"); strings.Contains(tokens.Text(), "=") {
		args = l.tokens(tokens)
	}
	return l.note(n, n.First().Text(), args)
}

func noteNamed(notes []*Node, name string) *Node {
	if i := slices.IndexFunc(notes, func(note *Node) bool { return note.Text == name }); i >= 0 {
		return notes[i]
	}
	return nil
}

// items adds the declarations of a list to the unit, and returns its statements.
// A module that is written in place shares the names of its file.
func (l rust) items(list syntax.Node) (statements []*Node) {
	l.eachItem(list, func(n syntax.Node, notes []*Node, doc *Node) {
		name := rustName(n.Field("name"))
		switch n.Type() {
		case "use_declaration":
			l.useTree(n.Field("argument"), nil)
		case "extern_crate_declaration":
			l.use(n, lastChild(n).Text(), l.path(n.Field("name")))
		case "mod_item":
			l.module(n, notes)
		case "function_item":
			l.add(TypesAndFunctions, overload(n, strings.TrimPrefix(name, "$"), l.function(n, notes, doc)))
			if name == "main" || noteNamed(notes, "ctor") != nil {
				l.add(Start, build(Deferred, n, Last, callOf(n.Field("name"), name)))
			}
		case "const_item", "static_item":
			l.add(TypesAndFunctions, overload(n, name, deferred(n, l.lower(n.Field("value")))))
		case "type_item":
			named, _ := typeNamed(n.Field("type"), l.path)
			l.use(n, name, named)
		case "struct_item", "union_item", "enum_item", "trait_item":
			class := l.class(n)
			class.Func = &Func{Name: name, Notes: notes, Doc: doc}
			l.add(TypesAndFunctions, overload(n, name, class))
			if n.Type() == "trait_item" {
				l.implement(n, n.Field("name"))
			}
		case "impl_item":
			l.implement(n, n.Field("type"))
		case "macro_definition":
			l.macroRules(n)
		case "foreign_mod_item", "function_signature_item":
		default:
			if inside := l.itemsInMacro(list, n); inside.Exists() {
				statements = append(statements, l.items(inside)...)
			} else if statement := l.lower(n); statement != nil {
				if statements = append(statements, statement); list.Type() != "block" && strings.Contains(n.Text(), "!") {
					naming(statement)
				}
			}
		}
	})
	return statements
}

func (l rust) module(n syntax.Node, notes []*Node) {
	l.Text += "." + rustName(n.Field("name"))
	if path := noteNamed(notes, "path"); path != nil && len(path.Kids) > 0 {
		l.add(Start, callOf(n, "include!", path.Kids[0].Kids[0]))
	}
	if noteNamed(notes, "cfg(test)") != nil {
		l.add(Tests, l.block(Block, n.Field("body")))
	} else {
		l.add(Start, l.items(n.Field("body"))...)
	}
}

func (l rust) useTree(n syntax.Node, module *Node) {
	var under func(path syntax.Node) *Node
	under = func(path syntax.Node) *Node {
		if path.Type() == "scoped_identifier" {
			return l.within(path, under(path.Field("path")), path.Field("name"))
		} else if !path.Exists() {
			return module
		}
		return l.within(path, module, path)
	}
	switch n.Type() {
	case "scoped_use_list":
		l.useTree(n.Field("list"), under(n.Field("path")))
	case "use_list":
		for child := range n.Children() {
			l.useTree(child, module)
		}
	case "use_wildcard":
		l.use(n, ImportAll, under(n.First()))
	case "use_as_clause":
		l.use(n, n.Field("alias").Text(), under(n.Field("path")))
	default:
		if path := under(n); path != nil {
			l.use(n, path.Text, path)
		}
	}
}

// class lowers a type. A variant that holds a value stands for that value.
func (l rust) class(n syntax.Node) *Node {
	c, body := &class{at: n}, n.Field("body")
	if body.Type() == "ordered_field_declaration_list" {
		c.construct(numbered(body))
	}
	l.eachItem(body, func(member syntax.Node, _ []*Node, doc *Node) {
		switch name, held := rustName(member.Field("name")), numbered(member.Field("body")); {
		case member.Type() == "field_declaration":
			c.declare(member, name, typedParam(member, nil, member.Field("type"), doc, l.path))
		case member.Type() != "enum_variant":
		case len(held) == 1:
			c.add(member, name, functionOf(member, &Func{Params: held, Body: build(Return, member, "", held[0].Pattern)}))
		case len(held) > 1:
			all := Param{Pattern: build(Name, member, newest), Rest: "*"}
			c.add(member, name, functionOf(member, &Func{Params: []Param{all}, Body: build(Return, member, "", all.Pattern)}))
		case doc != nil:
			c.declare(member, name, typedParam(member, nil, syntax.Node{}, doc, l.path))
		}
	})
	return c.node(n.Field("name").Text(), nil)
}

// numbered makes a parameter of each field of a tuple.
func numbered(fields syntax.Node) (params []Param) {
	for i, field := range fields.Fields("type") {
		params = append(params, Param{Pattern: build(Name, field, strconv.Itoa(i))})
	}
	return params
}

// implement gives a type its methods. Its trait has them too, for a caller that knows only that.
func (l rust) implement(n, of syntax.Node) {
	l.self, _ = typeNamed(of, l.path)
	holder := l.self
	if trait := l.path(n.Field("trait")); trait != nil {
		l.add(MethodsAndConstants, callOf(n, InheritFunc, holder, trait))
		holder = build(Or, n, "", holder, trait)
	}
	l.eachItem(n.Field("body"), func(member syntax.Node, notes []*Node, doc *Node) {
		switch name := rustName(member.Field("name")); member.Type() {
		case "function_item":
			l.add(MethodsAndConstants, setMember(member, holder, name, l.function(member, notes, doc)))
		case "const_item":
			l.add(MethodsAndConstants, setMember(member, holder, name, deferred(member, l.lower(member.Field("value")))))
		case "function_signature_item", "type_item", "associated_type":
		default:
			if invocation := l.lower(member); invocation != nil {
				naming(invocation)
				l.add(Start, invocation)
			}
		}
	})
}

func (l rust) function(n syntax.Node, notes []*Node, doc *Node) *Node {
	body := n.Field("body")
	f := &Func{Name: rustName(n.Field("name")), Notes: notes, Doc: doc, Body: build(Return, body, "", l.lower(body))}
	l.eachItem(n.Field("parameters"), func(p syntax.Node, _ []*Node, doc *Node) {
		switch pattern := p.Field("pattern"); {
		case p.Type() == "self_parameter" || pattern.Type() == "self":
			f.Self = "self"
		case p.Type() == "parameter":
			f.Params = append(f.Params, typedParam(p, l.pattern(pattern), p.Field("type"), doc, l.path))
		default:
			f.Params = append(f.Params, Param{Pattern: l.pattern(p)})
		}
	})
	if n.Type() == "closure_expression" {
		list := n.Field("parameters")
		if start, _ := list.Range(); list.First().Exists() { // for each "_" that comes first
			first, _ := list.First().Range()
			f.Params = append(make([]Param, strings.Count(n.Between(start, first), "_")), f.Params...)
		}
	}
	return functionOf(n, f)
}
