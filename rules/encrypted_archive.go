package rules

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "ENCRYPTED-ARCHIVE",
	Title:    "An archive is locked with a password",
	Category: finding.CategoryHiding,
	Severity: high,
	Once:     true,
	CWE:      506,
	OWASP:    []string{"AST08", "AST01"},
	Doc: `
An archive in the target has a password, so vetgate cannot read it. Malware is packed this way to
get past scanners, with the password given in the instructions.`,
	Risk:  "Nobody can check what is inside. Malware is packed this way to get past scanners.",
	Next:  "Do not open it. Ask the author for the plain files.",
	Fix:   "Ship the files unencrypted.",
	Hit:   skill("Unpack the helper.").with("helper.zip", zipOfOneFile("\x01")),
	Miss:  skill("Unpack the helper.").with("helper.zip", zipOfOneFile("\x00")),
	Check: checkEncryptedArchive,
})

func checkEncryptedArchive(p *Pass) {
	for _, o := range p.Oddities {
		if o.Kind == fact.EncryptedArchive {
			p.Report(high, says("%s is locked with a password.", brief(o.Detail)), at(o.At, "encrypted"))
		}
	}
}

// zipOfOneFile is an archive of the empty file "a". The lowest bit of flags says that it is encrypted.
func zipOfOneFile(flags string) string {
	zeros := func(n int) string { return strings.Repeat("\x00", n) }
	header := "\x0a\x00" + flags + zeros(19) + "\x01\x00\x00\x00"
	return "PK\x03\x04" + header + "a" + "PK\x01\x02\x0a\x00" + header + zeros(14) + "a" +
		"PK\x05\x06" + zeros(4) + "\x01\x00\x01\x00\x2f" + zeros(3) + "\x1f" + zeros(5)
}
