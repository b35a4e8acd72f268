package fact

import (
	"slices"
	"strings"
)

// An Origin is where a piece of data comes from.
type Origin struct {
	Kind OriginKind
	At   Span
	// Detail is a variable's name, a path, a URL, or the decoded text.
	Detail string
	// Via is the place where the data was saved to a file and later picked up.
	Via *Span
	// Guessed is set if the data got here by a step that was assumed, and not seen.
	Guessed bool
}

// OriginKind names a source of data.
type OriginKind uint8

// The kinds of origin.
const (
	ToolInput   OriginKind = iota
	Variable               // one named environment variable
	Environment            // all of them
	DotEnv                 // a whole .env file
	Credential             // a credential store
	Personal               // browsing or shell history, mail, messages
	FileData               // any other file
	ChosenFile             // a file whose path a tool's input chooses
	SweptFile              // a file found by walking a folder
	Listing                // names found by walking a folder
	Download               // the body of a response
	Peer                   // whatever the other end of a raw socket says
	Decoded                // base64, hex, compressed or enciphered data, made plain
	Machine                // host name, user, processes, addresses
	Captured               // keys, clipboard or screen
	Session                // what a client tells a hook: prompts, commands, results
	Entrusted              // a wallet's key that a caller passes, or a password that is typed
	Clock                  // the date
	Lost                   // stands for what a reader knew, and had no room to keep: see [Loss]
)

// The Details of a Peer that connects to a listening socket, and to one that only this machine can reach.
const (
	AnyCaller   = "any caller"
	LocalCaller = "a local caller"
)

// DigestOf opens the Detail of a fact about the machine that has been hashed.
const DigestOf = "a digest of "

// OriginKinds is a set of kinds of origin.
type OriginKinds uint32

// Has reports whether the set holds kind.
func (s OriginKinds) Has(kind OriginKind) bool { return s&(1<<kind) != 0 }

// KindsOf returns the kinds of data among origins, which a loss is not.
func KindsOf(origins []*Origin) OriginKinds {
	var set OriginKinds
	for _, o := range origins {
		set |= 1 << o.Kind
	}
	return set &^ (1 << Lost)
}

// Find returns the first origin of one of the kinds, or nil. A sure one comes before a guess.
func Find(origins []*Origin, kinds ...OriginKind) (found *Origin) {
	for _, o := range origins {
		switch {
		case !slices.Contains(kinds, o.Kind):
		case !o.Guessed:
			return o
		case found == nil:
			found = o
		}
	}
	return found
}

// AsGuesses returns the origins, with those that a flow could block for marked as guesses.
func AsGuesses(origins []*Origin) []*Origin {
	guesses := slices.Clone(origins)
	for i, o := range origins {
		if !o.Guessed && o.Kind != ToolInput && o.Kind != Variable && o.Kind != FileData && o.Kind != Lost {
			guess := *o
			guess.Guessed, guesses[i] = true, &guess
		}
	}
	return guesses
}

// Union merges two lists of origins, and changes neither. It keeps a few of
// each kind, so that lists stay short and no kind can crowd out another. One
// that could have changed a verdict leaves a [Loss] in its place.
func Union(a, b []*Origin) []*Origin {
	if len(a) == 0 {
		return b
	}
	merged := slices.Clip(a)
	for i, candidate := range b {
		// One list is often the other, or was made from it.
		if i < len(a) && a[i] == candidate {
			continue
		}
		if kept := admit(merged, candidate); kept != nil {
			merged = append(slices.Grow(merged, len(b)-i), kept)
		}
	}
	return slices.Clip(merged)
}

// admit returns what to add to origins for a candidate: itself, a loss, or nil.
func admit(origins []*Origin, candidate *Origin) *Origin {
	const room, roomForTelling = 8, 48
	count := 0
	for _, o := range origins {
		if o.Kind == candidate.Kind {
			if count++; o == candidate || o.Detail == candidate.Detail && (candidate.Guessed || !o.Guessed) {
				return nil
			}
		}
	}
	if count < room {
		return candidate
	}
	switch loss := candidate.loss(); {
	case loss == "":
		return nil
	case count < roomForTelling && (loss == LostSecret || candidate.Kind == FileData):
		return candidate
	default:
		return admit(origins, loss.Origin())
	}
}

// loss says what goes with an origin whose Detail a rule may turn on. For the rest, any of the kind will do.
func (o *Origin) loss() Loss {
	switch o.Kind {
	case Download, FileData, Decoded:
		return LostSource
	case Credential, Personal:
		return LostSecret
	case Variable:
		if strings.Contains(o.Detail, "KEY") || strings.Contains(o.Detail, "TOKEN") || strings.Contains(o.Detail, "SECRET") {
			return LostSecret
		}
	default:
	}
	return ""
}
