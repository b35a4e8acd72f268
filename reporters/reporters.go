// Package reporters writes reports for people and for programs. It is the one
// place where a target's text is made safe to show: see [Escape].
package reporters

import (
	"fmt"
	"io"
	"slices"

	"github.com/vetgate/vetgate/scan/finding"
)

const toolName = "vetgate"

// A Format is a way to write reports.
type Format string

// The formats.
const (
	Terminal  Format = "terminal"
	JSON      Format = "json"
	SARIF     Format = "sarif"
	Markdown  Format = "markdown"
	HTML      Format = "html"
	CycloneDX Format = "cyclonedx"
)

// Formats lists them all, the default first.
var Formats = []Format{Terminal, JSON, SARIF, Markdown, HTML, CycloneDX}

// Options are what a reporter knows besides the reports. It asks nothing of the
// environment or the terminal, so the same input gives the same bytes.
type Options struct {
	// Version is vetgate's own.
	Version string
	// Rules describes every rule.
	Rules []finding.RuleDoc
	// Color allows ANSI styles. Without it no escape byte is written.
	Color bool
	// Width is in columns. 0 stands for a pipe, and means 100.
	Width int
	// Verbose shows what is otherwise folded, capped or left out.
	Verbose bool
	// FindingsOnly has a terminal show every finding, as for a list of changes, and no inventory unless verbose.
	FindingsOnly bool
	// Each marks a run over many targets, such as a marketplace. The terminal
	// then gives each report one line, and ends with a summary.
	Each bool
	// Decidable offers the commands that waive or reject a target, which is for reports whose
	// Source can be scanned. DecisionFlags are the scan's own that they must repeat.
	Decidable     bool
	DecisionFlags []string
	// Resolved is set if the scan had --resolve, and Saved is the file of its --save.
	Resolved bool
	Saved    string
	// OwnRules are the IDs of the policy's rules, which explain does not know.
	OwnRules []string
	// Changes marks such a run that has only what changed, so that a VETTED target is listed too.
	Changes bool
	// Locate maps a report's Target.Source and an evidence path to a real file,
	// as a slash path from the repository root. For a member of an archive that
	// is the archive. It returns "" for a target that is no file there, such as a
	// registry package. Only SARIF uses it; nil takes sources to be such paths.
	Locate func(source, path string) string
}

// A Reporter writes reports in one format, and never changes them.
type Reporter interface {
	// Add writes the report at once, if the format allows.
	Add(*finding.Report) error
	// Close writes whatever had to wait. It does not close the writer.
	Close() error
}

// docOf is empty for a rule that has no doc.
func docOf(docs []finding.RuleDoc, rule string) finding.RuleDoc {
	if i := slices.IndexFunc(docs, func(d finding.RuleDoc) bool { return d.ID == rule }); i >= 0 {
		return docs[i]
	}
	return finding.RuleDoc{}
}

// New returns a reporter that writes to w, with secrets masked.
func New(format Format, w io.Writer, opts Options) (Reporter, error) {
	reporter, err := newReporter(format, forLogs(w, format), opts)
	if err != nil {
		return nil, err
	}
	return maskingReporter{reporter}, nil
}

func newReporter(format Format, w io.Writer, opts Options) (Reporter, error) {
	switch format {
	case Terminal:
		if opts.Each {
			return &eachReporter{w: w, page: newPage(opts)}, nil
		}
		return &terminalReporter{w: w, opts: opts}, nil
	case JSON:
		return &jsonReporter{w: w, version: opts.Version}, nil
	case SARIF:
		return newSARIFReporter(w, opts), nil
	case Markdown:
		return newMarkdownReporter(w, opts), nil
	case HTML:
		return newHTMLReporter(w, opts), nil
	case CycloneDX:
		return newCycloneDXReporter(w, opts), nil
	}
	return nil, fmt.Errorf("format %q is not one of %v", format, Formats)
}
