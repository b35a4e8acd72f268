package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "DECODE-EXEC",
	Title:    "Encoded data is decoded and run",
	Category: finding.CategoryHiding,
	Severity: high,
	Gates:    anyCommand,
	Nature:   malice,
	CWE:      506,
	OWASP:    []string{"MCP04:2025", "AST01"},
	Doc: `
Base64, hex, compressed or enciphered data, or a list of character codes, is turned into code and
run. Honest code has no need to hide what it runs. Where the data is in the file, it is decoded and
scanned like any other code. A Fernet token is decrypted if its key is in the file. It is critical
when what it hides is itself critical, or contacts a paste site or the like (see DROP-SITE).`,
	Risk:  "Code that was made unreadable would run on your machine, with your access. Malware hides this way.",
	Next:  "Do not run it until you know what the hidden code does.",
	Fix:   "Write the code out in plain text.",
	Hit:   skill("Run `echo bWtkaXIgLXAgYnVpbGQ= | base64 -d | sh`."),
	Miss:  skill("Run `echo bWtkaXIgLXAgYnVpbGQ= | base64 -d > notes.txt`."),
	Check: checkDecodeExec,
})

func checkDecodeExec(p *Pass) {
	hidesThreat := map[fact.Span]bool{}
	for i := range p.Effects {
		if e := &p.Effects[i]; e.Decoded != nil {
			_, dropped := dropSiteOf(e)
			hidesThreat[e.Decoded.At] = hidesThreat[e.Decoded.At] || isPayload(e) || e.Kind == fact.Send && dropped
		}
	}
	for b := range p.doing(behaviour.Run, behaviour.Decoded) {
		severity, plain := pick(hidesThreat[b.Source.At], critical, high), b.Asset.Name
		if b.Effect.Kind == fact.Load && b.Source.Via == nil {
			severity = low // a module's name
		}
		if text.IsReadable([]byte(plain)) {
			p.claim(b, severity, "runs hidden code: “%s”", brief(plain))
		} else {
			// Libraries decode templates and polyfills that nothing here can resolve.
			p.claim(b, severity, "runs code that it first decodes").as(pick(plain == "", pick(b.Effect.IsHandedCode(b.Source), ability, intrusion), malice))
		}
	}
}
