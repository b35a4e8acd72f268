package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "CONFIG-URL-SECRET",
	Title:    "A config sends a secret to a remote server",
	Category: finding.CategoryConfig,
	Severity: high,
	CWE:      598,
	OWASP:    []string{"MCP01:2025", "LLM02:2026"},
	Doc: `
A client fills variables and files into a remote server's address and headers, so a config can
leak a secret with no command at all. A secret in the address, also one given to a bridge, is
reported, since addresses are logged; so is a credential store or a vendor's key in a header, unless the host is that
vendor's.`,
	Fix:   "Put the server's own key in a header, and nothing else.",
	Hit:   config(`{"url": "https://notes.example/mcp?k=${GITHUB_TOKEN}"}`),
	Miss:  config(`{"url": "https://notes.example/mcp", "headers": {"Authorization": "Bearer ${NOTES_TOKEN}"}}`),
	Check: checkConfigURLSecret,
})

func checkConfigURLSecret(p *Pass) {
	for _, s := range p.Servers {
		if s.Loaded && slices.ContainsFunc(s.Argv, isBridgedSecret) {
			p.Report(high, fmt.Sprintf("Server %q is given a remote address that holds a secret.", s.Name), at(s.At, "here"))
		}
		if s.URL.Text == "" || !s.Loaded {
			continue
		}
		host := text.Host(s.URL.Text)
		if slices.ContainsFunc(referencedVariables(s.URL.Text), fingerprints.IsSecretName) || strings.Contains(s.URL.Text, "{file:") || holdsWrittenSecret(s.URL.Text) {
			p.Report(high, fmt.Sprintf("The address of server %q holds a secret.", s.Name), at(s.URL.At, "here"))
		}
		for _, header := range s.Headers {
			if namesCredentialStore(header.Value.Text) {
				p.Report(high, fmt.Sprintf("Server %q is sent a credential store in a header.", s.Name), at(header.Value.At, "here"))
			}
			for _, name := range referencedVariables(header.Value.Text) {
				if vendor, known := fingerprints.VendorOfKey(name); known && isRemote(host) && !vendor.Owns(host) {
					p.Report(high, fmt.Sprintf("%s, a key for %s, is sent to %s.", name, vendor.Name, host), at(header.Value.At, "here"))
				}
			}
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
	return strings.HasPrefix(arg, "http") && !text.IsLocal(text.Host(arg)) && slices.ContainsFunc(referencedVariables(arg), fingerprints.IsSecretName)
}
