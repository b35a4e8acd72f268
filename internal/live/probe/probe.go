// Package probe asks a running server twice what it offers, and reports on the answers.
//
// The order of entries and keys is no difference. Resources follow a server's data, so a change
// in them is low. Evidence points into records of the conversation, which are named like files
// and never written. The digest is the SHA-256 of the tools, sorted by name, in the canonical
// form of RFC 8785, except that integers are not rounded.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/drift"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/shell"
)

// A Prober probes servers in one way.
type Prober struct {
	Vetter  vet.Vetter
	Options live.Options
	// Against, if set, is what a scan found in the server's source.
	Against *finding.Inventory
}

// A run is what one conversation brought. With an error, its catalog may be partial.
type run struct {
	*fact.Catalog
	err error
}

// Probe runs the server. It fails only if it is stopped, or the command cannot be started.
func (p Prober) Probe(ctx context.Context, server live.Server) (*finding.Report, error) {
	var first, second run
	began := time.Now()
	if first.Catalog, first.err = live.List(ctx, server, p.Options); errors.Is(first.err, live.ErrStart) || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), first.err)
	}
	second.Catalog, second.err = live.List(ctx, server, p.Options.LegacyFirst(first.Catalog, time.Since(began)))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return server.Secrets().MaskReport(p.judge(shown(server), [2]run{first, second})), nil
}

func (p Prober) judge(source string, runs [2]run) *finding.Report {
	// The fuller answer leads: it gives the report its name, its digest and its paths.
	lead, other := 0, 1
	if runs[0].err != nil && (runs[1].err == nil || len(runs[1].Entries) > len(runs[0].Entries)) {
		lead, other = 1, 0
	}
	facts := func(i int, c *fact.Catalog) *fact.Target {
		return p.Vetter.ServedFacts(fmt.Sprintf("run %d of %s", i+1, source), c)
	}
	target, more := facts(lead, runs[lead].Catalog), facts(other, newIn(runs[other].Catalog, runs[lead].Catalog))
	for _, f := range more.Files {
		f.Path = fmt.Sprintf("run-%d/%s", other+1, f.Path)
	}
	target.Add(&more.Facts)

	log := logbook{file: fact.NewRecord("probe.log", "", "vetgate probe", p.Vetter.Today)}
	for i, r := range runs {
		target.Served.Attempts = append(target.Served.Attempts, log.attempt(i+1, r))
	}
	if runs[0].err == nil && runs[1].err == nil {
		target.Served.Drift = log.disparities(compareRuns(runs[0].Catalog, runs[1].Catalog))
	}
	if p.Against != nil && runs[lead].err == nil {
		target.Served.Against = &fact.SourceComparison{
			Disparities: log.disparities(against(p.Against.Tools, target.Definitions)), Tools: len(p.Against.Tools), Incomplete: p.Against.ToolsIncomplete,
		}
	}
	log.close()
	target.Files = append(target.Files, more.Files...)
	slices.SortFunc(target.Files, func(a, b *fact.File) int { return strings.Compare(a.Path, b.Path) })

	report := p.Vetter.Judge(vet.Subject{Known: finding.Target{Source: source}}, target)
	report.Target.Digest = target.Served.Attempts[lead].ToolSet.Text
	report.Inventory.ToolsIncomplete = runs[lead].err != nil && len(report.Inventory.Tools) > 0
	return report
}

// newIn returns the parts of c that known does not have, so that no text is judged twice.
func newIn(c, known *fact.Catalog) *fact.Catalog {
	fresh := &fact.Catalog{Entries: drift.Without(c.Entries, known.Entries)}
	if c.Name != known.Name || c.Version != known.Version {
		fresh.Name, fresh.Version = c.Name, c.Version
	}
	if c.Instructions != known.Instructions {
		fresh.Instructions = c.Instructions
	}
	return fresh
}

// shown names a server without the login or the query of its URL, which often hold a key.
func shown(server live.Server) string {
	if u, err := live.ParseURL(server.URL); err == nil {
		u.User, u.RawQuery, u.Fragment = nil, "", ""
		return secret.MaskCommand(u.String())
	}
	return secret.MaskCommand(shell.Quote(server.Argv))
}
