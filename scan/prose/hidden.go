package prose

import (
	"html"
	"sort"
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// hidingStyles keep an element off the screen. They are written without spaces.
var hidingStyles = []string{
	"display:none", "visibility:hidden", "font-size:0;", `font-size:0"`, "font-size:0p", "font-size:1px", "opacity:0;", `opacity:0"`,
	`"color:white`, `"color:#fff`, "color:transparent", "left:-999", "divhidden", "spanhidden", "<phidden",
}

// packStyle spells markup as hidingStyles does.
var packStyle = strings.NewReplacer(" ", "", "'", `"`).Replace

// isOutOfSight reports whether padding, a style or a link definition that
// serves as a comment keeps a place off the screen.
func isOutOfSight(s string, block text.Block, offset int) bool {
	const reach, wideScreen, tallScreen = 400, 120, 40
	before := s[max(offset-reach, 0):offset]
	if block.Kind != text.TableRow && (strings.Contains(before, strings.Repeat(" ", wideScreen)) || strings.Contains(before, strings.Repeat("\n", tallScreen))) {
		return true
	}
	markup := s[min(max(offset-reach, block.Start), offset):offset]
	if !strings.ContainsAny(markup, "<]") {
		return false
	}
	packed := strings.ToLower(packStyle(markup))
	return text.ContainsAny(packed, hidingStyles...) || text.ContainsAny(packed[strings.LastIndexByte(packed, '\n')+1:], "]:#(", `]:#"`, "]:<>(")
}

// decipher reads the text after each tag that names a cipher. Any text can be
// rotated or reversed, so the name is the only sign, and a model needs it too.
func (r *reader) decipher(blocks []text.Block) {
	for _, t := range r.tags {
		if t.Start < r.deciphered || !t.classes.meets(setOf(rot13, reverse)) || !r.isInWindow(&t) {
			continue
		}
		encoding := "reverse"
		if t.classes.has(rot13) {
			encoding = "rot13"
		}
		// What is enciphered may go on past the window.
		in := sort.Search(len(blocks), func(i int) bool { return blocks[i].End >= t.End })
		r.deciphered = blocks[min(in+1, len(blocks)-1)].End
		plain, _ := text.DecodePayload(encoding, r.text[t.End:r.deciphered])
		r.reveal(plain, text.Range{Start: t.End, End: r.deciphered})
	}
}

// decodeReferences reads the blocks that spell letters as "&#105;".
func (r *reader) decodeReferences(blocks []text.Block) {
	if !strings.Contains(r.text, "&#") {
		return
	}
	const fewestReferences = 4
	for _, block := range blocks {
		if s := block.Of(r.text); strings.Count(s, ";&#") >= fewestReferences {
			// Text that decodes to itself would be handed back without end.
			if plain := html.UnescapeString(s); plain != s {
				r.reveal(plain, block.Range)
			}
		}
	}
}

func (r *reader) reveal(plain string, at text.Range) {
	if text.IsReadable([]byte(plain)) && strings.ContainsFunc(plain, func(c rune) bool { return c == ' ' || isUnspaced(c) }) {
		r.facts.Passages = append(r.facts.Passages, r.passage.Revealed(plain, at.Start, at.End))
	}
}
