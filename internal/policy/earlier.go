package policy

import (
	"fmt"
	"slices"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// Earlier is what an earlier run saw of each bundle. A nil one saw none.
type Earlier struct{ byIdentity map[identity][]seen }

// An identity stays the same as a bundle moves on to new commits and versions.
type identity struct {
	entry string
	origin
}

type seen struct {
	snapshot, digest string
	verdict          finding.Verdict
}

// exactVersion matches the ID of a commit, or one release of a package.
var exactVersion = text.Lazy(`#(?:[0-9a-f]{40}|[0-9a-f]{64})(?::|$)|^(?:npm:.+@|pypi:.+==)\d[\w.+!-]*$`)

func identityOf(t finding.Target) identity {
	key := sourceKey(t.Source)
	id := identity{ascii(t.Entry), originOf(key)}
	if exactVersion().MatchString(key) {
		id.version = anyVersion
	}
	return id
}

// LoadEarlier reads a JSON report.
func LoadEarlier(path string) (*Earlier, error) {
	e := &Earlier{map[identity][]seen{}}
	err := readReports("report", path, func(r *savedReport) {
		id := identityOf(*r.Target)
		e.byIdentity[id] = append(e.byIdentity[id], seen{r.Target.Snapshot, r.Target.Digest, r.Verdict})
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Holds reports whether the earlier run saw the same bytes in the same place, with a verdict no better.
// That the user has since rejected this very target is no news to them. That it holds another's files is.
func (e *Earlier) Holds(r *finding.Report, p *Policy) bool {
	now := r.Target
	if e == nil || now.Snapshot == "" {
		return false
	}
	isRejected := slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Rule == rules.Rejected })
	isDecided := isRejected && p.RefusalsIn(now.Source)["."] != ""
	return slices.ContainsFunc(e.byIdentity[identityOf(now)], func(was seen) bool {
		// Version 0.1.0 took no snapshots.
		isSame := was.snapshot == now.Snapshot || was.snapshot == "" && was.digest != "" && was.digest == now.Digest
		return isSame && (isDecided || r.Verdict().Rank() <= was.verdict.Rank())
	})
}

// LoadReport returns the report on one target, by its source or its name in a marketplace,
// from a JSON report. Its unlisted findings are among the others, with no evidence.
func LoadReport(path, name string) (*finding.Report, error) {
	var found []finding.Report
	err := readReports("report", path, func(r *savedReport) {
		if sourceKey(r.Target.Source) == sourceKey(name) || r.Target.Entry == name {
			found = append(found, r.restore())
		}
	})
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, fmt.Errorf("report %q has no target or entry %q", path, name)
	case len(found) > 1:
		return nil, fmt.Errorf("report %q has %q more than once; name a source, such as %s", path, name, found[0].Target.Source)
	}
	return &found[0], nil
}

func (r savedReport) restore() finding.Report {
	report := finding.Report{Target: *r.Target, Findings: r.Findings, Coverage: r.Coverage}
	for i := range report.Findings {
		report.Findings[i].Overflow = report.Findings[i].Message == finding.TooMany
	}
	for _, u := range r.Unlisted {
		report.Findings = append(report.Findings, finding.Finding{Rule: u.Rule, Severity: u.Severity, Fingerprint: u.Fingerprint, Seal: u.Seal, Outside: u.Outside})
	}
	for _, part := range r.Parts {
		report.Parts = append(report.Parts, part.restore())
	}
	return report
}
