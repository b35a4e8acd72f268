package syntax

import (
	"crypto/sha256"
	"slices"
	"sync/atomic"
)

// A Parser parses the files of one target, and bounds the memory that their trees take.
//
// Files under [LargeFrom] may be parsed side by side, and never stop for want of
// room, so that the order in which they finish changes nothing. Anything else
// must be parsed, and unfolded, while nothing else is.
type Parser struct {
	// room counts down the nodes that may still be made.
	room atomic.Int64
	// seen holds the pieces of bundles. A package often ships the same code for
	// several module systems, and a bundle the same library in several versions.
	seen map[pieceKey][]flatNode
}

type pieceKey struct {
	grammar *grammar
	sum     [sha256.Size]byte
}

// NewParser returns a parser with room for a number of nodes.
func NewParser(nodes int64) *Parser {
	p := &Parser{seen: map[pieceKey][]flatNode{}}
	p.room.Store(nodes)
	return p
}

// IsFull reports whether the trees so far have taken all the room.
func (p *Parser) IsFull() bool { return p.room.Load() <= 0 }

// parseOnce is g.parse for a piece of a bundle. The caller may change the nodes.
func (p *Parser) parseOnce(g *grammar, code []byte) ([]flatNode, error) {
	key := pieceKey{g, sha256.Sum256(code)}
	if nodes, known := p.seen[key]; known {
		return slices.Clone(nodes), nil
	}
	nodes, err := g.parse(code)
	if err == nil {
		p.seen[key] = slices.Clone(nodes)
	}
	return nodes, err
}
