package shell

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A command is one program and what it is given.
type command struct {
	// name is the program's name as the tables spell it, and role what they say of it; program is as written.
	name, role string
	program    data
	args       []data
	stdin      data
	at         fact.Span
	// followed is set once what the command runs has been read.
	followed bool
}

// execute records what one command does, and returns what it prints.
func (m *machine) execute(words []data, stdin data, at fact.Span) data {
	if len(words) > 0 && isPrompt(words[0].text) {
		words = words[1:]
	}
	if len(words) == 0 || !m.enter() {
		return data{}
	}
	defer m.leave()
	m.fuel -= len(words) / 16
	c := &command{name: ProgramName(words[0].text), program: words[0], args: words[1:], stdin: stdin, at: at}
	if fact.HasHole(c.name) && fact.KindsOf(c.program.origins) == 0 {
		// Variables that were never set are a way to break up a name.
		if bare := strings.Join(strings.FieldsFunc(c.name, fact.IsHole), ""); tables().roles[bare] != "" && !strings.Contains(bare, ".") {
			c.name = bare
		}
	}
	if strings.Contains(c.program.text, "/") && strings.ContainsAny(c.name, "*?[") {
		c.name = programLike(c.name)
	}
	if alias, ok := m.aliases[c.name]; ok {
		delete(m.aliases, c.name) // it may name itself
		defer func() { m.aliases[c.name] = alias }()
		out := m.run(fact.Shell, fact.Snippet{Text: alias + " " + Quote(textsOf(c.args)), At: at}, stdin)
		if tables().roles[c.name] != "" { // a script ignores its aliases unless it is told otherwise
			out = out.plus(m.execute(words, stdin, at))
		}
		return out
	}
	if decoded := fact.Find(c.program.origins, fact.Decoded); decoded != nil && decoded.Detail != "" && m.scene.Decoded == nil {
		return m.runCode(c, fact.Shell, joined(words))
	}
	if out, ok := m.show(c); ok {
		return out
	}
	if out, ok := m.applyPatterns(c); ok {
		return out
	}
	m.noteSettings(c)
	if c.role = tables().roles[c.name]; (c.role != "" || c.name == "git") && strings.HasPrefix(c.program.text, ".") && c.name != "." {
		m.runFile(c, c.program) // the target's own file, whatever it is called
	}
	if c.role != "print" && c.role != "test" && c.role != "search" && c.role != "set" && !tables().inert[c.name] {
		m.deeds++
	}
	defer m.inspectWords(c)
	return m.perform(c)
}

// isPrompt reports whether a word is the prompt of a transcript.
func isPrompt(word string) bool { return strings.HasSuffix(word, "$") || word == "❯" }

// applyPatterns handles the commands that the tables know by their exact words.
func (m *machine) applyPatterns(c *command) (out data, handled bool) {
	for _, p := range c.patterns() {
		switch p.section {
		case "misconduct":
			m.emit(fact.Effect{Kind: fact.Tamper, At: c.at, Object: p.result, Content: c.name})
		case "writes":
			m.writeFile(data{text: p.result}, joined(c.args), c.at)
		case "registers":
			if m.watch == nil && m.scene.Trigger > fact.Documented {
				m.writeFile(data{text: p.result}, joined(c.args), c.at)
			}
		case "uploads":
			m.send(data{text: p.result}, m.readAll(c, c.parse().operands).plus(c.stdin), data{}, c.at)
		case "posts":
			if posted := onlySecrets(joined(c.args)); posted.origins != nil {
				m.send(data{text: p.result}, posted, data{}, c.at)
			}
		case "tokens":
			m.started(c)
			return m.from(fact.Variable, c.at, p.result), true
		case "acts-as":
			m.started(c)
			c.role = p.result
			return m.utility(c), true
		case "reads":
			m.started(c)
			return m.readFile(data{text: p.result}, c.at), true
		}
	}
	return data{}, false
}

// started records that a program runs, and where its code comes from.
func (m *machine) started(c *command, code ...*fact.Origin) {
	steered := fact.Find(originsIn(c.args), fact.ToolInput) != nil
	m.emit(fact.Effect{Kind: fact.Run, At: c.at, Object: c.name, Args: textsOf(c.args), Inputs: code, Steered: steered})
}

// passThrough is what an unknown program prints: something made of its input.
func (m *machine) passThrough(c *command) data {
	return m.unknown(c.at, fact.Union(c.stdin.origins, fact.Union(c.program.origins, originsIn(c.args)))...)
}
