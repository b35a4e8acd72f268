package rules

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// A Claim is a finding before its places are turned into evidence.
type Claim struct {
	Rule *Rule
	// Category is the rule's, unless the rule says otherwise.
	Category finding.Category
	Severity finding.Severity
	Message  Message
	// Marks lead with the place to look first.
	Marks []Mark
	// Outside is set if no bundle owns the file of that place. The claim then cannot block.
	Outside bool
	// Apart is set if no install brings that place.
	Apart finding.Apart
	// Misplaced is set if the words that it quotes were put there at run time.
	Misplaced bool

	// What it is graded by. A claim about no behaviour has its own grade anywhere.
	nature    Nature
	behaviour *behaviour.Behaviour
	// isConfined is set for a gap that leaves no other file unread.
	isConfined bool
}

// Given is what the rules are told besides the facts of the target.
type Given struct {
	// Trusted lists the URLs of the installers that the user trusts.
	Trusted []string
	// Own are the user's own rules.
	Own []*Rule
	// Rejections are the user's. Integrity is the digest of the archive that the target came in.
	Rejections Rejections
	Integrity  string
	// Refusals give the reason for each place in the target from which the user has rejected some files.
	Refusals map[string]string
	// Gains are what the target can reach that its older version could not.
	Gains []Gain
	Terms Terms
	// Today is when ages are measured.
	Today time.Time
}

// A Pass is the rules' look at one target.
type Pass struct {
	*fact.Target
	Given
	behaviours        map[behaviour.Act][]*behaviour.Behaviour
	written           func() map[string]bool
	documented        func() map[string]bool
	own               func() ownNames
	stated            func() map[string]*purpose
	contactsStrangers func() bool
	sums              func() map[string][]string
	destinations      func() map[doer]map[string]bool
	grader            grader
	rule              *Rule
	claims            []Claim
}

// Check runs every rule over the target, and grades what they claim.
func Check(target *fact.Target, given Given) []Claim {
	p := &Pass{Target: target, Given: given, grader: newGrader(target), behaviours: map[behaviour.Act][]*behaviour.Behaviour{}}
	p.documented = sync.OnceValue(func() map[string]bool { return wordsOfDocuments(target) })
	p.written = sync.OnceValue(p.writtenFiles)
	p.own = sync.OnceValue(func() ownNames { return findOwnNames(target) })
	p.stated = sync.OnceValue(p.toolPurposes)
	p.contactsStrangers = sync.OnceValue(p.findStrangers)
	p.sums = sync.OnceValue(func() map[string][]string { return sumsByPlace(target) })
	p.destinations = sync.OnceValue(p.uploadHosts)
	described := behaviour.Of(target, given.Trusted)
	for i, b := range described {
		p.behaviours[b.Act] = append(p.behaviours[b.Act], &described[i])
	}
	for _, p.rule = range slices.Concat(given.Own, all) { // a query may leave a gap for a later rule to report
		p.rule.Check(p)
	}
	for i := range p.claims {
		c := &p.claims[i]
		owned, isFile := target.Owned[c.Marks[0].At.File]
		c.Severity, c.Outside = p.grader.grade(c), isFile && !owned
		p.grader.setApart(c)
		c.Misplaced = c.isMisplaced()
	}
	p.noteCriticalOutside()
	return slices.DeleteFunc(p.claims, func(c Claim) bool { return c.Severity == none })
}

// doing yields the behaviours of an act: with one of the kinds of asset, if any are given.
func (p *Pass) doing(act behaviour.Act, assets ...behaviour.AssetKind) iter.Seq[*behaviour.Behaviour] {
	return func(yield func(*behaviour.Behaviour) bool) {
		for _, b := range p.behaviours[act] {
			if (assets == nil || slices.Contains(assets, b.Asset.Kind)) && !yield(b) {
				return
			}
		}
	}
}

// Report makes a claim that no context changes. The result is valid until the next one.
func (p *Pass) Report(severity finding.Severity, message Message, marks ...Mark) *Claim {
	p.claims = append(p.claims, Claim{Rule: p.rule, Category: p.rule.Category, Severity: severity, Message: message, Marks: marks, nature: p.rule.Nature})
	return &p.claims[len(p.claims)-1]
}

// claim reports a behaviour at its full grade, with its trail. does completes a sentence about whoever does it.
func (p *Pass) claim(b *behaviour.Behaviour, severity finding.Severity, does string, args ...any) *Claim {
	message := says("%s %s.", actor(b.Context), says(does, args...))
	if b.Sentence != nil {
		words, order := brief(b.Sentence.Words), says(does, args...)
		if !strings.Contains(strings.ToLower(words), b.Party.Host) {
			order = order.naming(b.Party.Host)
		}
		message = says("%s %s: “%s”.", speaker(b, severity), order, words)
	}
	return p.Report(severity, message, trail(b)...).about(b)
}

// claimEach is the check of a rule that has one thing to say of an act, at its usual grade.
func claimEach(does string, act behaviour.Act, assets ...behaviour.AssetKind) func(*Pass) {
	return func(p *Pass) {
		for b := range p.doing(act, assets...) {
			p.claim(b, p.rule.Severity, does)
		}
	}
}

// Tool names the tool whose behaviour the claim is about, if it is about one's.
func (c *Claim) Tool() string {
	if c.behaviour == nil {
		return ""
	}
	return c.behaviour.Tool
}

// about has a claim graded by the context of a behaviour.
func (c *Claim) about(b *behaviour.Behaviour) *Claim {
	c.behaviour = b
	return c
}

// in has a claim graded by a context.
func (c *Claim) in(context fact.Context) *Claim {
	return c.about(&behaviour.Behaviour{Context: context, At: c.Marks[0].At})
}

// as gives a claim another nature than its rule's.
func (c *Claim) as(nature Nature) { c.nature = nature }

// gating is empty away from the gate.
func (p *Pass) gating() fact.Gating {
	if p.Gating == nil {
		return fact.Gating{}
	}
	return *p.Gating
}

// attempts returns the runs of a probe, if the target is one.
func (p *Pass) attempts() []fact.Attempt {
	if p.Served == nil {
		return nil
	}
	return p.Served.Attempts
}
