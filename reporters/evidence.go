package reporters

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// leadOf is the place to look first. A finding that breaks its contract and has
// no evidence is still reported, at the target itself.
func leadOf(f finding.Finding) finding.Evidence {
	if len(f.Evidence) == 0 {
		return finding.Evidence{Path: ".", Line: 1, Column: 1}
	}
	return f.Evidence[0]
}

// flowOf returns the evidence that is part of a data flow, from source to sink: so many steps, among them both ends.
func flowOf(evidence []finding.Evidence, steps int) []finding.Evidence {
	flow := slices.DeleteFunc(slices.Clone(evidence), func(e finding.Evidence) bool { return e.Step == 0 })
	slices.SortStableFunc(flow, func(a, b finding.Evidence) int { return cmp.Compare(a.Step, b.Step) })
	if len(flow) > steps {
		flow = slices.Delete(flow, steps-1, len(flow)-1)
	}
	return flow
}

// orderEvidence starts with the place to look first, unless that is a step of a
// flow: a flow reads best in order, and no place is shown twice. It keeps so many
// places outside the flow and so many steps.
func orderEvidence(f finding.Finding, places, steps int) []finding.Evidence {
	others := first(slices.DeleteFunc(slices.Clone(f.Evidence), func(e finding.Evidence) bool { return e.Step > 0 }), places)
	flowAt := 0
	if len(others) > 0 && leadOf(f).Step == 0 {
		flowAt = 1
	}
	return slices.Concat(others[:flowAt], flowOf(f.Evidence, steps), others[flowAt:])
}

// address matches a URL, or git's USER@HOST:PATH.
var address = text.Lazy(`^(?:[a-z]+://|[\w.-]+@[^/:]+:)`)

func isAddress(source string) bool { return address().MatchString(source) }

// joinPath names a path within a target from where the user stands. An address is
// left out, since with a path joined to it, it would look like a link and lead nowhere.
func joinPath(source, path string) string {
	if isAddress(source) {
		if !strings.HasPrefix(path, ".!/") && path != "." {
			return path
		}
		source = source[strings.LastIndexAny(strings.TrimRight(source, "/"), "/:")+1:]
	}
	switch {
	case path == "." || strings.HasPrefix(path, ".!/"):
		return source + path[1:]
	case source == "." || source == "":
		return path
	}
	return strings.TrimSuffix(source, "/") + "/" + path
}

// fileOf names the file that evidence is in. A registry's reply or a command
// line is no file of the target, and goes by its own name.
func fileOf(source string, e finding.Evidence) string {
	switch {
	case e.Source == "" || e.Source == source:
		return joinPath(source, e.Path)
	case e.Path == ".":
		return e.Source
	}
	return e.Path
}

// provenance gives the evidence's day and the start of its hash, and who gave it where its position does not.
func provenance(source string, e finding.Evidence) []string {
	const digestShown = len("sha256:") + 12
	day, _, _ := strings.Cut(e.Retrieved, "T")
	facts := []string{e.ID, day, e.Digest[:min(len(e.Digest), digestShown)]}
	if !strings.HasPrefix(fileOf(source, e), e.Source) {
		facts = append(facts, "from "+e.Source)
	}
	return facts
}

// window splits an excerpt at its mark and fits it to width. The mark has the
// first claim on the room; its two sides share what is left.
func window(e finding.Evidence, width int) (before, marked, after string) {
	const leastContext = 8

	runes := []rune(e.Excerpt)
	before = expandTabs(strings.TrimLeft(string(runes[:e.Mark[0]]), " \t"))
	marked = expandTabs(string(runes[e.Mark[0]:e.Mark[1]]))
	after = expandTabs(strings.TrimRight(string(runes[e.Mark[1]:]), " \t"))
	// An excerpt that is as long as one can be, less a split character, was cut from a longer line.
	if len(before) > finding.ExcerptLead-utf8.UTFMax && e.Column-1 > e.Mark[0] {
		before = ellipsis + before
	}
	if len(e.Excerpt) > finding.ExcerptBytes-utf8.UTFMax {
		after += ellipsis
	}

	spare := width - lipgloss.Width(marked)
	before = clipLeft(before, max(spare/2, spare-lipgloss.Width(after), leastContext))
	width -= lipgloss.Width(before)
	if lipgloss.Width(marked) >= width {
		return before, clip(marked+after, width), ""
	}
	return before, marked, clip(after, width-lipgloss.Width(marked))
}

// sourced is a finding with the source of the report that holds it.
type sourced struct {
	finding.Finding
	Source string
	IsPart bool
}

func sourcedFindings(report *finding.Report) (all []sourced) {
	for r := range report.WithParts() {
		for _, f := range r.Findings {
			all = append(all, sourced{f, r.Target.Source, r != report})
		}
	}
	return all
}

// position is in the form that terminals and editors can follow.
func position(source string, e finding.Evidence) string {
	return fmt.Sprintf("%s:%d:%d", fileOf(source, e), e.Line, e.Column)
}

// permalink is the forge's page of some evidence, or "". base is the target's. A member of an archive has none.
func permalink(base string, e finding.Evidence) string {
	if base == "" || e.Source != "" || e.Excerpt == "" || strings.Contains(e.Path, "!/") {
		return ""
	}
	if e.Path != "." {
		base += (&url.URL{Path: "/" + e.Path}).EscapedPath()
	}
	return fmt.Sprintf("%s?plain=1#L%d", base, e.Line) // a rendered document has no lines
}

// shownEvidence caps the places outside a flow, unless verbose. A flow is never cut.
const shownEvidence = 4

// alsoAt gives the other lines that a finding stands for, as evidence with no excerpt.
func alsoAt(f finding.Finding) []finding.Evidence {
	return mapped(f.Also, func(at finding.Place) finding.Evidence {
		return finding.Evidence{Path: at.Path, Line: at.Line, Column: 1, EndLine: at.Line, EndColumn: 1, Label: "the same here"}
	})
}

// repeatsOf gives a copy of each finding for each of those lines.
func repeatsOf(findings ...finding.Finding) (repeats []finding.Finding) {
	for _, f := range findings {
		for _, e := range alsoAt(f) {
			f.Evidence = []finding.Evidence{e}
			repeats = append(repeats, f)
		}
	}
	return repeats
}
