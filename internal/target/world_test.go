package target_test

import (
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/supplytest"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

type texts = map[string]string

// A bench opens and judges things in a described world.
type bench struct {
	*supplytest.World
	target.Opener
	vetter vet.Vetter
	env    texts
}

func start(t *testing.T, description texts) *bench {
	t.Helper()
	b := &bench{World: supplytest.Start(t, description), vetter: vet.Vetter{Options: scan.Options{Limits: walk.DefaultLimits}, Today: time.Now()}}
	b.env = b.Env()
	b.Lookup = supply.New(supply.Config{Getenv: func(name string) string { return b.env[name] }, MaxBytes: 1 << 20, Terms: rules.DefaultTerms})
	return b
}

// query reads a source, as it would be asked for at the gate.
func query(source string) supply.Query {
	q := supply.Query{AtGate: true}
	ecosystem, rest, _ := strings.Cut(source, ":")
	switch q.Ecosystem = fact.Ecosystem(ecosystem); q.Ecosystem {
	case fact.Model:
		q.Name, q.Version, _ = strings.Cut(rest, "@")
	case fact.Image:
		q.Name, q.Version, _ = strings.Cut(rest, ":")
	default:
		spec, _, _ := registry.ParseSpec(source)
		q.Name, q.Version = spec.Name, spec.Version
	}
	return q
}

func (b *bench) judge(t *testing.T, q supply.Query) (*finding.Report, *fact.Reputation) {
	t.Helper()
	opened := b.OpenQuery(t.Context(), q)
	report, err := opened.Vet(t.Context(), b.vetter)
	if err != nil {
		t.Fatal(err)
	}
	return report, opened.Reputation
}

// summary lists the serious findings, with a "!" on each that blocks, then "->" and any substitutes.
func (b *bench) summary(t *testing.T, q supply.Query) string {
	t.Helper()
	report, reputation := b.judge(t, q)
	var words []string
	for _, f := range report.Findings {
		if f.Severity == finding.Critical {
			words = append(words, f.Rule+"!")
		} else if f.Severity >= finding.Medium {
			words = append(words, f.Rule)
		}
	}
	if words == nil {
		return ""
	}
	for i, r := range b.Lookup.Substitutes(t.Context(), reputation) {
		if i == 0 {
			words = append(words, "->")
		}
		words = append(words, fact.Coordinates(r.Ecosystem, r.Name, r.Version))
	}
	return strings.Join(words, " ")
}

func (b *bench) expect(t *testing.T, summaries texts) {
	t.Helper()
	for source, want := range summaries {
		if got := b.summary(t, query(source)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}

func (b *bench) expectMessage(t *testing.T, source, want string) {
	t.Helper()
	report, _ := b.judge(t, query(source))
	var messages []string
	for _, f := range report.Findings {
		messages = append(messages, f.Message)
	}
	if !strings.Contains(strings.Join(messages, "\n"), want) {
		t.Errorf("%s does not say %q, but %q", source, want, messages)
	}
}
