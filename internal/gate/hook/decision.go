package hook

import (
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/internal/vet/modelview"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
)

// A decision is the answer to a call. It has a verdict only if the gate was asked.
type decision struct {
	action  action
	reason  string
	verdict finding.Verdict
	rules   []string
}

// selfProtection stands among a decision's rules for the hook's own concerns.
const selfProtection = "HOOK-PROTECTION"

// An action is what the client is told to do.
type action string

const (
	// neutral leaves the call to the client's own permissions.
	neutral action = "neutral"
	ask     action = "ask"
	deny    action = "deny"
	// warn does as neutral does, and has the user told the reason.
	warn action = "warn"
)

func decisionOn(report *finding.Report) decision {
	d := decision{action: neutral, verdict: report.Verdict()}
	if d.verdict == finding.Vetted {
		return d
	}
	d.action = deny
	if d.verdict == finding.Review {
		d.action = ask
	}
	report.Suggestion = secret.MaskCommand(report.Suggestion)
	d.reason = modelview.Text(report)
	d.rules = finding.RulesOf(report.AllFindings(), finding.Finding.IsSerious)
	if steps := adviceOn(report); report.Suggestion == "" && steps != nil {
		d.reason += "\nWhat to do: " + strings.Join(steps, " ")
	}
	return d
}

// with puts concerns first, where the user who is asked will not miss them.
func (d decision) with(concerns []string) decision {
	const mostShown = 4
	if len(concerns) == 0 {
		return d
	}
	if d.action == neutral {
		d.action = ask
	}
	lines := []string{"vetgate: this call could weaken or get round vetgate's checks"}
	for _, concern := range concerns[:min(len(concerns), mostShown)] {
		lines = append(lines, "- it "+cut(reporters.Escape(secret.Mask(fact.Show(concern))), 400))
	}
	if len(concerns) > mostShown {
		lines = append(lines, fmt.Sprintf("- and %d more", len(concerns)-mostShown))
	}
	d.reason, d.rules = strings.TrimSpace(strings.Join(append(lines, d.reason), "\n")), append(d.rules, selfProtection)
	return d
}

// toldTo fits a decision to a client. The reason for an ask goes to the user, and for a deny to the model.
func (d decision) toldTo(canAsk bool) decision {
	// Claude Code takes 10,000 characters, and an answer may hold the reason twice.
	const longestReason = 3000
	lines := strings.Split(d.reason, "\n")
	for i := range lines {
		lines[i] = reporters.Escape(lines[i])
	}
	switch d.reason = cut(strings.Join(lines, "\n"), longestReason); {
	case d.action == deny:
		d.reason += "\nDo not install this in another way. Choose something else, or tell the user why it was blocked."
	case d.action == ask && !canAsk:
		d.action = deny
		d.reason += "\nThis needs the user's approval, and this client cannot ask for it. Do not work round it: tell the user, who can look into it and do it themselves."
	}
	return d
}
