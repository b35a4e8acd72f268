package policy

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/scan/text"
)

// An item is one of a list's, as keys and values. A key with no value is left out.
type item [][2]string

// isPlain matches what YAML takes for text without quotes, in a block or between braces.
var isPlain = text.Lazy(`^(?:[A-Za-z][\w.-]*[ /-]|\./|/)[\w ./-]*\w$`)

func (it item) fields() (fields []string) {
	for _, field := range it {
		if key, value := field[0], field[1]; isPlain().MatchString(value) {
			fields = append(fields, key+": "+value)
		} else if value != "" {
			fields = append(fields, key+": "+strconv.Quote(strings.ToValidUTF8(value, "\ufffd"))) // Go's escapes are YAML's too
		}
	}
	return fields
}

// withItems returns the text of the policy with more items in a top-level list. It only
// inserts, so every comment stays. name is for errors.
func (p *Policy) withItems(name, key string, items []item) ([]byte, error) {
	d, err := p.draft(name)
	if err != nil {
		return nil, err
	}
	d.add(key, items)
	return d.finish(func(edited *Policy) error { return checkOnlyAdded(d.root, edited.Source(), key, len(items)) })
}

func (d *draft) add(key string, items []item) {
	root := d.root
	var flow []string
	for _, it := range items {
		flow = append(flow, "{"+strings.Join(it.fields(), ", ")+"}")
	}
	i, margin := indexOfKey(root, key), strings.Repeat(" ", root.Column-1)
	if i < 0 && root.Style == yaml.FlowStyle {
		d.replace(root, "{", "{"+key+": ["+strings.Join(flow, ", ")+"], ")
		return
	}
	if i < 0 {
		end := d.endBefore(len(d.lines), -1)
		d.lines = slices.Insert(d.lines, end, margin+key+":"+d.lineEnd+d.block(margin+"  ", items))
		return
	}
	list, next := root.Content[i+1], len(d.lines)
	if i+2 < len(root.Content) {
		next = root.Content[i+2].Line - 1
	}
	switch isBare := root.Style != yaml.FlowStyle; {
	case isBare && isNull(list) && d.replace(list, list.Value, ""), isBare && len(list.Content) == 0 && d.replace(list, "[]", ""):
		d.lines = slices.Insert(d.lines, max(list.Line, root.Content[i].Line), d.block(margin+"  ", items))
	case list.Style == yaml.FlowStyle:
		d.replace(list, "[", "["+strings.Join(flow, ", ")+", ")
	case len(list.Content) > 0:
		dash := list.Content[0].Line - 1
		for dash > 0 && !strings.HasPrefix(strings.TrimLeft(d.lines[dash], " "), "-") {
			dash--
		}
		indent := indentOf(d.lines[dash])
		d.lines = slices.Insert(d.lines, d.endBefore(next, indent), d.block(strings.Repeat(" ", indent), items))
	}
}

func (d *draft) block(margin string, items []item) (lines string) {
	for _, it := range items {
		lines += margin + "- " + strings.Join(it.fields(), d.lineEnd+margin+"  ") + d.lineEnd
	}
	return lines
}

// replace changes the text with which a node starts, and reports whether it starts so.
func (d *draft) replace(n *yaml.Node, old, with string) bool {
	if old == "" {
		return true
	}
	line := []rune(d.lines[n.Line-1])
	before := string(line[:min(n.Column-1, len(line))])
	rest, found := strings.CutPrefix(d.lines[n.Line-1][len(before):], old)
	if with == "" {
		before = strings.TrimRight(before, " ")
	}
	if found {
		d.lines[n.Line-1] = before + with + rest
	}
	return found
}

// endBefore goes up from a line past blank lines, markers, and the comments that are indented no
// deeper than indent: those are about what follows.
func (d *draft) endBefore(end, indent int) int {
	for ; end > 0; end-- {
		line := strings.TrimSpace(d.lines[end-1])
		if line != "" && line != "..." && line != "---" && (line[0] != '#' || indentOf(d.lines[end-1]) > indent) {
			break
		}
	}
	return end
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// checkOnlyAdded makes sure that an edit gave a list so many more items, and changed no other value.
func checkOnlyAdded(root *yaml.Node, edited []byte, key string, added int) error {
	var before, after map[string]any
	editedRoot, err := document("", edited)
	if err != nil || root.Decode(&before) != nil || editedRoot.Decode(&after) != nil {
		return errors.New("it cannot be read back")
	}
	was, _ := before[key].([]any)
	is, _ := after[key].([]any)
	delete(before, key)
	delete(after, key)
	isSame := reflect.DeepEqual
	if len(is) != len(was)+added || !isSame(before, after) || !slices.EqualFunc(was, is[:len(was)], isSame) && !slices.EqualFunc(was, is[added:], isSame) {
		return fmt.Errorf("write %s as a plain list, with no anchor", key)
	}
	return nil
}
