// Package program lowers the syntax of every language that is followed to one
// small language, so that a single analysis serves them all. It keeps what decides
// where data goes, and drops arithmetic.
package program

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/syntax"
)

// A Node is a statement or an expression. Any of its Kids may be nil.
type Node struct {
	Kind Kind
	// Start and End are byte offsets in the source.
	Start, End int32
	Text       string
	Kids       []*Node
	// Func is set for a Function, and for a Class that has notes. It also holds what a Folded node stands for.
	Func *Func
}

// Kind says what a node is, and so what its Text and Kids mean.
type Kind uint8

// The kinds of node.
const (
	Other    Kind = iota // data passes from the Kids to the result
	Test                 // the Kids are looked at, and no data passes; Text may be the operator
	Name                 // Text
	String               // Text, unescaped
	Constant             // Text is a number, "true", "false" or "null"
	Pattern              // Text is a regular expression
	Concat               // Kids joined as text
	Member               // Kids[0], then the member Text or, if computed, Kids[1]
	Call                 // Kids[0] called with the rest
	New                  // the same, as a constructor
	Pair                 // the key Text or, if computed, Kids[1], with the value Kids[0]
	Spread               // Kids[0]; Text is "**" for a spread of keywords
	Object               // Pairs and Spreads; also a pattern
	Array                // also a pattern
	Default              // the pattern Kids[0], with the fallback Kids[1]
	Function             // Func
	Class                // named Text; Kids[0] is an Object or a Block of members, or a Sequence that sets them; the rest are bases
	Decorate             // the decorator Kids[0] applied to Kids[1]
	Declare              // binds the pattern Kids[0] to Kids[1] in the innermost scope
	Assign               // the same, in the scope that declared each name
	Import               // the module Text; Kids[0], if any, is the String of one export
	Return               // Kids[0]; Text is "yield" if the function goes on
	If                   // Kids are the condition, then and else; also an expression
	Switch               // Kids[0] against Cases
	Case                 // Kids[0] is the body, the rest are labels; none for the default
	Equal                // Text is "==" or "!="
	Not
	And
	Or
	Loop     // Kids are a pattern, what it ranges over, and the body; Text is a LoopForm
	Sequence // Kids in turn; the value of the last
	Block    // the same, in a scope of their own
	Folded   // see Unfold; Text is the type of bracket
	Deferred // Kids[0], evaluated once, when it is first needed or all is declared; Text may be Last
)

// The forms of Loop.
const (
	Collecting = "collecting" // its value is the list of its body's values
	Endless    = "endless"    // nothing in it stops or waits
)

// TypeOf is the Text of a Test that is JavaScript's typeof.
const TypeOf = "typeof"

// What the Text of a node may say of it.
const (
	Last           = "last"     // a Deferred that waits for all the others, as a main function does
	Overload       = "overload" // a Declare that adds to what its name means
	OwnConstructor = "own"      // a Call of "super" that means the class itself
)

// This and Constructor are the names that most languages' receivers and constructors are given.
const (
	This        = "this"
	Constructor = "constructor"
)

// Names that the lowering makes up. No program can spell them.
const (
	FieldsMember = "<fields>"     // the method that sets an instance's fields
	SchemaMember = "<schema>"     // the JSON Schema that a type's fields give
	FormatFunc   = "<format>"     // Python's % operator
	JoinFunc     = "<join>"       // Python's / operator, on paths
	ReverseFunc  = "<reverse>"    // Python's [::-1]
	KeysFunc     = "<keys>"       // what for-in ranges over
	EntriesFunc  = "<entries>"    // what Go's range gives
	AssignFunc   = "<assign>"     // copies the members of one object to another
	PutFunc      = "<put>"        // sends a value down a channel or through a pointer
	PointerFunc  = "<pointer>"    // Go's & or Rust's &mut before a variable
	PushFunc     = "<push>"       // Rust's push, on a list or a path
	ResultsFunc  = "<results>"    // holds the several results of a Go function
	ResultFunc   = "<result>"     // picks one of them by its position
	EmbedFunc    = "<embed>"      // reads the file of a go:embed line
	RoundsFunc   = "<round>"      // cuts a list into lists of a length, as a Rust macro repeats
	InheritFunc  = "<inherit>"    // gives a class a further base
	Everywhere   = "<everywhere>" // the namespace of all that the target declares
	TypeOfField  = "<type>"       // before a field's name: the member that holds its type
	PlainField   = "<plain>"      // in the schema of a field that holds no text: its name in the code
	Setter       = "<set>"        // before a property's name: the method that sets it
	ImportMeta   = "<meta>"       // JavaScript's import.meta
	ImportAll    = "*"            // as a declared name: every export of a module
)

// A Func is a function, a method or a lambda.
type Func struct {
	Name   string
	Params []Param
	Body   *Node
	// Self is the name by which the body knows its receiver, if it has one.
	Self string
	// Doc is a docstring, a doc comment, or the description that a note gives.
	Doc *Node
	// Result is the declared type of its first result.
	Result *Node
	// Notes are its annotations or attributes: Objects whose Text is the note's name.
	Notes []*Node
	// Extends is set for a static function that is called as a method of its first argument.
	Extends bool
	// Getter is set for a method that is called by reading it.
	Getter bool
	lower  func() *Node
}

// A Param is one parameter of a function.
type Param struct {
	Pattern, Default, Type *Node
	// Rest is "*" for the remaining arguments, and "**" for the remaining keywords.
	Rest string
	// Schema is the JSON Schema that an SDK would infer from its type and its notes.
	Schema *Node
	// IsPlain is set if its type can hold no text, and IsDescribed if its Schema has a description.
	IsPlain, IsDescribed bool
}

// Unfold returns the node that a Folded one stands for, parsing it the first
// time. Any other node is returned as it is.
func (n *Node) Unfold() *Node {
	if n == nil || n.Kind != Folded {
		return n
	}
	if f := n.Func; f.lower != nil {
		f.Body, f.lower = f.lower(), nil
	}
	return n.Func.Body
}

// Lower returns the top level of a parsed file.
func Lower(language fact.Language, file *syntax.File) *Node {
	switch language {
	case fact.Python:
		return new(python).block(file.Root)
	case fact.Go:
		return golang{}.file(file.Root)
	case fact.Rust:
		return lowerRust(file.Root)
	case fact.Java, fact.CSharp:
		return lowerManaged(file.Root)
	default:
		return new(script).body(file.Root)
	}
}

func build(kind Kind, at syntax.Node, text string, kids ...*Node) *Node {
	start, end := at.Range()
	return &Node{Kind: kind, Start: int32(start), End: int32(end), Text: text, Kids: kids}
}

func callOf(at syntax.Node, function string, args ...*Node) *Node {
	return build(Call, at, "", append([]*Node{build(Name, at, function)}, args...)...)
}

func functionOf(at syntax.Node, f *Func) *Node {
	function := build(Function, at, "")
	function.Func = f
	return function
}

// lowerAll lowers each child of n, and drops those that come to nothing.
func lowerAll(n syntax.Node, lower lowering) []*Node {
	var kids []*Node
	for child := range n.Children() {
		if kid := lower(child); kid != nil {
			kids = append(kids, kid)
		}
	}
	return kids
}

// lowerEach lowers each of the nodes, and keeps its place.
func lowerEach(nodes []syntax.Node, lower lowering) []*Node {
	lowered := make([]*Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = lower(n)
	}
	return lowered
}

// keyed makes a Member or a Pair, whose key is a plain Text where it is constant.
func keyed(kind Kind, at syntax.Node, key, first *Node) *Node {
	if key != nil && (key.Kind == String || key.Kind == Constant) && key.Text != "" {
		return build(kind, at, key.Text, first)
	}
	return build(kind, at, "", first, key)
}

// operation lowers the binary operators that the languages share.
func operation(at syntax.Node, operator string, left, right *Node) *Node {
	switch operator {
	case "+":
		if left != nil && left.Kind == Concat {
			return build(Concat, at, "", append(left.Kids, right)...)
		}
		return build(Concat, at, "", left, right)
	case "==", "===", "is":
		return build(Equal, at, "==", left, right)
	case "!=", "!==":
		return build(Equal, at, "!=", left, right)
	case "&&", "and":
		return build(And, at, "", left, right)
	case "||", "??", "or":
		return build(Or, at, "", left, right)
	case "<", ">", "<=", ">=", "in", "not in", "is not", "instanceof":
		return build(Test, at, operator, left, right)
	}
	return build(Other, at, "", left, right)
}

// calling returns n if evaluating it calls something, and otherwise nil. It keeps
// the code in places whose value is of no interest, such as types, from going unread.
func calling(n *Node) *Node {
	if n != nil && (n.Kind == Call || n.Kind == New || slices.ContainsFunc(n.Kids, func(kid *Node) bool { return calling(kid) != nil })) {
		return n
	}
	return nil
}

// after evaluates n once those of the others that call something have been.
func after(at syntax.Node, others []*Node, n *Node) *Node {
	if others = slices.DeleteFunc(others, func(other *Node) bool { return calling(other) == nil }); len(others) == 0 {
		return n
	}
	return build(Sequence, at, "", append(others, n)...)
}
