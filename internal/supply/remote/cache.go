package remote

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"

	"github.com/vetgate/vetgate/internal/sys/userdirs"
	"github.com/vetgate/vetgate/scan/format/digest"
)

// A cache is kept apart for each registry, so that none can answer for another. The zero
// value holds nothing. It is only an aid: a damaged entry is a miss, and a failed write is ignored.
type cache struct {
	dir    string
	intake *intake
}

func (c *Client) cache(reg *Endpoint, in *intake) cache {
	dir := userdirs.Cache(c.Getenv)
	if dir == "" {
		return cache{}
	}
	return cache{filepath.Join(dir, "registry", key(reg.Base.String())), in}
}

func key(s string) string { return fileName(digest.Of("sha256", []byte(s))) }

func fileName(d digest.Digest) string { return fmt.Sprintf("%s-%x", d.Algorithm, d.Sum) }

func (s cache) blob(want digest.Digest) ([]byte, bool) {
	data, ok := s.read("files", fileName(want))
	return data, ok && digest.Of(want.Algorithm, data) == want
}

func (s cache) putBlob(d digest.Digest, data []byte) {
	s.write("files", fileName(d), data)
}

// document reads an entry of three parts: a line with the digest of the rest, a line of JSON, the body.
func (s cache) document(name string) (Document, bool) {
	data, _ := s.read("records", name)
	sum, rest, _ := bytes.Cut(data, []byte("\n"))
	head, body, _ := bytes.Cut(rest, []byte("\n"))
	doc := Document{Body: body}
	if string(sum) != digest.Of("sha256", rest).Hex() || json.Unmarshal(head, &doc) != nil {
		return Document{}, false
	}
	return doc, true
}

func (s cache) putDocument(name string, doc Document) {
	head, err := json.Marshal(doc)
	if err != nil {
		return
	}
	head = append(head, '\n')
	s.write("records", name, []byte(digest.Of("sha256", head, doc.Body).Hex()+"\n"), head, doc.Body)
}

func (s cache) dropDocument(name string) {
	if s.dir != "" {
		_ = os.Remove(filepath.Join(s.dir, "records", name))
	}
}

func (s cache) read(kind, name string) ([]byte, bool) {
	if s.dir == "" {
		return nil, false
	}
	f, err := os.Open(filepath.Join(s.dir, kind, name))
	if err != nil {
		return nil, false
	}
	defer f.Close()
	data, err := s.intake.readAll(f, math.MaxInt64)
	return data, err == nil
}

// write renames a finished file into place, so another process sees all of it or none.
func (s cache) write(kind, name string, parts ...[]byte) {
	dir := filepath.Join(s.dir, kind)
	if s.dir == "" || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	f, err := os.CreateTemp(dir, ".partial-") // mode 0600
	if err != nil {
		return
	}
	_, err = (*net.Buffers)(&parts).WriteTo(f)
	if f.Close() != nil || err != nil || os.Rename(f.Name(), filepath.Join(dir, name)) != nil {
		_ = os.Remove(f.Name())
	}
}
