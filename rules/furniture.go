package rules

import (
	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// A weight is what a claim shows, where no install brings its file. It is a row of the table.
type weight uint8

const (
	ordinary     weight = iota
	serious             // it would be high in what is shipped
	unexamined          // what it is about could not be read
	unsafeToRun         // an unknown party's code, or anything else that would block
	hardEvidence        // a decoded payload, stolen secrets, a raw IP or a drop site
)

// apartCeilings gives the highest grade that a claim can have by its standing.
var apartCeilings = [...][fact.DependencyDocument + 1]finding.Severity{
	// shipped, a dependency's idle code, loaded in a clone, for contributors, idle, a dependency's document
	ordinary:     {full, low, low, low, low, low},
	serious:      {full, low, full, low, low, low},
	unexamined:   {full, full, full, low, low, low},
	unsafeToRun:  {full, full, full, medium, low, low},
	hardEvidence: {full, full, full, full, full, low},
}

// setApart lowers a graded claim about what no install brings, and marks it.
func (g grader) setApart(c *Claim) {
	standing := standingOf(c)
	if standing == fact.Shipped || c.Severity == none {
		return
	}
	c.Apart = pick(c.Marks[0].At.File.IsDependency(), finding.InDependency, finding.InFurniture)
	c.Severity = min(c.Severity, apartCeilings[g.weigh(c)][standing])
}

// standingOf is the nearest among the claim's place and whatever sets it off.
func standingOf(c *Claim) fact.Standing {
	at := c.Marks[0].At
	standing := at.Standing()
	if b := c.behaviour; b != nil {
		if b.Entry != nil && b.Entry != at.File {
			standing = min(standing, b.Entry.Standing)
		}
		if b.Hook != nil {
			standing = min(standing, b.Hook.Command.At.File.Standing)
		}
	}
	return standing
}

func (g grader) weigh(c *Claim) weight {
	b, file := c.behaviour, c.Marks[0].At.File
	isDone := b != nil && b.Effect != nil && b.Certainty == behaviour.Seen
	switch {
	case c.Rule.Category == finding.CategoryCoverage && file.Language.IsSource() && !c.isConfined:
		return hardEvidence // source is read all together, so giving up here may have left other files unread
	case c.Rule.Category == finding.CategoryCoverage, file.Kind != fact.Text:
		return unexamined
	case c.Severity < high:
		return ordinary
	case file.IsDependency() && b != nil && b.Decoded == nil && !b.Party.IsRemote() && (b.Act == behaviour.Run && b.Asset.Kind != behaviour.Decoded || c.Severity < critical):
		return serious // libraries do such things for whoever calls them
	case c.Rule.Category == finding.CategoryHiding, isDone && g.isMalicious(c):
		return hardEvidence
	case isDone && b.Act == behaviour.Run && b.Party.IsRemote() && !b.Trigger.Unasked():
		return pick(b.Party.Kind() == fingerprints.Established, ordinary, unsafeToRun)
	}
	return pick(c.Severity == critical, unsafeToRun, serious)
}

func (g grader) isMalicious(c *Claim) bool {
	b := c.behaviour
	_, isDropSite := fingerprints.DropSite(b.Party.Address)
	isTakenOver := b.Act == behaviour.Send || b.Asset.Kind == behaviour.PeerInput
	return isDropSite || c.Severity == critical && (isTakenOver || b.Asset.Kind == behaviour.Decoded || g.natureOf(c) == malice)
}
