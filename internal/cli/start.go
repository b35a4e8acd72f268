package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vetgate/vetgate/internal/gate"
	"github.com/vetgate/vetgate/internal/live"
)

// unlistedGate judges as if the policy had no allowlist. It keeps no decision, since those are kept by policy.
func (v *vetting) unlistedGate() *gate.Gate {
	g := &gate.Gate{Vetter: v.vetter, Opener: &v.opener}
	g.Vetter.Policy = v.vetter.Policy.WithoutAllowlist()
	return g
}

// refuseMalware is for the guard, which a client waits for at every start. It
// downloads nothing, and with no answer lets the server start, as the client would.
func (v *vetting) refuseMalware(ctx context.Context, name string, server live.Server) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	v.opener.MetadataOnly = true
	_, obstacles := v.unlistedGate().BeforeStart(ctx, name, server, v.getenv)
	for _, rule := range []string{"KNOWN-MALWARE", "MALICIOUS-DEPENDENCY"} {
		if slices.Contains(obstacles, rule) {
			return fmt.Errorf("the server was not started, since it would fetch malware (%s); vetgate gate shows the report", rule)
		}
	}
	return nil
}
