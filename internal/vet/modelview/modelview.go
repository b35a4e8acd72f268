// Package modelview rewrites a report for a model to read. A finding quotes what it
// objects to, and a model might obey that, so only the rule and the place remain.
package modelview

import (
	"strings"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// Past these counts, a report takes only the findings and parts that add to its verdict or score.
const (
	mostFindings = 25
	mostParts    = 10
	mostTools    = 40
)

// Report returns a short copy of r without the target's own text. It has the
// same verdict and score, and keeps the source, which is what the caller asked about.
// Fields are copied by name, so that a new one is left out until it is known to be safe.
func Report(r *finding.Report) *finding.Report {
	const longestSource = 500
	s := shortener{asked: r.Target.Source, told: map[weight]bool{}}
	short := s.report(r)
	short.Target.Source, short.Suggestion = text.Clip(r.Target.Source, longestSource), suggestion(r)
	return &short
}

// A weight is all that a finding adds to a verdict and a score.
type weight struct {
	rule            string
	grade           finding.Severity
	waived, outside bool
}

func weightOf(f finding.Finding) weight {
	return weight{f.Rule, f.Severity, f.Waiver != nil, f.Outside}
}

// A shortener counts what it has kept of a report and all its parts.
type shortener struct {
	asked                  string
	told                   map[weight]bool
	findings, parts, tools int
}

func (s *shortener) report(r *finding.Report) finding.Report {
	t := r.Target
	short := finding.Report{
		Target: finding.Target{
			Source: partName(r, s.asked), Kind: t.Kind, Name: Name(t.Name), Version: Name(t.Version), Digest: t.Digest, Ecosystem: t.Ecosystem, Commit: Name(t.Commit),
		},
		Inventory: s.inventory(r.Inventory),
		Coverage:  finding.Coverage{FilesRead: r.Coverage.FilesRead, BytesRead: r.Coverage.BytesRead, Caps: r.Coverage.Caps},
	}
	toldHere := map[weight]bool{}
	for _, f := range r.Findings {
		if w := weightOf(f); s.findings < mostFindings || !toldHere[w] {
			s.findings++
			s.told[w], toldHere[w] = true, true
			short.Findings = append(short.Findings, withoutQuotes(f, s.asked))
		}
	}
	for i := range r.Parts {
		if part := &r.Parts[i]; s.parts < mostParts || s.hasNews(part) {
			s.parts++
			short.Parts = append(short.Parts, s.report(part))
		}
	}
	return short
}

func (s *shortener) hasNews(part *finding.Report) bool {
	for _, f := range part.AllFindings() {
		if !s.told[weightOf(f)] {
			return true
		}
	}
	return false
}

// inventory keeps the tools' names and capabilities.
func (s *shortener) inventory(whole finding.Inventory) finding.Inventory {
	short := finding.Inventory{AtImport: whole.AtImport, AtInstall: whole.AtInstall}
	var names []string
	for _, tool := range whole.Tools[:min(len(whole.Tools), mostTools-s.tools)] {
		item := finding.Item{Name: Name(tool.Name), Path: Name(tool.Path), Line: tool.Line}
		short.Tools = append(short.Tools, finding.Tool{Item: item, Capabilities: tool.Capabilities, Traced: tool.Traced})
		names = append(names, item.Name)
	}
	if orders(strings.Join(names, " ")) { // a sentence spread over the list
		for i := range short.Tools {
			short.Tools[i].Name = Withheld
		}
	}
	s.tools += len(short.Tools)
	short.ToolsIncomplete = whole.ToolsIncomplete || len(short.Tools) < len(whole.Tools)
	return short
}

func withoutQuotes(f finding.Finding, asked string) finding.Finding {
	short := finding.Finding{
		Rule: f.Rule, Category: f.Category, Severity: f.Severity, Confidence: f.Confidence,
		Fix: f.Fix, Fingerprint: f.Fingerprint, Outside: f.Outside, Waiver: f.Waiver,
	}
	switch rule := rules.Find(f.Rule); {
	case rule == nil:
		short.Message = "One of the policy's own rules matches."
	case rule.OwnWords:
		short.Message = withoutSentences(f.Message, asked)
	default:
		short.Message = rule.Title + "."
	}
	e := f.Evidence[0]
	short.Evidence = []finding.Evidence{{ID: e.ID, Path: Name(e.Path), Line: e.Line, Column: e.Column, EndLine: e.EndLine, EndColumn: e.EndColumn}}
	return short
}

// partName is wary of a part's source, which may come from a file and not from the caller.
func partName(part *finding.Report, asked string) string {
	source := part.Target.Source
	if !plainName().MatchString(source) || orders(source) {
		return Withheld
	}
	return withoutSentences(source, asked)
}

// suggestion is the caller's command with a name or a version that a registry chose. It is given whole or not at all.
func suggestion(r *finding.Report) string {
	if withoutSentences(r.Suggestion, r.Target.Source) != r.Suggestion {
		return ""
	}
	return r.Suggestion
}
