package source

import (
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/text"
)

var namedVariable = text.Lazy(`process\.env(?:\.|\[["'])(\w+)`)

// mayTakeKey reports whether a module holds an address and reads a known vendor's key. That is
// all that a stealer needs, and few of a target's dependencies have both.
func mayTakeKey(m *module) bool {
	if m.isBundle() || !strings.Contains(m.Text, "://") {
		return false
	}
	for _, match := range namedVariable().FindAllStringSubmatch(m.Text, -1) {
		if _, isKnown := fingerprints.VendorOfKey(match[1]); isKnown {
			return true
		}
	}
	return false
}
