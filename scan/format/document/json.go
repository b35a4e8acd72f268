package document

import (
	"errors"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/vetgate/vetgate/scan/fact"
)

// parseJSON allows comments and trailing commas, as most clients do.
func parseJSON(text fact.Snippet) (*Value, error) {
	if depth, values := measure(text.Text); depth > maxDepth {
		return nil, errTooDeep
	} else if values > maxValues {
		return nil, errTooMany
	}
	root, err := hujson.Parse([]byte(text.Text + "\n")) // a last comment needs its line end
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return fromJSON(&root, text), nil
}

// measure takes the size of the tree before the parser builds it.
func measure(s string) (deepest, values int) {
	depth := 0
	for i := 0; i < len(s); i++ {
		skipTo := func(end string) {
			inside, _, _ := strings.Cut(s[i+2:], end)
			i += 1 + len(inside) + len(end)
		}
		switch {
		case s[i] == '{' || s[i] == '[':
			depth++
			deepest, values = max(deepest, depth), values+1
		case s[i] == ',':
			values++
		case s[i] == '}' || s[i] == ']':
			depth--
		case s[i] == '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case strings.HasPrefix(s[i:], "//"):
			skipTo("\n")
		case strings.HasPrefix(s[i:], "/*"):
			skipTo("*/")
		}
	}
	return deepest, values
}

func fromJSON(node *hujson.Value, text fact.Snippet) *Value {
	v := &Value{At: text.Locate(node.StartOffset, node.EndOffset)}
	switch inner := node.Value.(type) {
	case hujson.Literal:
		v.Text = inner.String()
		if inner.Kind() == '"' {
			v.At = text.Locate(node.StartOffset+1, node.EndOffset-1)
		} else if inner.Kind() == 'n' {
			v.Kind, v.Text = Null, ""
		}
	case *hujson.Array:
		v.Kind = List
		for i := range inner.Elements {
			v.Children = append(v.Children, fromJSON(&inner.Elements[i], text))
		}
	case *hujson.Object:
		v.Kind = Map
		for i := range inner.Members {
			key, member := fromJSON(&inner.Members[i].Name, text), fromJSON(&inner.Members[i].Value, text)
			member.Key, member.KeyAt = key.Text, key.At
			v.Children = append(v.Children, member)
		}
	}
	return v
}
