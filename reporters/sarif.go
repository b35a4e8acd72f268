package reporters

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// GitHub code scanning drops what is beyond these limits, or refuses the upload.
const (
	maxResults          = 5000
	maxGzippedBytes     = 10_000_000
	maxRelatedLocations = 10
	maxFlowSteps        = 1000
	maxTags             = 10
	maxDescription      = 1024
)

// What is held until Close stays within these, however many reports there are.
const (
	maxHeldBytes    = 48 << 20
	maxSARIFTargets = 1000
	// locationBytes is roughly what one location takes up in memory.
	locationBytes = 512
)

// sarifReporter gathers every report into one run, which Close writes. The run
// has no automationDetails, so that whoever uploads it chooses the category.
type sarifReporter struct {
	w       io.Writer
	opts    Options
	alerts  shortlist[alert]
	targets shortlist[json.RawMessage]
}

// An alert is a finding on its way to GitHub: the result, and what its rule needs.
type alert struct {
	finding finding.Finding
	result  *sarif.Result
}

// sarifTarget is an entry of the run's "targets" property.
type sarifTarget struct {
	finding.Target
	Verdict finding.Verdict `json:"verdict"`
	Score   int             `json:"score"`
	Parts   []sarifTarget   `json:"parts,omitempty"`
	Advice  *finding.Advice `json:"advice,omitempty"`
}

func newSARIFReporter(w io.Writer, opts Options) *sarifReporter {
	if opts.Locate == nil {
		opts.Locate = locateAsWritten
	}
	return &sarifReporter{
		w:       w,
		opts:    opts,
		alerts:  shortlist[alert]{maxItems: maxResults, maxBytes: maxHeldBytes},
		targets: shortlist[json.RawMessage]{maxItems: maxSARIFTargets, maxBytes: maxGzippedBytes},
	}
}

func (s *sarifReporter) Add(report *finding.Report) (err error) {
	s.gather(report, locator{source: report.Target.Source, locate: s.opts.Locate})
	s.targets.offer(report.Verdict().Rank(), func() (target json.RawMessage, size int) {
		target, err = json.Marshal(sarifTargetOf(*report))
		return target, len(target)
	})
	return err
}

// gather takes in the findings of a report and its parts. It works on the text
// as it came, because an escaped path would name no file.
func (s *sarifReporter) gather(report *finding.Report, files locator) {
	for _, f := range report.Findings {
		// GitHub ignores suppressions, and would open an alert for a waived finding.
		if isWaived(f) || f.Severity == finding.Info && !s.opts.Verbose {
			continue
		}
		s.alerts.offer(int(f.Severity), func() (alert, int) {
			rule := finding.Finding{Rule: f.Rule, Category: f.Category, Severity: f.Severity, Confidence: f.Confidence}
			result := sarifResult(f, files)
			return alert{rule, result}, len(*result.Message.Text) + min(len(f.Evidence), maxFlowSteps)*locationBytes
		})
	}
	for i := range report.Parts {
		s.gather(&report.Parts[i], files.forPart(report, report.Parts[i].Target))
	}
}

func sarifTargetOf(report finding.Report) sarifTarget {
	safe := safeCopy(&finding.Report{Target: report.Target, Advice: report.Advice})
	return sarifTarget{safe.Target, report.Verdict(), report.Score(), mapped(report.Parts, sarifTargetOf), safe.Advice}
}

// Close keeps as many of the worst results as GitHub takes. Otherwise a target
// could bury its one real finding, or fail the upload, with a flood of mild ones.
func (s *sarifReporter) Close() error {
	alerts := s.alerts.highestFirst()
	for kept := len(alerts); ; kept /= 2 {
		document, err := s.encode(alerts[:kept])
		if err != nil {
			return err
		}
		if kept <= 1 || fitsUpload(document) {
			_, err = s.w.Write(document)
			return err
		}
	}
}

func (s *sarifReporter) encode(alerts []alert) ([]byte, error) {
	run := sarif.NewRun(sarif.Tool{Driver: &sarif.ToolComponent{
		Name:            toolName,
		Version:         &s.opts.Version,
		SemanticVersion: &s.opts.Version,
		Rules:           []*sarif.ReportingDescriptor{},
	}})
	run.ColumnKind = "unicodeCodePoints"
	run.Properties = sarif.Properties{"targets": s.targets.asOffered(), "resultsOmitted": s.alerts.seen - len(alerts)}
	if n := s.targets.omitted(); n > 0 {
		run.Properties["targetsOmitted"] = n
	}
	for _, a := range alerts {
		if _, err := run.GetRuleById(*a.result.RuleID); err != nil { // a rule is described by its first finding
			run.Tool.Driver.AddRule(sarifRule(a.finding, docOf(s.opts.Rules, a.finding.Rule)))
		}
		run.AddResult(a.result)
	}

	return rawjson.Encode(sarif.Report{
		Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
		Version: string(sarif.Version210),
		Runs:    []*sarif.Run{run},
	}, "  ")
}

func fitsUpload(document []byte) bool {
	if len(document) < maxGzippedBytes {
		return true
	}
	var gzipped bytes.Buffer
	z := gzip.NewWriter(&gzipped)
	_, err := z.Write(document)
	return errors.Join(err, z.Close()) == nil && gzipped.Len() < maxGzippedBytes
}
