package syntax

import "github.com/vetgate/vetgate/scan/text"

// A Reading is a way to take text that the grammar leaves as bare tokens, as it does the inside of a Rust macro.
type Reading uint8

// The readings.
const (
	AsArguments Reading = iota
	AsStatements
)

var readings = [...]wrapper{AsArguments: {before: "const c:T=f(", after: ");"}, AsStatements: {before: "fn f(){", after: "}"}}

// TryReading parses a stretch of the node's file again. It returns no node unless all of that parses.
func (n Node) TryReading(stretch text.Range, as Reading) Node {
	f := n.file
	before := len(f.Errors)
	nodes, err := f.reparse(stretch, as)
	if err != nil || len(f.Errors) > before {
		f.Errors = f.Errors[:before]
		return Node{}
	}
	return Node{f, nodes}
}

// Read is TryReading for the last attempt. What does not parse is among the file's errors and failures.
func (n Node) Read(stretch text.Range, as Reading) Node {
	nodes, err := n.file.reparse(stretch, as)
	if err != nil {
		n.file.Failures = append(n.file.Failures, Failure{stretch, err})
	}
	return Node{n.file, nodes}
}

// reparse bounds the work on macros inside macros, each of which is parsed once for all that are around it.
func (f *File) reparse(stretch text.Range, as Reading) ([]flatNode, error) {
	const timesOver, allowance = 12, 64 << 10
	if f.reparsed += stretch.End - stretch.Start; f.reparsed > timesOver*len(f.source)+allowance {
		return nil, errTooDeep
	}
	return f.parsePiece(stretch, readings[as], false)
}

// Between returns the source between two offsets of the node's file.
func (n Node) Between(start, end int) string { return n.file.source[start:max(start, end)] }
