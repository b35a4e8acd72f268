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

// TryReading parses a stretch of the node's file again. It returns no node unless all of that
// parses. The work is bounded, since a macro is parsed once more for each that is around it.
func (n Node) TryReading(stretch text.Range, as Reading) Node {
	const timesOver, allowance = 24, 64 << 10
	f := n.file
	if f.reparsed += stretch.End - stretch.Start; f.reparsed > timesOver*len(f.source)+allowance {
		if len(f.Failures) == 0 {
			f.Failures = []Failure{{stretch, errTooDeep}}
		}
		return Node{}
	}
	before := len(f.Errors)
	nodes, err := f.parsePiece(stretch, readings[as], false)
	if err != nil || len(f.Errors) > before {
		f.Errors = f.Errors[:before]
		return Node{}
	}
	return Node{f, nodes}
}

// Between returns the source between two offsets of the node's file.
func (n Node) Between(start, end int) string { return n.file.source[start:max(start, end)] }
