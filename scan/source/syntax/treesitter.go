package syntax

// #include "flatten.h"
// #include "meter.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/vetgate/vetgate/scan/fact"
)

// flatNode mirrors FlatNode in flatten.h.
type flatNode struct {
	start, end, size uint32
	symbol, field    uint16
}

const errorSymbol = 1<<16 - 1

type grammar struct {
	language        *sitter.Language
	symbols, fields []string
	parsers         sync.Pool
}

var grammars = map[fact.Language]func() *grammar{
	fact.JavaScript: loadGrammar(javascript.GetLanguage),
	fact.TypeScript: loadGrammar(typescript.GetLanguage),
	fact.TSX:        loadGrammar(tsx.GetLanguage),
	fact.Python:     loadGrammar(python.GetLanguage),
	fact.Go:         loadGrammar(golang.GetLanguage),
	fact.Rust:       loadGrammar(rust.GetLanguage),
	fact.Java:       loadGrammar(java.GetLanguage),
	fact.CSharp:     loadGrammar(csharp.GetLanguage),
}

var startMeter = sync.OnceFunc(func() { C.start_meter() })

func loadGrammar(get func() *sitter.Language) func() *grammar {
	return sync.OnceValue(func() *grammar {
		startMeter()
		g := &grammar{language: get(), fields: []string{""}}
		for symbol := range g.language.SymbolCount() {
			g.symbols = append(g.symbols, g.language.SymbolName(sitter.Symbol(symbol)))
		}
		for id := 1; g.language.FieldName(id) != ""; id++ {
			g.fields = append(g.fields, g.language.FieldName(id))
		}
		g.parsers.New = func() any {
			parser := sitter.NewParser()
			parser.SetLanguage(g.language)
			return parser
		}
		return g
	})
}

// The limits of one parse. Real code stays far below each.
const (
	maxUnitBytes = 4 << 20
	maxDepth     = 4000
	chunkBytes   = 1 << 10
	readsAChunk  = 32
)

var (
	errTooLarge = errors.New("the code is too large to parse")
	errTooDeep  = errors.New("the code is nested too deeply to parse")
	errTooSlow  = errors.New("the code makes the parser go round in circles")
)

// parse returns the flat tree of code.
func (g *grammar) parse(code []byte) (flat []flatNode, err error) {
	err = g.withTree(code, func(_ *sitter.Tree, nodes []flatNode) { flat = nodes })
	return flat, err
}

// withTree parses code, and lends its tree to use. The work is bounded by counting
// the parser's reads, since a time limit would make the result depend on load.
func (g *grammar) withTree(code []byte, use func(*sitter.Tree, []flatNode)) error {
	if len(code) > maxUnitBytes {
		return errTooLarge
	}
	fuel := readsAChunk * (len(code)/chunkBytes + 8)
	var used meter
	read := func(offset uint32, _ sitter.Point) []byte {
		if fuel--; fuel < 0 || int(offset) >= len(code) || len(code) >= LargeFrom && used.read().isOver() {
			return nil
		}
		return code[offset:min(int(offset)+chunkBytes, len(code))]
	}
	get := g.parsers.Get
	if len(code) >= LargeFrom {
		get = g.parsers.New // a used parser has spare memory, which would move the limit
	}
	parser, _ := get().(*sitter.Parser)
	// A context that can be cancelled spoils the parser for later files.
	tree, err := parser.ParseInputCtx(context.Background(), nil, sitter.Input{Read: read})
	if err != nil {
		return err
	}
	defer g.parsers.Put(parser)
	defer tree.Close()
	if used.isOver() {
		return errTooLarge
	} else if fuel < 0 {
		return errTooSlow
	}
	root := *(*C.TSNode)(unsafe.Pointer(tree.RootNode())) // the binding's Node opens with the C node
	nodes := make([]flatNode, C.flat_capacity(root))
	count := C.flatten(root, (*C.FlatNode)(unsafe.Pointer(&nodes[0])), maxDepth)
	if count == 0 {
		return errTooDeep
	}
	use(tree, nodes[:count])
	return nil
}

// A meter measures what one parse allocates. Dense code takes 400 bytes for each
// of its own, in C, where running out is fatal.
type meter struct{ start, bytes int64 }

// read is for the parser's own callbacks alone, which are sure to run on its thread.
func (m *meter) read() *meter {
	now := int64(C.read_meter())
	m.start = cmp.Or(m.start, now)
	m.bytes = now - m.start
	return m
}

func (m *meter) isOver() bool { return m.bytes > min(320<<20, fact.Memory/4) }
