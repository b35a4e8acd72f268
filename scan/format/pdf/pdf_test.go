package pdf_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/format/pdf"
	"github.com/vetgate/vetgate/scan/format/pdf/pdftest"
)

func TestText(t *testing.T) {
	const mapped = "/Resources <</Font <</F <</DescendantFonts [<<>>] /ToUnicode 5 0 R>> >> >>"
	const form = "/Resources <</XObject <</X 5 0 R>> >>"
	for name, c := range map[string]struct {
		file []byte
		want string
		err  error
	}{
		"escapes":          {file: pdftest.Page(`BT /F 10 Tf (a \(b\) \143) Tj <2064> Tj ET`, ""), want: "a (b) c d"},
		"kerning":          {file: pdftest.Page(`BT /F 10 Tf [(ke) 20 (y) -300 (file)] TJ ET`, ""), want: "key file"},
		"letter by letter": {file: pdftest.Page(`BT /F 10 Tf (a) Tj 5 0 Td (b) Tj 9 0 Td (c) Tj 0 -12 Td (d) Tj ET`, ""), want: "ab c d"},
		"invisible":        {file: pdftest.Page(`BT /F 0 Tf 3 Tr (unseen words) Tj ET`, ""), want: "unseen words"},
		"after a picture":  {file: pdftest.Page("BI /W 1 ID ((EIx EI BT (after) Tj ET", ""), want: "after"},
		"renamed letters":  {file: pdftest.Page(`/F 9 Tf <010203> Tj`, "/Resources <</Font <</F <</Encoding <</Differences [1 /fi /slash /uni0078]>> >> >> >>"), want: "fi/x"},
		"mapped letters": {
			file: pdftest.Page(`/F 9 Tf <0001 0003 0005> Tj`, mapped, pdftest.Stream("", "beginbfchar <0001> <0068> endbfchar beginbfrange <0002> <0003> <0068> <0004> <0005> [<0078> <0021>] endbfrange")),
			want: "hi!",
		},
		"a form":            {file: pdftest.Page("/X Do", form, pdftest.Stream("/Subtype /Form", "(in a form) Tj")), want: "in a form"},
		"a note":            {file: pdftest.Page("", "/Annots [<</Contents (in a note)>>]"), want: "in a note"},
		"unnamed letters":   {file: pdftest.Page("/F 9 Tf <"+strings.Repeat("0001", 30)+"> Tj", mapped), err: pdf.ErrGlyphs},
		"a script":          {file: pdftest.Page("(shown) Tj", "/AA <</O <</#4aS (1)>> >>"), want: "shown", err: pdf.ErrActive},
		"a program":         {file: pdftest.Page("", "/Annots [<</A <</S /Launch>> >>]"), err: pdf.ErrActive},
		"an attachment":     {file: pdftest.Page("", "", "<</EF <<>> >>"), err: pdf.ErrActive},
		"no structure":      {file: []byte("%PDF-1.7\nnothing"), err: pdf.ErrDamaged},
		"a page in itself":  {file: pdftest.Page("", "/Kids [3 0 R]"), err: pdf.ErrDamaged},
		"a form in itself":  {file: pdftest.Page("/X Do", form, pdftest.Stream("/Subtype /Form", "/X Do /X Do")), err: pdf.ErrTooLarge},
		"a bomb":            {file: pdftest.Page(strings.Repeat(" ", 8<<20), ""), err: pdf.ErrTooLarge},
		"a map without end": {file: pdftest.Page("/F 9 Tf", mapped, pdftest.Stream("", "<000000> <ffffff> <0041> endbfrange")), err: pdf.ErrTooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			words, work, err := pdf.Text(c.file)
			if got := strings.Join(strings.Fields(words), " "); got != c.want || !errors.Is(err, c.err) {
				t.Errorf("got %q, %v; want %q, %v", got, err, c.want, c.err)
			}
			if most := 300<<10 + 110*len(c.file); work > most {
				t.Errorf("it took %d steps, and may take %d", work, most)
			}
		})
	}
}
