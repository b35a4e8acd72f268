package fingerprints

import (
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
)

const (
	mostEdits = 2
	// shortest is the length below which honest names are a letter apart.
	shortest = 5
	digits   = "0123456789"
)

// isNear allows one edit, or two in a long name. The "mcp-server" that so many
// share does not make a name long. Short names are all near one another, so
// there it takes a slip of the fingers, or an edit to the shared part.
func isNear(name, known string) bool {
	const short, long = 6, 16
	if len(known) < shortest || !mayBeNear(name, known) || isRenumbered(name, known) || areBuildsOfOne(name, known) {
		return false
	}
	distinctive := withoutSharedParts(known)
	switch edits := edlib.OSADamerauLevenshteinDistance(name, known); {
	case len(distinctive) >= long:
		return edits <= mostEdits
	case len(distinctive) >= short:
		return edits <= 1
	default:
		inSharedPart := distinctive != known && slices.Contains(strings.Split(name, "-"), distinctive)
		return edits <= 1 && (inSharedPart || isSlip(name, known))
	}
}

// isNearSibling is isNear for what follows one scope, where even a short name has few neighbours.
func isNearSibling(name, known string) bool {
	return isNear(name, known) || withoutSeparators(name) == withoutSeparators(known) ||
		len(known) < shortest && edlib.OSADamerauLevenshteinDistance(name, known) <= 1 && isSlip(name, known)
}

// mayBeNear rules out, cheaply, what is too far.
func mayBeNear(name, known string) bool {
	return max(len(name)-len(known), len(known)-len(name)) <= mostEdits && unshared(name, known) <= 2*mostEdits
}

// isRenumbered reports whether names differ only by their final numbers, as builds for two versions of CUDA do.
func isRenumbered(name, known string) bool {
	stem := strings.TrimRight(name, digits)
	return stem != name && stem != known && stem == strings.TrimRight(known, digits)
}

// IsOtherWord reports whether a name has one letter in the place of another, as
// tslint has, rather than a letter that is swapped, doubled, added or left out.
func IsOtherWord(name, known string) bool { return len(name) == len(known) && !isSlip(name, known) }

// isSlip reports whether an edit swaps two letters, doubles one, or puts a digit for its twin.
func isSlip(name, known string) bool {
	return unshared(name, known) == 0 || outline(name) == outline(known)
}

var withoutSharedParts = strings.NewReplacer("mcp-", "", "-mcp", "", "server-", "", "-server", "").Replace

// outline is a name without its doubled letters, and its digits that pass for letters.
func outline(name string) string { return string(slices.Compact([]byte(asLetters(name)))) }

var asLetters = strings.NewReplacer("0", "o", "1", "l").Replace

// unshared counts the letters that one name has and the other lacks. It is a
// cheap lower bound on twice their distance.
func unshared(a, b string) int {
	var counts [32]int
	for i := range len(a) {
		counts[a[i]%32]++
	}
	for i := range len(b) {
		counts[b[i]%32]--
	}
	total := 0
	for _, n := range counts {
		total += max(n, -n)
	}
	return total
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "", ".", "").Replace
