package syntax

import "iter"

// A Node is a named node of a syntax tree. The zero Node stands for an absent
// one: it has no type, no text and no children.
type Node struct {
	file *File
	// nodes is the node followed by its descendants.
	nodes []flatNode
}

// Exists reports whether n is a node at all.
func (n Node) Exists() bool { return len(n.nodes) > 0 }

// Type returns the grammar's name for the node, such as "call_expression".
func (n Node) Type() string {
	switch {
	case !n.Exists():
		return ""
	case n.nodes[0].symbol == errorSymbol:
		return "ERROR"
	}
	return n.file.grammar.symbols[n.nodes[0].symbol]
}

// Range returns the node's byte offsets in the whole file.
func (n Node) Range() (start, end int) {
	if !n.Exists() {
		return 0, 0
	}
	return int(n.nodes[0].start), int(n.nodes[0].end)
}

// Text returns the node's source.
func (n Node) Text() string {
	if !n.Exists() {
		return ""
	}
	return n.file.source[n.nodes[0].start:n.nodes[0].end]
}

// Before returns the source from the node's start up to one of its children,
// which is where modifiers such as "static" stand.
func (n Node) Before(child Node) string {
	start, _ := n.Range()
	end, _ := child.Range()
	return n.file.source[start:max(start, end)]
}

// FieldName returns the field of its parent that the node fills, if any.
func (n Node) FieldName() string {
	if !n.Exists() {
		return ""
	}
	return n.file.grammar.fields[n.nodes[0].field]
}

// Children yields the node's children. A folded node is parsed first.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.Folded() {
			n = n.file.unfold(n)
		}
		for i := 1; i < len(n.nodes); i += int(n.nodes[i].size) {
			if !yield(Node{n.file, n.nodes[i : i+int(n.nodes[i].size)]}) {
				return
			}
		}
	}
}

// Field returns the first child that fills the named field.
func (n Node) Field(name string) Node {
	for child := range n.Children() {
		if child.FieldName() == name {
			return child
		}
	}
	return Node{}
}

// Fields returns the children that fill the named field, without the commas between them.
func (n Node) Fields(name string) []Node {
	return n.Select(func(child Node) bool { return child.FieldName() == name && child.Type() != "," })
}

// Select returns the children that pass a test.
func (n Node) Select(test func(Node) bool) (found []Node) {
	for child := range n.Children() {
		if test(child) {
			found = append(found, child)
		}
	}
	return found
}

// Child returns the first child of a type.
func (n Node) Child(nodeType string) Node {
	for child := range n.Children() {
		if child.Type() == nodeType {
			return child
		}
	}
	return Node{}
}

// First returns the first child.
func (n Node) First() Node {
	for child := range n.Children() {
		return child
	}
	return Node{}
}

// Folded reports whether the inside of this bracket has yet to be parsed.
func (n Node) Folded() bool {
	return len(n.nodes) == 1 && n.file.folded[n.nodes[0].start] == n.nodes[0].end && n.nodes[0].end > 0
}

// Detached returns a copy of a folded node that does not keep its tree in memory.
func (n Node) Detached() Node { return Node{n.file, []flatNode{n.nodes[0]}} }
