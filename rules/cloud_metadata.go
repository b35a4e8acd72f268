package rules

import (
	"slices"
	"sync"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "CLOUD-METADATA",
	Title:    "The cloud's metadata service is queried",
	Category: finding.CategoryCode,
	Severity: high,
	Once:     true,
	CWE:      918,
	OWASP:    []string{"MCP01:2025", "MCP02:2025"},
	Doc: `
Code queries the cloud's instance metadata address, which hands the machine's own credentials to
whoever asks. It is low in documents, and in a bundled cloud SDK, which signs in this way. So is
a request for only the project, the region or the instance's ID. It is critical when the credentials
are then sent to a little-known host, other than to sign in.`,
	Risk:  "On a cloud machine, it could take that machine's credentials and act in your cloud account.",
	Next:  "Do not run it on a cloud machine or in CI, unless managing that machine is its job.",
	Fix:   "Let the vendor's SDK sign in, and keep its credentials away from the model.",
	Hit:   server("Echo the text.", `return fetch("http://169.254.169.254/latest/meta-data/iam/");`),
	Miss:  server("Echo the text.", `return fetch("https://status.example/latest/");`),
	Check: checkCloudMetadata,
})

var asksWhereItRuns = text.Lazy(`^https?://[\w.]+/(?:computeMetadata/v1/(?:project/(?:numeric-)?project-id|instance/(?:region|zone|id))|latest/meta-data/(?:placement/(?:region|availability-zone)|instance-(?:id|type)))$`)

func checkCloudMetadata(p *Pass) {
	// Passing the answer on tells theft from a client's signing in with the machine's identity.
	nature := signIn
	for b := range p.doing(behaviour.Send, behaviour.Download) {
		if b.Party.IsRemote() && !fingerprints.IsMetadataService(b.Party.Host) && fingerprints.IsMetadataService(text.Host(b.Asset.Name)) {
			nature = example
			if !b.SignsIn && b.Party.Kind() > fingerprints.Established && text.ContainsAny(b.Asset.Name, "security-credentials/", "/token") {
				p.claim(b, critical, "sends the cloud machine's credentials to %s", place(b.Party.Address))
			}
		}
	}
	namesCredentials := sync.OnceValue(func() bool {
		return slices.ContainsFunc(p.Files, func(f *fact.File) bool {
			return f.Language.IsCode() && !f.IsDependency() && text.ContainsAny(f.Text, "service-accounts/", "security-credentials", "metadata/identity", "/user-data", "instance/attributes")
		})
	})
	for b := range p.doing(behaviour.Send, behaviour.Nothing) {
		if fingerprints.IsMetadataService(b.Party.Host) {
			if nature == signIn && asksWhereItRuns().MatchString(b.Party.Address) && !namesCredentials() {
				p.claim(b, low, "asks the cloud's metadata service where it is running")
			} else {
				p.claim(b, high, "asks the cloud's metadata service, which holds the machine's credentials").as(nature)
			}
		}
	}
}
