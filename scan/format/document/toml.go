package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/vetgate/vetgate/scan/fact"
)

// A tomlReader builds the tree from the parser's expressions. The library's own
// Unmarshal is quadratic in the number of keys, and keeps no positions.
type tomlReader struct {
	text   fact.Snippet
	tables map[tomlKey]*Value
	values int
}

type tomlKey struct {
	parent *Value
	name   string
}

func parseTOML(text fact.Snippet) (*Value, error) {
	// Quotes can hide closing brackets from a count of depth, so count the opening ones.
	const mostBrackets = 50_000
	if count(text.Text, "[", "{") > mostBrackets {
		return nil, errTooDeep
	} else if count(text.Text, ",", ".") > 4*maxValues { // most are within strings
		return nil, errTooMany
	}
	r := &tomlReader{text: text, tables: map[tomlKey]*Value{}}
	root := &Value{Kind: Map, At: text.At}
	var parser unstable.Parser
	input := []byte(text.Text)
	parser.Reset(input)
	for table := root; parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			r.set(table, expression)
		case unstable.Table:
			table = r.descend(root, expression.Key())
		case unstable.ArrayTable:
			list := r.descend(root, expression.Key())
			table = &Value{Kind: Map, At: list.At}
			list.Kind, list.Children = List, append(list.Children, table)
		}
	}
	if r.values > maxValues {
		return nil, errTooMany
	}
	if isDeeper(root, maxDepth) { // dotted keys nest without brackets
		return nil, errTooDeep
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The highlight is a slice of the input, or nil at its end.
		offset := len(input)
		if syntax.Highlight != nil {
			offset = min(max(cap(input)-cap(syntax.Highlight), 0), offset)
		}
		return root, fmt.Errorf("line %d: %w", 1+strings.Count(text.Text[:offset], "\n"), syntax)
	}
	return root, parser.Error()
}

func isDeeper(v *Value, depth int) bool {
	return depth < 0 || slices.ContainsFunc(v.Children, func(child *Value) bool { return isDeeper(child, depth-1) })
}

func (r *tomlReader) span(node *unstable.Node) fact.Span {
	return r.text.Locate(int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length))
}

// descend follows a dotted key, making the tables that it names.
func (r *tomlReader) descend(table *Value, key unstable.Iterator) *Value {
	for key.Next() {
		if table.Kind == List && len(table.Children) > 0 {
			table = table.Children[len(table.Children)-1]
		}
		k := tomlKey{table, string(key.Node().Data)}
		if r.tables[k] == nil {
			if r.values++; r.values > maxValues {
				return new(Value)
			}
			at := r.span(key.Node())
			r.tables[k] = &Value{Kind: Map, Key: k.name, KeyAt: at, At: at}
			table.Children = append(table.Children, r.tables[k])
		}
		table = r.tables[k]
	}
	return table
}

func (r *tomlReader) set(table *Value, pair *unstable.Node) {
	r.fill(r.descend(table, pair.Key()), pair.Value())
}

func (r *tomlReader) fill(v *Value, node *unstable.Node) {
	switch children := node.Children(); node.Kind {
	case unstable.InlineTable:
		for v.Kind = Map; children.Next(); {
			r.set(v, children.Node())
		}
	case unstable.Array:
		for v.Kind = List; children.Next() && r.values <= maxValues; r.values++ {
			item := &Value{At: v.At}
			r.fill(item, children.Node())
			v.Children = append(v.Children, item)
		}
	default:
		v.Kind, v.Text = Scalar, string(node.Data)
		if node.Raw.Length > 0 {
			v.At = r.span(node)
		}
	}
}
