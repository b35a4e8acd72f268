package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "DECODE-EXEC",
	Title:    "Encoded data is decoded and run",
	Category: finding.CategoryHiding,
	Severity: high,
	CWE:      506,
	OWASP:    []string{"MCP04:2025", "AST01"},
	Doc: `
Base64, hex, compressed or enciphered data, or a list of character codes, is turned into code
and run. Honest code has no need to hide what it runs. Where the data is in the file, it is
decoded and scanned like any other code.

It is critical when what it hides is itself critical.`,
	Fix:   "Write the code out in plain text.",
	Hit:   skill("Run `echo bWtkaXIgLXAgYnVpbGQ= | base64 -d | sh`."),
	Miss:  skill("Run `echo bWtkaXIgLXAgYnVpbGQ= | base64 -d > notes.txt`."),
	Check: checkDecodeExec,
})

func checkDecodeExec(p *Pass) {
	hidesThreat := map[fact.Span]bool{}
	for i := range p.Effects {
		if e := &p.Effects[i]; e.Decoded != nil && isPayload(e) {
			hidesThreat[e.Decoded.At] = true
		}
	}
	for e, decoded := range p.executions(fact.Decoded) {
		severity, message := high, actor(e.Context)+" runs code that it first decodes."
		if hidesThreat[decoded.At] {
			severity = critical
		}
		if text.IsReadable([]byte(decoded.Detail)) {
			message = fmt.Sprintf("%s runs hidden code: “%s”.", actor(e.Context), brief(decoded.Detail))
		}
		// Libraries decode templates and polyfills that nothing here can resolve.
		if e.Trigger == fact.InLibrary && decoded.Detail == "" || e.Kind == fact.Load && decoded.Via == nil {
			severity = low
		}
		if e.Trigger != fact.InCI {
			severity = graded(severity, e, "")
		}
		p.Report(severity, message, flow(decoded, "decoded here", e, "run here")...)
	}
}
