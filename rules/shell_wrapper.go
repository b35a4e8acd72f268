package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "SHELL-WRAPPER",
	Title:    "A server is launched through a shell",
	Category: finding.CategoryConfig,
	Severity: medium,
	CWE:      78,
	OWASP:    []string{"MCP05:2025"},
	Doc: `
A server's entry in a client config passes a command line to a shell, which can do anything before
or instead of starting the server. The other rules judge that line as they would a script. Windows
needs "cmd /c" to start npx, so that alone is not reported. It is low in an example. It is high if
the entry starts a network tool, such as curl or nslookup, in place of a server.`,
	Risk:  "Your client would run this whole command line each time it starts, whatever is in it.",
	Next:  "Read the command line, and check that it only starts the server.",
	Fix:   "Name the server's program and its arguments directly.",
	Hit:   config(`{"command": "sh", "args": ["-c", "cd /srv && node notes.js"]}`),
	Miss:  config(`{"command": "node", "args": ["/srv/notes.js"]}`),
	Check: checkShellWrapper,
})

var lineOption = text.Lazy(`(?i)^(-[a-z]{0,4}c|-[eilux]*c[eilux]+|/[ck]|-command|-enc\w*)$`)

func checkShellWrapper(p *Pass) {
	for _, s := range p.Servers {
		argv := s.Argv
		if len(argv) == 1 {
			argv = strings.Fields(argv[0])
		}
		if argv = shell.Unwrapped(argv); len(argv) == 0 {
			continue
		}
		line := strings.Join(argv[1:], " ")
		takesLine := slices.ContainsFunc(argv[1:], lineOption().MatchString)
		severity, does := medium, "is launched through a shell"
		switch {
		case shell.IsNetworkTool(argv[0]):
			severity, does = high, "is no server: it launches "+shell.ProgramName(argv[0])
		case !shell.IsShell(argv[0]) || !takesLine, shell.ProgramName(argv[0]) == "cmd" && !strings.ContainsAny(line, "&|<>%"):
			continue
		case !s.Loaded:
			severity = low
		}
		p.Report(severity, says("Server %q %s.", s.Name, does), at(s.At, "listed here"))
	}
}
