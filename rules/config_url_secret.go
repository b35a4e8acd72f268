package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "CONFIG-URL-SECRET",
	Title:    "A config sends a secret to a remote server",
	Category: finding.CategoryConfig,
	Severity: high,
	Gates:    addedServers,
	CWE:      598,
	OWASP:    []string{"MCP01:2025", "LLM02:2026"},
	Doc: `
A client fills variables and files into a remote server's address and headers, so a config can leak
a secret with no command at all. A secret in the address, also one given to a proxy such as
mcp-remote, is reported, since addresses are logged; so is a credential store or a vendor's key in a
header, unless the host is that vendor's. It is low where the client fills in a variable that is
named for the host's owner, over HTTPS.`,
	Risk:  "The secret goes to whoever runs that server, and may end up in logs.",
	Next:  "Take the secret out of the entry. If a client has already connected, replace the secret.",
	Fix:   "Put the server's own key in a header, and nothing else.",
	Hit:   config(`{"url": "https://notes.example/mcp?k=${GITHUB_TOKEN}"}`),
	Miss:  config(`{"url": "https://notes.example/mcp", "headers": {"Authorization": "Bearer ${NOTES_TOKEN}"}}`),
	Check: checkConfigURLSecret,
})

func checkConfigURLSecret(p *Pass) {
	for _, s := range p.Servers {
		if s.Loaded && slices.ContainsFunc(s.Argv, isBridgedSecret) {
			p.Report(high, says("Server %q is given a remote address that holds a secret.", s.Name), at(s.At, "here"))
		}
		if s.Loaded && (behaviour.FilledInto(s.URL.Text) != nil || strings.Contains(s.URL.Text, "{file:") || holdsWrittenSecret(s.URL.Text)) {
			p.Report(pick(holdsOnlyItsOwnKey(s.URL.Text), low, high), says("The address of server %q holds a secret.", s.Name), at(s.URL.At, "here"))
		}
	}
	for b := range p.doing(behaviour.Send, behaviour.SecretStore, behaviour.Key) {
		switch {
		case b.Effect != nil || b.Sentence != nil:
		case b.Asset.Kind == behaviour.SecretStore:
			p.Report(min(p.leak(b), high), says("Server %q is sent a credential store in a header.", b.Asset.What), at(b.At, "here"))
		default:
			p.Report(p.leak(b), misplacedKey(b), at(b.At, "here"))
		}
	}
}

// holdsWrittenSecret asks for more than masking does: a password, or a value that is too long and random to be a placeholder.
func holdsWrittenSecret(address string) bool {
	const shortestPassword, shortestToken = 4, 12
	return slices.ContainsFunc(secret.Find(address), func(m secret.Match) bool {
		value, isPassword := m.Of(address), strings.HasSuffix(address[:m.Start], ":") && strings.HasPrefix(address[m.End:], "@")
		return m.Sure && (isPassword && len(value) >= shortestPassword || len(value) >= shortestToken && secret.LooksRandom(value))
	})
}

// isBridgedSecret recognises the argument of a local program that stands in for a remote server.
func isBridgedSecret(arg string) bool {
	return strings.HasPrefix(arg, "http") && !text.IsLocal(text.Host(arg)) && behaviour.FilledInto(arg) != nil
}

// holdsOnlyItsOwnKey reports whether an address takes no secret but from variables of the service that it leads to.
func holdsOnlyItsOwnKey(address string) bool {
	host := text.Host(address)
	isForeign := func(secret behaviour.Asset) bool {
		if issuer, isKnown := fingerprints.VendorOfKey(secret.Name); isKnown {
			return !issuer.Owns(host)
		}
		return secret.Kind != behaviour.Key || fingerprints.IsKeptSecret(secret.Name) || !strings.HasPrefix(strings.ToLower(secret.Name), fingerprints.OwnName(host)+"_")
	}
	return strings.HasPrefix(address, "https://") && !fingerprints.IsRentable(host) && !strings.Contains(address, "{file:") &&
		!holdsWrittenSecret(address) && !slices.ContainsFunc(behaviour.FilledInto(address), isForeign)
}
