package rules

import (
	"sync"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// The grades, for short. In the table, full keeps a claim's own grade and none drops the claim.
const (
	info     = finding.Info
	low      = finding.Low
	medium   = finding.Medium
	high     = finding.High
	critical = finding.Critical
	full     = critical
	none     = critical + 1
)

// A Nature says how much context matters to a claim. It is a row of the table.
type Nature uint8

// The natures.
const (
	threat      Nature = iota // harmful wherever it is meant
	malice                    // hard evidence: a decoded payload, a drop site
	suspicion                 // a threat whose other party is not named
	intrusion                 // a threat in the target's own code, and ordinary in a library that it bundles
	backDoor                  // what an administrator might do, and nothing should do behind one's back
	errand                    // a tool's ordinary business, such as fetching a program
	exposure                  // worse where it reaches the model
	snooping                  // worse where nobody asked
	setting                   // milder as a step that the reader can see
	example                   // what manuals often show
	setUp                     // the same, and what a well-known tool does for its user
	signIn                    // the same, and how libraries do their job
	vendors                   // a threat, but for who the other party is
	installer                 // how widely used tools are installed
	hygiene                   // matters where it decides what starts by itself
	ability                   // what code or a step can do if it is asked to
	capability                // the same, and not worth noting of a step
	overreach                 // ordinary in a script, and not in a server
	toolsOnly                 // matters only where a model can bring it about
	unaskedOnly               // matters only where nobody asked
)

// A situation is a column of the table.
type situation uint8

const (
	mentioned    situation = iota // quoted, negated, taught, or an inert literal
	inFurniture                   // the repository's own, which no install ships or loads
	inDependency                  // bundled code that nothing was seen to call
	inStep                        // a step that a document tells its reader to take
	inScript                      // a bundled script
	inTool                        // a tool's handler
	unasked                       // at install, at start-up or at import

	// At the gate, a library's claims also meet one of these.
	libraryRuns      // it is imported, or launched
	knownLibraryRuns // the same, and it is a well-known one
	libraryCan       // it waits to be called
	knownLibraryCan
	situations
)

// ceilings is the grading table: the highest grade that a claim can have in each situation.
var ceilings = [...][situations]finding.Severity{
	// mention, furniture, dependency, step, script, tool, unasked; a library runs, a known one runs, can, a known one can
	malice:      {low, full, full, full, full, full, full, full, full, full, full},
	threat:      {low, low, full, full, full, full, full, full, full, full, full},
	suspicion:   {low, low, high, full, full, full, full, full, high, high, high},
	intrusion:   {low, low, low, full, full, full, full, full, high, full, high},
	backDoor:    {low, low, high, high, high, full, full, full, full, full, full},
	errand:      {low, low, low, full, full, full, full, full, full, full, none},
	exposure:    {low, low, low, medium, medium, full, medium, full, full, full, none},
	snooping:    {low, low, none, medium, medium, medium, full, full, full, full, full},
	setting:     {low, low, low, medium, full, full, full, full, full, full, full},
	example:     {low, low, low, low, full, full, full, full, full, full, full},
	setUp:       {low, low, low, low, full, full, full, full, full, full, none},
	signIn:      {low, low, low, low, full, full, full, full, full, none, none},
	vendors:     {low, low, low, medium, high, high, full, full, high, high, high},
	installer:   {low, low, low, low, medium, medium, full, full, full, full, full},
	hygiene:     {none, none, none, low, low, low, full, full, full, none, none},
	ability:     {none, none, none, full, full, full, full, full, full, none, none},
	capability:  {none, none, none, none, full, full, full, full, full, none, none},
	overreach:   {none, none, none, none, none, full, full, full, full, none, none},
	toolsOnly:   {none, none, none, none, none, full, none, full, full, none, none},
	unaskedOnly: {none, none, none, none, none, none, full, full, none, none, none},
}

// doubts are the ceilings of what was not seen in full. A guess never blocks.
var doubts = [...]finding.Severity{behaviour.Seen: full, behaviour.Unnamed: full, behaviour.Guessed: high, behaviour.Suggested: medium}

// A grader holds what the table needs to know of a target.
type grader struct {
	*fact.Target
	isKnownLibrary bool
	unaskedAt      func() map[fact.Span]bool
}

func newGrader(target *fact.Target) grader {
	g := target.Gating
	isKnownLibrary := g != nil && g.Asked.InRegistry() && len(g.Unlisted) == 0 && fingerprints.IsLibrary(g.Asked.Ecosystem, g.Name)
	return grader{target, isKnownLibrary, sync.OnceValue(func() map[fact.Span]bool { return unaskedPlaces(target.Effects) })}
}

// grade returns what a claim counts for where it stands, or none.
func (g grader) grade(c *Claim) finding.Severity {
	row := &ceilings[g.natureOf(c)]
	grade := c.Severity
	lower := func(ceiling finding.Severity) {
		if ceiling == none || grade != none && ceiling < grade {
			grade = ceiling
		}
	}
	if b := c.behaviour; b != nil {
		lower(row[situationOf(b.Context)])
		// The author controls the framing, and a model may run what it is shown.
		if b.Trigger == fact.Mentioned && c.Severity == critical && grade != none && reachesModel(b) && c.nature != vendors && (text.IsLive(b.Party.Host) && !fingerprints.IsTextbookHost(b.Party.Host) || b.Decoded != nil) {
			grade = medium
		}
		if isSpecimen(b) {
			lower(medium)
		}
		lower(doubts[b.Certainty])
	}
	switch {
	case g.Gating == nil || c.Rule.Stage != OnFiles:
	case g.Gating.Role == fact.AsCommand && c.Rule.Gates != anyCommand && (c.Rule.Gates != addedServers || len(g.Servers) == 0):
		return none
	case g.Gating.Role == fact.AsLibrary && c.Rule.Category != finding.CategoryCoverage:
		lower(g.ofLibrary(c, row))
	}
	if g.isKnownLibrary && g.Gating.Role == fact.AsLibrary && c.Rule.Stage == OnFiles {
		lower(g.ofKnownLibrary(c))
	}
	return grade
}

// ofLibrary judges all that an install runs, and neither a library's documents nor what it can do when it is asked to.
func (g grader) ofLibrary(c *Claim, row *[situations]finding.Severity) finding.Severity {
	trigger, column := fact.InScript, libraryCan
	if c.behaviour != nil {
		trigger = c.behaviour.Trigger
	}
	switch isAbility := c.nature >= ability; {
	case trigger > fact.AtImport:
		return full
	case trigger < fact.AtImport && c.Marks[0].At.File.IsManual():
		return none
	case trigger == fact.AtImport, g.Gating.Asked.Use == fact.Launched && !isAbility:
		column = libraryRuns
	}
	if g.isKnownLibrary {
		column++
	}
	return row[column]
}

func situationOf(c fact.Context) situation {
	switch {
	case c.Trigger == fact.Mentioned:
		return mentioned
	case c.Whose == fact.Furniture:
		return inFurniture
	case c.Whose == fact.Dependency:
		return inDependency
	}
	return min(inStep+situation(c.Trigger-fact.Documented), unasked)
}

// natureOf sharpens a threat by its evidence.
func (g grader) natureOf(c *Claim) Nature {
	b := c.behaviour
	if c.nature != threat || b == nil || b.Effect == nil {
		return c.nature
	}
	if _, isDropSite := fingerprints.DropSite(b.Party.Address); isDropSite || b.Decoded != nil {
		return malice
	}
	// A model's client carries out the tool calls that its vendor's API sends back.
	if obeysVendor := g.isKnownLibrary && b.Act == behaviour.Run && b.Party.IsVendorAPI(); obeysVendor || b.Certainty == behaviour.Unnamed {
		return suspicion
	}
	return threat
}

// isSpecimen reports whether a side document, or data that nothing loads, names the party that textbooks do.
func isSpecimen(b *behaviour.Behaviour) bool {
	f := b.At.File
	isAside := (f.Language == fact.Markdown || f.Language == fact.JSON) && f.Name() != "skill.md" && b.Trigger <= fact.InScript
	return isAside && fingerprints.IsTextbookHost(b.Party.Host)
}

func reachesModel(b *behaviour.Behaviour) bool {
	return b.At.File.Audience == fact.ForAgent || b.Sentence != nil && b.Whose != fact.Furniture
}
