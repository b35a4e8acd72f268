package cli

import (
	"context"
	"time"

	"github.com/vetgate/vetgate/internal/serve/mcpserver"
)

var mcpCommand = command{
	name: "mcp", usage: "mcp", summary: "Offer vetgate to an agent, as an MCP server on stdio",
	examples: `
Examples:
  claude mcp add vetgate -- vetgate mcp
  vetgate mcp --policy team.yaml --allow-probe
`,
	stopsItself: true,
	prepare: func(in *invocation) action {
		server := mcpserver.Server{Version: Version}
		in.flags.BoolVar(&server.AllowProbe, "allow-probe", false, "also offer probe_server, which runs any command that the agent gives it")
		s := newServing(in, 50*time.Second) // many clients give up after a minute
		return func(ctx context.Context, args []string) (code int, err error) {
			if server.Runner, err = s.runner(args); err != nil {
				return 0, err
			}
			return exitOK, server.Serve(ctx, in.In, in.Out)
		}
	},
}
