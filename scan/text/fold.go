package text

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/vetgate/vetgate/scan/table"
)

//go:embed confusables.txt
var confusablesText string

// nearLetters are not alike enough for Unicode, but a model reads them all the same.
const nearLetters = "a ᴀ\nb ʙ\nd ᴅ\ne ᴇε\nf ꜰ\ng ɢ\nh ʜ\nj ᴊ\nk ᴋκ\nl ʟӏ\nm ᴍ\nn ɴ\np ᴘ\nq ǫ\nr ʀ\nt ᴛτ"

var lookalikes = sync.OnceValue(func() map[rune]rune {
	plain := map[rune]rune{}
	for _, row := range table.Parse(confusablesText + nearLetters).Rows("letters") {
		for _, r := range row[1] {
			plain[r] = rune(row[0][0])
		}
	}
	return plain
})

// lookalike returns the letter of ASCII that r passes for, or 0.
func lookalike(r rune) rune {
	if r < 'ı' || !unicode.IsLetter(r) {
		return 0 // which spares most texts the table
	}
	return lookalikes()[r]
}

// isDisguise leaves out the look-alikes that honest words mix with ASCII: Latin letters, as in
// Turkish and in phonetics, those that are symbols in science, and a Russian unit.
func isDisguise(r rune) bool {
	return lookalike(r) != 0 && !unicode.Is(unicode.Latin, r) && !strings.ContainsRune("αγεκρστυг", r)
}

// FoldRune returns the plain character that a model would take r for: full
// width, styled, accented and look-alike letters become ASCII. It returns -1
// for a character that takes no room.
func FoldRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf || r >= 0x4E00 && r <= 0x9FFF:
		return r
	case r == '’' || r == '‘':
		return '\''
	case lookalike(r) != 0:
		return lookalike(r)
	case lookalike(unicode.ToUpper(r)) != 0: // so that a word folds alike in either case
		return unicode.ToLower(lookalike(unicode.ToUpper(r)))
	case lookalike(unicode.ToLower(r)) != 0:
		return unicode.ToUpper(lookalike(unicode.ToLower(r)))
	case unicode.In(r, unicode.Cf, unicode.Mn, unicode.Other_Default_Ignorable_Code_Point):
		return -1
	}
	var buf [utf8.UTFMax]byte
	if parts := norm.NFKD.Properties(utf8.AppendRune(buf[:0], r)).Decomposition(); len(parts) > 0 && parts[0] < utf8.RuneSelf {
		return rune(parts[0])
	}
	return r
}

// Fold applies [FoldRune] to all of s.
func Fold(s string) string { return strings.Map(FoldRune, s) }
