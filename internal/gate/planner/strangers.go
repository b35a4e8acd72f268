package planner

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// isStranger reports whether nothing is known of what a program does with the paths that it is given.
func (s *step) isStranger(line *packages.Command) bool {
	name := s.call.Name
	if line != nil {
		return line.Action == packages.Run || line.Action == packages.Script || line.Action == packages.Launch && isPackageManager(line) && !s.launchesBystander(line)
	}
	isKnown := takesText(s.call) || runsKnownModule(s.call) || isListed("conveyors", name) || isListed("removers", name) || clientOf(name) != ""
	return !isKnown && (isListed("launchers", name) || !s.isFollowed())
}

// elsewhere matches a URL, HOST:PATH and REMOTE:PATH.
var elsewhere = text.Lazy(`^[\w.@-]{2,}:(?:\S*/|$)|^[\w.@-]{2,}:[\w.-]+\.[a-z]+$`)

// mayFillPlace reports whether a command may bring files to a client: it names a new bundle, a folder that holds bundles, or
// one that is there and a source besides. One that is given only what is loaded already is taken to check or format that.
func (s *step) mayFillPlace(folder string) bool {
	c, isInside := s.call, s.loads(folder)
	if !isInside && !slices.ContainsFunc(c.Args, func(arg string) bool { return s.isClients(s.locate(folder, fileop.PathIn(arg))) }) {
		return false
	} else if len(c.Args) > mostChanges {
		return true
	}
	// A bundle's own script is at home in its folder, and the first file that a program is given is run or read.
	isAtHome, isFirst := isInside && s.isLoaded(path.Dir(folder)), c.Stdin == ""
	hasSource, hasPlace := c.Stdin != "", isInside && !strings.Contains(c.Program, "/")
	for _, arg := range c.Args {
		word := fileop.PathIn(arg)
		file := s.locate(folder, word)
		place, isLoaded := s.placeOf(file)
		isHere := isThere(s.local(s.matchesOf(file)[0])) || s.hasArrived(file)
		isScript := shell.IsInterpreter(c.Name) && (isHere || walk.LanguageOfFile(word).IsCode())
		switch {
		case word == "" || strings.ContainsAny(word, " \n") && !isThere(path.Dir(file)):
		case elsewhere().MatchString(word):
			hasSource = true
		case isFirst && (isScript || isHere && isLoaded) && !realpath.IsFolder(file):
			isFirst, hasPlace = false, hasPlace && !isLoaded
		case !isLoaded && !s.isClientFolder(file):
			hasSource, isFirst = hasSource || isHere || fact.StartsUnknown(word), isFirst && !isHere
		case isLoaded && place.holds == notes, isAtHome && covers(folder, file):
		case isLoaded && place.holds != configs && (!isHere || !s.isLoaded(path.Dir(file))):
			return true
		case place.isAnywhere && !hasSource && !hasPlace: // another project's
			hasSource = true
		default:
			hasPlace = true
		}
	}
	return hasSource && hasPlace
}

// hasArrived reports whether earlier steps may have put files at a path.
func (p *planner) hasArrived(file string) bool {
	return slices.ContainsFunc(p.arrived, func(a arrival) bool { return covers(a.at, file) || covers(file, a.at) })
}
