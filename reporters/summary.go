package reporters

import (
	"cmp"
	"slices"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

func nameOf(target finding.Target) string { return cmp.Or(target.Name, target.Source) }

// isCommand reports whether r is the gate's report, whose parts are what would be installed.
func isCommand(r *finding.Report) bool { return r.Target.Kind == "command" }

// deciding is the worst finding that calls for the report's verdict. A waived
// one never does, and one outside every bundle is not the reason for a block.
func deciding(r *finding.Report) (worst finding.Finding, found bool) {
	verdict := r.Verdict()
	for _, f := range r.AllFindings() {
		if !isWaived(f) && f.Severity > worst.Severity && finding.Decide([]finding.Finding{f}) == verdict {
			worst, found = f, true
		}
	}
	return worst, found
}

// why gives the reason for the verdict in a sentence.
func why(r *finding.Report) string {
	switch {
	case r.Verdict() != finding.Vetted:
		f, _ := deciding(r)
		return f.Message
	case baselined(r) > 0 || slices.ContainsFunc(r.AllFindings(), isWaived):
		return "The checks found nothing serious that was not already accepted."
	case r.Diff != nil:
		return "The checks found nothing serious in what is new."
	}
	return "The checks found nothing serious."
}

func worstFirst(a, b finding.Finding) int { return cmp.Compare(b.Severity, a.Severity) }

func isWaived(f finding.Finding) bool { return f.Waiver != nil }

// remarksOn says what limits the weight of a finding.
func remarksOn(f finding.Finding) (remarks []string) {
	if f.Confidence == finding.Likely || f.Confidence == finding.Possible {
		remarks = append(remarks, string(f.Confidence)+" confidence")
	}
	switch {
	case f.Apart == finding.InDependency:
		remarks = append(remarks, "in an unused file of a dependency")
	case f.Outside, f.Apart != "":
		remarks = append(remarks, "nothing installs this file")
	}
	return remarks
}

// apartTitle heads the findings that [isApart].
const apartTitle = "Not installed (tests, CI and the like)"

// isApart reports whether f is shown away from those about what would be installed. One that bears on the verdict never is.
func isApart(f finding.Finding) bool {
	return f.Apart != "" && f.Severity < finding.Medium && !isWaived(f) && !f.IsScopeNote()
}

// waiverTerm gives "until 2027-06-30".
func waiverTerm(w *finding.Waiver) string {
	if w.Expires == "" {
		return "with no expiry"
	}
	return "until " + w.Expires
}

// baselined counts the findings that a baseline hid in a report and its parts.
func baselined(report *finding.Report) (n int) {
	for r := range report.WithParts() {
		n += r.Baselined
	}
	return n
}

type gradeCount struct {
	Grade    finding.Severity
	Findings int
}

func (g gradeCount) String() string { return number(g.Findings) + " " + g.Grade.String() }

// countFindings counts those of a report and its parts by grade, worst first,
// and says apart how many do not count. Scope notes are in neither.
func countFindings(r *finding.Report) (grades []gradeCount, apart []string) {
	var (
		counts         [finding.Critical + 1]int
		waived, unused int
	)
	for _, f := range r.AllFindings() {
		switch {
		case isWaived(f):
			waived++
		case isApart(f):
			unused++
		case !f.IsScopeNote():
			counts[f.Severity]++
		}
	}
	for grade, n := range slices.Backward(counts[:]) {
		if n > 0 {
			grades = append(grades, gradeCount{finding.Severity(grade), n})
		}
	}
	if unused > 0 {
		apart = []string{number(unused) + " minor in files that are not installed"}
	}
	return grades, append(apart, setApart(waived, baselined(r))...)
}

func setApart(waived, baselined int) (facts []string) {
	if waived > 0 {
		facts = append(facts, number(waived)+" waived")
	}
	if baselined > 0 {
		facts = append(facts, count(baselined, "finding")+" hidden by the baseline")
	}
	return facts
}

// coverageFacts says how much was read.
func coverageFacts(c finding.Coverage) []string {
	facts := []string{"Read " + count(c.FilesRead, "file"), text.ByteSize(c.BytesRead), "nothing skipped"}
	if len(c.Skipped) > 0 {
		facts[2] = number(len(c.Skipped)) + " skipped"
	}
	return facts
}
