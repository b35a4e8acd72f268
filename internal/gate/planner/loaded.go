package planner

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A place is a folder or a file that a client loads.
type place struct {
	// parts are those of its path in lower case, and spelt as they are written. Each may hold a *.
	parts, spelt []string
	// isAnywhere is set for a client's folder in a project, since any folder may be opened as one.
	isAnywhere bool
	// isCommands is set where each document is a command or a subagent.
	isCommands bool
	// isNotes is set for instructions and memory, which an agent is expected to keep by itself.
	isNotes bool
}

// places holds each under the names that a path must have to be worth comparing with it.
type places struct {
	all []place
	// byLast has a place's last name that is no pattern, and byAny each of its names.
	byLast, byAny map[string][]int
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

// loadedPlaces applies the clients' records to this machine, once.
func (p *planner) loadedPlaces() *places {
	if p.loaded != nil {
		return p.loaded
	}
	const anywhere = "/**"
	p.loaded = &places{byLast: map[string][]int{}, byAny: map[string][]int{}}
	machine := client.NewMachine(func(name string) string {
		return cmp.Or(p.Getenv(name), map[string]string{"HOME": "~"}[name])
	}, cmp.Or(p.Dir, "."), anywhere)
	add := func(file, key string) {
		rest, isAnywhere := strings.CutPrefix(filepath.ToSlash(file), anywhere+"/")
		last := strings.ToLower(path.Base(rest))
		if !isAnywhere || strings.Contains(rest, "/") {
			p.loaded.add(rest, place{isAnywhere: isAnywhere, isCommands: key == "commands" && last != "*", isNotes: strings.Contains(last, ".") || strings.Contains(last, "memor")})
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

// placeOf returns the place that a path lies in, as it is written or as wildcards and links make it.
func (p *planner) placeOf(file string) (place, bool) {
	if pl, isLoaded := p.loadedPlaces().holding(file); isLoaded {
		return pl, true
	}
	for pattern := range upFrom(file) {
		if fileop.HasWildcard(path.Base(pattern)) {
			matches := p.matchesOf(pattern)
			file = matches[len(matches)-1] + file[len(pattern):] // a command takes the last for its destination
			break
		}
	}
	return p.loaded.holding(p.throughLinks(file))
}

func (p *planner) isLoaded(file string) bool {
	_, isLoaded := p.placeOf(file)
	return isLoaded
}

// throughLinks follows the links that earlier steps have made, and those on this machine.
func (p *planner) throughLinks(file string) string {
	for link := range upFrom(file) {
		if target, ok := p.links[link]; ok {
			file = target + file[len(link):]
			break
		}
	}
	if p.image != nil || p.resolve("", file) == "" {
		return file
	}
	return p.realPath(file)
}

// realPath remembers its answers, since the files of a long script share their folders.
func (p *planner) realPath(file string) string {
	folder := path.Dir(file)
	if p.reals[file] == "" {
		if info, err := os.Lstat(file); folder == file || err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 || !path.IsAbs(file) {
			p.reals[file] = filepath.ToSlash(realpath.Of(file))
		} else {
			p.reals[file] = path.Join(p.realPath(folder), path.Base(file))
		}
	}
	return p.reals[file]
}

// noteLink makes a link's target a place, if a client loads the link.
func (p *planner) noteLink(link, target string) {
	if len(p.links) >= mostChanges {
		p.isUnsettled = true
		return
	}
	target = p.throughLinks(target)
	if pl, isLoaded := p.placeOf(link); isLoaded {
		pl.isAnywhere = false
		p.loaded.add(target, pl)
	}
	p.links[link] = target
}

// placesIn lists the ways from a folder to the places that are in it.
func (p *planner) placesIn(folder string) (ways []string) {
	parts := partsOf(strings.TrimSuffix(folder, "/"))
	for _, i := range p.loadedPlaces().byAny[parts[len(parts)-1]] {
		pl := p.loaded.all[i]
		n := pl.shared(parts)
		if way, _, _ := strings.Cut(path.Join(pl.spelt[n:]...), "/*"); n > 0 && way != "" && !strings.Contains(way+pl.parts[n-1], "*") && !slices.Contains(ways, way) {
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

// isClients reports whether a path is a place, lies in one, or is a client's own folder.
func (p *planner) isClients(file string) bool { return p.isLoaded(file) || p.isClientFolder(file) }

var (
	// valuePart is what a variable may get its value from, or a variable of the user's.
	valuePart = text.Lazy("(?:=|\\$\\(|`)[^\n;&)`]*|\\$\\{?(?i:env:)?(\\w+)")
	pathWord  = text.Lazy(`[^\s"'=(),;|<>{}]*[./][^\s"'=(),;|<>{}]+`)
	// pathJoint stands between the pieces of a path in a program.
	pathJoint = text.Lazy(`["']\s*[,/+]\s*["']/?`)
	quoted    = text.Lazy(`["']([^\s"']*/[^\s"']+)["']`)
)

// mayMeanPlace reports whether a folder that is only known when the command runs may well be a client's:
// one is named where the command works out a value, or by a variable of the user's that it reads.
func (s *step) mayMeanPlace() bool {
	if _, isKnown := s.mentions[s.at.File]; !isKnown {
		var words []string
		for _, m := range valuePart().FindAllStringSubmatch(s.at.File.Text, mostChanges) {
			words = append(words, pathWord().FindAllString(m[0], -1)...)
			for _, use := range valuePart().FindAllStringSubmatch(m[0][1:], -1) {
				words = append(words, s.Getenv(use[1]))
			}
			words = append(words, s.Getenv(m[1]))
		}
		s.mentions[s.at.File] = slices.ContainsFunc(words, func(word string) bool { return word != "" && s.isClients(s.locate(s.start, word)) })
	}
	return s.mentions[s.at.File]
}

// quotesPlace reports whether a program holds the path of a skill, a plugin, a subagent or a hook, whole or in pieces.
func (p *planner) quotesPlace(program string) bool {
	return slices.ContainsFunc(quoted().FindAllStringSubmatch(program+"\n"+pathJoint().ReplaceAllString(program, "/"), mostChanges), func(m []string) bool {
		return p.loads(m[1])
	})
}

func (p *planner) loads(name string) bool {
	place, isLoaded := p.placeOf(p.locate(p.start, name))
	return isLoaded && !place.isNotes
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
