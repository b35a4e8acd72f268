package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vetgate/vetgate/scan/text"
)

// withoutBOM drops a byte order mark, and turns UTF-16 into UTF-8. Windows
// editors and PowerShell's ">" write both.
func withoutBOM(r io.Reader) io.Reader {
	return transform.NewReader(r, encodings.BOMOverride(transform.Nop))
}

// document parses the one YAML document in data, and returns its root.
func document(name string, data []byte) (*yaml.Node, error) {
	data, err := io.ReadAll(withoutBOM(bytes.NewReader(data)))
	if err != nil {
		return nil, readError("policy", name, err)
	}
	if line := firstUnreadableLine(data); line > 0 {
		return nil, fmt.Errorf("%s:%d: this is not text; save the policy as UTF-8", name, line)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root *yaml.Node
	for {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, fmt.Errorf("%s:1: the policy is empty; start it with \"version: %d\"", name, version)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(name, data, err)
		case isNull(doc.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("%s:%d: a second YAML document starts here; a policy has one", name, doc.Line)
		default:
			root = doc.Content[0]
		}
	}
}

// firstUnreadableLine finds the bytes that the YAML parser refuses without
// giving a line. It returns 0 if there are none.
func firstUnreadableLine(data []byte) int {
	isControl := func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\u0085", r) }
	for i, line := range bytes.Split(data, []byte("\n")) {
		if !utf8.Valid(line) || bytes.ContainsFunc(line, isControl) {
			return i + 1
		}
	}
	return 0
}

var syntaxFault = text.Lazy(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// syntaxError rewrites "yaml: line 3: problem". The parser leaves out line 1.
func syntaxError(name string, data []byte, err error) error {
	m := syntaxFault().FindStringSubmatch(err.Error())
	return fmt.Errorf("%s:%s: invalid YAML: %s%s", name, cmp.Or(m[1], "1"), m[2], falseSpaceIn(string(data)))
}

var falseSpace = text.Lazy(`(?m)^ *\t[ \t]*[^\s#]|^[ -]*(?:[\w-]+: *)?\x{a0}`)

// falseSpaceIn returns a clause on the first thing that looks like a space and is none to
// the parser, whose own errors do not name it. It is "" if there is no such thing.
func falseSpaceIn(source string) string {
	m := falseSpace().FindStringIndex(source)
	if m == nil {
		return ""
	}
	what := "has a no-break space"
	if strings.Contains(source[m[0]:m[1]], "\t") {
		what = "is indented with a tab"
	}
	return fmt.Sprintf("; line %d %s, so use plain spaces there", 1+strings.Count(source[:m[0]], "\n"), what)
}
