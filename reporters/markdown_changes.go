package reporters

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

func mdSuggestion(r *finding.Report) mdSection {
	section := mdSection{noun: "suggestion"}
	if r.Suggestion != "" {
		section.add("**Suggested instead** (checked, not run)\n\n" + mdFence("diff", suggestionDiff(r)) + "\n")
	}
	return section
}

func mdChanges(r *finding.Report) mdSection {
	section := mdSection{noun: "change"}
	if r.Diff == nil {
		return section
	}
	section.open = "**Changes** " + strings.Join(mapped(upgradeEnds(r), mdCode), " → ") + ": " + mdFacts(upgradeFacts(r.Diff))
	section.close = "\n"
	for _, c := range orderChanges(r.Diff.Changes) {
		item := "- " + mdProse(string(c.Action)+" "+c.Kind) + " " + mdCode(c.Name)
		if widensReach(c) {
			item = "- **added " + c.Kind + "** " + mdCode(c.Name)
		}
		if c.Tool != "" {
			item += " (tool " + mdCode(c.Tool) + ")"
		}
		section.add(item + "\n" + mdChangedWords(c))
	}
	return section
}

// mdChangedWords is a fence, indented to lie within a list item.
func mdChangedWords(c finding.Change) string {
	passages := changedWords(c)
	if len(passages) == 0 {
		return ""
	}
	var lines []string
	for _, passage := range first(passages, mdPassages) {
		for _, line := range wrap(text.Clip(passage.Text, markdownProse), mdExcerptWidth) {
			lines = append(lines, signOf(passage.Action)+" "+line)
		}
	}
	if n := len(passages) - mdPassages; n > 0 {
		lines = append(lines, "and "+count(n, "more passage"))
	}
	return indent + strings.Join(slices.Collect(strings.Lines(mdFence("diff", lines))), indent)
}
