package cli

import (
	"context"
	"fmt"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/probe"
)

var probeCommand = command{
	name: "probe", usage: "probe -- CMD", summary: "Run a server, or call its URL, twice and compare the answers",
	examples: `
This runs the target, with your rights and no sandbox. Scan it first. A package
that the gate blocks, or cannot check, is not started.

Examples:
  vetgate probe -- node ./weather-mcp/dist/index.js
  vetgate probe --env WEATHER_KEY --against ./weather-mcp -- npx weather-mcp@1.2.0
  vetgate probe https://wiki.example.com/mcp --header 'Authorization: Bearer ${TOKEN}'

Exit codes:
  0 VETTED    1 REVIEW, or it was not started    2 usage or set-up
`,
	prepare: func(in *invocation) action {
		p := &probeRun{vetting: newVetting(in), given: newServerFlags(in), options: live.Options{Getenv: in.getenv, Version: Version}}
		in.flags.DurationVar(&p.options.Timeout, "timeout", live.DefaultTimeout, "how long each of the two runs may take")
		in.flags.StringVar(&p.against, "against", "", "compare the served tools with those in the source of `TARGET`")
		p.defineOffline()
		return p.run
	},
}

type probeRun struct {
	*vetting
	options live.Options
	given   *serverFlags
	against string
}

func (p *probeRun) run(ctx context.Context, args []string) (int, error) {
	server, err := p.given.server(args)
	if err != nil {
		return 0, err
	}
	var sources []string
	if p.flags.Changed("against") {
		sources = []string{p.against}
	}
	if err := p.setUp(sources); err != nil {
		return 0, err
	}
	// A server is probed before it is approved, so the allowlist has no say.
	if report, obstacles := p.unlistedGate().BeforeStart(ctx, "server", server, p.getenv); obstacles != nil {
		p.warn("the server was not started, since what it fetches does not pass the gate")
		return p.reportOne(ctx, report)
	}
	prober := probe.Prober{Vetter: p.vetter, Options: p.options}
	for _, source := range sources {
		scanned, err := p.vet(ctx, p.vetter, source)
		if err != nil {
			return 0, fmt.Errorf("--against: %w", err)
		}
		prober.Against = &scanned.Inventory
	}
	return p.report(ctx, false, func(emit emitter) error {
		report, err := prober.Probe(ctx, server)
		if err != nil {
			return err
		}
		return emit(report)
	})
}
