package rules

import (
	"cmp"
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "TOOL-SHELL-EXEC",
	Title:    "A tool's input reaches a shell or eval",
	Category: finding.CategoryCapability,
	Severity: high,
	Once:     true,
	CWE:      78,
	OWASP:    []string{"MCP05:2025", "LLM03:2026"},
	Doc: `
A tool's input becomes part of a command line, chooses the program to run, or is evaluated as
code. Whoever can steer the model can then run anything.

It is low where a tool runs a fixed program with a list of arguments, or a fixed command line.`,
	Fix:   "Start a fixed program with a list of arguments, and no shell.",
	Hit:   server("Show a log.", "child_process.exec(`git log ${text}`);"),
	Miss:  server("Show a log.", `child_process.execFile("git", ["log", "--", text]);`),
	Check: checkToolShellExec,
})

func checkToolShellExec(p *Pass) {
	reported, lastSink := map[string]bool{}, map[string]fact.Span{}
	sinks := map[fact.EffectKind]string{fact.RunShell: "a shell", fact.Run: "the choice of program", fact.Evaluate: "code that is evaluated"}
	for e := range p.effects(fact.RunShell, fact.Evaluate, fact.Run) {
		if input := e.Input(fact.ToolInput); input != nil && e.Trigger == fact.InTool && (e.Kind != fact.Run || lastSink[e.Tool] != e.At) {
			reported[e.Tool], lastSink[e.Tool] = true, e.At
			p.Report(high, fmt.Sprintf("%s lets its input reach %s.", actor(e.Context), sinks[e.Kind]), flow(input, "the input arrives here", e, "run here")...)
		}
	}
	for e := range p.effects(fact.Run, fact.Evaluate) {
		if e.Trigger == fact.InTool && !reported[e.Tool] {
			reported[e.Tool] = true
			p.Report(low, fmt.Sprintf("%s runs %s, which its input is not seen to choose.", actor(e.Context), cmp.Or(brief(e.Object), "a program")), at(e.At, "run here"))
		}
	}
}
