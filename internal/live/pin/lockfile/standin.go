package lockfile

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/crypto/argon2"

	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// A value that may not be written down has one of two stand-ins. Of a credential
// nothing is kept but secretMark, since any hash would confirm a guess; so rotating
// it is no change. What may be a plain value becomes a digest, so that no real change can hide.
const secretMark = "[secret]"

// digests spares a second derivation, as when the guard sees a list again.
var digests sync.Map

// digest is salted and slow, as the value may yet be a password. The salt says
// whose value it is and is not random, so that the same pins give the same bytes.
func digest(salt, value string) string {
	const passes, kibibytes, length = 2, 19 << 10, 16
	key := [2]string{salt, value}
	mark, ok := digests.Load(key)
	if !ok {
		mark = fmt.Sprintf("[argon2id:%x]", argon2.IDKey([]byte(value), []byte(FileName+"\x00"+salt), passes, kibibytes, 1, length))
		digests.Store(key, mark)
	}
	return fmt.Sprint(mark)
}

// sha256Mark is the fast digest, for a value that is too long to guess.
func sha256Mark(value string) string {
	sum := sha256.Sum256([]byte(value))
	return fmt.Sprintf("[sha256:%x]", sum[:16])
}

const referencePattern = `\$\{\{[^{}]*\}\}|\$\{[^{}]*\}|\{(?:env|file):[^{}]*\}|\B\$[A-Z_][A-Z0-9_]*\b`

var (
	reference = text.Lazy(referencePattern)
	openSlot  = text.Lazy(`(?:\[secret\]|\[(?:sha256|argon2id):\w+\])?(?:` + referencePattern + `)`)
)

// splitReferences parts a value into its own text, fallbacks included, and the variables that it refers to.
func splitReferences(value string) (literal, references string) {
	literal = reference().ReplaceAllStringFunc(value, func(ref string) string {
		name, fallback, hasFallback := strings.Cut(ref, ":-")
		references += name
		if hasFallback {
			references += "}"
		}
		return fallback
	})
	return literal, references
}

// replace puts a stand-in for each match.
func replace(s string, matches []secret.Match, standIn func(secret.Match) string) string {
	var b strings.Builder
	done := 0
	for _, m := range matches {
		b.WriteString(s[done:m.Start] + standIn(m))
		done = m.End
	}
	return b.String() + s[done:]
}
