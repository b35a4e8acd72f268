package policy

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Approve returns the text of the policy with a as one of its allowlist's
// entries, in place of any of the same service. Only the lines of the allow
// section are written anew, and they keep their comments and blank lines. name is for errors.
func (p *Policy) Approve(name string, a Approval) ([]byte, error) {
	d, err := p.draft(name)
	if err != nil {
		return nil, err
	}
	section, start, end := allowSection(d.root, d.lines)
	allow, key := mappingAt(section, "allow"), "servers"
	if a.IsPlain {
		key = "packages"
		if p.Allowlist().LimitsServers() {
			mappingAt(allow, "servers") // with only packages, it would no longer limit them
		}
	}
	entries := mappingAt(allow, key)
	entries.Style = 0
	a.writeInto(mappingAt(entries, a.Service))
	written, err := encodeAt(section, d.root.Column)
	if err != nil {
		return nil, fmt.Errorf("writing the entry for %q: %w", a.Service, err)
	}
	written = spacedLike(d.lines[start:end], written)
	d.lines = slices.Replace(d.lines, start, end, strings.ReplaceAll(strings.Join(written, ""), "\n", d.lineEnd))
	return d.finish(func(edited *Policy) error { return checkKept(p.Allowlist(), edited.Allowlist(), a.Service) })
}

// checkKept makes sure that an edit left every other service as it was. Through a YAML anchor, two can share their text.
func checkKept(before, after *Allowlist, service string) error {
	if before == nil {
		return nil
	}
	now := map[string]Approval{}
	for _, is := range after.Approvals {
		now[is.Service] = is
	}
	for _, was := range before.Approvals {
		if was.Service != service && !reflect.DeepEqual(was, now[was.Service]) {
			return fmt.Errorf("it would change service %q too; give each entry its own text, with no anchor", was.Service)
		}
	}
	return nil
}

// encodeAt returns the lines of n, which start at a column counted from 1.
func encodeAt(n *yaml.Node, column int) (lines []string, err error) {
	var encoded strings.Builder
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	if err := encoder.Encode(n); err != nil {
		return nil, err
	}
	for line := range strings.Lines(encoded.String()) {
		lines = append(lines, strings.Repeat(" ", column-1)+line)
	}
	return lines, nil
}

// spacedLike gives each written line the blank lines that it had above it, which the encoder drops.
func spacedLike(before, written []string) (spaced []string) {
	above, blanks := map[string][]int{}, 0
	words := func(line string) string { return strings.Join(strings.Fields(line), " ") }
	for _, line := range before {
		if key := words(line); key == "" {
			blanks++
		} else {
			above[key], blanks = append(above[key], blanks), 0
		}
	}
	for _, line := range written {
		key := words(line)
		if key == "" {
			blanks++ // the encoder's own
			spaced = append(spaced, line)
			continue
		}
		if counts := above[key]; len(counts) > 0 {
			line, above[key] = strings.Repeat("\n", max(counts[0]-blanks, 0))+line, counts[1:]
		}
		spaced, blanks = append(spaced, line), 0
	}
	return spaced
}

// allowSection returns a mapping to hold the allow key, and the lines that it stands for.
func allowSection(root *yaml.Node, lines []string) (section *yaml.Node, start, end int) {
	start, end = len(lines), len(lines)
	section = &yaml.Node{Kind: yaml.MappingNode}
	if root.Style == yaml.FlowStyle { // its keys have no lines of their own
		section, start = root, root.Line-1
		root.Style, root.HeadComment = 0, ""
	} else if i := indexOfKey(root, "allow"); i >= 0 {
		section.Content, start = root.Content[i:i+2], root.Content[i].Line-1
		root.Content[i].HeadComment = ""
		if i+2 < len(root.Content) {
			end = root.Content[i+2].Line - 1
		}
	}
	// What follows the last value stays where it is, comments included.
	isFiller := func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "" || line[0] == '#' || line == "..." || line == "---"
	}
	for end > 0 && isFiller(lines[end-1]) && (start < len(lines) || !strings.Contains(lines[end-1], "#")) {
		end--
	}
	for n := section; len(n.Content) > 0; n = n.Content[len(n.Content)-1] {
		for _, last := range n.Content[max(len(n.Content)-2, 0):] {
			last.FootComment = ""
		}
	}
	return section, min(start, end), end
}

// valueAt returns the value of a key, which it adds if need be.
func valueAt(mapping *yaml.Node, key string) *yaml.Node {
	if i := indexOfKey(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	name, value := new(yaml.Node), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	name.SetString(key)
	mapping.Content = append(mapping.Content, name, value)
	return value
}

func mappingAt(mapping *yaml.Node, key string) *yaml.Node {
	value := valueAt(mapping, key)
	if isNull(value) {
		value.Kind, value.Tag, value.Value = yaml.MappingNode, "", ""
	}
	return resolve(value)
}

func (a Approval) writeInto(entry *yaml.Node) {
	remove := func(key string) {
		if i := indexOfKey(entry, key); i >= 0 {
			entry.Content = slices.Delete(entry.Content, i, i+2)
		}
	}
	for _, field := range [][2]string{{"package", a.Package()}, {"version", a.Version}, {"runner", a.Runner}, {"integrity", a.Integrity}, {"url", a.URL}} {
		if key, value := field[0], field[1]; value == "" {
			remove(key)
		} else {
			valueAt(entry, key).SetString(value)
		}
	}
	if a.Egress == nil {
		remove("egress")
		return
	}
	list := valueAt(entry, "egress")
	if list.Kind == yaml.SequenceNode && slices.EqualFunc(list.Content, a.Egress.Hosts, func(n *yaml.Node, host string) bool { return n.Value == host }) {
		return // its hosts may have comments
	}
	var hosts yaml.Node
	_ = hosts.Encode(a.Egress.Hosts) // any strings can be
	list.Kind, list.Tag, list.Style, list.Content = yaml.SequenceNode, "", yaml.FlowStyle, hosts.Content
}
