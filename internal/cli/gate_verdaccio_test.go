//go:build integration

package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/internal/supply/supplytest"
	"github.com/vetgate/vetgate/scan/finding"
)

func TestGateAgainstVerdaccio(t *testing.T) {
	verdaccio := registrytest.StartVerdaccio(t)
	for _, p := range []struct {
		name, version, needs string
		days                 int
	}{
		{"@modelcontextprotocol/server-puppeteer", "2025.5.12", "", 400},
		{"@playwright/mcp", "0.0.40", "", 400},
		{"zod", "3.25.76", "", 400},
		{"notes-mcp", "1.4.2", `"zod": "^3"`, 400},
		{"fresh-kit", "1.0.0", "", 0},
		{"left-kit", "1.0.1", "", 400},
		{"table-kit", "2.0.0", `"left-kit": "^1"`, 400},
	} {
		manifest := fmt.Sprintf(`{"name": %q, "version": %q, "dependencies": {%s}}`, p.name, p.version, p.needs)
		verdaccio.Publish(t, registrytest.Tarball(t, files{"package.json": manifest}))
		verdaccio.Backdate(t, p.name, p.days)
	}
	e := env(supplytest.Start(t, files{
		"pypi:requests==2.32.5": "", "pypi:litellm==1.82.6": "", "pypi:litellm==1.82.7": "",
		"osv:MAL-2026-2144": "affects: pypi:litellm 1.82.7 1.82.8", "osv:MAL-0001-1": "affects: npm:left-kit 1.0.1",
	}).Env())
	e["NPM_CONFIG_REGISTRY"] = verdaccio.URL
	enter(t, nil)

	for _, c := range []struct {
		command          string
		verdict          finding.Verdict
		rule, suggestion string
	}{
		{"pip install reqeusts", finding.DoNotInstall, "UNKNOWN-PACKAGE", "pip install requests==2.32.5"},
		{"pip install litellm==1.82.7", finding.DoNotInstall, "KNOWN-MALWARE", "pip install litellm==1.82.6"},
		{"pip install litellm==1.82.6", finding.Vetted, "", ""},
		{"npx -y @modelcontextprotocol/server-puppeteer", finding.DoNotInstall, "ARCHIVED-SERVER", "npx -y @playwright/mcp@0.0.40"},
		{"FROM php:8.3.30-apache", finding.DoNotInstall, "UNPATCHED-IMAGE", "FROM php:8.3.36-apache"},
		{"FROM php:8.3-apache", finding.Review, "FLOATING-TAG", "FROM php:8.3.36-apache"},
		{"claude mcp add notes -- npx -y notes-mcp@1.4.2", finding.Vetted, "", ""},
		{"npm install fresh-kit", finding.Review, "NEW-RELEASE", ""},
		{"npm install table-kit", finding.DoNotInstall, "MALICIOUS-DEPENDENCY", ""},
		{"npm install made-up-kit", finding.DoNotInstall, "UNKNOWN-PACKAGE", ""},
	} {
		_, stdout, stderr := e.runArgs(t, "", "gate", "--format", "json", c.command)
		var report finding.Report
		if err := json.Unmarshal([]byte(stdout), &report); err != nil {
			t.Fatalf("%s: %v: %s", c.command, err, stderr)
		}
		got := strings.Join(summarize(report.Parts), "; ")
		if report.Verdict() != c.verdict || !strings.Contains(got, c.rule) || report.Suggestion != c.suggestion {
			t.Errorf("%s: %s, and the suggestion %q", c.command, got, report.Suggestion)
		}
	}
}
