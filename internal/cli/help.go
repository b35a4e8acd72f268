package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/vetgate/vetgate/internal/client/hooksettings"
)

func asksForHelp(arg string) bool { return arg == "help" || arg == "--help" || arg == "-h" }

func writeOverview(w io.Writer) error {
	var b strings.Builder
	b.WriteString(`vetgate vets MCP servers and agent skills before they are installed.
It answers VETTED, REVIEW or DO-NOT-INSTALL, with evidence.

Usage:
  vetgate COMMAND [FLAGS] [ARGUMENTS]
`)
	for _, g := range groups() {
		fmt.Fprintf(&b, "\n%s:\n", g.heading)
		for _, c := range g.commands {
			fmt.Fprintf(&b, "  %-17s %s\n", c.usage, c.summary)
		}
	}
	b.WriteString(`
Examples:
  vetgate scan ./weather-mcp
  vetgate gate "npx -y @modelcontextprotocol/server-memory"
  vetgate hook install claude
  vetgate explain DOWNLOAD-EXEC

Run "vetgate COMMAND --help" for a command's flags.
`)
	_, err := io.WriteString(w, b.String())
	return err
}

func (c command) writeHelp(in *invocation) error {
	help := fmt.Sprintf("%s.\n\nUsage:\n  vetgate %s\n", c.summary, c.usage)
	if in.flags.HasFlags() {
		help += "\nFlags:\n" + in.flags.FlagUsagesWrapped(80)
	}
	_, err := io.WriteString(in.Out, help+strings.ReplaceAll(c.examples, "$CLIENTS", hooksettings.Names()))
	return err
}
