package reporters

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/vetgate/vetgate/scan/finding"
)

// fingerprintKey is our own. GitHub's key, primaryLocationLineHash, is left for
// its upload action, which warns about any value that it did not compute.
const fingerprintKey = "vetgateFinding/v2"

// sarifSyntax stops a target's text from forming a [link](target) or a {0}
// placeholder. Backslashes are doubled so that the target's cannot cancel ours.
var sarifSyntax = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `](`, `\]\(`, `]`, `\]`, `{`, `{{`, `}`, `}}`)

func sarifText(s string) string { return sarifSyntax.Replace(escape(s)) }

func sarifResult(f finding.Finding, files locator) *sarif.Result {
	lead := leadOf(f)
	result := sarif.NewRuleResult(sarifRuleID(f)).WithLevel(sarifGrades[f.Severity].level)
	result.Locations = []*sarif.Location{files.location(lead)}
	result.PartialFingerprints = map[string]any{fingerprintKey: escape(f.Fingerprint)}
	result.Properties = sarif.Properties{
		"target":     escape(files.source),
		"confidence": escape(string(f.Confidence)),
		"excerpt":    strings.Clone(escapeExcept(lead.Excerpt, "\t")), // Or it could keep its whole file in memory.
		"fix":        escape(f.Fix),
	}

	message := []string{sarifText(sentence(cmp.Or(f.Message, f.Rule)))}
	if !files.place(lead).exact {
		file := fileOf(files.source, lead)
		if isAddress(files.source) && lead.Source == "" {
			file += " of " + files.source
		}
		message = append(message, fmt.Sprintf("It is in %s, line %d.", sarifText(file), lead.Line))
	}
	// GitHub shows a related location only if the message links to it.
	var links []string
	for id, places := 1, slices.Concat(f.Evidence, alsoAt(f)); id < len(places) && id <= maxRelatedLocations; id++ {
		e := places[id]
		result.RelatedLocations = append(result.RelatedLocations, files.location(e).WithId(id))
		links = append(links, fmt.Sprintf("[%s](%d)", sarifText(cmp.Or(e.Label, e.Path)), id))
	}
	if len(links) > 0 {
		message = append(message, "See also: "+strings.Join(links, ", ")+".")
	}
	if flow := flowOf(f.Evidence, maxFlowSteps); len(flow) > 1 {
		steps := mapped(flow, func(e finding.Evidence) *sarif.ThreadFlowLocation {
			return &sarif.ThreadFlowLocation{Location: files.location(e)}
		})
		result.CodeFlows = []*sarif.CodeFlow{{ThreadFlows: []*sarif.ThreadFlow{{Locations: steps}}}}
	}
	return result.WithMessage(sarif.NewTextMessage(strings.Join(message, " ")))
}

// sentence ends s with a full stop, since GitHub often shows the first sentence alone.
func sentence(s string) string { return strings.TrimSuffix(s, ".") + "." }

func (l locator) location(e finding.Evidence) *sarif.Location {
	at := l.place(e)
	location := sarif.NewLocationWithPhysicalLocation(&sarif.PhysicalLocation{
		ArtifactLocation: sarif.NewSimpleArtifactLocation(relativeURI(at.file)),
		Region:           sarifRegion(at.region),
	})
	if e.Label != "" {
		location.Message = sarif.NewTextMessage(sarifText(e.Label))
	}
	return location
}

// sarifRegion starts at 1:1 or later, and never ends before it starts.
func sarifRegion(e finding.Evidence) *sarif.Region {
	line, column := max(e.Line, 1), max(e.Column, 1)
	endLine, endColumn := max(e.EndLine, line), max(e.EndColumn, 1)
	if endLine == line {
		endColumn = max(endColumn, column)
	}
	return &sarif.Region{StartLine: &line, StartColumn: &column, EndLine: &endLine, EndColumn: &endColumn}
}

// relativeURI encodes colons too, or a file named "https:x" would have a scheme,
// for which GitHub refuses the whole upload.
func relativeURI(file string) string {
	return strings.ReplaceAll((&url.URL{Path: file}).EscapedPath(), ":", "%3A")
}
