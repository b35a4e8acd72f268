package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
)

var _ = define(Rule{
	ID:       "INSTALL-SCRIPT",
	Title:    "Code runs when the package is installed",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	CWE:      829,
	OWASP:    []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Doc: `
An npm install script, binding.gyp, setup.py, a build backend or a .pth file runs before anyone
has chosen to use the package. Each is followed into the files that it runs.

It is critical when it fetches or decodes a program and runs it. It is low when every command
only builds, makes folders, prints, or sets up husky, and for a setup.py that only gives
metadata. At the gate, a step that is not critical is low if the command has --ignore-scripts.`,
	Risk:  "This runs on your machine during the install, before you use the package.",
	Next:  "Read the script first. With npm, --ignore-scripts installs without running it.",
	Fix:   "Do the work at build time, or on first use.",
	Hit:   npm(`"scripts": {"postinstall": "node setup.js"}`).with("setup.js", `require("child_process").execFileSync("git", ["config", "--list"]);`),
	Miss:  npm(`"scripts": {"postinstall": "node setup.js"}`).with("setup.js", `console.log("Thank you");`),
	Check: checkInstallScript,
})

func checkInstallScript(p *Pass) {
	dropped := map[*fact.Effect]bool{}
	for b := range p.doing(behaviour.Run, behaviour.Download, behaviour.ReleaseBinary) {
		dropped[b.Effect] = dropped[b.Effect] || b.Certainty != behaviour.Guessed && b.Effect != nil && b.Effect.Kind != fact.Write && !p.fetchesOwnRelease(b)
	}
	steps := map[*fact.Hook][]*fact.Effect{}
	for i := range p.Effects {
		if e := &p.Effects[i]; e.Hook != nil {
			steps[e.Hook] = append(steps[e.Hook], e)
		}
	}
	for _, hook := range p.Hooks {
		if hook.Trigger != fact.AtInstall {
			continue
		}
		severity, does := low, says("only builds or prints")
		marks := []Mark{at(hook.Command.At, "runs at install time")}
		for _, e := range steps[hook] {
			if grade, what := p.gradeInstallStep(e, dropped[e]); grade > severity {
				severity, does = grade, what
				if marks = marks[:1]; !hook.Command.At.Contains(e.At) {
					marks = append(marks, at(e.At, what.String()))
				}
			}
		}
		if severity == medium && p.Gating != nil && p.Gating.SkipsScripts {
			severity = low
		}
		p.Report(severity, says("The install step %s %s.", hook.Event, does), marks...)
	}
}

func (p *Pass) gradeInstallStep(e *fact.Effect, runsDownload bool) (finding.Severity, Message) {
	if runsDownload {
		return critical, says("downloads a program and runs it")
	}
	if hidden := e.Input(fact.Decoded); hidden != nil && e.Executes() && !e.IsHandedCode(hidden) && !(fact.Flow{From: hidden, To: e}).IsGuess() {
		return critical, says("decodes a program and runs it")
	}
	switch e.Kind {
	case fact.Send:
		return medium, says("uses the network")
	case fact.Evaluate, fact.Tamper, fact.Observe:
		return medium, says("runs code that cannot be seen")
	case fact.Write, fact.Delete, fact.Read:
		if strings.HasPrefix(e.Object, "~") || strings.HasPrefix(e.Object, "/") {
			return medium, says("touches files outside the package")
		}
	case fact.Run:
		if !p.onlyBuilds(e) {
			return medium, says("runs %s", program(e))
		}
	}
	return low, says("")
}

// onlyBuilds spares a builder, a call of the package's own scripts, and a file
// of the package, since what those do is judged in turn.
func (p *Pass) onlyBuilds(e *fact.Effect) bool {
	if file := e.Input(fact.FileData); file != nil && !strings.Contains(file.Detail, "node_modules/.bin/") {
		return slices.ContainsFunc(p.Files, func(f *fact.File) bool {
			return f.Name() == strings.ToLower(path.Base(file.Detail)) && (f.Language.IsSource() || f.Language.IsCommands())
		})
	}
	words := slices.DeleteFunc(slices.Clone(e.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch {
	case shell.OnlyBuilds(e.Object), shell.IsFollowed(e.Object) && len(e.Inputs) == 0:
		return true
	case len(words) == 0:
		return false
	case e.Object == "npx":
		return shell.OnlyBuilds(words[0])
	}
	return slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, e.Object) && (words[0] == "run" || words[0] == "build")
}
