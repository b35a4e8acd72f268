package planner

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// What the shell machine sees written, as sources.

func (p *planner) noteWrites(effects []fact.Effect) {
	for ; p.seenEffects < len(effects); p.seenEffects++ {
		if e := &effects[p.seenEffects]; e.Kind == fact.Write {
			file := p.resolve(p.start, e.Object)
			if e.At == p.followedEdit && walk.LanguageOfFile(file) != fact.PlainText { // its content is the editor's script, which no document parses with
				p.write(file, string(fact.Hole(0)))
			} else {
				p.write(file, e.Content)
			}
			p.noteSettingsWrite(e, file)
			p.noteOddWrite(e)
			p.noteArrival(e)
		}
	}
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
	unknown := []Source{unknownSource(unknownContent)}
	for _, o := range e.Inputs {
		switch {
		case !s.isVerbatim || o.Guessed:
			return unknown
		case o.Kind == fact.Download:
			sources = append(sources, Source{Kind: Download, Address: withScheme(o.Detail)})
		case o.Kind == fact.FileData:
			for _, part := range s.sourcesOf(s.locate(s.start, o.Detail)) {
				sources = append(sources, part.Source)
			}
		case o.Kind != fact.Variable:
			return unknown
		}
	}
	if sources == nil {
		return unknown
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
		data, err := readOrdinary(s.local(file), maxFileBytes)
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
