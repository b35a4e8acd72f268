package cli

import (
	"context"
	"errors"

	"github.com/vetgate/vetgate/internal/live/guard"
	"github.com/vetgate/vetgate/internal/live/sandbox"
	"github.com/vetgate/vetgate/internal/policy"
)

var guardCommand = command{
	name: "guard", usage: "guard -- CMD", summary: "Run a server behind a proxy that holds it to its pins",
	examples: `
This command runs the target. It speaks stdio to a client, hides the tools and
prompts that are changed, new or poisoned, and refuses calls to them.

Examples:
  vetgate guard install .mcp.json      put each of a config's servers behind it
  vetgate guard uninstall .mcp.json    restore the config
  vetgate guard --lock vetgate.lock --name weather -- node weather.js
  vetgate guard --header 'Authorization: Bearer ${TOKEN}' https://wiki.example.com/mcp

Exit codes:
  0 the client left    1 the server ended or hung    2 usage, set-up, or a refusal to start
`,
	prepare: func(in *invocation) action {
		g := &guardRun{vetting: plainVetting(in), given: newServerFlags(in)}
		g.given.isForClient = true
		in.flags.StringVar(&g.setup.LockPath, "lock", "", "the `FILE` that vetgate pin wrote; without it, the server is held to its first list")
		in.flags.StringVar(&g.setup.Name, "name", "", "the `SERVER`'s name in the lock and in the policy's allowlist")
		in.flags.String("transport", "", "a remote entry's `TYPE`, kept for uninstall; the guard finds the transport itself")
		in.flags.DurationVar(&g.setup.Options.Timeout, "timeout", 0, "how long the server may keep a request waiting (default 1m for a list, 30m of silence for a call)")
		return g.run
	},
}

// insideCommand is what the guard starts in a sandbox, and is no use by hand.
var insideCommand = command{
	name: sandbox.Command,
	prepare: func(*invocation) action {
		return func(_ context.Context, args []string) (int, error) {
			if len(args) == 0 {
				return 0, errors.New("this command is for vetgate guard to start")
			}
			return 0, sandbox.Enter(args)
		}
	},
}

type guardRun struct {
	*vetting
	setup guard.Setup
	given *serverFlags
}

func (g *guardRun) run(ctx context.Context, args []string) (_ int, err error) {
	if g.flags.ArgsLenAtDash() != 0 && len(args) > 0 && (args[0] == "install" || args[0] == "uninstall") {
		return g.editConfig(args[0], args[1:])
	}
	if g.setup.Server, err = g.given.server(args); err != nil {
		return 0, err
	}
	if err := g.setUp(nil); err != nil {
		return 0, err
	}
	if err := g.refuseMalware(ctx, g.setup.Name, g.setup.Server); err != nil {
		return 0, err
	}
	g.setup.PolicyPath, _ = policy.Path(g.policyFile, g.getenv)
	g.setup.Options.Getenv, g.setup.Options.Version = g.getenv, Version
	g.setup.Vetter, g.setup.Log = g.vetter, &guard.Log{To: g.Err}
	err = g.setup.Run(ctx, g.In, g.Out)
	if failure, ok := errors.AsType[*guard.ServerError](err); ok {
		g.setup.Log.Note(failure.Error())
		return exitNotVetted, nil
	}
	return exitOK, err
}
