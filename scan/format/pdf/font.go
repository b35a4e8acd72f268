package pdf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/encoding/charmap"
)

// A font turns the codes of a string into letters, and says how wide each is.
type font struct {
	codeBytes int
	// letters overrides base, which is nil if the codes mean nothing by themselves.
	letters map[int]string
	base    *charmap.Charmap
	// Widths are in thousandths of the font's height, times scale.
	widths            map[int]float64
	usualWidth, scale float64
}

// entryCost is what one code of a font takes from the budget.
const entryCost = 16

func (f *font) glyph(code int) (letters string, width float64) {
	letters, ok := f.letters[code]
	if !ok && f.base != nil && code >= ' ' {
		letters = string(f.base.DecodeByte(byte(code)))
	}
	return letters, cmp.Or(f.widths[code], f.usualWidth) * f.scale
}

func codeOf(bytes string) (code int) {
	for i := range min(len(bytes), 3) {
		code = code<<8 | int(bytes[i])
	}
	return code
}

func (r *reader) font(o types.Object) *font {
	ref, isRef := o.(types.IndirectRef)
	if f := r.fonts[ref.ObjectNumber.Value()]; isRef && f != nil {
		return f
	}
	d := r.dict(o)
	f := &font{codeBytes: 1, letters: map[int]string{}, base: charmap.Windows1252, widths: map[int]float64{}, usualWidth: 500, scale: 0.001}
	if r.spend(entryCost); isRef {
		r.fonts[ref.ObjectNumber.Value()] = f
	}
	if matrix := r.array(d["FontMatrix"]); len(matrix) > 0 {
		f.scale = r.number(matrix[0])
	}
	if inner := r.array(d["DescendantFonts"]); len(inner) > 0 {
		f.codeBytes, f.base, f.usualWidth = 2, nil, cmp.Or(r.number(r.dict(inner[0])["DW"]), 1000)
		r.readWidthRanges(f, r.array(r.dict(inner[0])["W"]))
	}
	r.readWidths(f, int(r.number(d["FirstChar"])), r.array(d["Widths"]))
	r.readEncoding(f, d["Encoding"])
	r.readUnicodeMap(f, r.content(d["ToUnicode"]))
	return f
}

func (r *reader) readWidths(f *font, first int, widths types.Array) {
	for i := 0; i < len(widths) && r.spend(entryCost); i++ {
		f.widths[first+i] = r.number(widths[i])
	}
}

// readWidthRanges reads runs of "FIRST [WIDTH ...]" and "FIRST LAST WIDTH".
func (r *reader) readWidthRanges(f *font, runs types.Array) {
	for ; len(runs) >= 2; runs = runs[2:] {
		first := int(r.number(runs[0]))
		if widths := r.array(runs[1]); widths != nil || len(runs) == 2 {
			r.readWidths(f, first, widths)
			continue
		}
		for code := first; code <= int(r.number(runs[1])) && r.spend(entryCost); code++ {
			f.widths[code] = r.number(runs[2])
		}
		runs = runs[1:]
	}
}

func (r *reader) readEncoding(f *font, encoding types.Object) {
	if f.base != nil && cmp.Or(r.name(encoding), r.name(r.dict(encoding)["BaseEncoding"])) == "MacRomanEncoding" {
		f.base = charmap.Macintosh
	}
	code := 0
	for _, item := range r.array(r.dict(encoding)["Differences"]) {
		if name := r.name(item); name == "" {
			code = int(r.number(item))
		} else if r.spend(entryCost) {
			f.letters[code] = glyphNamed(name)
			code++
		}
	}
}

// asciiNames are those of the printable characters that are no letters, in the order of asciiSigns.
var asciiNames = strings.Fields(`space exclam quotedbl numbersign dollar percent ampersand quotesingle parenleft parenright
	asterisk plus comma hyphen period slash zero one two three four five six seven eight nine colon semicolon less equal greater question at
	bracketleft backslash bracketright asciicircum underscore grave braceleft bar braceright asciitilde quoteright quoteleft minus`)

const asciiSigns = " !\"#$%&'()*+,-./0123456789:;<=>?@[\\]^_`{|}~''-"

func glyphNamed(name string) string {
	if i := slices.Index(asciiNames, name); i >= 0 {
		return asciiSigns[i : i+1]
	}
	if code, err := strconv.ParseUint(strings.TrimPrefix(name, "uni"), 16, 16); err == nil && len(name) == len("uni0000") {
		return string(rune(code))
	}
	if len(name) == 1 || slices.Contains([]string{"ff", "fi", "fl", "ffi", "ffl"}, name) {
		return name
	}
	return ""
}

// readUnicodeMap reads the map by which a font says what its codes mean.
func (r *reader) readUnicodeMap(f *font, content string) {
	set := func(code int, letters string, offset int) bool {
		units := make([]uint16, (len(letters)+1)/2)
		for i := range units {
			units[i] = uint16(codeOf(letters[2*i : min(2*i+2, len(letters))]))
		}
		if len(units) > 0 {
			units[len(units)-1] += uint16(offset)
			f.letters[code] = string(utf16.Decode(units))
		}
		return r.spend(entryCost + len(letters))
	}
	for operator, operands := range r.operations(content) {
		for ; operator == "endbfchar" && len(operands) >= 2; operands = operands[2:] {
			set(codeOf(operands[0].text), operands[1].text, 0)
		}
		for operator == "endbfrange" && len(operands) >= 3 {
			first, last, to := codeOf(operands[0].text), codeOf(operands[1].text), operands[2]
			if operands = operands[3:]; to.kind != '[' {
				for code := first; code <= last && set(code, to.text, code-first); {
					code++
				}
				continue
			}
			for code := first; len(operands) > 0 && to.kind != ']'; code++ {
				to, operands = operands[0], operands[1:]
				set(code, to.text, 0)
			}
		}
	}
}
