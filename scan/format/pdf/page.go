package pdf

import (
	"math"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// A pen follows where text is put, since a PDF need not hold the blanks between its words.
type pen struct {
	style
	saved []style
	// The line starts at x, y. across and up are what a unit of the text's own measures on the page.
	x, y, across, up float64
	// advance is how far along the line the pen is, and lastX, lastY where the last letter ended.
	advance, lastX, lastY float64
	// unknown counts the letters in a row that their font does not name.
	unknown int
}

type style struct {
	font                   *font
	size, leading, spacing float64
}

func (p *pen) newLine(right, up float64) { p.x, p.y, p.advance = p.x+right*p.across, p.y+up*p.up, 0 }

// draw reads the text in a page's content, visible or not.
func (r *reader) draw(content string, resources types.Dict, depth int) {
	p := pen{style: style{font: r.font(nil)}, across: 1, up: 1, lastX: math.Inf(1)}
	for operator, operands := range r.operations(content) {
		// last counts from 1 at the operator.
		last := func(i int) (o operand) {
			if i <= len(operands) {
				o = operands[len(operands)-i]
			}
			return o
		}
		switch operator {
		case "q":
			r.spend(32)
			p.saved = append(p.saved, p.style)
		case "Q":
			if n := len(p.saved); n > 0 {
				p.style, p.saved = p.saved[n-1], p.saved[:n-1]
			}
		case "BT":
			p.x, p.y, p.across, p.up, p.advance = 0, 0, 1, 1, 0
		case "Tf":
			p.font, p.size = r.font(r.dict(resources["Font"])[last(2).text]), last(1).number
		case "Tc":
			p.spacing = last(1).number
		case "TL":
			p.leading = last(1).number
		case "Tm":
			p.across, p.up = math.Hypot(last(6).number, last(5).number), math.Hypot(last(4).number, last(3).number)
			p.x, p.y, p.advance = last(2).number, last(1).number, 0
		case "TD":
			p.leading = -last(1).number
			fallthrough
		case "Td":
			p.newLine(last(2).number, last(1).number)
		case "T*", "'", `"`:
			p.newLine(0, -p.leading)
			r.show(&p, last(1).text)
		case "Tj", "TJ":
			for _, o := range operands {
				p.advance -= o.number / 1000 * p.size
				r.show(&p, o.text)
			}
		case "BDC": // the words that stand in for a picture, or for what is drawn
			for _, o := range operands {
				if o.kind == '(' {
					r.inspect(types.NewHexLiteral([]byte(o.text)))
				}
			}
		case "Do":
			if part := r.dict(resources["XObject"])[last(1).text]; r.name(r.dict(part)["Subtype"]) == "Form" {
				r.form(part, resources, depth)
			}
		}
	}
}

// show writes a string of a font's codes, after the break that its place calls for.
func (r *reader) show(p *pen, codes string) {
	// In heights of the font.
	const paragraph, line, word = 1.8, 0.5, 0.15
	const mostUnknown = 24
	if codes == "" {
		return
	}
	switch height, drop := math.Abs(p.size*p.up), math.Abs(p.y-p.lastY); {
	case drop > paragraph*height:
		r.words.WriteString("\n\n")
	case drop > line*height:
		r.words.WriteString("\n")
	case math.Abs(p.x+p.advance*p.across-p.lastX) > word*height:
		r.words.WriteString(" ")
	}
	for ; len(codes) >= p.font.codeBytes && r.left > 0; codes = codes[p.font.codeBytes:] {
		letters, width := p.font.glyph(codeOf(codes[:p.font.codeBytes]))
		if p.unknown++; letters != "" {
			p.unknown = 0
		} else if p.unknown > mostUnknown {
			r.fail(ErrGlyphs)
		}
		r.spend(len(letters))
		r.words.WriteString(letters)
		p.advance += width*p.size + p.spacing
	}
	p.lastX, p.lastY = p.x+p.advance*p.across, p.y
}
