package reporters

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// A browser stays usable with this much on a page.
const (
	maxCards     = 1000
	maxCardBytes = 24 << 20
)

var (
	//go:embed html/*.tmpl
	htmlFiles embed.FS
	//go:embed html/style.css
	htmlStyle string
	//go:embed html/filter.js
	filterScript string
	//go:embed html/copy.js
	copyScript string

	htmlTemplates = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(cardFunctions).ParseFS(htmlFiles, "html/*.tmpl"))
	})
)

// htmlReporter writes one page that needs no other file. It renders a card for
// each report and part as it comes, and keeps the worst until Close.
type htmlReporter struct {
	w     io.Writer
	opts  Options
	tally tally
	cards shortlist[template.HTML]
	// asGate gives every target an outcome, as a command always has.
	asGate bool
}

// htmlPage is what surrounds the cards.
type htmlPage struct {
	Version, Policy  string
	Style            template.CSS
	Script           template.JS
	Targets, Omitted int
	// Undecided is counted in a run over many targets. Nothing says why such a run has none.
	Undecided int
	Nothing   string
	Verdicts  []verdictCount
	Apart     []string
	Rules     []ruleCount
	Campaigns []campaign
	Cards     []template.HTML
}

func newHTMLReporter(w io.Writer, opts Options) *htmlReporter {
	return &htmlReporter{w: w, opts: opts, cards: shortlist[template.HTML]{maxItems: maxCards, maxBytes: maxCardBytes}}
}

// WriteCards writes the cards of a report and its parts, for a page that has [CardStyle] and [CardScript].
func WriteCards(w io.Writer, report *finding.Report) error {
	h := newHTMLReporter(w, Options{Decidable: true})
	h.asGate = true
	if err := h.addCards(report, ""); err != nil {
		return err
	}
	return htmlTemplates().ExecuteTemplate(w, "cards", h.cards.asOffered())
}

// CardStyle is the style sheet of the HTML report.
func CardStyle() string { return htmlStyle }

// CardScript works the buttons of the cards.
func CardScript() string { return copyScript }

func (h *htmlReporter) Add(report *finding.Report) error {
	h.tally.add(report)
	return h.addCards(report, "")
}

func (h *htmlReporter) addCards(report *finding.Report, parent string) (err error) {
	rank := report.Verdict().Rank()
	if h.opts.Each {
		rank = urgency(report)
	}
	h.cards.offer(rank, func() (template.HTML, int) {
		card := cardOf(report)
		card.Parent, card.Open, card.Gated = parent, !h.opts.Each, isCommand(report) || h.asGate && parent == ""
		if parent == "" {
			card.Decisions = decisionsOn(report, h.opts, true)
		}
		var html strings.Builder
		err = htmlTemplates().ExecuteTemplate(&html, "card", card)
		return template.HTML(strings.Clone(html.String())), html.Len()
	})
	for i := range report.Parts {
		err = errors.Join(err, h.addCards(&report.Parts[i], text.Clip(escape(report.Target.Source), cardText)))
	}
	return err
}

func (h *htmlReporter) Close() error {
	// A browser hashes what it parsed, and it parses CRLF as LF.
	style, script := strings.ReplaceAll(htmlStyle, "\r\n", "\n"), strings.ReplaceAll(copyScript+filterScript, "\r\n", "\n")
	page := htmlPage{
		Version: escape(h.opts.Version),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'",
			cspHash(style), cspHash(script)),
		Style:    template.CSS(style),
		Script:   template.JS(script),
		Targets:  h.tally.targets,
		Omitted:  h.cards.omitted(),
		Verdicts: h.tally.byVerdict(),
		Apart:    setApart(h.tally.waived, h.tally.baselined),
		Cards:    h.cards.asOffered(),
	}
	if h.opts.Each {
		page.Cards, page.Rules = h.cards.highestFirst(), h.tally.commonestRules()
		page.Campaigns, page.Undecided = first(h.tally.campaigns(), cardItems), h.tally.undecided
	}
	if h.opts.Changes && h.tally.targets == 0 {
		page.Nothing = nothingChanged
	}
	out := bufio.NewWriter(h.w)
	return cmp.Or(htmlTemplates().ExecuteTemplate(out, "page", page), out.Flush())
}

// cspHash lets a Content-Security-Policy allow this inline text and no other.
func cspHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
