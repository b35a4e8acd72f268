package cli

import "github.com/vetgate/vetgate/internal/live/pin"

var checkCommand = command{
	name: "check", usage: "check CONFIG", summary: "Run a config's servers, and compare them with vetgate.lock",
	examples: `
Examples:
  vetgate check .mcp.json
  vetgate check .mcp.json --format sarif --output drift.sarif

This runs the servers, except any that is not pinned, whose launch has changed or
that does not pass the gate. It never writes the lock.

Exit codes:
  0 no change    1 drift, or a server gave no answer    2 usage, or a missing or damaged lock
`,
	prepare: overServers("check", pin.Check),
}
