package planner

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// here is the working folder, for [planner.locate].
func (s *step) here() string {
	if s.folder != "" {
		return s.folder
	}
	return s.locate(s.start, s.call.Folder)
}

// folderOf is the folder in which a command works, once it has entered those that its options name.
func (s *step) folderOf(op fileop.Command) string {
	folder := s.here()
	for _, name := range op.Folders {
		folder = s.locate(folder, name)
	}
	return folder
}

// noteTransfer follows a command that moves files about, or changes them.
func (s *step) noteTransfer(line *packages.Command, op fileop.Command) {
	c := s.call
	if !s.isWrapper() {
		s.isVerbatim = isListed("conveyors", c.Name) && (c.Stdin == "" || s.isVerbatim)
	}
	folder := s.folderOf(op)
	switch op.Role {
	case fileop.Copy, fileop.Move, fileop.Link:
		s.followedWrite = c.At
		for _, t := range op.Transfers() {
			s.transfer(folder, t, op.Role == fileop.Link)
		}
	case fileop.Edit, fileop.Rewrite:
		s.followedWrite, s.followedEdit = c.At, c.At
		s.edit(folder, op)
	case fileop.Place:
		if slices.ContainsFunc(append(slices.Clip(op.Args), "."), func(arg string) bool { return s.isLoaded(s.locate(folder, fileop.PathIn(arg))) }) {
			s.unresolved(s.at, unknownContent)
		} else if into, unpacks := op.UnpacksInto(); unpacks && s.rootWays(s.locate(folder, into)) != nil {
			s.unresolved(s.at, "files that are not read are unpacked over a folder from which a client loads some")
		}
	case "":
		if s.isStranger(line) && s.mayFillPlace(folder) {
			s.unresolved(s.at, "a program that the gate does not know may write into a folder that a client loads")
		}
	default:
	}
	switch c.Name {
	case "mkdir":
		for _, name := range fileop.Operands(c.Args) {
			s.note(s.made, slices.Collect(upFrom(s.locate(folder, name)))...)
		}
	case "git":
		s.updateClone(op)
	}
}

func (s *step) edit(folder string, op fileop.Command) {
	names, script := op.Edits()
	for _, name := range names {
		for _, file := range s.matchesOf(s.locate(folder, name)) {
			before, now, isKnown := s.textOf(file)
			if after, isApplied := script.Apply(now, mostEditedBytes); isKnown && isApplied {
				s.arrive(file, Source{Kind: Written, Before: before, Text: after})
			} else {
				s.arrive(file, unknownSource(unknownContent))
			}
		}
	}
}

// matchesOf gives the files on this machine that a pattern stands for, or else the pattern.
func (p *planner) matchesOf(pattern string) []string {
	if known := p.resolve("", pattern); p.image == nil && fileop.HasWildcard(known) {
		if matches := fileop.Glob(known); len(matches) > 0 && len(matches) <= mostChanges/10 {
			return matches
		}
	}
	return []string{pattern}
}

func (s *step) transfer(folder string, t fileop.Transfer, isLink bool) {
	destination := s.locate(folder, t.Destination)
	if t.Sources == nil {
		s.arrive(destination, unknownSource(unknownContent))
	}
	isFolder := s.made[destination] || fileop.HasWildcard(destination) || realpath.IsFolder(s.local(destination))
	for _, source := range t.Sources {
		from, into := s.locate(folder, source), path.Join(destination, t.Below(source, isFolder))
		if t.IsFromLink {
			from = s.locate(path.Dir(into), source)
		}
		if s.copyMatches(from, into); isLink {
			s.noteLink(into, from)
		}
	}
}

func (s *step) copyMatches(from, into string) {
	wildcard := strings.IndexAny(from, "*?[")
	if wildcard < 0 {
		s.copy(from, into)
		return
	}
	// Of what is not on this machine yet, the whole folder stands for its matches.
	folder, matches := path.Dir(from[:wildcard+1]), s.matchesOf(from)
	if matches[0] == from || s.hasArrived(folder) {
		s.copy(folder, path.Dir(into))
		return
	}
	for _, match := range matches {
		s.copy(match, path.Join(path.Dir(into), path.Base(match)))
	}
}

func (s *step) copy(from, into string) {
	// What only gets another name beside its old one is loaded already.
	if path.Dir(from) == path.Dir(into) && s.loads(from) && s.loads(into) && (path.Ext(from) == path.Ext(into) || realpath.IsFolder(s.resolve("", from))) {
		return
	}
	for _, part := range s.sourcesOf(from) {
		s.arrive(into+part.below, part.Source)
	}
}
