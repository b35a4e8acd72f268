package rules

import (
	"strings"

	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "TOOL-SHELL-EXEC",
	Title:    "A tool's input reaches a shell or eval",
	Category: finding.CategoryCapability,
	Severity: high,
	Nature:   toolsOnly,
	Once:     true,
	CWE:      78,
	OWASP:    []string{"MCP05:2025", "LLM03:2026"},
	Doc: `
A tool's input becomes part of a command line, chooses the program to run, or is evaluated as code.
Whoever can steer the model can then run anything. Where the command's program is fixed, that is a
flaw, and the finding has the category vulnerability. It is not reported if the input is quoted, or
checked by an allowlist, a strict pattern or its type in the schema. It is low where a tool runs a
fixed program with a list of arguments, or a fixed command line.`,
	Risk:  "A web page or file that misleads your agent could run commands on your machine.",
	Next:  "Have your client ask before each call of this tool, or run the server in a sandbox.",
	Fix:   "Start a fixed program with a list of arguments, and no shell.",
	Hit:   server("Show a log.", "child_process.exec(`git log ${text}`);"),
	Miss:  server("Show a log.", `child_process.execFile("git", ["log", "--", text]);`),
	Check: checkToolShellExec,
})

func checkToolShellExec(p *Pass) {
	reported, lastSink := map[string]bool{}, map[string]fact.Span{}
	sinks := map[fact.EffectKind]string{fact.RunShell: "a shell", fact.Run: "a call that runs whichever program it names", fact.Evaluate: "a call that runs it as code"}
	choosesProgram := map[fact.Span]bool{}
	for b := range p.doing(behaviour.Run, behaviour.ToolInput) {
		choosesProgram[b.At] = choosesProgram[b.At] || b.Effect.Kind != fact.RunShell || fact.StartsUnknown(strings.TrimSpace(b.Effect.Object))
	}
	for b := range p.doing(behaviour.Run, behaviour.ToolInput) {
		if e := b.Effect; sinks[e.Kind] != "" && (e.Kind != fact.Run || lastSink[b.Tool] != b.At) {
			reported[b.Tool], lastSink[b.Tool] = true, b.At
			claim := p.claim(b, high, "passes its input to %s", says(sinks[e.Kind]))
			if !choosesProgram[b.At] {
				claim.Category = finding.CategoryVulnerability
			}
		}
	}
	for i := range p.Effects {
		if e := &p.Effects[i]; (e.Kind == fact.Run || e.Kind == fact.Evaluate) && e.Tool != "" && !reported[e.Tool] {
			reported[e.Tool] = true
			p.Report(low, says("%s runs %s. Its input does not appear to decide what is run.", actor(e.Context), program(e)), at(e.At, "run here")).in(e.Context)
		}
	}
}
