package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "FLOATING-TAG",
	Title:    "The image's tag names no fixed release",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	Approval: Excludes,
	CWE:      1357,
	OWASP:    []string{"MCP04:2025"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
The image has no digest, and its tag is missing, a word such as latest, or a version of fewer than
three numbers. Which release you get depends on when it is pulled, so its patch level cannot be
checked. Two numbers are enough where they name one release, as in postgres:16.4. It is low for a
one-off "docker run" that starts no MCP server, since no config keeps that tag. In the hook it is
also low for a pull or a build, unless vetgate knows a lowest patched version for that branch.`,
	Risk:  "The tag can point to another image tomorrow, and whether this one is patched is unknown.",
	Next:  "Name a full version or a digest.",
	Hit:   Example{"command": "docker pull php:8.3-apache"},
	Miss:  Example{"command": "docker pull php:8.3.36-apache"},
	Check: withReputation(checkFloatingTag),
})

func checkFloatingTag(p *Pass, s *fact.Reputation) {
	if s.Image == nil || !floats(s) {
		return
	}
	message := says("%s has a floating tag, which does not say which release it is.", s.Label())
	floor, hasFloor := p.floor()
	if hasFloor {
		message = message.and("The patched floor of its branch is %s.", floor.Version)
	}
	grade := medium
	if g := p.gating(); (g.Asked.Use == fact.Launched || g.ForAgent && !hasFloor) && g.Role != fact.AsServer {
		grade = low
	}
	p.Report(grade, message, p.cite("tag", "its tag")...)
}
