package advisor

import (
	"context"
	"fmt"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// mostFound keeps a text from ordering look-ups without end.
const mostFound = 20

// A Checker is the gate, for a command that installs one thing.
type Checker func(ctx context.Context, command string) *finding.Report

// Gate advises on the gate's report about a plan. For a plain command that is VETTED it
// makes no request. Only an input whose language is set to Shell or Markdown can count as prose.
func (a *Advisor) Gate(ctx context.Context, plan *planner.Plan, report *finding.Report, check Checker) {
	c := a.consult(report)
	defer c.close()
	c.findInstalls(ctx, plan, check)
	c.settle()
	if report.Verdict() != finding.Vetted {
		c.searchWeb(ctx)
		c.comment(ctx, nil)
	}
}

func (c *consultation) findInstalls(ctx context.Context, plan *planner.Plan, check Checker) {
	var known []mention
	for _, i := range plan.Installs {
		known = append(known, mention{i.Ecosystem, i.Name, i.Version})
	}
	for _, batch := range c.batches(unstructuredIn(plan)) {
		for _, m := range c.admitMentions(ask[mention](ctx, c, question{finding.Extract, "installs.txt", "installs"}, batch), batch) {
			switch {
			case !m.addsTo(known):
			case len(c.advice.Found) == mostFound:
				c.leaveUnread(m.at, fmt.Sprintf("it has at most %d further installs checked", mostFound))
			default:
				known = append(known, m.mention)
				c.gateFound(m, check(ctx, m.command()))
			}
		}
	}
}

// gateFound takes the part out of the report on a command that nobody typed,
// unless that report has something of its own to say.
func (c *consultation) gateFound(m placedMention, gated *finding.Report) {
	part := *gated
	if len(gated.Parts) == 1 && finding.Decide(gated.Findings) == finding.Vetted {
		part = gated.Parts[0]
	}
	part.Suggestion = ""
	c.advice.Found = append(c.advice.Found, m.source())
	c.pending.Installs = append(c.pending.Installs, fact.AdvisedInstall{At: m.at, Source: m.source(), Blockable: gated.Verdict() == finding.DoNotInstall})
	c.admitPart(part)
}
