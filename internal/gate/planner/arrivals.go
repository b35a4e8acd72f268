package planner

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// arrivals holds where the files that earlier steps have put in place come from, so that a
// clone or a download is followed through any folder on its way to one that a client loads.
type arrivals struct {
	arrived []arrival
	// made holds the folders that earlier steps have made.
	made map[string]bool
	// links has the target of each link that they have made.
	links map[string]string
	// followedWrite is the latest command whose writes are known better than its effects say.
	followedWrite fact.Span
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

const unknownContent = "what goes into a folder that a client loads is only known when the command runs"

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
	if here := s.onDisk(s.resolve("", file)); isThere(here) && (!isMade || realpath.IsFolder(here)) && !s.removed[file] {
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

var shuffles = text.Lazy(`--strip|--transform|--xform|\s-\w*j\w*\s.*\.zip`)

// noteArrival follows what the shell machine sees written: a text, a download, another file, or an archive's members.
func (p *planner) noteArrival(e *fact.Effect) {
	if e.At == p.followedWrite {
		return
	}
	s, file := p.stepOf("", e.At), p.locate(p.start, e.Object)
	isUnpacked := path.Base(file) == "*"
	if isUnpacked {
		file = path.Dir(file)
	}
	for _, source := range s.sourcesOfWrite(e, file, isUnpacked) {
		source.isUnpacked, source.IsShuffled = isUnpacked, isUnpacked && shuffles().MatchString(e.At.Text())
		s.arrive(file, source)
	}
}

func (s *step) sourcesOfWrite(e *fact.Effect, file string, isUnpacked bool) (sources []Source) {
	isFetched := slices.ContainsFunc(e.Inputs, func(o *fact.Origin) bool {
		return o.Kind != fact.Variable && o.Kind != fact.Clock && o.Kind != fact.Machine
	})
	if !isUnpacked && !fact.IsUnknown(e.Content) {
		if sources = []Source{s.writtenText(e, file)}; !isFetched || !fact.HasHole(e.Content) {
			return sources
		}
	}
	for _, o := range e.Inputs {
		switch {
		case !s.isVerbatim || o.Guessed:
			return []Source{unknownSource(unknownContent)}
		case o.Kind == fact.Download:
			sources = append(sources, Source{Kind: Download, Address: withScheme(o.Detail)})
		case o.Kind == fact.FileData:
			for _, part := range s.sourcesOf(s.locate(s.start, o.Detail)) {
				sources = append(sources, part.Source)
			}
		case o.Kind != fact.Variable:
			return []Source{unknownSource(unknownContent)}
		}
	}
	if sources == nil {
		return []Source{unknownSource(unknownContent)}
	}
	return sources
}

// withScheme completes an address as curl and wget do.
func withScheme(address string) string {
	if strings.Contains(address, "://") {
		return address
	}
	return "http://" + address
}

// mostEditedBytes keeps a long run of changes to one file cheap.
const mostEditedBytes = maxFileBytes / 8

// writtenText reads what the command spells out. A value that it fills in is left as a blank.
func (s *step) writtenText(e *fact.Effect, file string) Source {
	before, now, _ := s.textOf(file)
	switch {
	case !Appends(e):
		now = ""
	case len(now) > mostEditedBytes && now != before:
		return unknownSource(unknownContent)
	}
	return Source{Kind: Written, Before: before, Text: now + fact.Show(e.Content)}
}

// textOf gives a file's text before the command, and as far as the command has spelt it out. Only a loaded file is read.
func (s *step) textOf(file string) (before, now string, isKnown bool) {
	if s.isLoaded(file) {
		data, err := readOrdinary(s.onDisk(s.resolve("", file)), maxFileBytes)
		before, isKnown = text.Decode(data), err == nil && !s.isUnsettled
	}
	now = before
	for _, a := range s.arrived {
		if a.at == file && a.Kind == Written {
			now = a.Text
		} else if strings.HasPrefix(file+"/", a.at+"/") {
			isKnown = false
		}
	}
	return before, now, isKnown
}

// Appends reports whether a command's write adds to its file.
func Appends(e *fact.Effect) bool {
	if !text.ContainsAny(strings.ToLower(e.At.Text()), ">>", "tee", "add-content", "-append") {
		return false
	}
	name := regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(e.Object), ""))
	return regexp.MustCompile(`(?i)>>\s*["']?(?:\$|\S*` + name + `)|\btee\s[^\n|]*(?:-\w*a\b|-append)|\badd-content\b|\s-append\b`).MatchString(e.At.Text())
}
