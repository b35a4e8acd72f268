package shell

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// packageManager records the packages that a command would launch or install,
// and follows it where it runs something else.
func (m *machine) packageManager(c *command) data {
	if (c.name == "bun" || c.name == "deno") && len(c.args) > 1 && matches("-e|--eval|-p|--print|eval", c.args[0].text) && !strings.HasPrefix(c.args[1].text, "-") {
		return m.runCode(c, fact.TypeScript, c.args[1]) // what follows is its data
	}
	line := packages.ParseCommand(c.name, textsOf(c.args))
	if line.Ecosystem == fact.Image && c.hasArg("build") {
		m.readsBuildFile(c, fact.Dockerfile)
	}
	operands := make([]data, len(line.Operands))
	for i, operand := range line.Operands {
		operands[i] = c.args[operand.Index]
	}
	first := joined(operands[:min(1, len(operands))])
	runs := line.Action == packages.Run || line.Action == packages.Start || line.Action == packages.Script
	if runs || line.Action == packages.Launch {
		m.require(fact.Launched, line, line.Values("with"), c.at)
	}
	switch fromRegistry := strings.HasPrefix(first.text, "npm:") || c.name == "go" && strings.Contains(first.text, "@"); {
	case line.Action == packages.Launch || runs && fromRegistry:
		return m.launch(c, line, operands)
	case line.Action == packages.Add:
		m.require(fact.Installed, line, line.Operands, c.at)
		// Whoever names the package chooses the code that its install runs.
		if chosen := fact.Find(first.origins, fact.Download); chosen != nil && fact.IsUnknown(first.text) {
			m.started(c, fact.AsGuesses([]*fact.Origin{chosen})...)
		}
	case c.name == "go" && c.hasArg("run") && strings.HasSuffix(first.text, ".go"):
		m.started(c, m.fileOrigin(first, c.at))
		return m.passThrough(c)
	case c.name == "go" || !runs:
	case len(c.args) > 0 && isInput(c.args[len(c.args)-1].text) && len(operands) < 2:
		if line.Ecosystem == fact.PyPI {
			return m.runCode(c, fact.Python, c.stdin)
		}
		return m.runCode(c, fact.TypeScript, c.stdin)
	case line.Action == packages.Run && (!strings.Contains(first.text, ".") || roleOf(first.text) != ""):
		return m.execute(operands, c.stdin, c.at)
	case strings.Contains(first.text, "."):
		return m.runFile(c, first)
	}
	m.started(c)
	return m.passThrough(c)
}

func (m *machine) launch(c *command, line *packages.Command, operands []data) data {
	launched := line.Values("package")
	if len(launched) == 0 && !line.Has("offline") {
		launched = line.Operands[:min(1, len(operands))]
	}
	m.require(fact.Launched, line, launched, c.at)
	if script, ok := line.Last("call"); ok {
		return m.runCode(c, fact.Shell, data{script.Text, c.args[script.Index].origins})
	}
	switch {
	case line.Has("shell"):
		return m.runCode(c, fact.Shell, joined(operands))
	case len(operands) < 2:
	case line.Ecosystem == fact.Image:
		// What a container is told to do matters where it stands in for a server.
		if m.scene.Trigger.Unasked() && IsInterpreter(operands[1].text) {
			return m.execute(operands[1:], c.stdin, c.at)
		}
	case roleOf(operands[0].text) != "":
		return m.execute(operands, c.stdin, c.at)
	default:
		// The package's own program, which may fetch something in its turn.
		m.passOn(c)
		name, _, _ := strings.Cut(ProgramName(operands[0].text), "@")
		m.show(&command{name: name, program: data{text: name}, args: operands[1:], stdin: c.stdin, at: c.at})
	}
	m.started(c)
	return m.passThrough(c)
}

func (m *machine) require(use fact.RequirementUse, line *packages.Command, specs []packages.Word, at fact.Span) {
	for _, spec := range specs {
		// No name ends in a comma, so one that does stands in a sentence.
		if r, ok := packages.Parse(line.Ecosystem, strings.TrimSuffix(spec.Text, ",")); ok {
			r.Use, r.At, r.Context = use, at, m.scene
			m.result.Requirements = append(m.result.Requirements, r)
		}
	}
}
