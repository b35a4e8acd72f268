package vet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// compareReaches lists what the two can touch and the other cannot: first for
// each tool that both have, and then for whatever no such tool accounts for.
func compareReaches(before, after *fact.Target) (changes []finding.Change, gains []rules.Gain) {
	was, now := reachesOf(before), reachesOf(after)
	was.whole.addSkills(before)
	now.whole.addSkills(after)
	d := reachDiff{listed: map[finding.Change]bool{}}
	hadTool := map[string]bool{}
	for _, definition := range before.Definitions {
		hadTool[definition.Name] = hadTool[definition.Name] || definition.Kind == fact.Tool
	}
	for _, tool := range slices.Sorted(maps.Keys(now.tools)) {
		if hadTool[tool] {
			d.compare(tool, cmp.Or(was.tools[tool], newReach()), now.tools[tool])
		}
	}
	d.compare("", was.whole, now.whole)
	return d.changes, d.gains
}

// addSkills counts the tools that a skill is granted, and the steps that it gives, since it acts through those too.
func (r *reach) addSkills(target *fact.Target) {
	for _, s := range target.Settings {
		if s.Kind == fact.GrantsTool {
			r.capabilities.note(shown(s.Value), s.At)
		}
	}
	for _, e := range target.Effects {
		if e.Kind == fact.Send && e.Trigger == fact.Documented && e.IsLive() && e.At.File.Audience == fact.ForAgent {
			r.hosts.note(text.Host(e.Object), e.At)
		}
	}
}

// A reachDiff gathers how two versions differ in what they can touch.
type reachDiff struct {
	changes []finding.Change
	gains   []rules.Gain
	// listed holds the additions so far, without their tools.
	listed map[finding.Change]bool
}

// compare is of one tool or, with no name, of the whole target.
func (d *reachDiff) compare(tool string, old, current *reach) {
	d.comparePlaces(tool, "host", old.hosts, current.hosts)
	d.comparePlaces(tool, "capability", old.capabilities, current.capabilities)
	d.comparePlaces(tool, "variable", old.env, current.env)
}

func (d *reachDiff) comparePlaces(tool, kind string, old, current places) {
	for _, name := range sorted(current) {
		added := finding.Change{Kind: kind, Action: finding.Added, Name: name}
		if _, had := old[name]; had || tool == "" && d.listed[added] {
			continue
		}
		d.listed[added] = true
		added.Tool = tool
		d.changes = append(d.changes, added)
		if kind != "variable" || fingerprints.IsSecretName(name) {
			d.gains = append(d.gains, rules.Gain{Kind: kind, Name: name, Tool: tool, At: current[name]})
		}
	}
	for _, name := range sorted(old) {
		if _, has := current[name]; !has && tool == "" {
			d.changes = append(d.changes, finding.Change{Kind: kind, Action: finding.Removed, Name: name})
		}
	}
}

// newLaunches lists the programs and packages that only the newer version starts
// unasked. Their code is not in the target, so nothing else shows what they can do.
func newLaunches(before, after *fact.Target) (gains []rules.Gain) {
	was, now := launchesOf(before), launchesOf(after)
	for _, name := range sorted(now) {
		if _, had := was[name]; !had {
			gains = append(gains, rules.Gain{Kind: "capability", Name: "to start " + name, At: now[name]})
		}
	}
	return gains
}

func launchesOf(target *fact.Target) places {
	launches, byFile := places{}, map[*fact.File][]fact.Requirement{}
	for _, r := range target.Requirements {
		if r.Use == fact.Launched && r.Context.Trigger.Unasked() {
			launches.note(r.Name, r.At)
			byFile[r.At.File] = append(byFile[r.At.File], r)
		}
	}
	for _, all := range byFile {
		slices.SortStableFunc(all, func(a, b fact.Requirement) int { return cmp.Compare(a.At.Start, b.At.Start) })
	}
	for _, s := range target.Servers {
		// What an entry launches is written in it, so only its surroundings are searched.
		const mostTried = 100
		all := byFile[s.At.File]
		i, _ := slices.BinarySearchFunc(all, s.At.Start, func(r fact.Requirement, start int) int { return cmp.Compare(r.At.Start, start) })
		if s.Loaded && len(s.Argv) > 0 && !slices.ContainsFunc(all[max(i-mostTried, 0):min(i+mostTried, len(all))], s.Launches) {
			launches.note(shown(shell.Quote(s.Argv)), s.At)
		}
	}
	return launches
}

// A thing is an entry of an inventory, by the kind and the name that a Change gives it.
type thing struct{ kind, name string }

func compareInventories(old, current finding.Inventory) []finding.Change {
	was, now := thingsOf(old), thingsOf(current)
	var changes []finding.Change
	for t, text := range now {
		change := finding.Change{Kind: t.kind, Action: finding.Changed, Name: t.name, Old: was[t], New: text}
		tool, _, _ := strings.Cut(t.name, ".")
		_, hadTool := was[thing{"tool", tool}]
		switch _, had := was[t]; {
		case had && change.Old == text, t.kind == "description" && !hadTool:
			continue
		case !had:
			change.Action = finding.Added
		case slices.Contains([]string{"tool", "resource", "prompt", "skill"}, t.kind):
			change.Kind = "description"
		}
		changes = append(changes, change)
	}
	for t, text := range was {
		if _, has := now[t]; !has && t.kind != "description" {
			changes = append(changes, finding.Change{Kind: t.kind, Action: finding.Removed, Name: t.name, Old: text})
		}
	}
	slices.SortFunc(changes, func(a, b finding.Change) int {
		return cmp.Or(cmp.Compare(a.Action, b.Action), strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name), strings.Compare(a.New, b.New))
	})
	return changes
}

// thingsOf gives the text or the version of each thing. Namesakes share an entry.
func thingsOf(inventory finding.Inventory) map[thing]string {
	texts := map[thing][]string{}
	add := func(kind, name, text string) {
		if known := texts[thing{kind, name}]; len(known) != 1 || known[0] != text {
			texts[thing{kind, name}] = append(known, text)
		}
	}
	for _, tool := range inventory.Tools {
		add("tool", tool.Name, tool.Description)
		for _, p := range tool.Parameters {
			add("description", tool.Name+"."+p.Name, p.Description)
		}
	}
	for kind, items := range map[string][]finding.Item{
		"resource": inventory.Resources, "prompt": inventory.Prompts, "skill": inventory.Skills,
		"instructions": inventory.Instructions, "script": inventory.Scripts,
	} {
		for _, item := range items {
			add(kind, item.Name, item.Description)
		}
	}
	for _, s := range inventory.Servers {
		add("server", s.Name, s.Command+s.URL)
	}
	for _, d := range inventory.Dependencies {
		add("dependency", d.Name, d.Version)
	}
	things := map[thing]string{}
	for t, all := range texts {
		things[t] = strings.Join(all, "\n")
	}
	return things
}
