package reporters

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

const (
	// commentBytes leaves a workflow room for a line of its own within GitHub's
	// 65,536 characters. No character is less than a byte.
	commentBytes = 64_000
	// commentTargets is how many targets a comment names, the worst first.
	commentTargets = 50
	// leastShare is the room below which a target's section is not worth writing.
	leastShare = 8_000
)

var verdictIcons = map[finding.Verdict]string{finding.Vetted: "✅", finding.Review: "⚠️", finding.DoNotInstall: "⛔"}

// markdownReporter writes one pull request comment. The verdict comes first and
// depends on every report, so nothing is written until Close.
type markdownReporter struct {
	w       io.Writer
	opts    Options
	tally   tally
	targets shortlist[mdTarget]
}

func newMarkdownReporter(w io.Writer, opts Options) *markdownReporter {
	return &markdownReporter{w: w, opts: opts, targets: shortlist[mdTarget]{maxItems: commentTargets, maxBytes: maxHeldBytes}}
}

func (m *markdownReporter) Add(report *finding.Report) error {
	m.tally.add(report)
	if verdict := report.Verdict(); verdict != finding.Vetted || !m.opts.Each || m.opts.Verbose || m.opts.Changes {
		// A target's sections are capped as they are built, so the count bounds the size.
		m.targets.offer(verdict.Rank(), func() (mdTarget, int) { return mdTargetOf(safeCopy(report)), 0 })
	}
	return nil
}

func (m *markdownReporter) Close() error {
	targets := m.targets.highestFirst()
	footer := fmt.Sprintf("<sub>%s %s</sub>\n", toolName, mdCode(escape(m.opts.Version)))
	room := commentBytes - len(footer)

	var comment string
	if m.tally.targets == 1 && !m.opts.Each {
		comment = targets[0].fit("##", room)
	} else {
		comment = m.overview(targets, room/3)
		comment += mdDetails(targets, room-len(comment))
	}
	_, err := io.WriteString(m.w, comment+footer)
	return err
}

// overview gives the verdict of the whole run, and a row for each of the worst targets.
func (m *markdownReporter) overview(targets []mdTarget, room int) string {
	counts := m.tally.byVerdict()
	if len(counts) == 0 && m.opts.Changes {
		return "## No bundle has changed\n\n"
	} else if len(counts) == 0 {
		return "## No targets\n\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "## %s: %s\n\n", mdVerdict(counts[0].Verdict), count(m.tally.targets, "target"))
	b.WriteString(mdFacts(append(mapped(counts, verdictCount.String), setApart(m.tally.waived, m.tally.baselined)...)))

	table := mdSection{open: mdHeader("Verdict", "Target", "Worst finding"), close: "\n"}
	for _, target := range targets {
		table.add(target.row)
	}
	text, listed := table.fit(room)
	b.WriteString(text)
	if n := m.tally.targets - listed; n > 0 && listed > 0 {
		fmt.Fprintf(&b, "Not listed: %s, none worse than those above.\n\n", count(n, "target"))
	}

	if m.opts.Each {
		b.WriteString(m.commonestRules(room/4) + m.campaigns(room/4))
	}
	return b.String()
}

func (m *markdownReporter) commonestRules(room int) string {
	table := mdFolded("rule", "Commonest rules", mdHeader("Rule", "At worst", "Targets"))
	for _, r := range m.tally.commonestRules() {
		table.add(mdRow(mdCode(r.Rule), r.Worst.String(), number(r.Targets)))
	}
	text, _ := table.fit(room)
	return text
}

func (m *markdownReporter) campaigns(room int) string {
	table := mdFolded("campaign", "Campaigns", mdHeader("In common", "Targets"))
	for _, c := range first(m.tally.campaigns(), shownCampaigns) {
		names := mapped(first(c.Members, shownMembers), func(m member) string { return mdCode(m.Name) })
		table.add(mdRow(mdCode(c.Title()), strings.Join(names, ", ")))
	}
	text, _ := table.fit(room)
	return text
}

// mdDetails shares the room out, so that one target's flood cannot hide the next.
func mdDetails(targets []mdTarget, room int) string {
	var b strings.Builder
	for i, target := range targets {
		left := room - b.Len() - cutNoteBytes
		text := target.fit("###", max(left/(len(targets)-i), leastShare))
		if len(text) > left {
			b.WriteString(mdCutNote([]string{"the details of " + count(len(targets)-i, "target")}))
			break
		}
		b.WriteString(text)
	}
	return b.String()
}

func mdVerdict(verdict finding.Verdict) string { return verdictIcons[verdict] + " " + string(verdict) }

// mdFacts is a paragraph of short items, which are already Markdown.
func mdFacts(facts []string) string { return strings.Join(facts, " · ") + "\n\n" }

// mdVerdictRow sums up a report in a table of targets or parts.
func mdVerdictRow(r *finding.Report) string {
	var worst string
	if f, found := deciding(r); found {
		worst = mdCode(f.Rule) + " " + mdProse(text.Clip(f.Message, markdownName))
	}
	return mdRow(mdVerdict(r.Verdict()), mdCode(cmp.Or(r.Target.Source, ".")), worst)
}
