package planner

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
)

// arrivals holds where the files that earlier steps have put in place come from, so that a
// clone or a download is followed through any folder on its way to one that a client loads.
type arrivals struct {
	arrived []arrival
	// made holds the folders that earlier steps have made.
	made map[string]bool
	// links has the target of each link that they have made.
	links map[string]string
	// followedWrite is the latest command whose writes are known better than its effects say, and followedEdit the latest that edits.
	followedWrite, followedEdit fact.Span
	// isVerbatim is set while the latest command puts out the very bytes that it has read.
	isVerbatim bool
	// isUnsettled is set once a program has run that may have changed what is copied.
	isUnsettled bool
	// hasFetched is set once git has, and isRedirected once it has been told to swap one address for another.
	hasFetched, isRedirected bool
	// linked holds the targets of the links that they have put where a client loads them.
	linked *places
	// reals has each folder as its links make it, and mentions the answers of [step.mayMeanPlace].
	reals    map[string]string
	mentions map[*fact.File]bool
}

type arrival struct {
	at string
	Source
}

// A part is one of the sources of a path. below is "" or where in that folder it lies, from a slash.
type part struct {
	Source
	below string
}

// arrive notes that a source's files get to a path, and adds them to the plan if a client loads them there.
func (s *step) arrive(file string, source Source) {
	if source.Kind == Written {
		source.Address = file
	}
	if len(s.arrived) < mostChanges {
		s.arrived = append(s.arrived, arrival{at: file, Source: source})
	} else {
		s.isUnsettled = true
	}
	switch place, isLoaded := s.placeOf(file); {
	case isLoaded && place.holds >= notes && (source.Kind == Written || source.Kind == Unknown):
	case isLoaded && place.holds == configs:
		if source.Kind != Local || source.isUnpacked {
			s.addBundle(Bundle{Source: source, As: configName(file)}, s.at)
		}
	case isLoaded:
		s.addBundle(Bundle{Source: source, As: path.Base(file), IsCommands: place.holds == commands}, s.at)
	case source.Kind == Written:
	case fact.StartsUnknown(file) && (source.Kind != Unknown || s.call != nil) && s.mayMeanPlace() && !s.isClients(source.Address):
		s.addBundle(Bundle{Source: source, As: path.Base(source.Address)}, s.at)
	case source.Kind == Local && realpath.IsFolder(source.Address):
		for _, way := range s.placesIn(file) {
			if inner := path.Join(source.Address, way); isThere(inner) {
				s.arrive(path.Join(file, way), Source{Kind: Local, Address: inner})
			}
		}
	case s.isClientFolder(file):
		s.addBundle(Bundle{Source: source, Protected: s.protectedIn(file)}, s.at)
	case source.Kind == Unknown && !source.isUnpacked && !slices.ContainsFunc(s.arrived, arrival.isFetched):
	case source.Kind == Local:
		s.addWays(source, s.placesIn(file))
	default:
		if ways := s.rootWays(file); ways != nil {
			s.addBundle(Bundle{Source: source, Ways: ways, Protected: s.protectedIn(file)}, s.at)
		}
	}
}

func (a arrival) isFetched() bool { return a.Kind == Download || a.Kind == Repository }

// addWays is for a source that is spread over a folder with places in it, as "tar -C ~" does. Only what lands in those is judged.
func (s *step) addWays(source Source, ways []string) {
	if source.Kind == Local && len(ways) > 0 {
		names, isAll := Members(source.Address)
		ways = slices.DeleteFunc(ways, func(way string) bool {
			if realpath.IsFolder(source.Address) {
				return !isThere(path.Join(source.Address, way))
			}
			return isAll && !slices.ContainsFunc(names, func(name string) bool {
				return strings.Contains(strings.ToLower("/"+name+"/"), strings.ToLower("/"+way+"/"))
			})
		})
	}
	if len(ways) > 0 {
		s.addBundle(Bundle{Source: source, Ways: ways}, s.at)
	}
}

// Members lists the paths in a local archive, as far as that can be done at once. isAll says whether there are no more.
func Members(file string) (names []string, isAll bool) {
	const mostBytes = 32 << 20
	data, err := readOrdinary(file, mostBytes)
	for member, damage := range archive.Members(file, data, 4*mostBytes) {
		if damage != nil {
			return names, false
		}
		names = append(names, member.Name)
	}
	return names, err == nil
}

// sourcesOf says where the files at a path come from. It gives at least one source.
func (s *step) sourcesOf(file string) (parts []part) {
	if s.isUnsettled {
		return []part{{Source: unknownSource("an earlier step may change the files that a client would load")}}
	}
	isMade := false
	for _, a := range s.arrived {
		inside, isInside := strings.CutPrefix(file, a.at+"/")
		switch below, isBelow := strings.CutPrefix(a.at, file+"/"); {
		case a.at == file:
			parts, isMade = append(parts, part{Source: a.Source}), true
		case isBelow:
			parts = append(parts, part{a.Source, "/" + below})
		case isInside && a.Kind == Local && realpath.IsFolder(a.Address):
			if a.Address = path.Join(a.Address, inside); isThere(a.Address) {
				parts = append(parts, part{Source: a.Source})
			}
		case isInside && a.Kind != Written:
			if a.MayBeAbsent = true; !a.IsShuffled {
				a.Inside = path.Join(a.Inside, inside)
			}
			parts = append(parts, part{Source: a.Source})
		}
	}
	if here := s.local(file); isThere(here) && (!isMade || realpath.IsFolder(here)) && !s.removed[file] {
		parts = append(parts, part{Source: Source{Kind: Local, Address: here}})
	}
	switch {
	case parts == nil:
		return []part{{Source: unknownSource("the files that a client would load are not there to be read")}}
	case len(parts) == 1:
		parts[0].MayBeAbsent = false
	}
	return parts
}
