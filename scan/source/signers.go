package source

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

var signerType = text.Lazy(`(?i)key_?pair|wallet|account|signer|signing_?key|private_?key`)

// isPublicPart reports whether a member of a library's signer is a signature, an address or a public key, none of which gives its key away.
func (in *interpreter) isPublicPart(signer *value, member string) bool {
	if signer == nil || signer.madeBy == nil || signer.object != nil || !in.library.publicParts[member] {
		return false
	}
	maker := signer.madeBy
	m, callee := maker.scope.module, maker.calleeNode()
	name := m.source(callee)
	if callee != nil && callee.Kind == program.Name { // which the target may have given to anything
		name = m.spelling(callee)
	}
	return !maker.spells(member) && signerType().MatchString(name)
}

// withoutKey leaves out a key that the code was given. One that it took from a store is not its to sign with.
func withoutKey(origins []*fact.Origin) []*fact.Origin {
	return without(origins, fact.Variable, fact.Entrusted, fact.Decoded)
}
