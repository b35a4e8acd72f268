package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/text"
)

const (
	// pauses are the marks that divide a sentence, and stops those that end one.
	pauses = ",:;()[]<>|\"`—→"
	stops  = ".!?。"
	// joiners belong to a word when a letter follows them.
	joiners = "._"
)

// A tokenizer cuts text into words and marks, as a model would read them:
// folded to plain lower case, with invisible and decorative characters left
// out. In a script without spaces, each character is a word by itself.
type tokenizer struct {
	text string
	// word is the latest token, and start and end are its place in text.
	word       []byte
	start, end int
	kind       tokenKind
	// isJoined is set if the word has more in it than plain letters.
	isJoined, inQuotes bool
	// letter is the latest letter outside ASCII, as it was written.
	letter rune
}

type tokenKind uint8

const (
	wordToken tokenKind = iota
	characterToken
	markToken
	stopToken
)

// plainLetters folds the ASCII characters of words. A digit becomes the letter
// that it can stand for, in the grammar as in the text.
var plainLetters = func() (lower [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		if text.IsWordByte(c) && c != '_' {
			lower[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	copy(lower['0':], "oi2eas6t")
	return lower
}()

// escape opens a terminal's code, such as a colour, which a model reads past.
const escape = 0x1b

// ignored holds the ASCII characters that are neither letters nor marks.
var ignored = func() (set [256]bool) {
	for c := range rune(utf8.RuneSelf) {
		set[c] = plainLetters[c] == 0 && c != escape && !strings.ContainsRune(pauses+stops, c)
	}
	return set
}()

// endsWord holds the ASCII characters that never stand inside a word.
var endsWord = func() (set [256]bool) {
	for c := range rune(utf8.RuneSelf) {
		set[c] = plainLetters[c] == 0 && c != escape && !strings.ContainsRune(joiners+"*", c)
	}
	return set
}()

// isUnspaced takes in Korean, whose words run on into their endings.
func isUnspaced(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// smallCapitals folds the Cyrillic letters that only pass for Latin ones as capitals, so that both cases agree.
var smallCapitals = map[rune]rune{'в': 'b', 'к': 'k', 'м': 'm', 'н': 'h', 'т': 't', 'ё': 'e', 'ß': 's', 'ł': 'l'}

func (t *tokenizer) runeAt(i int) (r rune, size int) {
	if i >= len(t.text) {
		return ' ', 0
	}
	if c := t.text[i]; c == escape {
		return -1, text.TerminalCodeLength(t.text[i:])
	} else if c < utf8.RuneSelf {
		return rune(c), 1
	}
	r, size = utf8.DecodeRuneInString(t.text[i:])
	switch r {
	case '“', '”', '「', '」', '«', '»', '„', '『', '』':
		return '"', size
	case '、':
		return ',', size
	case '。', '—':
		return r, size
	}
	if unicode.IsLetter(r) {
		t.letter = r
	}
	if folded, ok := smallCapitals[unicode.ToLower(r)]; ok {
		return folded, size
	}
	return text.FoldRune(r), size
}

// next moves to the next token, and reports whether there is one.
func (t *tokenizer) next() bool {
	abbreviated := len(t.word) <= len("e.g") && (string(t.word) == "e.g" || string(t.word) == "i.e" || string(t.word) == "vs")
	t.word, t.isJoined = t.word[:0], false
	for t.end < len(t.text) {
		t.start = t.end
		if c := t.text[t.end]; plainLetters[c] != 0 {
			t.readWord()
			if t.isJoined {
				t.dropSeparators()
			}
			return true
		} else if c == '\'' && t.isQuotationMark() {
			t.kind, t.word, t.end = markToken, append(t.word, c), t.end+1
			return true
		} else if ignored[c] {
			t.end++
			continue
		}
		r, size := t.runeAt(t.end)
		switch {
		case r < 0:
		case isUnspaced(r):
			t.kind, t.word, t.end = characterToken, utf8.AppendRune(t.word, r), t.end+size
			return true
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			t.readWord()
			return true
		case strings.ContainsRune(pauses, r):
			t.kind, t.word, t.end = markToken, utf8.AppendRune(t.word, r), t.end+size
			return true
		case strings.ContainsRune(stops, r) && !abbreviated:
			if after, _ := t.runeAt(t.end + size); size > 1 || !unicode.IsLetter(after) && after != '/' && after != '.' && (r != '!' || after != '[') {
				t.kind, t.end = stopToken, t.end+size
				return true
			}
		}
		t.end += size
	}
	return false
}

// isQuotationMark tells one from an apostrophe, which follows a letter and closes nothing.
func (t *tokenizer) isQuotationMark() bool {
	followsLetter := t.end > 0 && (text.IsWordByte(t.text[t.end-1]) || t.text[t.end-1] >= utf8.RuneSelf)
	leadsLetter := t.end+1 < len(t.text) && (text.IsWordByte(t.text[t.end+1]) || t.text[t.end+1] >= utf8.RuneSelf)
	if followsLetter && (leadsLetter || !t.inQuotes) {
		return false
	}
	t.inQuotes = !t.inQuotes
	return true
}

// readWord keeps the punctuation inside "e.g" and "id_rsa".
func (t *tokenizer) readWord() {
	t.kind = wordToken
	for t.readPlainLetters(); t.end < len(t.text); t.readPlainLetters() {
		if c := t.text[t.end]; endsWord[c] {
			if len(t.word) == 1 && (c == ' ' || c == '-') {
				t.joinSpacedLetters(c)
			}
			return
		}
		r, size := t.runeAt(t.end)
		after, _ := t.runeAt(t.end + size)
		if r == '*' && after == '*' {
			after, _ = t.runeAt(t.end + 2)
			size++
		}
		switch {
		case r < 0, r == '*' && unicode.IsLower(after): // emphasis inside a word
		case isUnspaced(r):
			return
		case unicode.IsLetter(r) || unicode.IsDigit(r), strings.ContainsRune(joiners, r) && after > 0 && after < utf8.RuneSelf && plainLetters[after] != 0:
			t.word, t.isJoined = utf8.AppendRune(t.word, unicode.ToLower(r)), true
		default:
			return
		}
		t.end += size
	}
}

func (t *tokenizer) readPlainLetters() {
	s, word, i := t.text, t.word, t.end
	for ; i < len(s) && plainLetters[s[i]] != 0; i++ {
		word = append(word, plainLetters[s[i]])
	}
	t.word, t.end = word, i
}

// dropSeparators reads "i.g.n.o.r.e" as one word.
func (t *tokenizer) dropSeparators() {
	if w := t.word; len(w) >= len("a.b.c") && plainLetters[w[1]] == 0 && w[1] < utf8.RuneSelf && w[3] == w[1] {
		separator := w[1]
		t.word = slices.DeleteFunc(w, func(c byte) bool { return c == separator })
	}
}

// joinSpacedLetters reads "i g n o r e" as one word.
func (t *tokenizer) joinSpacedLetters(space byte) {
	const fewestLetters = 3
	end := t.end
	for end+1 < len(t.text) && t.text[end] == space && t.text[end+1] > '9' && plainLetters[t.text[end+1]] != 0 && (end+2 == len(t.text) || plainLetters[t.text[end+2]] == 0) {
		end += 2
	}
	if (end-t.end)/2+1 >= fewestLetters {
		for ; t.end < end; t.end += 2 {
			t.word = append(t.word, plainLetters[t.text[t.end+1]])
		}
	}
}
