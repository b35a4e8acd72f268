// Package scan collects the facts about a target. It never runs, imports or
// installs any of it, and takes no settings from it.
package scan

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/prose"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/source"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// Options say how far a scan goes.
type Options struct {
	Limits walk.Limits
	// Deep parses all code, including what the prefilter finds no reason to.
	Deep      bool
	Exclude   Globs
	Packaging Packaging
}

type collector struct {
	*fact.Target
	Options
	index *fact.Index
	hits  map[*fact.File]*text.Hits
	// loaded holds the manifests that have been read as a client would.
	loaded map[*fact.File]bool
	// used holds the files that a bundle refers to, and runBy what sets off those that are run.
	used  map[*fact.File]bool
	runBy map[*fact.File]fact.Context
	self  *prose.Self
	// listed holds all the files, while the copies that originalOf lists are set aside.
	listed     []*fact.File
	originalOf map[*fact.File]*fact.File
	// identifiers counts the names in the code.
	identifiers func() map[string]int
	// fromNPM is set for a tarball of npm's, from a registry or not. A skill's archive is unpacked and installed by hand, however it is laid out.
	fromNPM bool
	// yielded counts what has been read against mostFacts.
	yielded int
}

// collect reads a tree. index also has the files that were excluded from it.
func collect(ctx context.Context, tree *walk.Tree, index *fact.Index, options Options) (*collector, error) {
	c := &collector{
		Target: &fact.Target{Files: tree.Files, Delivery: options.Packaging.Delivery, Facts: tree.Facts}, Options: options,
		index: index, fromNPM: options.Packaging.Registry == fact.NPM || tree.FromNPM && len(index.Named("skill.md")) == 0, hits: map[*fact.File]*text.Hits{},
		loaded: map[*fact.File]bool{}, originalOf: map[*fact.File]*fact.File{},
	}
	for _, phase := range []func(){
		c.setCopiesAside, c.readFiles, c.retireIdleHooks, c.hookSetupScript, c.readComponents, c.readSource, c.readCode, c.readDisguisedCode,
		c.findBundles, c.followReferences,
		c.readProse, c.readCode,
		c.noteUnasked, c.linkSavedFiles, c.setApart, c.restoreCopies,
		c.accountForGenerators, c.accountForUnread, c.accountForPackaging, c.accountForDetached,
	} {
		phase()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return c, nil
}

// prefilter knows every reader's literals, so each byte is searched once.
var prefilter = sync.OnceValue(func() *text.Prefilter {
	topics := source.Literals()
	notable := slices.Concat(
		fingerprints.PathLiterals(fingerprints.Credentials, fingerprints.Personal, fingerprints.Startup, fingerprints.Privileged),
		fingerprints.HostLiterals(),
	)
	topics[text.TopicCommand] = slices.Concat(shell.Literals(), notable)
	topics[text.TopicRisk] = slices.Concat(topics[text.TopicRisk], notable)
	topics[text.TopicSecret] = secret.Literals()
	topics[text.TopicObfuscation] = obfuscationLiterals
	topics[text.TopicDirective] = prose.Literals()
	return text.NewPrefilter(topics)
})

// readFiles does all that can be done with each file by itself.
func (c *collector) readFiles() {
	readings := readWithinBudget(c, c.Files, func(f *fact.File) *reading {
		r := &reading{file: f, hits: new(text.Hits)}
		if failure := guarded(f.Whole(), func() *fact.Facts { r = c.readFile(f); return nil }); failure != nil {
			r.Add(failure)
		}
		return r
	})
	for _, f := range c.Files[len(readings):] {
		c.hits[f] = new(text.Hits)
	}
	for _, r := range readings {
		c.Add(&r.Facts)
		c.Bundles = append(c.Bundles, r.Bundles...)
		c.hits[r.file], c.loaded[r.file] = r.hits, r.Understood && !r.AsExample
	}
}

// readSource analyses the source files, one family of languages at a time.
func (c *collector) readSource() {
	var families [][]source.Unit
	for _, family := range []fact.Language{fact.JavaScript, fact.Python, fact.Go, fact.Rust, fact.Java, fact.CSharp} {
		var units []source.Unit
		for _, f := range c.Files {
			if source.Family(f.Language) == family {
				code := fact.Code{Snippet: f.Snippet(), Language: f.Language}
				units = append(units, source.Unit{Code: code, Hits: c.hits[f]})
			}
		}
		if units != nil {
			families = append(families, units)
		}
	}
	for _, facts := range parallel.Map(families, func(units []source.Unit) *fact.Facts {
		return guarded(units[0].At.File.Whole(), func() *fact.Facts { return source.Analyze(units, c.index, c.Deep) })
	}) {
		c.Add(facts)
	}
}

// guarded turns a reader's panic into a gap. Input that breaks one reader then
// neither ends the scan nor passes for clean.
func guarded(at fact.Span, read func() *fact.Facts) (facts *fact.Facts) {
	defer func() {
		if p := recover(); p != nil {
			facts = &fact.Facts{Gaps: []fact.Gap{{Kind: fact.NotRead, At: at, Reason: fmt.Sprint("vetgate failed on it, which is a bug: ", p)}}}
		}
	}()
	return read()
}
