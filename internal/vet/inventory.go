package vet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/shell"
)

func inventoryOf(target *fact.Target) finding.Inventory {
	reach := reachesOf(target)
	inventory := finding.Inventory{ToolsIncomplete: len(target.DynamicTools) > 0, AtImport: reach.atImport.listCapabilities(), AtInstall: reach.atInstall.listCapabilities()}
	places := locator{}
	item := func(name, description string, at fact.Span) finding.Item {
		return finding.Item{Name: shown(name), Description: shown(description), Path: at.File.Path, Line: places.find(at.File, at.Start).line}
	}
	for _, d := range listed(target.Definitions) {
		switch it := item(d.Name, d.Description.Text, d.At); d.Kind {
		case fact.Tool:
			inventory.Tools = append(inventory.Tools, toolOf(it, d, cmp.Or(reach.tools[d.Name], newReach())))
		case fact.Resource:
			inventory.Resources = append(inventory.Resources, it)
		case fact.Prompt:
			inventory.Prompts = append(inventory.Prompts, it)
		case fact.Instructions:
			inventory.Instructions = append(inventory.Instructions, it)
		}
	}
	for _, s := range target.Skills {
		inventory.Skills = append(inventory.Skills, item(s.Name, s.Description, s.At))
	}
	for _, s := range target.Servers {
		it := item(s.Name, "", s.At)
		inventory.Servers = append(inventory.Servers, finding.Server{
			Name: it.Name, Path: it.Path, Line: it.Line, Command: secret.MaskCommand(shown(shell.Quote(s.Argv))), URL: shown(s.URL.Text), Disabled: s.Disabled,
		})
	}
	for _, h := range target.Hooks {
		inventory.Scripts = append(inventory.Scripts, item(h.Event, h.Command.Text+h.URL, h.Command.At))
	}
	for _, r := range target.Requirements {
		if isFetched(r) {
			it := item(r.Name, r.Version, r.At)
			inventory.Dependencies = append(inventory.Dependencies, finding.Dependency{
				Ecosystem: string(r.Ecosystem), Name: it.Name, Version: it.Description, Launched: r.Use == fact.Launched, Path: it.Path, Line: it.Line,
			})
		}
	}
	inventory.Hosts, inventory.Env = sorted(reach.whole.hosts), sorted(reach.whole.env)
	return inventory
}

// isFetched tells what installing or starting the target fetches from what its documents only suggest.
func isFetched(r fact.Requirement) bool {
	return !r.At.File.IsDependency() && (r.Use == fact.Depended || r.Use != fact.DevDepended && r.Context.Trigger.Unasked())
}

func shown(s string) string { return secret.Mask(fact.Show(strings.TrimSpace(s))) }

func toolOf(item finding.Item, d fact.Definition, r *reach) finding.Tool {
	tool := finding.Tool{Item: item, Traced: d.Traced, Capabilities: r.listCapabilities(), Hosts: sorted(r.hosts), Env: sorted(r.env), Annotations: d.Annotations}
	for _, p := range d.Parameters {
		tool.Parameters = append(tool.Parameters, finding.Parameter{Name: shown(p.Name), Description: shown(p.Description.Text)})
	}
	return tool
}

// listed gives each definition once. A package often has it in its source and
// again in its bundle; the fuller one in the smaller file is kept.
func listed(definitions []fact.Definition) []fact.Definition {
	all := slices.DeleteFunc(slices.Clone(definitions), func(d fact.Definition) bool { return d.Unlisted })
	slices.SortStableFunc(all, func(a, b fact.Definition) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name), fact.FalseFirst(b.Traced, a.Traced),
			fact.FalseFirst(a.Description.Text == "", b.Description.Text == ""), cmp.Compare(a.At.File.Size, b.At.File.Size))
	})
	return slices.CompactFunc(all, func(a, b fact.Definition) bool { return a.Kind == b.Kind && a.Name == b.Name && !areNamesakes(a, b) })
}

// areNamesakes tells two servers' tools of one name from two copies of one tool.
// Only JavaScript is copied by a build.
func areNamesakes(a, b fact.Definition) bool {
	return a.At.File != b.At.File && a.At.File.Language != fact.JavaScript && a.At.File.Language == b.At.File.Language &&
		a.Traced && b.Traced && a.Description.Text != b.Description.Text
}
