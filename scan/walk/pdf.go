package walk

import (
	"bytes"
	"crypto/sha256"
	"path"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/pdf"
)

// isReadablePDF needs only the opening of a file. Under another name, or behind
// other bytes, a PDF is meant to be taken for something else.
func isReadablePDF(f *fact.File, data []byte) bool {
	return f.IsPDF() && bytes.HasPrefix(data, []byte("%PDF-")) && f.Size <= pdf.MostBytes && !isTooLargeForMemory(f) && !f.IsDependency()
}

// readPDF adds a PDF's words as a member of it. If those are all that it can say
// or do, what is left of it is a picture.
func (w *walker) readPDF(f *fact.File, data []byte) {
	const mostWork = 256 << 20
	if w.pdfWork > mostWork {
		f.Obstacle = "the target's PDFs take too much work to read"
		return
	}
	words, work, err := pdf.Text(data)
	w.pdfWork += work
	member := memberFile(f, "text.txt")
	switch member.Size = int64(len(words)); {
	case member.Size > w.textRoom() || isTooLargeForMemory(member):
		f.Obstacle = errNoRoom.Error()
		return
	case err != nil:
		f.Obstacle = err.Error()
	default:
		f.Kind = fact.Media
	}
	if words != "" {
		member.Kind, member.Language, member.Text, member.Sum = fact.Text, fact.Markdown, words, sha256.Sum256([]byte(words))
		w.hold(member)
		w.Files = append(w.Files, member)
		w.References = append(w.References, fact.Reference{From: f.Whole(), Path: path.Base(f.Path) + fact.ArchiveSeparator + "text.txt"})
	}
}
