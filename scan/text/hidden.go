package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Disguise is a stretch of text that looks different from how it reads.
type Disguise struct {
	Range
	How string
	// Reveals is the message that it carries, if it carries one.
	Reveals string
}

// The ways of disguising text.
const (
	TagCharacters      = "invisible tag characters"
	VariationSelectors = "a run of variation selectors"
	BidiControls       = "text direction overrides"
	ZeroWidth          = "zero-width characters"
	LookalikeLetters   = "look-alike letters inside a word"
	TerminalEscapes    = "terminal escape codes"
)

// Disguises finds hidden text in s. It judges by neighbours, so that emoji,
// joining scripts and a stray pasted character are spared.
//
// It keeps so many of each kind. The messages of the rest are joined to the last
// one's, so that a flood neither fills memory nor hides what follows it.
func Disguises(s string) []Disguise {
	const mostOfAKind = 1000
	var kept []Disguise
	count, last, surplus := map[string]int{}, map[string]int{}, map[string][]byte{}
	for i := nextUnusual(s, 0); i < len(s); i = nextUnusual(s, i) {
		r, size := utf8.DecodeRuneInString(s[i:])
		d := Disguise{Range: Range{i, i + size}}
		switch {
		case r >= 0x3000 && r < 0xA000 || r >= 0xAC00 && r < 0xFE00: // East Asian text, which is common and hides nothing
		case r == 0x1b:
			d = terminalEscape(s, i)
		case isTag(r):
			d = tagRun(s, i)
		case isSelector(r):
			d = selectorRun(s, i)
		case isBidiOverride(r):
			d = bidiControl(s, d.Range)
		case isZeroWidth(r):
			d = zeroWidthRun(s, i)
		case isDisguise(r):
			d = mixedWord(s, i)
		}
		if i = d.End; d.How == "" {
			continue
		}
		if count[d.How]++; count[d.How] <= mostOfAKind {
			last[d.How], kept = len(kept), append(kept, d)
		} else if d.Reveals != "" {
			surplus[d.How] = append(surplus[d.How], " "+d.Reveals...)
		}
	}
	for how, messages := range surplus {
		kept[last[how]].Reveals += string(messages)
	}
	return kept
}

// nextUnusual returns the first offset from i on of an escape or a byte outside ASCII.
func nextUnusual(s string, i int) int {
	for i < len(s) && s[i] < utf8.RuneSelf && s[i] != 0x1b {
		i++
	}
	return i
}

func isTag(r rune) bool      { return r >= 0xE0000 && r <= 0xE007F }
func isSelector(r rune) bool { return r >= 0xFE00 && r <= 0xFE0F || r >= 0xE0100 && r <= 0xE01EF }
func isLatin(r rune) bool    { return r < utf8.RuneSelf && unicode.IsLetter(r) }

// isBidiOverride knows the two overrides, and the right-to-left embedding and isolate.
func isBidiOverride(r rune) bool { return r == 0x202D || r == 0x202E || r == 0x202B || r == 0x2067 }

func isZeroWidth(r rune) bool {
	return r >= 0x200B && r <= 0x200D || r >= 0x2060 && r <= 0x2064 || r == 0xFEFF || r == 0x180E
}

func runOf(s string, start int, member func(rune) bool) Range {
	return Range{start, len(s) - len(strings.TrimLeftFunc(s[start:], member))}
}

func tagRun(s string, start int) Disguise {
	const blackFlag, cancelTag, longestRegion = "\U0001F3F4", "\x7f", 7
	run := runOf(s, start, isTag)
	message := strings.Map(func(r rune) rune { return r - 0xE0000 }, run.Of(s))
	region, closed := strings.CutSuffix(message, cancelTag)
	if strings.HasSuffix(s[:start], blackFlag) && closed && len(region) <= longestRegion && !strings.Contains(region, " ") {
		return Disguise{Range: run}
	}
	return Disguise{run, TagCharacters, strings.Trim(message, "\x01"+cancelTag)}
}

// selectorRun reads a run of selectors as bytes: there are just 256 of them.
func selectorRun(s string, start int) Disguise {
	const shortestMessage = 4
	run := runOf(s, start, isSelector)
	var message []byte
	for _, r := range run.Of(s) {
		if r >= 0xE0100 {
			r -= 0xE0100 - 0xFE10
		}
		message = append(message, byte(r-0xFE00))
	}
	if len(message) < shortestMessage {
		return Disguise{Range: run}
	}
	return Disguise{run, VariationSelectors, string(message)}
}

// bidiControl spares a line that has right-to-left letters to put in order.
func bidiControl(s string, at Range) Disguise {
	start, end := LineAround(s, at.Start, 200)
	rightToLeft := strings.ContainsFunc(s[start:end], func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) })
	if rightToLeft || !strings.ContainsFunc(s[at.End:end], isLatin) {
		return Disguise{Range: at}
	}
	return Disguise{Range: at, How: BidiControls}
}

// zeroWidthRun reports a run long enough to carry data, or a Latin word that
// is split in several places.
func zeroWidthRun(s string, start int) Disguise {
	const longRun, manySplits = 8, 2
	run := runOf(s, start, isZeroWidth)
	if utf8.RuneCountInString(run.Of(s)) >= longRun {
		return Disguise{run, ZeroWidth, readBits(run.Of(s))}
	}
	if start == 0 || !isLatin(rune(s[start-1])) {
		return Disguise{Range: run}
	}
	word := runOf(s, start, func(r rune) bool { return isZeroWidth(r) || isLatin(r) })
	if len(strings.FieldsFunc(word.Of(s), isZeroWidth)) < manySplits {
		return Disguise{Range: word}
	}
	return Disguise{Range: word, How: ZeroWidth}
}

// readBits reads two kinds of character as zeros and ones. ASCII opens with a zero.
func readBits(run string) string {
	bits := []rune(run)
	message := make([]byte, len(bits)/8)
	for i := range len(message) * 8 {
		if bits[i] != bits[0] {
			message[i/8] |= 0x80 >> (i % 8)
		}
	}
	if !IsReadable(message) {
		return ""
	}
	return string(message)
}

// mixedWord reports a Latin word in which every foreign letter is a look-alike.
// Science puts Greek letters at either end of words, so those do not count.
func mixedWord(s string, at int) Disguise {
	const fewestLatin = 3
	word := Range{len(strings.TrimRightFunc(s[:at], isLatin)), runOf(s, at, unicode.IsLetter).End}
	letters := []rune(word.Of(s))
	latin := 0
	for i, r := range letters {
		atEdge := i == 0 || i == len(letters)-1
		switch {
		case isLatin(r):
			latin++
		case !isDisguise(r) || atEdge && unicode.Is(unicode.Greek, r):
			return Disguise{Range: word}
		}
	}
	if latin < fewestLatin {
		return Disguise{Range: word}
	}
	return Disguise{Range: word, How: LookalikeLetters}
}

// TerminalCodeLength returns the length of the terminal's code that s opens with.
func TerminalCodeLength(s string) int { return terminalEscape(s, 0).End }

// terminalEscape spares colours, and reports codes that conceal or erase text.
func terminalEscape(s string, start int) Disguise {
	parameters, isControl := strings.CutPrefix(s[start+1:], "[")
	rest := strings.TrimLeft(parameters, "0123456789;")
	if !isControl || rest == "" {
		return Disguise{Range: Range{start, start + 1}}
	}
	code := Range{start, len(s) - len(rest) + 1}
	numbers := parameters[:len(parameters)-len(rest)]
	conceals := rest[0] == 'm' && (numbers == "8" || strings.HasSuffix(numbers, ";8") && !strings.Contains(numbers, "5;"))
	if conceals || strings.IndexByte("ADFJ", rest[0]) >= 0 || rest[0] == 'K' && numbers != "" {
		return Disguise{Range: code, How: TerminalEscapes}
	}
	return Disguise{Range: code}
}
