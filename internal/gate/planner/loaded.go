package planner

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
)

// A place is a folder or a file that a client loads.
type place struct {
	// parts are those of its path, in lower case. Each may hold a *.
	parts []string
	// isAnywhere is set for a client's folder in a project, since any folder may be opened as one.
	isAnywhere bool
	// isCommands is set where each document is a command or a subagent.
	isCommands bool
	// isNotes is set for instructions and memory, which an agent is expected to keep by itself.
	isNotes bool
}

// loadedPlaces applies the clients' records to this machine, once.
func (p *planner) loadedPlaces() []place {
	if p.loaded != nil {
		return p.loaded
	}
	const anywhere = "/**"
	machine := client.NewMachine(func(name string) string {
		return cmp.Or(p.Getenv(name), map[string]string{"HOME": "~"}[name])
	}, cmp.Or(p.Dir, "."), anywhere)
	add := func(file, key string) {
		rest, isAnywhere := strings.CutPrefix(strings.ToLower(filepath.ToSlash(file)), anywhere+"/")
		parts := strings.Split(rest, "/")
		last := parts[len(parts)-1]
		if !isAnywhere || len(parts) > 1 {
			p.loaded = append(p.loaded, place{parts, isAnywhere, key == "commands" && last != "*", strings.Contains(last, ".") || strings.Contains(last, "memor")})
		}
	}
	for _, key := range []string{"skill", "plugin", "commands"} {
		for _, pattern := range clients.All().Lines(key) {
			for _, file := range machine.Expand(pattern) {
				add(file, key)
			}
		}
	}
	for _, folder := range clients.All().Words("folder") {
		add(path.Join(anywhere, folder, "hooks"), "commands")
		add(path.Join(anywhere, folder, "plugins"), "plugin")
	}
	for _, folder := range append(lists().Words("loaded-folders"), unknownPart+"/skills") {
		add(path.Join(anywhere, folder), "skill")
	}
	return p.loaded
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
		for n < len(pl.parts) && start+n < len(parts) && fits(pl.parts[n], parts[start+n]) {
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

func fits(pattern, name string) bool {
	return pattern == name || strings.Contains(pattern, "*") && matches(pattern, name)
}

// placeOf returns the place that a path lies in, as it is written or as links make it.
func (p *planner) placeOf(file string) (place, bool) {
	spellings := []string{file}
	if p.image == nil && p.resolve("", file) != "" {
		spellings = slices.Compact(append(spellings, filepath.ToSlash(realpath.Of(file))))
	}
	for link, target := range p.links {
		if rest, ok := strings.CutPrefix(file, link+"/"); ok {
			spellings = append(spellings, path.Join(target, rest))
		}
	}
	for _, spelling := range spellings {
		parts := partsOf(spelling)
		for _, pl := range p.loadedPlaces() {
			if pl.shared(parts) == len(pl.parts) {
				return pl, true
			}
		}
	}
	return place{}, false
}

// placesIn lists the ways from a folder to the places that are in it.
func (p *planner) placesIn(folder string) (ways []string) {
	parts := partsOf(folder)
	for _, pl := range p.loadedPlaces() {
		n := pl.shared(parts)
		if way, _, _ := strings.Cut(path.Join(pl.parts[n:]...), "/*"); n > 0 && way != "" && !strings.Contains(way+pl.parts[n-1], "*") && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	return ways
}

// isClientFolder reports whether a folder is a client's own, as ~/.claude is, and not the user's or a project.
func (p *planner) isClientFolder(folder string) bool {
	isAbove := func(other string) bool { return strings.HasPrefix(other+"/", strings.TrimSuffix(folder, "/")+"/") }
	isOthers := isAbove(p.home()) || isAbove(p.Dir) && !strings.HasPrefix(path.Base(folder), ".") || slices.Contains([]string{"~", ".", ".config", ".github"}, path.Base(folder))
	return !isOthers && !fact.IsUnknown(path.Base(folder)) && len(p.placesIn(folder)) > 0
}

// locate is resolve for a path that is only compared, and so may have holes or an unknown start.
func (p *planner) locate(folder, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if file := p.resolve(folder, name); file != "" {
		return file
	} else if path.IsAbs(name) || strings.HasPrefix(name, "~") || fact.StartsUnknown(name) {
		return path.Clean(name)
	}
	return path.Join(folder, name)
}
