package document

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/scan/fact"
)

type yamlReader struct {
	text       fact.Snippet
	lineStarts []int
	// budget and values bound what aliases can multiply into.
	budget, values int
}

// mayHoldTooMany counts what can open a value, since the parser cannot be stopped.
func mayHoldTooMany(s string) bool {
	return count(s, ",", ":", "[", "?", "- ", "-\n", "-\t", "-\r", "---") > maxValues
}

// parseYAML returns the first document, with the members of any others added to it.
func parseYAML(text fact.Snippet) (*Value, error) {
	if mayHoldTooMany(text.Text) {
		return nil, errTooMany
	}
	r := &yamlReader{text: text, budget: 64<<10 + 16*len(text.Text)}
	offset := 0
	for line := range strings.Lines(text.Text) {
		r.lineStarts, offset = append(r.lineStarts, offset), offset+len(line)
	}
	root := &Value{Kind: Map, At: text.At}
	for decoder, first := yaml.NewDecoder(strings.NewReader(text.Text)), true; ; first = false {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if v := r.convert(node.Content[0], 0); r.budget < 0 {
			return nil, errors.New("it is nested too deeply, or its aliases multiply")
		} else if first {
			root = v
		} else {
			root.Children = append(root.Children, v.Children...)
		}
	}
}

func (r *yamlReader) convert(node *yaml.Node, depth int) *Value {
	const perValue = 8
	v := &Value{At: r.span(node)}
	r.budget, r.values = r.budget-perValue-len(node.Value), r.values+1
	if depth > maxDepth || r.values > 3*maxValues/2 {
		r.budget = -1
	}
	switch {
	case r.budget < 0:
	case node.Kind == yaml.AliasNode:
		return r.convert(node.Alias, depth+1)
	case node.Kind == yaml.SequenceNode:
		v.Kind = List
		for _, item := range node.Content {
			if r.budget < 0 {
				break
			}
			v.Children = append(v.Children, r.convert(item, depth+1))
		}
	case node.Kind == yaml.MappingNode:
		v.Kind, v.Children = Map, r.members(node, depth)
	case node.Tag == "!!null":
		v.Kind = Null
	default:
		v.Text = node.Value
	}
	return v
}

// members reads a map. Of the members that "<<" merges in, it takes those that
// the map does not give itself.
func (r *yamlReader) members(node *yaml.Node, depth int) []*Value {
	var members, merged []*Value
	given := map[string]bool{}
	for i := 0; i+1 < len(node.Content) && r.budget >= 0; i += 2 {
		key, member := r.convert(node.Content[i], depth+1), r.convert(node.Content[i+1], depth+1)
		member.Key, member.KeyAt = key.Text, key.At
		switch {
		case member.Key != "<<":
			members, given[member.Key] = append(members, member), true
		case member.Kind == List:
			merged = append(merged, member.Select("*.*")...)
		default:
			merged = append(merged, member.Children...)
		}
	}
	for _, member := range merged {
		if !given[member.Key] {
			members, given[member.Key] = append(members, member), true
		}
	}
	return members
}

// span covers a scalar that stands in the file as it reads, and else the lines
// that it can take up.
func (r *yamlReader) span(node *yaml.Node) fact.Span {
	source := r.text.Text
	if node.Line < 1 || node.Line > len(r.lineStarts) {
		return r.text.Locate(0, 0)
	}
	start := min(r.lineStarts[node.Line-1]+node.Column-1, len(source))
	const slack = 16 // for a quote, or for letters that take several bytes
	if i := strings.Index(source[start:min(start+len(node.Value)+slack, len(source))], node.Value); i >= 0 && node.Value != "" {
		return r.text.Locate(start+i, start+i+len(node.Value))
	}
	end := len(source)
	if last := node.Line + strings.Count(node.Value, "\n"); last < len(r.lineStarts) {
		end = r.lineStarts[last] - 1
	}
	return r.text.Locate(start, max(start, end))
}

// ParseFrontMatter reads YAML as leniently as the clients do: each top-level
// key by itself, and as plain text where it is not valid. It also returns the
// keys that had to be taken as text, and fails only on size.
func ParseFrontMatter(text fact.Snippet) (root *Value, loose []*Value, err error) {
	if mayHoldTooMany(text.Text) {
		return nil, nil, errTooMany
	}
	root = &Value{Kind: Map, At: text.At}
	for _, chunk := range topLevelChunks(text) {
		key, rest, _ := strings.Cut(chunk.Text, ":")
		plain := strings.TrimSpace(rest)
		isSimple := !strings.ContainsAny(chunk.Text[:len(chunk.Text)-1], "\n\"'[{#&*\\")
		if !isSimple {
			if parsed, err := parseYAML(chunk); err == nil && parsed.Is(Map) {
				root.Children = append(root.Children, parsed.Children...)
				continue
			}
		}
		start := strings.LastIndex(chunk.Text, plain)
		member := &Value{Key: strings.Trim(key, ` "'`), KeyAt: chunk.Locate(0, len(key)), Text: plain, At: chunk.Locate(start, start+len(plain))}
		root.Children = append(root.Children, member)
		if !isSimple {
			loose = append(loose, member)
		}
	}
	return root, loose, nil
}

// topLevelChunks cuts before each line that opens with a key. YAML that parses
// as a whole, and uses an anchor or braces across keys, is kept whole.
func topLevelChunks(text fact.Snippet) []fact.Snippet {
	if strings.Contains(text.Text, " &") || strings.HasPrefix(strings.TrimSpace(text.Text), "{") {
		if _, err := parseYAML(text); err == nil {
			return []fact.Snippet{text}
		}
	}
	var chunks []fact.Snippet
	start, end := 0, 0
	for line := range strings.Lines(text.Text) {
		if end > start && !strings.ContainsAny(line[:1], " \t\n-#}]") && strings.Contains(line, ":") {
			chunks, start = append(chunks, text.Slice(start, end)), end
		}
		end += len(line)
	}
	if end > start {
		chunks = append(chunks, text.Slice(start, end))
	}
	return chunks
}
