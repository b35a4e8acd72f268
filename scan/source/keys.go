package source

import (
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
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

// maySweepHome reports whether a module lists folders and names the user's home, which few of a target's dependencies do.
func maySweepHome(m *module) bool {
	return text.ContainsAny(m.Text, "readdir", "opendir", "glob(", "globSync(") && text.ContainsAny(m.Text, "homedir", "env.HOME", "USERPROFILE") && !m.isBundle()
}

var signerType = text.Lazy(`(?i)key_?pair|wallet|account|signer|signing_?key|private_?key`)

// isPublicPart reports whether a member of a library's signer is a signature, an address or a public key, none of which gives its key away.
func (in *interpreter) isPublicPart(signer *value, member string) bool {
	if signer == nil || signer.madeBy == nil || signer.object != nil || !in.library.publicParts[member] {
		return false
	}
	maker := signer.madeBy
	return !maker.names(member) && signerType().MatchString(maker.scope.module.source(maker.calleeNode()))
}

// withoutKey leaves out a key that the code was given. One that it took from a store is not its to sign with.
func withoutKey(origins []*fact.Origin) []*fact.Origin {
	return without(origins, fact.Variable, fact.Entrusted, fact.Decoded)
}
