package reporters

import (
	"bytes"
	"io"
	"unicode"
	"unicode/utf8"
)

// A CI runner obeys what a step prints. GitHub Actions takes a line that starts
// with "::", after any spaces, or holds "##[". Azure Pipelines takes "##vso[".
// Where a line starts is known only once it is laid out, so they are broken up on the way out.
type logWriter struct {
	w io.Writer
	// colon and bracket are written for the last character of each.
	colon, bracket string
	// recent holds the last bytes written, and lead what the line has had besides spaces, as far as that matters.
	recent, lead []byte
}

// forLogs writes the characters in a way that a parser of the format reads as the same, if it has one.
func forLogs(w io.Writer, format Format) io.Writer {
	switch format {
	case JSON, SARIF, CycloneDX:
		return &logWriter{w: w, colon: `\u003a`, bracket: `\u005b`}
	case HTML:
		return &logWriter{w: w, colon: "&#58;", bracket: "&#91;"}
	default:
		return &logWriter{w: w, colon: `\:`, bracket: `\[`}
	}
}

func (l *logWriter) Write(text []byte) (int, error) {
	const longestOpener = len("##vso")
	out := append(make([]byte, 0, len(l.recent)+len(text)), l.recent...)
	for _, c := range text {
		switch {
		case c == ':' && string(l.lead) == ":":
			out = append(out, l.colon...)
		case c == '[' && (bytes.HasSuffix(out, []byte("##")) || bytes.EqualFold(out[max(len(out)-longestOpener, 0):], []byte("##vso"))):
			out = append(out, l.bracket...)
		default:
			out = append(out, c)
		}
		l.advance(c)
	}
	_, err := l.w.Write(out[len(l.recent):])
	l.recent = append(l.recent[:0], out[max(len(out)-longestOpener, 0):]...)
	return len(text), err
}

func (l *logWriter) advance(c byte) {
	if c == '\n' || c == '\r' {
		l.lead = l.lead[:0]
	} else if len(l.lead) < utf8.UTFMax {
		if l.lead = append(l.lead, c); len(bytes.TrimLeftFunc(l.lead, unicode.IsSpace)) == 0 {
			l.lead = l.lead[:0]
		}
	}
}
