package reporters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// A nameList is one line of an inventory.
type nameList struct {
	Title string
	Names []string
}

// nameLists is all of an inventory but its tools, less the empty lists.
func nameLists(inv finding.Inventory) []nameList {
	return slices.DeleteFunc([]nameList{
		{serversTitle, mapped(inv.Servers, describeServer)},
		{"Skills", mapped(inv.Skills, nameOfItem)},
		{"Resources", mapped(inv.Resources, nameOfItem)},
		{"Prompts", mapped(inv.Prompts, nameOfItem)},
		{"Hosts", inv.Hosts},
		{"Env", inv.Env},
		{"Scripts", mapped(inv.Scripts, nameOfItem)},
		{"Fetches", mapped(inv.Dependencies, func(d finding.Dependency) string { return strings.TrimSpace(d.Name + " " + d.Version) })},
	}, func(list nameList) bool { return len(list.Names) == 0 })
}

const serversTitle = "Servers"

func describeServer(server finding.Server) string { return server.Name + ": " + launchOf(server) }

func launchOf(server finding.Server) string {
	launch := cmp.Or(server.Command, server.URL, "supplied by the client")
	if server.Disabled {
		return "(disabled) " + launch
	}
	return launch
}

const unnamed = "(unnamed)"

func nameOfItem(item finding.Item) string { return cmp.Or(item.Name, unnamed) }

// A row is a piece of code and what it can reach.
type row struct {
	Name, Description string
	reaches           []finding.Capability
	// unknown means that it may reach more.
	unknown bool
}

func hasCode(inv finding.Inventory) bool {
	return len(inv.Tools)+len(inv.AtImport)+len(inv.AtInstall) > 0 || inv.ToolsIncomplete
}

// toolRows keeps the tools in their order if all fit, and else the most capable.
// An unknown tool ranks above one that is known to reach nothing.
func toolRows(tools []finding.Tool, most int) []row {
	rows := mapped(tools, func(tool finding.Tool) row {
		return row{nameOfItem(tool.Item), tool.Description, tool.Capabilities, !tool.Traced}
	})
	if len(rows) > most {
		slices.SortStableFunc(rows, mostCapableFirst)
	}
	return first(rows, most)
}

// unaskedRows is the code that runs without a call, if it reaches anything.
func unaskedRows(inv finding.Inventory) []row {
	return slices.DeleteFunc([]row{
		{Name: "at import", reaches: inv.AtImport},
		{Name: "at install", reaches: inv.AtInstall},
	}, func(r row) bool { return len(r.reaches) == 0 })
}

func mostCapableFirst(a, b row) int { return cmp.Compare(b.rank(), a.rank()) }

func (r row) rank() int {
	if r.unknown {
		return 2*len(r.reaches) + 1
	}
	return 2 * len(r.reaches)
}

// Marks has a cell for each of [finding.Capabilities].
func (r row) Marks() []string {
	return mapped(finding.Capabilities, func(c finding.Capability) string {
		switch {
		case slices.Contains(r.reaches, c):
			return "●"
		case r.unknown:
			return "?"
		}
		return ""
	})
}

// Words says what the row reaches, and is never empty.
func (r row) Words() []string {
	words := mapped(r.reaches, func(c finding.Capability) string { return string(c) })
	switch {
	case r.unknown:
		return append(words, "unknown")
	case len(words) == 0:
		return []string{"none seen"}
	}
	return words
}

// legend goes under a table that shows the rows.
func legend(inv finding.Inventory, shown []row) (lines []string) {
	if slices.ContainsFunc(shown, func(r row) bool { return r.unknown }) {
		lines = append(lines, "? means unknown: the tool's code was not found.")
	}
	if inv.ToolsIncomplete {
		lines = append(lines, "This list is incomplete: tools are also made at run time.")
	}
	return lines
}

// shownItems caps each list of the inventory, unless verbose.
const shownItems = 12
