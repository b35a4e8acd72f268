package program

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
)

// The parts of a file of a compiled language. Files that are compiled together
// take each part in turn, since a declaration may use one in a later file.
const (
	Imports = iota
	TypesAndFunctions
	MethodsAndConstants
	Variables
	Start
	// Tests holds what only a test build compiles.
	Tests
	parts
)

// A unit gathers the parts of a file. It becomes a Sequence of them, whose Text
// lists the namespaces that the file declares.
type unit struct {
	*Node
	// renamed holds what the file's aliases stand for.
	renamed map[string]string
}

func newUnit(at syntax.Node) unit {
	u := unit{build(Sequence, at, ""), map[string]string{}}
	for range parts {
		u.Kids = append(u.Kids, build(Sequence, at, ""))
	}
	return u
}

func (u unit) add(part int, nodes ...*Node) { u.Kids[part].Kids = append(u.Kids[part].Kids, nodes...) }

// use imports what a path leads to, or with ImportAll all that it holds.
func (u unit) use(at syntax.Node, name string, path *Node) {
	switch {
	case path == nil || path.Kind == Name && path.Text == name:
	case name == ImportAll:
		u.add(MethodsAndConstants, build(Declare, at, "", build(Name, at, name), path))
	default:
		u.renamed[name] = path.Text
		u.add(Imports, overload(at, name, deferred(at, path)))
	}
}

func deferred(at syntax.Node, value *Node) *Node {
	if value == nil || value.Kind == String || value.Kind == Constant {
		return value
	}
	return build(Deferred, at, "", value)
}

// overload declares a name, which keeps any other meaning that the same scope gives it.
func overload(at syntax.Node, name string, value *Node) *Node {
	return build(Declare, at, Overload, build(Name, at, name), value)
}

func setMember(at syntax.Node, holder *Node, name string, value *Node) *Node {
	return build(Assign, at, "", build(Member, at, name, holder), value)
}

// A class gathers the members of a type.
type class struct {
	at syntax.Node
	// members set those of the class itself, and fields those of each instance.
	members, fields, properties []*Node
}

func (c *class) add(at syntax.Node, name string, value *Node) {
	c.members = append(c.members, setField(at, name, value))
}

// declare notes a field's type, and its place in the schema that an SDK would infer.
func (c *class) declare(at syntax.Node, name string, field Param) {
	c.add(at, TypeOfField+name, deferred(at, field.Type))
	c.properties = append(c.properties, build(Pair, at, name, field.Schema))
}

// construct gives the class a constructor that keeps each argument as a field.
func (c *class) construct(params []Param, then ...*Node) {
	var body []*Node
	for _, p := range params {
		if p.Pattern != nil {
			c.declare(c.at, p.Pattern.Text, p)
			body = append(body, setField(c.at, p.Pattern.Text, p.Pattern))
		}
	}
	c.add(c.at, Constructor, functionOf(c.at, &Func{Self: This, Params: params, Body: build(Sequence, c.at, "", append(body, then...)...)}))
}

func (c *class) node(name string, bases []*Node) *Node {
	if len(c.fields) > 0 {
		c.add(c.at, FieldsMember, functionOf(c.at, &Func{Self: This, Body: build(Sequence, c.at, "", c.fields...)}))
	}
	c.add(c.at, SchemaMember, build(Object, c.at, "", c.properties...))
	return build(Class, c.at, name, append([]*Node{build(Sequence, c.at, "", c.members...)}, bases...)...)
}

var (
	plainTypes = strings.Fields(`bool boolean byte sbyte short ushort int uint long ulong float double decimal Boolean Short Integer Long Float Double
		Guid UUID Uuid DateTime LocalDate i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64`)
	// wrapperTypes are used as what they hold is.
	wrapperTypes = strings.Fields("Option Optional Nullable Box Arc Rc Mutex RwLock RefCell Cow Lazy LazyLock Parameters Json State")
)

// typeNamed lowers a type to the path of its name, and returns that of the innermost
// type that it is made of too. path lowers a name.
func typeNamed(n syntax.Node, path lowering) (named, innermost *Node) {
	var last syntax.Node
	for child := range n.Children() {
		if t := child.Type(); t != "lifetime" && t != "mutable_specifier" && child.FieldName() != "dimensions" && child.FieldName() != "rank" && child.FieldName() != "length" {
			last = child
		}
	}
	switch n.Type() {
	case "generic_type", "generic_name":
		named = path(n.First())
		held, innermost := typeNamed(last, path)
		if named != nil && slices.Contains(wrapperTypes, named.Text) {
			return held, innermost
		}
		return named, innermost
	case "array_type":
		_, innermost = typeNamed(last, path)
		return nil, innermost
	case "type_arguments", "type_argument_list", "reference_type", "nullable_type", "dynamic_type", "abstract_type", "annotated_type", "ref_type":
		return typeNamed(last, path)
	case "primitive_type", "predefined_type", "integral_type", "floating_point_type", "boolean_type":
		named = build(Name, n, n.Text())
	default:
		named = path(n)
	}
	return named, named
}

// typedParam makes a parameter or a field of a declared type, with what its notes say of it.
func typedParam(at syntax.Node, pattern *Node, declared syntax.Node, doc *Node, path lowering) Param {
	named, innermost := typeNamed(declared, path)
	p := Param{Pattern: pattern, Type: named, IsPlain: named != nil && slices.Contains(plainTypes, named.Text), IsDescribed: doc != nil}
	p.Schema = build(Object, at, "", build(Pair, at, "description", deferred(at, doc)), build(Pair, at, "items", deferred(at, innermost)))
	if p.IsPlain {
		p.Schema.Kids[1] = build(Pair, at, "type", build(String, at, "number"))
	}
	return p
}

// note makes an annotation or an attribute into an Object, whose Text is its name. Its
// keys are in camel case, a bare argument is its "value", and notes inside it are spread into it.
func (u unit) note(at syntax.Node, name string, args []*Node) *Node {
	name = name[strings.LastIndexAny(name, ".:")+1:]
	if original, ok := u.renamed[name]; ok {
		name = original
	}
	note := build(Object, at, strings.TrimSuffix(name, "Attribute"))
	var add func(key string, arg *Node)
	add = func(key string, arg *Node) {
		switch {
		case arg == nil:
		case arg.Kind == Pair:
			add(arg.Text, arg.Kids[0])
		case arg.Kind == Assign && arg.Kids[0] != nil:
			add(arg.Kids[0].Text, arg.Kids[1])
		case arg.Kind == Object:
			note.Kids = append(note.Kids, arg.Kids...)
		case arg.Kind == Call && key == "value":
			for _, inner := range arg.Kids[1:] {
				add("", inner)
			}
		case key != "":
			note.Kids = append(note.Kids, build(Pair, at, camelCase(key), arg))
		}
	}
	for _, arg := range args {
		add("value", arg)
	}
	return note
}

func camelCase(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		if b.Len() == 0 {
			b.WriteString(strings.ToLower(word[:1]) + word[1:])
		} else {
			b.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return b.String()
}

// description returns the text that notes give of what they stand on, or else the fallback.
func description(notes []*Node, fallback *Node) *Node {
	for _, note := range notes {
		for _, pair := range note.Kids {
			if pair.Kind == Pair && (pair.Text == "description" || pair.Text == "value" && (strings.HasSuffix(note.Text, "Description") || note.Text == "P")) {
				return pair.Kids[0]
			}
		}
	}
	return fallback
}

// newest names what a Block is making or looking at.
const newest = "<it>"

// with evaluates a value once, for steps that know it as [newest].
func with(at syntax.Node, value *Node, steps ...*Node) *Node {
	return build(Block, at, "", append([]*Node{build(Declare, at, "", build(Name, at, newest), value)}, steps...)...)
}

// compound lowers "=", "+=" and their kin.
func compound(n syntax.Node, lower lowering) *Node {
	target, value := lower(n.Field("left")), lower(n.Field("right"))
	if operator := strings.TrimSuffix(n.Field("operator").Text(), "="); operator != "" {
		value = operation(n, operator, target, value)
	}
	return build(Assign, n, "", target, value)
}

func lastChild(n syntax.Node) (last syntax.Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}

// number drops the separators and the suffix of an integer's literal.
func number(n syntax.Node) *Node {
	digits := strings.ToLower(strings.ReplaceAll(n.Text(), "_", ""))
	if end := strings.IndexAny(digits, "uil"); end > 0 {
		digits = digits[:end]
	}
	return build(Constant, n, digits)
}
