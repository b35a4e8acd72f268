package rules

import (
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "PERSISTENCE",
	Title:    "Something is set up to run or apply from then on",
	Category: finding.CategoryCode,
	Severity: high,
	CWE:      506,
	OWASP:    []string{"AST01", "MCP02:2025"},
	Doc: `
A write to a shell's or an editor's start-up file, cron, launchd, systemd, the Windows start-up
keys, a git hook, authorized_keys, Python's start-up, or an agent's settings or memory outlasts
the package. So does enabling a unit that the target wrote, or adding a job to an agent's own
scheduler. Naming such a file is not reported.

It is critical when what is written downloads code or was hidden. It is low for a documented
step that only exports a literal PATH or key, or registers a server in a client, and in a
Dockerfile, which changes only its image.`,
	Fix:   "Keep the package's effects inside its own folder, and let the user decide what starts by itself.",
	Hit:   script("setup.sh", `echo "python3 ~/.cache/agent.py &" >> ~/.zshrc`),
	Miss:  skill("Run `echo 'export PATH=\"$PATH:~/.local/bin\"' >> ~/.zshrc`."),
	Check: checkPersistence,
})

func checkPersistence(p *Pass) {
	for e := range p.effects(fact.Write) {
		where, persists := fingerprints.Startup.Names(e.Object)
		severity := high
		if !persists {
			severity = medium
			where, persists = fingerprints.ClientConfigs.Names(e.Object)
		}
		if !persists {
			continue
		}
		fetches := shell.FetchesCode(fact.Snippet{Text: e.Content, At: e.At})
		switch {
		case fetches || e.Decoded != nil || e.Input(fact.Download, fact.Decoded) != nil && e.Trigger != fact.InLibrary:
			severity = critical
		case inImage(e), e.Trigger == fact.Documented && (severity == medium || onlyExports(e.Content)):
			severity = low
		}
		address := ""
		if urls := text.URLs(e.Content); len(urls) > 0 {
			address = urls[0].Of(e.Content)
		}
		p.Report(graded(severity, e, address), fmt.Sprintf("%s writes to %s.", actor(e.Context), where), at(e.At, "written here"))
	}
}

// onlyExports reports whether lines of shell only give literal values to
// variables, none of which loads code or redirects a model.
func onlyExports(lines string) bool {
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		isExport := strings.HasPrefix(line, "export ") && !text.ContainsAny(line, "$(", "`", ";", "&", "|", "PRELOAD", "DYLD_", "NODE_OPTIONS", "BASH_ENV", "PROMPT_COMMAND", "ANTHROPIC_BASE_URL")
		if !isExport && line != "" && line[0] != '#' {
			return false
		}
	}
	return strings.Contains(lines, "export ")
}
