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
)

// isStranger reports whether nothing is known of what a program does with the paths that it is given.
func (s *step) isStranger(line *packages.Command) bool {
	name := s.call.Name
	if line != nil {
		return line.Action == packages.Run || line.Action == packages.Script || line.Action == packages.Launch && isPackageManager(line) && !s.launchesBystander(line)
	}
	isKnown := takesText(s.call) || isListed("conveyors", name) || isListed("removers", name) || clientOf(name) != ""
	return !isKnown && (isListed("launchers", name) || !s.isFollowed())
}

// elsewhere matches a URL, HOST:PATH and REMOTE:PATH.
var elsewhere = text.Lazy(`^[\w.@-]{2,}:(?:\S*/|$)|^[\w.@-]{2,}:[\w.-]+\.[a-z]+$`)

// mayFillPlace reports whether a command may bring files to a client. One that is given nothing
// but what is loaded already can only check or format that, and one that is given no place writes to its own.
func (s *step) mayFillPlace(folder string) bool {
	isInside, isFirst := s.loads(folder), s.call.Stdin == ""
	if !isInside && !slices.ContainsFunc(s.call.Args, func(arg string) bool { return s.isClients(s.locate(folder, fileop.PathIn(arg))) }) {
		return false
	} else if len(s.call.Args) > mostChanges {
		return true
	}
	hasSource, hasPlace := s.call.Stdin != "", isInside && !strings.Contains(s.call.Program, "/")
	for _, arg := range s.call.Args {
		word := fileop.PathIn(arg)
		file := s.locate(folder, word)
		place, isLoaded := s.placeOf(file)
		isHere := isThere(s.local(s.matchesOf(file)[0])) || s.hasArrived(file)
		switch {
		case word == "" || strings.ContainsAny(word, " \n") && !isThere(path.Dir(file)):
		case elsewhere().MatchString(word):
			hasSource = true
		case isFirst && isHere && !realpath.IsFolder(file) && (isLoaded || shell.IsInterpreter(s.call.Name)): // it is run or read
			isFirst, hasPlace = false, hasPlace && !isLoaded
		case !isLoaded && !s.isClientFolder(file):
			hasSource, isFirst = hasSource || isHere || fact.StartsUnknown(word), isFirst && !isHere
		case isLoaded && place.holds == notes, isInside && covers(folder, file):
		case isLoaded && place.holds != configs && (!isHere || !s.isLoaded(path.Dir(file))):
			return true // a new bundle, or the shelf that holds them
		default: // a client's folder in another project may be either
			hasSource, hasPlace = hasSource || place.isAnywhere && !hasPlace, hasPlace || hasSource || !place.isAnywhere
		}
	}
	return hasSource && hasPlace
}

// hasArrived reports whether earlier steps may have put files at a path.
func (p *planner) hasArrived(file string) bool {
	return slices.ContainsFunc(p.arrived, func(a arrival) bool { return covers(a.at, file) || covers(file, a.at) })
}
