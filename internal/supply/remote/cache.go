package remote

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/vetgate/vetgate/internal/sys/cachefile"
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
	if s.dir != "" {
		_ = cachefile.Write(filepath.Join(s.dir, "files", fileName(d)), data)
	}
}

// document reads a sealed entry of two parts: a line of JSON, and the body.
func (s cache) document(name string) (Document, bool) {
	data, _ := s.read("records", name)
	head, body, _ := bytes.Cut(cachefile.Unseal(data), []byte("\n"))
	doc := Document{Body: body}
	if json.Unmarshal(head, &doc) != nil {
		return Document{}, false
	}
	return doc, true
}

func (s cache) putDocument(name string, doc Document) {
	if head, err := json.Marshal(doc); err == nil && s.dir != "" {
		_ = cachefile.WriteSealed(filepath.Join(s.dir, "records", name), head, []byte("\n"), doc.Body)
	}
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
