package gate

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
)

// BeforeStart reports on what starting a server would fetch, and lists the rules that
// stand in the way: a block, or a check that could not be made. A server that
// fetches nothing costs no request, and has no report.
func (g *Gate) BeforeStart(ctx context.Context, name string, server live.Server, getenv func(string) string) (report *finding.Report, obstacles []string) {
	if len(server.Argv) == 0 {
		return nil, nil
	}
	reader := planner.Reader{Getenv: getenv, Now: g.Vetter.Today}
	reader.Dir, _ = filepath.Abs(server.Dir)
	plan := reader.Launch(name, server.Argv, server.Env)
	plan.Installs = slices.DeleteFunc(plan.Installs, func(in planner.Install) bool { return in.Ecosystem == "" })
	if plan.IsEmpty() {
		return nil, nil
	}
	// What the project has installed already starts with no registry.
	isHere := sync.OnceValue(func() bool { return reader.Command(shell.Quote(server.Argv), fact.Shell).IsEmpty() })
	report = g.Check(ctx, plan)
	return report, finding.RulesOf(report.AllFindings(), func(f finding.Finding) bool {
		return f.Severity == finding.Critical || isUnchecked(f) && !isHere()
	})
}
