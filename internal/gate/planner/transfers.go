package planner

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
)

// here is the working folder, for [planner.locate].
func (s *step) here() string {
	if s.folder != "" {
		return s.folder
	}
	return s.locate(s.start, s.call.Folder)
}

// noteTransfer follows a command that moves files about.
func (s *step) noteTransfer() {
	c := s.call
	if !s.isWrapper() {
		s.isVerbatim = isListed("conveyors", c.Name) && (c.Stdin == "" || s.isVerbatim)
	}
	operands := slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch {
	case isListed("copiers", c.Name):
		s.copying = c.At
		s.copy()
	case c.Name == "mkdir":
		for _, name := range operands {
			s.note(s.made, slices.Collect(upFrom(s.locate(s.here(), name)))...)
		}
	case c.Name == "sed" && slices.ContainsFunc(c.Args, inPlace().MatchString) && len(operands) > 1:
		s.copying = c.At
		s.arrive(s.locate(s.here(), operands[len(operands)-1]), unknownSource(unknownContent))
	case isListed("placers", c.Name), slices.ContainsFunc(listedFor("placer-words", c.Name), func(word string) bool {
		return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.EqualFold(arg, word) })
	}):
		for _, arg := range append(slices.Clip(c.Args), ".") {
			if _, isLoaded := s.placeOf(s.locate(s.here(), strings.TrimPrefix(arg[strings.IndexByte(arg, '=')+1:], "-o"))); isLoaded {
				s.unresolved(s.at, unknownContent)
			}
		}
	case c.Name == "git":
		s.updateClone(operands)
	}
}

// copyOperands sorts the arguments of cp and its kin. isInto is set if an option names the folder to copy into.
func copyOperands(c *shell.Call) (sources []string, destination string, isInto bool) {
	for i := 0; i < len(c.Args); i++ {
		name, value, isJoined := strings.Cut(c.Args[i], "=")
		isFolder := name == "-t" && c.Name != "rsync" || name == "--target-directory"
		switch {
		case isFolder || strings.EqualFold(name, "-destination"):
			if !isJoined && i+1 < len(c.Args) {
				i++
				value = c.Args[i]
			}
			destination, isInto = value, isFolder
		case isListed("copier-options", name) && !isJoined:
			i++
		case !strings.HasPrefix(name, "-") && (len(name) != 2 || name[0] != '/' || c.Name == "cp"): // and no switch of Windows
			sources = append(sources, c.Args[i])
		}
	}
	if last := len(sources) - 1; destination == "" && last > 0 {
		return sources[:last], sources[last], false
	} else if destination == "" && c.Name == "ln" {
		return sources, ".", true
	}
	return sources, destination, isInto
}

func (s *step) hasSwitch(letter, long string) bool {
	return slices.ContainsFunc(s.call.Args, func(arg string) bool {
		return arg == long || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, letter)
	})
}

func (s *step) copy() {
	c := *s.call
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		// The user's variables may say where a copy goes, but never what is read.
		switch rest := strings.TrimLeftFunc(arg, fact.IsHole); {
		case rest == arg:
		case c.Inherits(i) == "PWD":
			c.Args[i] = s.here() + rest
		case i == len(c.Args)-1 && filepath.IsAbs(s.Getenv(c.Inherits(i))):
			if _, isLoaded := s.placeOf(s.locate("", s.Getenv(c.Inherits(i))+rest)); isLoaded {
				c.Args[i] = s.Getenv(c.Inherits(i)) + rest
			}
		}
	}
	sources, written, isInto := copyOperands(&c)
	if written == "" || s.call.Name == "install" && s.hasSwitch("d", "--directory") {
		return
	}
	destination := s.locate(s.here(), written)
	isInto = isInto || len(sources) > 1 || strings.HasSuffix(written, "/") || s.made[destination] || realpath.IsFolder(s.onDisk(s.resolve("", destination)))
	for _, source := range sources {
		from, into := s.here(), destination
		isContents := strings.HasSuffix("/"+source, "/.") || s.call.Name == "rsync" && strings.HasSuffix(source, "/") || s.hasSwitch("T", "--no-target-directory")
		if isInto && !isContents || strings.Contains(source, "*") {
			into = path.Join(destination, path.Base(strings.ReplaceAll(source, `\`, "/")))
		}
		if s.call.Name == "ln" && s.hasSwitch("s", "--symbolic") && !s.hasSwitch("r", "--relative") {
			from = path.Dir(into)
		}
		if s.call.Name == "ln" && len(s.links) < mostChanges {
			s.links[into] = s.locate(from, source)
		}
		s.copyOne(s.locate(from, source), into)
	}
}

func (s *step) copyOne(from, into string) {
	if wildcard := strings.IndexAny(from, "*?["); wildcard >= 0 {
		matches, _ := filepath.Glob(s.onDisk(s.resolve("", from)))
		folder := path.Dir(from[:wildcard+1])
		// Of what is not on this machine yet, the whole folder stands for its matches.
		if matches == nil || s.image != nil || len(matches) > mostChanges/10 || slices.ContainsFunc(s.arrived, func(a arrival) bool { return covers(a.at, folder) || covers(folder, a.at) }) {
			from, into = folder, path.Dir(into)
		} else {
			for _, match := range matches {
				s.copyFrom(filepath.ToSlash(match), path.Join(path.Dir(into), filepath.Base(match)))
			}
			return
		}
	}
	s.copyFrom(from, into)
}

func (s *step) copyFrom(from, into string) {
	// What only gets another name beside its old one is loaded already.
	if _, isLoaded := s.placeOf(from); isLoaded && path.Dir(from) == path.Dir(into) && realpath.IsFolder(s.resolve("", from)) {
		return
	}
	for _, part := range s.sourcesOf(from) {
		s.arrive(into+part.below, part.Source)
	}
}

// clone reads "git clone" and "gh repo clone".
func (s *step) clone() {
	if len(s.Operands) == 0 || s.Ecosystem != fact.Remote {
		return
	}
	address, folder := s.Operands[0].Text, s.here()
	for _, o := range s.Options {
		if o.Name == "-C" {
			folder = s.locate(folder, o.Value.Text)
		}
	}
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(address, ":", "/")), ".git")
	if len(s.Operands) > 1 && !strings.HasPrefix(s.Operands[1].Text, "-") {
		name = s.Operands[1].Text
	}
	source, isGit := s.repository(address, "", "")
	if b, isShort := s.onGitHub("repo", address); isShort && s.Tool == "gh" {
		source = b.Source
	} else if local := s.onDisk(s.resolve(folder, address)); !isGit && isThere(local) && !s.isUnsettled {
		source, _ = s.repository("file://"+path.Join("/", local), "", "")
	} else if !isGit {
		source = unknownSource("the repository that a client would load is not named in full")
	}
	s.arrive(s.locate(folder, name), source)
}

// updateClone notes a pull in a clone that a client loads, or a change of commit in one that the command has just made.
func (s *step) updateClone(operands []string) {
	folder := s.here()
	if i := slices.Index(s.call.Args, "-C"); i >= 0 && len(operands) > 0 {
		folder, operands = s.locate(folder, operands[0]), operands[1:]
	}
	if len(operands) == 0 || !isListed("git-movers", operands[0]) {
		return
	}
	isNew := slices.ContainsFunc(s.arrived, func(a arrival) bool { return a.Kind == Repository && covers(a.at, folder) })
	if isNew = isNew || s.made[folder] && !isThere(folder); !isNew && operands[0] != "pull" {
		return
	} else if !isNew {
		folder = cmp.Or(s.nearest(s.resolve("", folder), ".git"), folder)
	}
	if _, isLoaded := s.placeOf(folder); isLoaded {
		s.unresolved(s.at, "git brings other files into a folder that a client loads")
	}
}
