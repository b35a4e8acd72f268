package reporters

import (
	"slices"

	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
)

var meanings = map[finding.Verdict]string{
	finding.Vetted:       "nothing serious found, which is no promise of safety",
	finding.Review:       "read the findings before you use it",
	finding.DoNotInstall: "do not install it or run it",
}

// conclusion ends a target's report with what is still on the screen when a long one
// has gone by: what the reader can do, and the verdict. It escapes what it shows.
func (p *page) conclusion(r *finding.Report) {
	verdict := r.Verdict()
	if verdict != finding.Vetted && r.Suggestion == "" {
		p.nextSteps(r)
	}
	p.gap()
	badge := p.badge(verdict)
	line, meaning := badge+p.strong(clip(escape(nameOf(r.Target)), p.room(badge))), " · "+meanings[verdict]
	if lipgloss.Width(line+meaning) <= p.width {
		line += p.faint(meaning)
	}
	p.line(line)
}

func (p *page) nextSteps(r *finding.Report) {
	worst, _ := deciding(r)
	// What a registry or a repository serves may change before the command is run.
	d := decisionsOn(r, p.Options, r.Target.Commit != "" || r.Target.Ecosystem != "")

	p.heading("What you can do")
	if !slices.Contains(p.OwnRules, worst.Rule) {
		p.command("To see what the rule looks for, and how an author can fix it:", toolName+" explain "+shellWord(escape(worst.Rule)))
	}
	p.command(rejectTitle, d.Reject)
	if !d.Grave {
		p.command(waiveTitle, d.Waive)
	}
}

// command never wraps the line, so that it can be copied.
func (p *page) command(title, line string) {
	if line != "" {
		p.prose(indent, title, p.plain)
		p.line(indent, indent, p.link(line))
	}
}

// nextStepsForEach ends a run over many targets.
func (p *page) nextStepsForEach() {
	const source = "SOURCE"
	reject, waive := []string{"--reason", "WHY"}, p.waiveFlags()
	if p.Saved != "" { // which also has the findings in a marketplace's entry
		reject = append(reject, "--from", p.Saved)
		waive = reject
	}
	p.heading("What you can do")
	p.command("To read the findings of one (put its path or address for SOURCE):", p.commandLine("scan", source))
	p.command(rejectTitle, p.commandLine("reject", source, reject...))
	p.command(waiveTitle, p.commandLine("waive", source, waive...))
}
