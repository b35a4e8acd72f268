package probe

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// against compares the tools that a scan found in the source with those that were served.
func against(source []finding.Tool, served []fact.Definition) []fact.Disparity {
	var all []fact.Disparity
	add := func(side fact.Side, name, written, given string) {
		all = append(all, disparity(side, fact.Tool, subjectOf(fact.Tool, name), wordDiff(text.Squeeze(written), text.Squeeze(given))))
	}
	isServed, byName := map[string]bool{}, map[string][]finding.Tool{}
	var patterns []finding.Tool
	for _, tool := range source {
		if strings.Contains(tool.Name, "…") {
			patterns = append(patterns, tool)
		} else {
			byName[tool.Name] = append(byName[tool.Name], tool)
		}
	}
	for _, d := range served {
		if d.Kind != fact.Tool {
			continue
		}
		description := secret.Mask(d.Description.Text)
		var namesakes []string
		for _, tool := range slices.Concat(byName[d.Name], patterns) {
			if fits(tool.Name, d.Name) {
				isServed[tool.Name] = true
				namesakes = append(namesakes, tool.Description)
			}
		}
		switch {
		case namesakes == nil:
			add(fact.InSecond, d.Name, "", description)
		case !slices.ContainsFunc(namesakes, func(written string) bool { return accountsFor(written, description) }):
			add(fact.InBoth, d.Name, namesakes[0], description)
		}
	}
	for _, tool := range source {
		if !isServed[tool.Name] {
			add(fact.InFirst, tool.Name, tool.Description, "")
		}
	}
	return all
}

// accountsFor reports whether a served description says no more than the source's.
// One that was not found says nothing, and a server may leave out part of one.
func accountsFor(written, served string) bool {
	if written == "" || fits(text.Squeeze(written), text.Squeeze(served)) {
		return true
	}
	if len(text.Squeeze(served)) > len(written) {
		return false
	}
	// A scan gives a description that is put together at run time as all its pieces, in no telling order.
	words, pieces := strings.Fields(written), strings.Split(written, "\n")
	for line := range strings.Lines(served) {
		line = text.Squeeze(line)
		if !abridges(line, words) && !slices.ContainsFunc(pieces, func(piece string) bool { return fits(text.Squeeze(piece), line) }) {
			return false
		}
	}
	return true
}

// abridges reports whether short has only words of whole, in their order.
func abridges(short string, whole []string) bool {
	for word := range strings.FieldsSeq(short) {
		i := slices.Index(whole, word)
		if i < 0 {
			return false
		}
		whole = whole[i+1:]
	}
	return true
}

// fits reports whether s could be the text that a scan has read, in which an
// ellipsis stands for a part that is made at run time.
func fits(written, s string) bool {
	start, rest, isPartial := strings.Cut(written, "…")
	if !isPartial {
		return written == s
	}
	s, ok := strings.CutPrefix(s, start)
	parts := strings.Split(rest, "…")
	for _, part := range parts[:len(parts)-1] {
		if ok {
			_, s, ok = strings.Cut(s, strings.TrimSpace(part))
		}
	}
	return ok && strings.HasSuffix(s, parts[len(parts)-1])
}
