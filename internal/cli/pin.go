package cli

import (
	"context"
	"fmt"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/pin"
	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/scan/finding"
)

var pinCommand = command{
	name: "pin", usage: "pin CONFIG", summary: "Run a config's servers, and record what they serve in vetgate.lock",
	examples: `
Examples:
  vetgate pin .mcp.json
  vetgate pin ~/.codex/config.toml --server weather --timeout 2m

This runs the servers, except any that the scan or the gate blocks, or whose package
cannot be checked. The lock is written beside the config. A server whose text has a
high finding is refused.

Exit codes:
  0 all pinned    1 a server was not pinned, or needs a look    2 usage or set-up
`,
	prepare: overServers("pin", pin.Pin),
}

// overServers prepares a command that asks the servers of one config.
func overServers(name string, do func(context.Context, string, pin.Options) (*finding.Report, error)) func(*invocation) action {
	return func(in *invocation) action {
		v := newVetting(in)
		options := pin.Options{Live: live.Options{Getenv: in.getenv, Version: Version}}
		in.flags.StringArrayVar(&options.Only, "server", nil, "ask only the server with this `NAME`; may be repeated")
		in.flags.DurationVar(&options.Live.Timeout, "timeout", live.DefaultTimeout, "how long each run of a server may take, its start included")
		v.defineOffline()
		return func(ctx context.Context, args []string) (int, error) {
			if len(args) != 1 {
				return 0, fmt.Errorf("name one client's config, as in: vetgate %s .mcp.json", name)
			}
			if err := v.destinations().check(inputs{paths: []string{args[0], lockfile.Beside(args[0])}}); err != nil {
				return 0, err
			}
			if err := v.setUp(nil); err != nil {
				return 0, err
			}
			options.Vetter, options.Gate = v.vetter, v.gate()
			report, err := do(ctx, args[0], options)
			if err != nil {
				return 0, err
			}
			v.findingsOnly = true
			return v.reportOne(ctx, report)
		}
	}
}
