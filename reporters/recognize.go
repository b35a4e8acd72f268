package reporters

import (
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

var reportStart = text.Lazy(`^(?:` + strings.Join([]string{
	`(?:VETTED|REVIEW|DO-NOT-INSTALL) (?:[^\n]*  | \S[^\n]*\n {8})|Summary ─|\s*0 targets`, // terminal
	nothingChanged,
	`\{\s*"schema":\s*\d+,\s*"tool":\s*\{\s*"name":\s*"vetgate"`,                           // JSON
	`(?s:\{.{0,300}"driver":\s*\{[^{]{0,200}"name":\s*"vetgate")`,                          // SARIF
	`## \S+ (?:VETTED|REVIEW|DO-NOT-INSTALL): |## No targets\s+<sub>vetgate `,              // Markdown
	`(?s:<!doctype html>.{0,900}<title>[^<]*vetgate report</title>)`,                       // HTML
	`(?s:\{.{0,200}"bomFormat":\s*"CycloneDX".{0,200}"tools":.{0,100}"name":\s*"vetgate")`, // CycloneDX
}, "|") + `)`)

// IsReport reports whether a file that starts with head, 4 KiB or all of it, is a report in any format.
func IsReport(head []byte) bool { return reportStart().MatchString(text.Decode(head)) }
