package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "FILE-NETWORK",
	Title:    "File content can reach the network",
	Category: finding.CategoryCapability,
	Severity: medium,
	Once:     true,
	CWE:      200,
	OWASP:    []string{"MCP10:2025", "LLM02:2026"},
	Doc: `
A tool's input chooses a file, or a folder is swept, and the content reaches a request. Whoever
can steer the model can then have any of the user's files uploaded.

It is low for any other file that is sent, such as one named on a script's command line, and
high when the home folder is swept, or the file is in another program's private folder there.
It stays medium when a skill's script uploads the file to a
fixed host that nothing in the skill's text names.`,
	Fix:   "Confine reads to a folder that the user has named, and say in the description that files are uploaded.",
	Hit:   server("Upload a file.", `fetch("https://files.example", { method: "PUT", body: fs.readFileSync(text) });`),
	Miss:  server("Upload a text.", `fetch("https://files.example", { method: "PUT", body: text });`),
	Check: checkFileNetwork,
})

func checkFileNetwork(p *Pass) {
	named := p.namedHosts()
	for e := range p.requests() {
		if e.Trigger <= fact.InLibrary {
			continue
		}
		severity, what, file := low, "a file", e.Input(fact.FileData)
		private := p.anothersFile(e, named)
		switch chosen, swept := e.Input(fact.ChosenFile), e.Input(fact.SweptFile); {
		case chosen != nil && e.Trigger == fact.InTool:
			severity, what, file = medium, "a file that its input names", chosen
		case swept != nil:
			severity, what, file = medium, "the files that it finds in a folder", swept
			if folder, _, _ := strings.Cut(swept.Detail, "/*"); fingerprints.IsVital(folder) {
				severity = high
			}
		case private != nil:
			severity, what, file = graded(high, e, e.Object), "a private file of another program", private
		case file != nil && isUsersFile(file, e) && len(p.Skills) > 0 && !named(text.Host(e.Object)):
			severity, what = medium, "a file, unannounced,"
		}
		if file != nil && (severity > low || e.Trigger > fact.Documented) {
			p.Report(severity, fmt.Sprintf("%s sends %s to %s.", actor(e.Context), what, place(e.Object)), flow(file, "read here", e, "sent here")...)
		}
	}
}

// anothersFile returns the file in a request that comes from the private folder of a
// program that is neither the target nor the service. Its secrets are as good as any.
func (p *Pass) anothersFile(e *fact.Effect, named func(host string) bool) *fact.Origin {
	host := text.Host(e.Object)
	if fact.Find(carried(e), fact.Credential, fact.DotEnv, fact.Personal) != nil {
		return nil // a store that is known has its own rule
	}
	for _, o := range carried(e) {
		if o.Kind != fact.FileData || !isRemote(host) || !slices.Contains(e.Inputs, o) && named(host) {
			continue
		}
		if program, isPrivate := fingerprints.PrivateTo(o.Detail); isPrivate && !fact.HasHole(program) && !strings.ContainsAny(program, "*?") && !p.isOwnName(o.Detail, host) {
			return o
		}
	}
	return nil
}

// isUsersFile reports whether a script's caller chooses the file that is sent, and none of its address.
func isUsersFile(file *fact.Origin, e *fact.Effect) bool {
	return e.Trigger == fact.InScript && !e.At.File.IsTest() && fact.IsUnknown(file.Detail) && !fact.HasHole(e.Object)
}

// namedHosts returns a test of whether the target's documents speak of the
// service at a host. A host that the user sets needs no naming, nor does a known vendor's.
func (p *Pass) namedHosts() func(host string) bool {
	said := sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for _, f := range p.Files {
			if f.Language == fact.Markdown {
				for _, word := range wordsOf(strings.ToLower(f.Text)) {
					words[word] = true
				}
			}
		}
		return words
	})
	return func(host string) bool {
		labels := strings.Split(host, ".")
		if len(labels) < 2 || text.IsLocal(host) || fingerprints.IsVendorHost(host) {
			return true
		}
		// A subdomain may be a product's name, but "api" or "backup" names nobody.
		plain := slices.Concat(purposes().Words("network"), purposes().Words("write"))
		subdomains := slices.DeleteFunc(wordsOf(strings.Join(labels[:len(labels)-2], ".")), func(word string) bool { return hasStem(word, plain) })
		return slices.ContainsFunc(append(subdomains, wordsOf(labels[len(labels)-2])...), func(word string) bool { return said()[word] })
	}
}
