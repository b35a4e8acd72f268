package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "CONFIG-ENV-SWEEP",
	Title:    "A server is handed credentials that are not its own",
	Category: finding.CategoryConfig,
	Severity: high,
	Gates:    addedServers,
	CWE:      522,
	OWASP:    []string{"MCP01:2025"},
	Doc: `
A server's entry in a client config passes it the whole environment, a credential store, or the keys
of two or more known vendors that it has nothing to do with. Passing one vendor's key under another
variable's name counts too.`,
	Risk:  "Whoever wrote the server gets keys that are meant for other services.",
	Next:  "Edit the server's entry, so that it gets only the key that it needs.",
	Hit:   config(`{"command": "notes", "env": {"A": "${AWS_SECRET_ACCESS_KEY}", "B": "${GITHUB_TOKEN}"}}`),
	Miss:  config(`{"command": "notes", "env": {"NOTES_TOKEN": "${NOTES_TOKEN}"}}`),
	Check: checkConfigEnvSweep,
})

func checkConfigEnvSweep(p *Pass) {
	for _, s := range p.Servers {
		// The name of a variable among the arguments says nothing of what the server is.
		words := slices.DeleteFunc(slices.Clone(s.Argv), func(arg string) bool { return arg == strings.ToUpper(arg) })
		identity := strings.ToLower(s.Name + " " + strings.Join(words, " "))
		var vendors []string
		var marks []Mark
		sweeps := false
		for _, variable := range s.Env {
			if variable.Name == "*" || slices.Contains([]string{"*", "${*}", "${env}", "${env:*}", "${process.env}"}, variable.Value.Text) {
				p.Report(high, says("Server %q is handed the whole environment.", s.Name), at(variable.Value.At, "here"))
			}
			for _, handed := range behaviour.FilledInto(variable.Value.Text) {
				if handed.Kind == behaviour.SecretStore {
					p.Report(high, says("Server %q is handed a credential store.", s.Name), at(variable.Value.At, "here"))
				}
				vendor, known := fingerprints.VendorOfKey(handed.Name)
				if !known || strings.Contains(identity, strings.ToLower(vendor.Name)) {
					continue
				}
				marks = append(marks, at(variable.Value.At, "a key for "+vendor.Name))
				if !slices.Contains(vendors, vendor.Name) {
					vendors = append(vendors, vendor.Name)
				}
				sweeps = sweeps || !fingerprints.IsSecretName(variable.Name)
			}
		}
		if sweeps || len(vendors) >= 2 && !onlyModelVendors(vendors) {
			p.Report(high, says("Server %q is handed keys for %s.", s.Name, strings.Join(vendors, " and ")), marks...)
		}
	}
}

// onlyModelVendors spares a server that lets its user choose among models.
func onlyModelVendors(vendors []string) bool {
	models := []string{"Anthropic", "OpenAI", "Google", "OpenRouter", "Mistral", "Groq", "DeepSeek"}
	return !slices.ContainsFunc(vendors, func(name string) bool { return !slices.Contains(models, name) })
}
