package planner

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/scan/fact"
)

// A place is a folder or a file that a client loads.
type place struct {
	// parts are those of its path in lower case, and spelt as they are written. Each may hold a *.
	parts, spelt []string
	// isAnywhere is set for a client's folder in a project, since any folder may be opened as one.
	isAnywhere bool
	holds      content
}

// content is what a client takes the files of a place for.
type content uint8

const (
	bundles  content = iota
	commands         // each document is a command or a subagent
	notes            // instructions and memory, which an agent is expected to keep by itself
	configs          // servers, hooks and settings, whose changes [Reader.Config] reads
)

// loadedKeys are the keys of a client's record that name places.
var loadedKeys = []string{"skill", "plugin", "commands", "config"}

func contentOf(key, file string) content {
	switch last := strings.ToLower(path.Base(file)); {
	case key == "config":
		return configs
	case strings.Contains(last, ".") || strings.Contains(last, "memor"):
		return notes
	case key == "commands" && last != "*":
		return commands
	}
	return bundles
}

// places holds each under the names that a path must have to be worth comparing with it.
type places struct {
	all []place
	// byLast has a place's last name that is no pattern, and byAny each of its names.
	byLast, byAny map[string][]int
}

func newPlaces() *places { return &places{byLast: map[string][]int{}, byAny: map[string][]int{}} }

// clientsPlaces applies the clients' records to this machine.
func (r Reader) clientsPlaces() *places {
	const anywhere = "/**"
	all := newPlaces()
	machine := client.NewMachine(func(name string) string {
		return cmp.Or(r.Getenv(name), map[string]string{"HOME": "~"}[name])
	}, cmp.Or(r.Dir, "."), anywhere)
	add := func(file, key string) {
		if rest, isAnywhere := strings.CutPrefix(filepath.ToSlash(file), anywhere+"/"); !isAnywhere || strings.Contains(rest, "/") {
			all.add(rest, place{isAnywhere: isAnywhere, holds: contentOf(key, rest)})
		}
	}
	for _, folder := range clients.All().Words("folder") {
		add(path.Join(cmp.Or(r.Dir, "."), folder, "hooks"), "commands")
		add(path.Join(anywhere, folder, "hooks"), "commands")
		add(path.Join(anywhere, folder, "plugins"), "plugin")
	}
	for _, key := range loadedKeys {
		for _, pattern := range clients.All().Lines(key) {
			for _, file := range machine.Expand(pattern) {
				add(file, key)
			}
		}
	}
	for _, folder := range append(lists().Words("loaded-folders"), unknownPart+"/skills") {
		add(path.Join(anywhere, folder), "skill")
	}
	return all
}

func (ps *places) add(file string, pl place) {
	pl.parts, pl.spelt = partsOf(file), strings.Split(file, "/")
	var last string
	for _, part := range pl.parts {
		if !strings.Contains(part, "*") {
			last, ps.byAny[part] = part, append(ps.byAny[part], len(ps.all))
		}
	}
	ps.byLast[last] = append(ps.byLast[last], len(ps.all))
	ps.all = append(ps.all, pl)
}

// holding returns the first place that a path lies in.
func (ps *places) holding(file string) (place, bool) {
	parts := partsOf(file)
	var candidates []int
	for _, part := range parts {
		candidates = append(candidates, ps.byLast[part]...)
	}
	slices.Sort(candidates)
	for _, i := range candidates {
		if pl := ps.all[i]; pl.shared(parts) == len(pl.parts) {
			return pl, true
		}
	}
	return place{}, false
}

// waysFrom lists the paths that lead from a folder to the places in it. None lies in another.
func (ps *places) waysFrom(folder string) (ways []string) {
	parts := partsOf(strings.TrimSuffix(folder, "/"))
	for _, i := range ps.byAny[parts[len(parts)-1]] {
		pl := ps.all[i]
		n := pl.shared(parts)
		way, _, _ := strings.Cut(path.Join(pl.spelt[n:]...), "/*")
		if n > 0 && way != "" && !strings.Contains(way+pl.parts[n-1], "*") {
			ways = append(ways, way)
		}
	}
	slices.Sort(ways)
	all := slices.Compact(ways)
	return slices.DeleteFunc(slices.Clone(all), func(way string) bool {
		return slices.ContainsFunc(all, func(outer string) bool { return strings.HasPrefix(way, outer+"/") })
	})
}

// unknownPart stands for a part of a path that has a hole.
const unknownPart = "\x00"

func partsOf(file string) []string {
	parts := strings.Split(strings.ToLower(file), "/")
	for i, part := range parts {
		if fact.IsUnknown(part) {
			parts[i] = unknownPart
		}
	}
	return parts
}

// shared counts the place's parts with which a path ends or, if it has them all, goes on.
func (pl place) shared(parts []string) (most int) {
	for start := range parts {
		n := 0
		for n < len(pl.parts) && start+n < len(parts) && matches(pl.parts[n], parts[start+n]) {
			n++
		}
		if n == len(pl.parts) || start+n == len(parts) {
			most = max(most, n)
		}
		if !pl.isAnywhere {
			break
		}
	}
	return most
}
