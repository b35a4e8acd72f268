package hook_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/gate"
	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/supply/supplytest"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

type texts = map[string]string

// withRealGate puts the gate itself behind the hook, and loopback registries behind that.
func (m machine) withRealGate(registries texts) *gate.Gate {
	env, usual := supplytest.Start(m, registries).Env(), m.Getenv
	m.Getenv = func(name string) string { return env[name] + usual(name) }
	g := &gate.Gate{
		Vetter: vet.Vetter{Options: scan.Options{Limits: walk.DefaultLimits}, Today: time.Now()},
		Opener: &target.Opener{MaxBytes: 1 << 20, Lookup: supply.New(supply.Config{Getenv: m.Getenv, MaxBytes: 1 << 20, Terms: rules.DefaultTerms})},
	}
	g.ForAgent, g.Detached = true, true // so no host that a command names is contacted
	m.Gate = func(ctx context.Context, _ []byte, plans []*planner.Plan) (*finding.Report, error) {
		report := g.Check(ctx, plans[0])
		for _, plan := range plans[1:] {
			report.Parts = append(report.Parts, *g.Check(ctx, plan))
		}
		return report, nil
	}
	return g
}

func (m machine) write(path, content string) {
	path = filepath.Join(m.home, path)
	m.must(os.MkdirAll(filepath.Dir(path), 0o755))
	m.must(os.WriteFile(path, []byte(content), 0o755))
}

// decideLine takes a shell command, or a tool's name and its input.
func (m machine) decideLine(line string) (decision, reason string) {
	line = strings.ReplaceAll(line, "@home", m.home)
	if tool, input, _ := strings.Cut(line, " "); strings.HasPrefix(input, `{"`) && json.Valid([]byte(input)) {
		return m.decide(tool, input)
	}
	return m.decide("Bash", `{"command":`+quoted(strings.ReplaceAll(line, `\n`, "\n"))+`}`)
}
