package secret

import (
	"regexp"
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// starsOrRune spares a star or two, which are likelier a pattern than a mask.
var starsOrRune = text.Lazy(`(?s)\*{3,}|.`)

// Covers reports whether a masked text reads as one that was stored, apart from
// what either has starred out. Another release may have masked more or less of it.
func Covers(masked, stored string) bool {
	if masked == stored || !strings.Contains(masked+stored, "***") {
		return masked == stored
	}
	pattern, err := regexp.Compile(`(?s)^` + starsOrRune().ReplaceAllStringFunc(masked, func(piece string) string {
		if strings.HasPrefix(piece, "***") {
			return ".+"
		}
		return `(?:` + regexp.QuoteMeta(piece) + `|\*)`
	}) + `$`)
	return err == nil && pattern.MatchString(stored)
}
