package vet

import (
	"github.com/vetgate/vetgate/internal/lock"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
)

// hideSecrets stars out what only its place in a server's entry shows to be a secret, such as a header's value.
func hideSecrets(report *finding.Report, servers []fact.Server) {
	if len(servers) == 0 {
		return
	}
	secrets := lock.WrittenIn(servers)
	if report.Target.Kind == "command" {
		report.Target.Source = secrets.Star(report.Target.Source)
	}
	for i := range report.Findings {
		f := &report.Findings[i]
		f.Message = secrets.Star(f.Message)
		for j := range f.Evidence {
			f.Evidence[j].Excerpt = secrets.Star(f.Evidence[j].Excerpt)
		}
	}
	for i := range report.Inventory.Servers {
		s := &report.Inventory.Servers[i]
		s.Command, s.URL = secrets.Star(s.Command), secrets.Star(secret.MaskCommand(s.URL))
	}
}
