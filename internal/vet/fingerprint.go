package vet

import (
	"strconv"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret/frozen"
	"github.com/vetgate/vetgate/scan/text"
)

// longestHashed bounds the text that is masked and hashed for one place.
const longestHashed = 8 << 10

// A fingerprinter numbers the findings that agree in all that a fingerprint covers.
type fingerprinter struct {
	counts map[string]int
	lines  map[fact.Span]string // masked
}

func newFingerprinter() fingerprinter { return fingerprinter{map[string]int{}, map[fact.Span]string{}} }

// fingerprint hashes the rule, what the claim is about, and the file and the marked text of each
// place, but no position. It also gives the excerpts that the text is from, which are not fit to be shown.
func (p fingerprinter) fingerprint(c rules.Claim, about string) (string, []finding.Evidence) {
	parts := []string{c.Rule.ID, frozenMask(c.Marks[0].At.File, about)}
	excerpts := make([]finding.Evidence, len(c.Marks))
	for i, mark := range c.Marks {
		file, e := mark.At.File, &excerpts[i]
		e.Excerpt, e.Mark = excerpt(mark.At, func(start, end int) string {
			line := file.Span(start, end)
			if p.lines[line] == "" {
				p.lines[line] = frozenMask(file, file.Text[start:end])
			}
			return p.lines[line]
		})
		parts = append(parts, file.Path, markedText(*e, mark.At, c.Severity))
	}
	key := finding.Hash(parts...)
	p.counts[key]++
	return finding.Hash(append(parts, strconv.Itoa(p.counts[key]))...), excerpts
}

// markedText goes on where a serious finding's excerpt stops, or a change could hide
// behind padding or a line break. For a very long stretch, the file's hash stands in.
func markedText(e finding.Evidence, at fact.Span, severity finding.Severity) string {
	marked := string([]rune(e.Excerpt)[e.Mark[0]:e.Mark[1]])
	switch size := at.End - at.Start; {
	case severity < finding.Medium:
	case size > longestHashed:
		return string(at.File.Sum[:])
	case size > len(marked):
		marked = frozen.Mask(at.File.Text[at.Start:at.End])
	}
	return text.Squeeze(marked)
}

// frozenMask is for what goes into a fingerprint, which users have stored.
func frozenMask(f *fact.File, part string) string {
	if f.Source == "" && (f.Language == fact.JSON || f.Language == fact.YAML || f.Language == fact.TOML) {
		return frozen.MaskCommand(part)
	}
	return frozen.Mask(part)
}
