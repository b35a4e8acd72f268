package rules

import (
	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "UNSUPPORTED-IMAGE",
	Title:    "The image's branch is not known to get security fixes",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	Approval: Excludes,
	CWE:      1104,
	OWASP:    []string{"MCP04:2025"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
The image's tag names a branch that has reached its end of life, or one that has no known patched
version while the image's other branches do. vetgate knows the ends of life of the common official
images of languages, databases and systems. To say that a branch is still supported, give its lowest
patched version under gate.image_floors in the policy.`,
	Risk:  "Its security holes may never be fixed.",
	Next:  "Move to a supported branch.",
	Hit:   Example{"command": "docker pull php:7.4.33-apache"},
	Miss:  Example{"command": "docker pull php:8.5.12-apache"},
	Check: withReputation(checkUnsupportedImage),
})

func checkUnsupportedImage(p *Pass, s *fact.Reputation) {
	if s.Image == nil {
		return
	}
	switch {
	case fingerprints.HasEnded(s.Name, s.Image.Tag, p.Terms.ImageFloors, p.Today):
		p.Report(medium, says("%s is of a branch that has reached its end of life, and gets no security fixes.", s.Label()), p.cite("tag", "its tag")...)
	case fingerprints.LacksFloor(s.Name, s.Image.Tag, p.Terms.ImageFloors):
		p.Report(medium, says("%s is of a branch with no known patched floor, though other branches have needed one.", s.Label()), p.cite("tag", "its tag")...)
	}
}
