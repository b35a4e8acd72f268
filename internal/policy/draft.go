package policy

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/vetgate/vetgate/scan/text"
)

const utf8BOM = "\ufeff"

var (
	firstLineEnd = text.Lazy(`\r\n?|\n`)
	// yamlLine ends a line wherever the parser counts one.
	yamlLine = text.Lazy(`(?s).*?(?:\r\n|[\r\n\x{85}\x{2028}\x{2029}])`)
)

// A draft is a policy's file while it is edited. It keeps its encoding, its byte order mark and its line ends.
type draft struct {
	name string
	// source and root are the file before the edit.
	source []byte
	root   *yaml.Node
	// Each of the lines has its end, and a new one gets lineEnd.
	lines   []string
	lineEnd string
}

// draft starts a new file for a nil policy.
func (p *Policy) draft(name string) (*draft, error) {
	source := p.Source()
	if p == nil {
		source = fmt.Appendf(nil, "version: %d\n", version)
	}
	root, err := document(name, source)
	if err != nil {
		return nil, err
	}
	plain, _ := io.ReadAll(withoutBOM(bytes.NewReader(source))) // document has read it
	lineEnd := cmp.Or(firstLineEnd().FindString(string(plain)), "\n")
	if !bytes.HasSuffix(plain, []byte("\n")) && !bytes.HasSuffix(plain, []byte("\r")) {
		plain = append(plain, lineEnd...)
	}
	return &draft{name, source, root, yamlLine().FindAllString(string(plain), -1), lineEnd}, nil
}

// finish returns the edited file, if it is a valid policy that passes check.
func (d *draft) finish(check func(edited *Policy) error) ([]byte, error) {
	content := encodedLike(d.source, strings.Join(d.lines, ""))
	edited, err := Parse(d.name, content)
	if err == nil {
		err = check(edited)
	}
	if err != nil {
		return nil, fmt.Errorf("the entry would break the policy, which is unchanged: %w", err)
	}
	return content, nil
}

// encodedLike gives content the byte order mark and the encoding of source.
func encodedLike(source []byte, content string) []byte {
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(source, []byte(mark)) {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(content))
			return encoded
		}
	}
	if bytes.HasPrefix(source, []byte(utf8BOM)) {
		content = utf8BOM + content
	}
	return []byte(content)
}

func indexOfKey(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}
