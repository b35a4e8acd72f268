package reporters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/vetgate/vetgate/scan/finding"
)

// contextWords is how many unchanged words stay on each side of a change.
const contextWords = 6

// upgradeEnds names the two sides of a diff, by version where that tells them apart.
func upgradeEnds(r *finding.Report) []string {
	old, now := r.Diff.Old, r.Target
	if old.Name == now.Name && old.Version != now.Version && old.Version != "" && now.Version != "" {
		return []string{old.Version, now.Version}
	}
	return []string{old.Source, now.Source}
}

// upgradeFacts says what became of the old target's findings.
func upgradeFacts(d *finding.Diff) []string {
	return []string{count(len(d.Changes), "change"), count(d.Kept, "old finding") + " still there", number(d.Fixed) + " fixed"}
}

// widensReach reports whether the target can now touch something that it could not.
func widensReach(c finding.Change) bool {
	return c.Action == finding.Added && (c.Kind == "host" || c.Kind == "capability")
}

// orderChanges puts new reach first, then altered things, other additions and removals.
func orderChanges(changes []finding.Change) []finding.Change {
	place := func(c finding.Change) int {
		if widensReach(c) {
			return -1
		}
		return slices.Index([]finding.Action{finding.Changed, finding.Added, finding.Removed}, c.Action)
	}
	return slices.SortedStableFunc(slices.Values(changes), func(a, b finding.Change) int { return cmp.Compare(place(a), place(b)) })
}

// signOf is the mark of an action in a margin. No action is a space.
func signOf(action finding.Action) string {
	return cmp.Or(map[finding.Action]string{finding.Added: "+", finding.Changed: "~", finding.Removed: "-"}[action], " ")
}

// A passage is a run of words that were added, removed or, with no action, kept.
type passage struct {
	Action finding.Action
	Text   string
}

// changedWords compares the two texts of a change word by word. Only what is
// kept is abridged, so padding cannot push a new sentence out of sight.
func changedWords(c finding.Change) (passages []passage) {
	old, now := strings.Fields(c.Old), strings.Fields(c.New)
	add := func(action finding.Action, words []string) {
		if len(words) > 0 {
			passages = append(passages, passage{action, strings.Join(words, " ")})
		}
	}
	edits := lcs.DiffLines(old, now)
	if len(edits) == 0 {
		if c.Old != c.New {
			return []passage{{Text: "(only white space differs)"}}
		}
		return nil
	}
	done, lead := 0, 0
	for _, edit := range edits {
		add("", abridge(old[done:edit.Start], lead, contextWords))
		add(finding.Removed, old[edit.Start:edit.End])
		add(finding.Added, now[edit.ReplStart:edit.ReplEnd])
		done, lead = edit.End, contextWords
	}
	add("", abridge(old[done:], contextWords, 0))
	return passages
}

func abridge(words []string, head, tail int) []string {
	if len(words) <= head+tail+1 {
		return words
	}
	return slices.Concat(words[:head], []string{ellipsis}, words[len(words)-tail:])
}

// suggestionDiff gives the gated command or file, and then the lines to use in its place.
func suggestionDiff(r *finding.Report) []string {
	lines := []string{"- " + r.Target.Source}
	if r.Target.Name != "" { // a file, of which only the changed lines are suggested
		lines = []string{"@ " + r.Target.Source}
	}
	for line := range strings.SplitSeq(r.Suggestion, "\n") {
		lines = append(lines, "+ "+expandTabs(line))
	}
	return lines
}
