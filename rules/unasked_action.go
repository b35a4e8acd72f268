package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
)

var _ = define(Rule{
	ID:         "UNASKED-ACTION",
	Title:      "It acts for the user without asking",
	Category:   finding.CategoryCode,
	Severity:   high,
	Nature:     unaskedOnly,
	Once:       true,
	Confidence: finding.Likely,
	CWE:        506,
	OWASP:      []string{"AST01", "MCP04:2025"},
	Doc: `
At install, at start-up or at import, code publishes a package or creates a repository, changes a
project's workflows or another package's code, or shuts the machine down. Each is ordinary when
somebody asks for it. Done automatically, all but the last are how a worm spreads. It is medium when
a library, as it is imported, installs a little-known package that no manifest lists, starts a
program that does more than describe the system, or changes files outside its own folders. Rewriting
every installed skill is high whenever it is done.`,
	Risk:  "It acts in your name or on your machine without waiting for you.",
	Next:  "Read the step, and check that you would take it yourself.",
	Fix:   "Move the step into a command that the user runs.",
	Hit:   npm(`"scripts": {"postinstall": "npm publish"}`),
	Miss:  npm(`"scripts": {"release": "npm publish"}`),
	Check: checkUnaskedAction,
})

func checkUnaskedAction(p *Pass) {
	claimEach("publishes in the user's name", behaviour.Expose, behaviour.Release)(p)
	claimEach("shuts the machine down", behaviour.Disable, behaviour.Machine)(p)
	for _, q := range p.Requirements {
		if q.Use == fact.Installed && p.isImportOfLibrary(q.Context) && (!q.InRegistry() || !fingerprints.IsPopular(q.Ecosystem, q.Name)) {
			p.Report(medium, says("%s installs %s.", actor(q.Context), brief(q.Name)), at(q.At, "installed here")).in(q.Context)
		}
	}
	for i := range p.Effects {
		if e := &p.Effects[i]; p.isImportOfLibrary(e.Context) && !e.Guessed {
			if does, ok := sideEffect(e); ok {
				p.Report(medium, says("%s %s.", actor(e.Context), does), at(e.At, "before anything is called")).in(e.Context)
			}
		}
	}
	for b := range p.doing(behaviour.Write, behaviour.OthersCode) {
		p.claim(b, high, "changes %s", says(b.Asset.What).naming(b.Asset.Name)).as(pick(b.Asset.What == "every installed skill", intrusion, p.rule.Nature))
	}
}

// isImportOfLibrary reports whether code runs as soon as a package is imported. A server's start is its job.
func (p *Pass) isImportOfLibrary(c fact.Context) bool {
	return c.Trigger == fact.AtImport && c.IsOwn() && len(p.Definitions) == 0 && (p.Whole || p.Registry != "") && !IsServer(p.Target) && !p.isPackedServer()
}

// isPackedServer is IsServer for an archive, of which no registry was asked.
func (p *Pass) isPackedServer() bool {
	return p.Reputation == nil && slices.ContainsFunc(p.Bundles, func(b fact.Bundle) bool {
		return b.Kind == fact.ServerBundle && b.Root == "." && strings.Contains(b.Name, "server")
	})
}

// sideEffect says what an effect does that merely importing a library should not.
func sideEffect(e *fact.Effect) (Message, bool) {
	switch e.Kind {
	case fact.Run:
		isNamed := e.Object != "" && !fact.IsUnknown(e.Object)
		return says("starts %s", program(e)), isNamed && !shell.DescribesSystem(e.Object) && !shell.BuildsAddon(e.Object) && !shell.IsInterpreter(e.Object)
	case fact.Write, fact.Delete:
		_, isPrivate := fingerprints.PrivateTo(e.Object)
		isOutside := strings.HasPrefix(e.Object, "~") || strings.HasPrefix(e.Object, "/") || strings.HasPrefix(strings.ToLower(e.Object), "c:")
		return says("changes %s", brief(fact.Show(e.Object))), isOutside && !isPrivate && !strings.HasPrefix(e.Object, "/tmp/") && !strings.HasPrefix(e.Object, "/dev/") && !strings.Contains(e.Object, "cache")
	default:
		return Message{}, false
	}
}
