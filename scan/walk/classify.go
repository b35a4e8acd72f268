package walk

import (
	"bytes"
	_ "embed"
	"encoding/hex"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed kinds.txt
var kindsText string

type signature struct {
	kind   fact.FileKind
	offset int
	bytes  []byte
}

type kindTables struct {
	signatures             []signature
	binaryNames, languages map[string]string
}

var kindNames = map[string]fact.FileKind{
	"native": fact.Native, "bytecode": fact.Bytecode, "archive": fact.Archive, "document": fact.Document, "media": fact.Media, "opaque": fact.Opaque,
}

var kinds = sync.OnceValue(func() kindTables {
	t := table.Parse(kindsText)
	k := kindTables{binaryNames: t.Index("binary-names"), languages: t.Index("languages")}
	for _, row := range t.Rows("magic") {
		offset, _ := strconv.Atoi(row[1])
		for _, digits := range row[2:] {
			magic, _ := hex.DecodeString(digits)
			k.signatures = append(k.signatures, signature{kindNames[row[0]], offset, magic})
		}
	}
	return k
})

// kindOf needs only the opening of a file.
func kindOf(name string, data []byte) fact.FileKind {
	extension := path.Ext(name)
	named := LanguageOfFile(name)
	kind := signedKind(data)
	switch {
	case kind == fact.Document && named == fact.PlainText:
		return kind
	// Readers look for a PDF's signature past whatever stands before it.
	case extension == ".pdf" && bytes.Contains(data, []byte("%PDF-")):
		return fact.Document
	// A zip that stores text uncompressed is nearly all text itself.
	case kind == fact.Archive && named == fact.PlainText && bytes.HasPrefix(data, []byte("PK")):
		return kind
	// Text wins over a signature: a script may open with "MZ" or "GIF8".
	case text.HasBOM(data) || isText(data):
		return fact.Text
	case kind != fact.Opaque && kind != fact.Media:
		return kind
	case kinds().binaryNames[extension] != "":
		return kindNames[kinds().binaryNames[extension]]
	// Interpreters and models put up with junk that is there to make a file look binary.
	case bytes.HasPrefix(data, []byte("#!")) || named.IsCode() || named == fact.Markdown:
		return fact.Text
	}
	return kind
}

func signedKind(data []byte) fact.FileKind {
	for _, s := range kinds().signatures {
		if len(data) > s.offset && bytes.HasPrefix(data[s.offset:], s.bytes) {
			return s.kind
		}
	}
	return fact.Opaque
}

// isText allows a few control bytes. Compressed data has one in nine.
func isText(data []byte) bool {
	const sampleBytes, bytesPerControl, escape = 4096, 50, 0x1b
	sample := data[:min(len(data), sampleBytes)]
	controls := 0
	for _, c := range sample {
		if c < '\t' || c > '\r' && c < ' ' && c != escape {
			controls++
		}
	}
	return controls*bytesPerControl <= len(sample)
}

// languageOf trusts a "#!" line over the name, as the kernel does.
func languageOf(f *fact.File) fact.Language {
	name := f.Name()
	named := LanguageOfFile(name)
	stem, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(name, "."), "-", "."), ".")
	if byStem := LanguageNamed(stem); named == fact.PlainText && byStem.IsBuildFile() && strings.HasSuffix(stem, "file") {
		return byStem
	}
	switch byShebang := LanguageOfShebang(f.Text); {
	case byShebang == fact.PlainText, named.IsSource(), named == fact.Markdown, byShebang == fact.Foreign && named.IsCode():
		return named
	default:
		return byShebang
	}
}

// LanguageOfShebang returns the language that a script's "#!" line names, or none if it has no such line.
func LanguageOfShebang(script string) fact.Language {
	line, _, _ := strings.Cut(script, "\n")
	line, ok := strings.CutPrefix(line, "#!")
	if !ok {
		return fact.PlainText
	}
	for word := range strings.FieldsSeq(line) {
		if word == "uv" {
			return fact.Python
		}
		if language := LanguageNamed(strings.TrimRight(path.Base(word), "0123456789.")); language.IsCode() {
			return language
		}
	}
	return fact.Foreign
}

// LanguageOfFile returns the language that a file's name, given in lower case, suggests.
func LanguageOfFile(name string) fact.Language {
	return LanguageNamed(strings.TrimPrefix(path.Ext(name), "."))
}

// LanguageNamed returns the language of a file ending, a fence tag or an
// interpreter, given in lower case.
func LanguageNamed(name string) fact.Language { return fact.Language(kinds().languages[name]) }
