package reporters

import (
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
)

// A maskingReporter masks what was added to a report since it was judged, such as a suggestion or advice.
type maskingReporter struct{ Reporter }

func (m maskingReporter) Add(report *finding.Report) error { return m.Reporter.Add(masked(report)) }

func masked(report *finding.Report) *finding.Report { return secret.Known(nil).MaskReport(report) }

// safeCopy returns a deep copy of the report with every string escaped and no nil list or map.
func safeCopy(report *finding.Report) *finding.Report {
	safe := report.Rewrite(func(field, s string) string {
		switch field {
		case "Excerpt": // with its mark, below
			return s
		case "Description", "Suggestion", "Old", "New":
			return escapeExcept(s, "\n\t")
		}
		return escape(s)
	})
	for r := range safe.WithParts() {
		escapeExcerpts(r)
	}
	return safe
}

func escapeExcerpts(report *finding.Report) {
	for _, f := range report.Findings {
		for i := range f.Evidence {
			e := &f.Evidence[i]
			e.Excerpt, e.Mark = escapeExcerpt(e.Excerpt, e.Mark)
		}
	}
	if report.Advice != nil {
		for i := range report.Advice.Search {
			page := &report.Advice.Search[i]
			page.Excerpt = escape(page.Excerpt)
		}
	}
}
