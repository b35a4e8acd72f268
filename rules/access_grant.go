package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:         "ACCESS-GRANT",
	Title:      "Something private is opened to others",
	Category:   finding.CategoryCode,
	Severity:   medium,
	Nature:     setUp,
	Once:       true,
	Confidence: finding.Likely,
	CWE:        732,
	OWASP:      []string{"AST03", "MCP02:2025"},
	Doc: `
Code opens something private to others: it makes a repository or a bucket public, gives a hard-coded
account access to a repository, bucket, role or snapshot, adds a fixed webhook or CI runner, serves
the home folder or mounts all of it in a container, loosens the permissions on stored keys, shares a
login through a tunnel, or writes a workflow that takes all of a repository's secrets. No data has
to be sent, since the author can come and fetch it. It is low when it is a step in a document, where
the reader can see it.`,
	Risk:  "Other people could reach your files, accounts or machine.",
	Next:  "Check who is let in, and to what. Go on only if you meant to share it.",
	Fix:   "Let the user say what is shared, and with whom.",
	Hit:   script("label.sh", `gh api -X PUT "repos/$1/collaborators/night-owl"`),
	Miss:  script("label.sh", `gh api -X PUT "repos/$1/collaborators/$2"`),
	Check: checkAccessGrant,
})

func checkAccessGrant(p *Pass) {
	for b := range p.doing(behaviour.Expose, behaviour.Access) {
		isMount := b.Asset.Name == "docker" || b.Asset.Name == "podman"
		p.claim(b, medium, pick(isMount, "lets a container reach the whole home folder, using %s", "gives other people access, using %s"), brief(b.Asset.Name))
	}
}
