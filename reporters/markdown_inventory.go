package reporters

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

func mdTools(inv finding.Inventory) mdSection {
	titles := append([]string{"Tool"}, row{reaches: finding.Capabilities}.Words()...)
	section := mdFolded("tool", "What "+count(len(inv.Tools), "tool")+" can reach", mdHeader(titles...))
	// Past a screenful the most capable come first, since the rest may be cut.
	tools := toolRows(inv.Tools, len(inv.Tools))
	if len(tools) > shownItems {
		slices.SortStableFunc(tools, mostCapableFirst)
	}
	for _, line := range legend(inv, tools) {
		section.close = "\n" + line + "\n" + section.close
	}
	for _, r := range unaskedRows(inv) {
		section.add(mdRow(append([]string{"*" + r.Name + "*"}, r.Marks()...)...))
	}
	for _, r := range tools {
		section.add(mdRow(append([]string{mdCode(r.Name)}, r.Marks()...)...))
	}
	return section
}

func mdInventory(r *finding.Report) mdSection {
	section := mdFolded("inventory line", "Inventory and coverage", "")
	for _, list := range nameLists(r.Inventory) {
		names := mapped(first(list.Names, shownItems), mdCode)
		if n := len(list.Names) - len(names); n > 0 {
			names = append(names, "and "+number(n)+" more")
		}
		section.add("- " + list.Title + ": " + strings.Join(names, ", ") + "\n")
	}
	if r.Target.Integrity != "" {
		section.add("- Integrity: " + mdCode(r.Target.Integrity) + "\n")
	}
	section.add("- " + strings.Join(coverageFacts(r.Coverage), " · ") + "\n")
	return section
}
