// Package rules judges facts. Each rule is one file: what it means, how to fix
// it, an example that it reports, a near miss that it does not, and its check.
// A rule says what was found, and its full grade. What the context makes of that
// is decided in one table, in grade.go.
package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// A Rule is one kind of behaviour, and the check that finds it.
type Rule struct {
	ID       string
	Title    string
	Category finding.Category
	// Severity is the usual grade. Doc says when it is another.
	Severity finding.Severity
	// Nature is the row of the grading table for its claims. It is threat where it is left out.
	Nature Nature
	// Gates says whether it applies to a command at the gate, apart from what that installs.
	Gates Gates
	// Approval says what an allowlist's entry makes of its findings.
	Approval Approval
	// Confidence is Sure where it is left out.
	Confidence finding.Confidence
	CWE        int
	OWASP      []string
	Doc        string
	// Risk tells the person who installs what would happen to them, and Next what they can do.
	Risk, Next string
	// Fix is for the author. It is Next where it is left out.
	Fix string
	// Stage says what its facts take to gather, and so how its examples are run.
	Stage Stage
	// OwnWords is set if its messages quote nothing but well-formed names and
	// versions, and so may be shown to a model.
	OwnWords bool
	// Hit is reported at the usual grade. Miss differs from it by a detail, and
	// is not reported, or only below medium where Hit is serious.
	Hit, Miss Example
	// Before is the older version of both, for a rule about upgrades.
	Before Example
	// Opaque is set if its evidence does not show what the file does, so that a baseline holds it only for the same bytes.
	Opaque bool
	// Once folds a finding whose values another already has, such as the same
	// fault in a source file and again in its bundle.
	Once  bool
	Check func(*Pass)
}

// Gates says to which commands at the gate a rule about files applies.
type Gates uint8

// The commands.
const (
	noCommand    Gates = iota
	addedServers       // those that add a server to a client
	anyCommand
)

// Approval says whether a user's approval of some bytes accepts a finding about them that does not block.
type Approval uint8

// The cases.
const (
	Accepts   Approval = iota
	Excludes           // it may have come to light since, or is no property of the bytes
	MustAwait          // a check could not be made, so nothing can be approved, or started
)

// ApprovalOf is Accepts for a rule of the user's own.
func ApprovalOf(id string) Approval { return cmp.Or(Find(id), new(Rule)).Approval }

// A Stage is a way of gathering facts.
type Stage uint8

// The stages.
const (
	OnFiles   Stage = iota // reading a target
	OnInstall              // reading a command, and asking registries
	OnProbe                // asking a running server
	OnPin                  // comparing running servers with a lockfile
	OnAdvice               // asking a model
)

// An Example is a small target: the text of each file, by its path.
type Example map[string]string

var all []*Rule

func define(r Rule) bool { //nolint:unparam // a result lets it be called at the top level
	if r.Confidence == "" {
		r.Confidence = finding.Sure
	}
	r.Doc, r.Fix = strings.TrimSpace(r.Doc), cmp.Or(r.Fix, r.Next)
	i, _ := find(r.ID)
	all = slices.Insert(all, i, &r)
	return true
}

func find(id string) (int, bool) {
	return slices.BinarySearchFunc(all, id, func(r *Rule, id string) int { return strings.Compare(r.ID, id) })
}

// All lists the rules by ID.
func All() []*Rule { return all }

// Find returns the rule with an ID, in any case, or nil.
func Find(id string) *Rule {
	if i, ok := find(strings.ToUpper(id)); ok {
		return all[i]
	}
	return nil
}

// Docs returns what readers are told of the rule.
func (r *Rule) Docs() finding.RuleDoc {
	return finding.RuleDoc{ID: r.ID, Title: r.Title, Category: r.Category, Severity: r.Severity, Doc: r.Doc, Risk: r.Risk, Next: r.Next, Fix: r.Fix, CWE: r.CWE, OWASP: r.OWASP}
}
