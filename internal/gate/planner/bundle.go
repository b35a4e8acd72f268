package planner

import (
	"cmp"
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// A Bundle is something that a client would load: a skill, a plugin, a subagent, a hook, or a file of one.
type Bundle struct {
	Source
	// Skills, if there are any, are all that is taken from the source, by name or by folder.
	Skills []string
	// Ways, if there are any, are the paths in the source that a client would load. It need not have them.
	Ways []string
	// Protected are the paths at which the source would write over one of vetgate's defences, if it has them.
	Protected []string
	// As is the name under which a source that is one file is loaded.
	As string
	// IsCommands is set if its documents are loaded as commands or subagents.
	IsCommands bool
	// Plugin names the entry, and Market the marketplace, if the command does, of a source that is Listed.
	Plugin, Market string
	// Markets are those that may list it.
	Markets []Market
	// Drawn names the marketplaces from which later steps install, for a source that is a Marketplace.
	Drawn []string
}

// A Source says where a bundle's files are.
type Source struct {
	Kind    SourceKind
	Address string
	// Inside is the file or folder that is taken from it. It is empty for the whole.
	Inside string
	// MayBeAbsent is set if the files may as well come from another source of the plan.
	MayBeAbsent bool
	// Release says what is taken of a repository on GitHub that has releases.
	Release Release
	// Service is the address of the API that says what is current: GitHub's or ClawHub's.
	Service string
	// Version is the one that is asked of ClawHub.
	Version string
	// Text is what is Written, and Before is what the file held until then.
	Text, Before string
	// IsShuffled is set for an archive whose members do not keep their paths, and isUnpacked for any that is unpacked.
	IsShuffled, isUnpacked bool
}

// SourceKind says how to come by a source's files.
type SourceKind uint8

// The kinds, each with the form of its address.
const (
	Unknown     SourceKind = iota // a clause that says why it cannot be fetched
	Local                         // an absolute path
	Repository                    // a git address, as a scan takes it
	Download                      // the URL of a file or an archive
	Package                       // NAME[@VERSION] on npm
	HubSkill                      // [@OWNER/]SLUG on ClawHub
	HubPlugin                     // a package's name on ClawHub
	Listed                        // none: it is a marketplace's entry
	Marketplace                   // none: it is every entry of its one market
	Written                       // the path that the agent itself writes
)

// A Release is a client's way with the releases of a repository.
type Release uint8

// The ways. Where there is no release, each takes the default branch.
const (
	NoRelease     Release = iota
	ReleaseTag            // the tag of the latest
	ReleaseAssets         // a file that is attached to the latest, or else its tag
	NewestAssets          // the same of the newest, which may be a pre-release
)

// A Market is a marketplace that a client knows, or a copy of one.
type Market struct {
	// Name is the one in the client's records. Without one, its own file has the say.
	Name string
	Source
	// IsAdded is set for one that the command itself adds.
	IsAdded bool
}

// String spells all that tells one bundle from another.
func (b *Bundle) String() string {
	type plain Bundle
	return fmt.Sprint((*plain)(b))
}

func unknownSource(why string) Source { return Source{Address: why} }

// addBundle puts a bundle into the plan.
func (s *step) addBundle(b Bundle, at fact.Span) {
	in := Install{Requirement: fact.Requirement{Name: cmp.Or(b.Address, fact.Coordinates(fact.NPM, b.Plugin, b.Market))}, Bundle: &b}
	switch {
	case b.Kind == Unknown:
		s.unresolved(at, b.Address)
		return
	case fact.HasHole(b.Address+b.Inside+b.Version+b.Service) && b.Kind != Written:
		s.unresolved(at, unknownBundle)
		return
	case b.Kind == Repository || b.Kind == Download:
		in.Requirement = packages.Remote(b.Address)
	case b.Kind == Package:
		sp := parseSpec(fact.NPM, b.Address)
		if in.Requirement = sp.Requirement; !sp.InRegistry() {
			s.unresolved(at, "the plugin is no package of npm's registry")
			return
		}
	}
	in.Use, in.At = fact.Installed, at
	s.add(in)
}

// Writing reads a file that an agent writes, for where [Reader.Loads] says that a client loads it.
func (r Reader) Writing(name, before, after string) *Plan {
	p := r.planner(fact.NewRecord(name, text.Decode([]byte(after)), "the file as it would be written", r.Now))
	p.stepOf("", p.Input.Span(0, 0)).arrive(p.locate(p.start, name), Source{Kind: Written, Text: p.Input.Text, Before: before})
	return p.finish()
}

// Loads reports whether a file is a part of a skill, a plugin, a subagent or a hook of some client's.
func (r Reader) Loads(name string) bool { return r.planner(nil).loads(name) }
