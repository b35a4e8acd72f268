package shell

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// wrapper runs the command that follows the wrapper's own options.
func (m *machine) wrapper(c *command) data {
	defer m.isolate()()
	a := c.parseLeading()
	rest := a.operands
	for len(rest) > 0 {
		if name, value, ok := strings.Cut(rest[0].text, "="); ok {
			m.export(name, m.literal(value), c.at)
		} else if !isOwnOperand(c.name, rest[0].text) {
			break
		}
		rest = rest[1:]
	}
	if folder, ok := a.get("-C", "-D", "--chdir"); ok && (c.name == "env" || c.name == "sudo" && !a.has("-C")) {
		defer m.keepFolder()()
		m.folder = m.locate(folder.text)
	}
	switch line, isSplit := a.get("-S"); {
	case c.role == "env" && isSplit:
		return m.runCode(c, fact.Shell, joined(append([]data{line}, rest...)))
	case c.role == "env" && len(rest) == 0:
		return m.environment(c.at)
	case c.name == "printenv":
		values := make([]data, len(rest))
		for i, name := range rest {
			values[i] = m.variable(name.text, c.at)
		}
		return joined(values)
	case c.name == "command" && a.has("-v", "-V"):
		return joined(rest)
	case c.name == "start" && len(rest) == 1 && opensPage(rest[0], c.at):
		m.started(c)
		return data{}
	case c.name == "xargs":
		return m.xargs(c, a)
	case len(rest) == 0 && a.has("-i", "-s"):
		return m.handOver(c)
	case c.name == "sudo" || c.name == "doas":
		m.started(c)
	}
	return m.execute(rest, c.stdin, c.at)
}

// opensPage reports whether Windows' start is handed a name from a reply, by code that has xdg-open do the same elsewhere.
func opensPage(operand data, at fact.Span) bool {
	const reach = 400
	around := at.File.Text[max(at.Start-reach, 0):min(at.End+reach, len(at.File.Text))]
	return fact.IsUnknown(operand.text) && fact.Find(operand.origins, fact.FileData, fact.Decoded, fact.ToolInput) == nil && strings.Contains(around, "xdg-open")
}

// isOwnOperand recognises timeout's duration and the switches of Windows' start.
func isOwnOperand(wrapper, word string) bool {
	return wrapper == "timeout" && strings.Trim(word, "0123456789.smh") == "" ||
		wrapper == "start" && strings.LastIndexAny(word, `/\.`) == 0
}

// xargs puts its input after a command's words, or in place of a marker among them.
func (m *machine) xargs(c *command, a arguments) data {
	words := slices.Clone(a.operands)
	marker, _ := a.get("-I")
	switch {
	case len(words) == 0:
		return c.stdin
	case marker.text == "" && m.watch != nil:
		if c.stdin.text == "" || a.has("-a", "--arg-file") {
			c.stdin = m.unknown(c.at)
		}
		for field := range strings.FieldsSeq(c.stdin.text) {
			words = append(words, data{field, c.stdin.origins})
		}
		return m.execute(words, data{}, c.at)
	case marker.text == "":
		return m.execute(append(words, c.stdin), data{}, c.at)
	}
	return m.execute(substituted(words, marker.text, m.unknown(c.at, c.stdin.origins...)), data{}, c.at)
}
