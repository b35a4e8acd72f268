package supply

import (
	"context"
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/osv"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// evidence is what one of the look-ups that run side by side has found.
type evidence struct {
	advisories []fact.Advisory
	unchecked  []fact.Unchecked
	parts      []fact.Part
}

func (g *evidence) fail(check, source string, err error) {
	g.unchecked = append(g.unchecked, Unchecked(check, source, err))
}

// An advisoryRecord is what evidence shows of an advisory.
type advisoryRecord struct {
	ID       string `json:"id"`
	Aliases  string `json:"aliases,omitempty"`
	Summary  string `json:"summary"`
	Rating   string `json:"rating,omitempty"`
	Affected string `json:"affected"`
}

func advisoryOf(m osv.Match, subject fact.Requirement, via []string) fact.Advisory {
	record := advisoryRecord{m.ID, strings.Join(m.Aliases, " "), m.Summary, m.Rating, subject.Name + ": " + m.By}
	return fact.Advisory{
		ID: m.ID, Record: newRecord("osv/"+m.ID, record, m.Source, m.Retrieved), Package: subject, Via: via,
		Malware: m.Malware, Rating: m.Rating, Unordered: m.Unordered,
	}
}

func packageOf(r fact.Requirement) osv.Package {
	return osv.Package{Ecosystem: r.Ecosystem, Name: r.Name, Version: r.Version}
}

func labelOf(r fact.Requirement) string { return fact.Coordinates(r.Ecosystem, r.Name, r.Version) }

// advisories finds the reports of malware, and the serious advisories, on one package.
func (l *Client) advisories(ctx context.Context, subject fact.Requirement) (g evidence) {
	found, err := l.osv.Query(ctx, packageOf(subject))
	if err != nil {
		g.fail("OSV's malware reports and advisories on "+labelOf(subject), l.osv.Source(), err)
	}
	for _, m := range found {
		if m.Malware || m.Rating != "" {
			g.advisories = append(g.advisories, advisoryOf(m, subject, nil))
		}
	}
	return g
}

// A suspect is a package to check for malware, and the way to it if it is a dependency.
type suspect struct {
	fact.Requirement
	via []string
}

// malware checks all the suspects in one batch. what names them in a sentence.
func (l *Client) malware(ctx context.Context, g *evidence, what string, suspects []suspect) {
	asked := make([]osv.Package, len(suspects))
	for i, s := range suspects {
		asked[i] = packageOf(s.Requirement)
	}
	found, err := l.osv.Batch(ctx, asked, osv.IsMalware)
	if err != nil {
		g.fail("OSV's malware reports on "+what, l.osv.Source(), err)
	}
	for i, s := range suspects {
		for _, m := range found[i] {
			g.advisories = append(g.advisories, advisoryOf(m, s.Requirement, s.via))
		}
	}
}

// Locked checks what a lockfile lists, or what no registry is asked about, for reports of malware, and for nothing else.
func (l *Client) Locked(ctx context.Context, locked []fact.Requirement) *fact.Reputation {
	var g evidence
	var suspects []suspect

	for _, r := range locked {
		switch spec := specOf(r); {
		case packages.OnlyReported(r.Ecosystem):
			r.Version = strings.TrimPrefix(r.Version, "v")
		case !r.InRegistry() || spec.Validate() != nil:
			continue // no report can name it
		default:
			r.Name, r.Version = spec.Canonical(), spec.Exact()
		}
		suspects = append(suspects, suspect{Requirement: r})
	}
	suspects = fact.DistinctBy(suspects, func(s suspect) osv.Package { return packageOf(s.Requirement) })
	l.malware(ctx, &g, fmt.Sprintf("the listed packages (%d)", len(suspects)), suspects)
	return &fact.Reputation{Asked: fact.Requirement{At: fact.WholeTarget}, AtGate: true, Advisories: g.advisories, Unchecked: g.unchecked}
}
