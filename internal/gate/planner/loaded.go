package planner

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// placeOf returns the place that a path lies in, as it is written or as wildcards and links make it.
func (p *planner) placeOf(file string) (place, bool) {
	if pl, isLoaded := p.places().holding(file); isLoaded {
		return pl, true
	}
	for pattern := range upFrom(file) {
		if fileop.HasWildcard(path.Base(pattern)) {
			matches := p.matchesOf(pattern)
			file = matches[len(matches)-1] + file[len(pattern):] // a command takes the last for its destination
			break
		}
	}
	file = p.throughLinks(file)
	if pl, isLoaded := p.places().holding(file); isLoaded {
		return pl, true
	}
	return p.linked.holding(file)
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
		p.linked.add(target, pl)
	}
	p.links[link] = target
}

// placesIn lists the ways from a folder to the places that are in it.
func (p *planner) placesIn(folder string) []string {
	if p.isProject(folder) {
		folder = p.Dir
	}
	return p.places().waysFrom(folder)
}

// isProject reports whether a client may well be started in a folder: it is a repository, or leads from one to the working folder.
func (p *planner) isProject(folder string) bool {
	isAbove := covers(folder, p.Dir) && covers(cmp.Or(p.nearest(p.Dir, ".git"), p.Dir), folder)
	return p.image == nil && folder != p.home() && (isAbove || isThere(p.resolve(folder, ".git")))
}

// rootWays is placesIn for an archive that is made for anyone's machine, and so cannot know the names of the user's folders.
func (p *planner) rootWays(folder string) []string {
	if folder == p.home() || p.isProject(folder) || isListed("shared-folders", path.Base(folder)) {
		return p.placesIn(folder)
	}
	return nil
}

// protectedIn lists the ways from a folder to the [Reader.Protected] files in it.
func (p *planner) protectedIn(folder string) (ways []string) {
	if p.Protected != nil {
		for _, file := range p.Protected() {
			if way, isInside := strings.CutPrefix(filepath.ToSlash(file), folder+"/"); isInside {
				ways = append(ways, way)
			}
		}
	}
	return ways
}

// isClientFolder reports whether a folder is a client's own, as ~/.claude is, and not the user's or a project.
func (p *planner) isClientFolder(folder string) bool {
	isAbove := func(other string) bool { return strings.HasPrefix(other+"/", strings.TrimSuffix(folder, "/")+"/") }
	isOthers := isAbove(p.home()) || isAbove(p.Dir) && !strings.HasPrefix(path.Base(folder), ".") || isListed("shared-folders", path.Base(folder))
	return !isOthers && !fact.IsUnknown(path.Base(folder)) && len(p.places().waysFrom(folder)) > 0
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
	return isLoaded && place.holds <= commands
}

// local returns where this machine has a path that [planner.locate] gave, or "".
func (p *planner) local(file string) string { return p.onDisk(p.resolve("", file)) }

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
