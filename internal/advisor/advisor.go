// Package advisor asks a model about a report that the rules have already made.
// The model reads an adversary's text, so its answers are an adversary's too:
// validator.go is the only way from an answer into a report.
//
// Source code goes out only as a finding's evidence and the text around it. A fooled model can
// still miss an attack, or write a misleading sentence with a valid citation, so every format
// marks its words as a model's. It is not offered with --each, where the number of submissions
// would set the bill.
package advisor

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
)

// An Advisor adds advice to reports. It is safe for concurrent use.
type Advisor struct {
	// Hide, if set, takes out the findings that the user will not be shown, so that nothing cites them.
	Hide func(*finding.Report)
	// Offline rules out every service that is not on this machine or its private network.
	Offline bool

	settings      policy.Advisor
	vetter        vet.Vetter
	model, search service
	redactor      redactor
	// plain is set once the endpoint has shown that it takes none of a request's options.
	plain atomic.Bool
}

// New returns an advisor whose findings vetter writes up. It makes no request.
// With no settings, all that it adds to a report is that it is unavailable.
func New(settings policy.Advisor, vetter vet.Vetter, getenv func(string) string) *Advisor {
	connect := func(s policy.Service, path string) service {
		return service{Service: s, path: path, key: strings.TrimSpace(getenv(s.KeyEnv)), timeout: settings.Timeout}
	}
	a := &Advisor{settings: settings, vetter: vetter, model: connect(settings.Service, "/chat/completions")}
	if settings.Search != nil {
		a.search = connect(settings.Search.Service, "/search")
	}
	a.redactor = redactor{keys: secret.Values(a.model.key, a.search.key)}
	return a
}

// A consultation is the work on one report.
type consultation struct {
	*Advisor
	report *finding.Report
	advice finding.Advice
	usage  map[finding.Job]finding.Usage
	// pending holds the facts that are not yet findings.
	pending fact.Advised
	// failed is set by the first failure, after which the model is asked nothing.
	failed bool
}

// consult reports a fault of the set-up even if no call turns out to be needed.
func (a *Advisor) consult(report *finding.Report) *consultation {
	c := &consultation{Advisor: a, report: report, usage: map[finding.Job]finding.Usage{}}
	if err := a.model.check(a.Offline); err != nil {
		c.fail(err)
	}
	return c
}

func (c *consultation) fail(err error) {
	c.failed, c.pending.Failure = true, c.redactor.tidy(err.Error())
}

// Scan advises on the report of a scan, whatever its verdict.
func (a *Advisor) Scan(ctx context.Context, target *fact.Target, report *finding.Report) {
	c := a.consult(report)
	defer c.close()
	c.takeOverReceipts()
	c.readProse(ctx, target)
	c.settle()
	c.searchWeb(ctx)
	c.comment(ctx, target.Files)
}

// ScanPart only reads the prose of a target whose report will be a part of one that goes to Scan.
func (a *Advisor) ScanPart(ctx context.Context, target *fact.Target, report *finding.Report) {
	c := a.consult(report)
	defer c.close()
	c.readProse(ctx, target)
}

// settle makes the report what the user will see, with IDs that can be cited.
func (c *consultation) settle() {
	c.report.Renumber()
	c.admitPending()
	if c.Hide != nil {
		c.Hide(c.report)
	}
}

func (c *consultation) close() {
	c.admitPending()
	c.total()
	c.report.Advice = &c.advice
}
