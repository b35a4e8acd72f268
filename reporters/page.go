package reporters

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
)

const (
	pipedWidth = 100
	// Narrower than minWidth nothing can be laid out; wider than maxWidth, prose
	// is hard to read.
	minWidth = 40
	maxWidth = 120

	indent = "  "
)

// A page lays text out for a terminal. What it is given is already escaped.
type page struct {
	theme
	Options
	width int
	text  bytes.Buffer
	// permalink is that of the target that is being written.
	permalink string
}

func newPage(opts Options) *page {
	return &page{theme: newTheme(opts.Color), Options: opts, width: min(max(cmp.Or(opts.Width, pipedWidth), minWidth), maxWidth)}
}

func (p *page) writeTo(w io.Writer) error {
	_, err := p.text.WriteTo(w)
	return err
}

// line writes its pieces as one line, however long.
func (p *page) line(pieces ...string) {
	p.text.WriteString(strings.TrimRight(strings.Join(pieces, ""), " "))
	p.text.WriteByte('\n')
}

// gap leaves one empty line, unless there is one already.
func (p *page) gap() {
	if !bytes.HasSuffix(p.text.Bytes(), []byte("\n\n")) {
		p.line()
	}
}

// heading opens a section.
func (p *page) heading(title string) {
	p.gap()
	p.line(p.strong(title), " ", p.faint(strings.Repeat("─", p.room(title+" "))))
	p.gap()
}

// room is the number of columns left on a line that starts with prefix.
func (p *page) room(prefix string) int { return max(p.width-lipgloss.Width(prefix), 1) }

// withRemark fills the rest of a line with the start of a remark, if that leaves enough to read.
func (p *page) withRemark(line, remark string) string {
	const leastWidth = 20
	if room := p.room(line); room >= leastWidth {
		return line + p.faint(clip(remark, room))
	}
	return line
}

// prose wraps text to hang from the end of prefix.
func (p *page) prose(prefix, text string, dress style) {
	p.hang(prefix, dressed(wrap(text, p.room(prefix)), dress))
}

// facts writes short items with dots between, and breaks lines only there.
func (p *page) facts(prefix string, items ...string) {
	p.hang(prefix, pack(items, p.faint(" · "), p.room(prefix)))
}

func (p *page) hang(prefix string, lines []string) {
	for _, line := range lines {
		p.line(prefix, line)
		prefix = spaces(lipgloss.Width(prefix))
	}
}

// limit is how many of n things to show, where most is enough unless verbose.
func (p *page) limit(n, most int) int {
	if p.Verbose {
		return n
	}
	return min(n, most)
}

// capped writes the items up to the limit, and then how many it left out.
func capped[T any](p *page, items []T, most int, prefix string, write func(T)) {
	shown := p.limit(len(items), most)
	for _, item := range items[:shown] {
		write(item)
	}
	p.more(prefix, len(items)-shown)
}

// verdictCell is a verdict as the first column of a list.
func (p *page) verdictCell(v finding.Verdict) string {
	return pad(p.verdicts[v](string(v)), len(finding.DoNotInstall)+2)
}

// badge is a verdict ahead of its target's name.
func (p *page) badge(v finding.Verdict) string { return p.badges[v](string(v)) + "  " }

// asides is facts in faint type.
func (p *page) asides(prefix string, items []string) { p.facts(prefix, dressed(items, p.faint)...) }

// more says how many things a cap left out, if any.
func (p *page) more(prefix string, n int) {
	if n > 0 {
		p.prose(prefix, "and "+number(n)+" more (--verbose)", p.faint)
	}
}

func (p *page) gradeLabel(grade finding.Severity) string {
	return p.grades[grade]("●", strings.ToUpper(grade.String())) + "  "
}

func (p *page) divider() {
	p.gap()
	p.line(p.faint(strings.Repeat("━", p.width)))
	p.gap()
}
