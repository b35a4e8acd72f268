package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/digest"
)

const maxCoreMetadataBytes = 16 << 20

// A pyproject is the [project] table of a pyproject.toml.
type pyproject struct {
	Name         string   `toml:"name"`
	Version      string   `toml:"version"`
	Description  string   `toml:"description,omitempty"`
	Dependencies []string `toml:"dependencies,multiline,omitempty"`

	requiresPython string
}

// Describe completes a PyPI release from its file's core metadata, which
// installers read, or else from the JSON API. An index need not offer either.
func (c *Client) Describe(ctx context.Context, rel *Release) error {
	if rel.Ecosystem != fact.PyPI || rel.described != nil && rel.Manifest != nil {
		return nil
	}
	var p pyproject
	var err error
	if rel.described != nil {
		p = *rel.described
	} else if p, err = c.coreMetadata(ctx, rel.reg, rel.file); notOffered(err) {
		p, err = c.releaseJSON(ctx, rel)
	}
	if rel.ManifestPartial = err != nil; err == nil {
		if rel.Published.IsZero() {
			_, _ = c.releaseJSON(ctx, rel) // for its date alone
		}
		rel.described = new(p)
	}
	p.Name, p.Version = rel.Name, rel.Version
	rel.Manifest, _ = toml.Marshal(map[string]pyproject{"project": p}) // strings always encode
	if notOffered(err) {
		return nil
	}
	return err
}

// notOffered tells an index that lacks an optional API from one that is failing or lying.
func notOffered(err error) bool {
	if remote.IsTransient(err) || errors.Is(err, context.DeadlineExceeded) {
		return false
	}
	return errors.Is(err, remote.ErrNotFound) || errors.Is(err, remote.ErrDenied) || errors.Is(err, remote.ErrForeignHost) ||
		errors.Is(err, remote.ErrOffline) || errors.Is(err, remote.ErrUnreachable)
}

func (c *Client) coreMetadata(ctx context.Context, reg *remote.Endpoint, file indexFile) (pyproject, error) {
	if !file.hasMetadata {
		return pyproject{}, remote.ErrNotFound
	}
	u := file.url
	u.Path += ".metadata"
	if u.RawPath != "" {
		u.RawPath += ".metadata"
	}
	if want, ok := digest.Parse(file.metadataHashes); ok {
		data, err := c.web.File(ctx, reg, &u, want, maxCoreMetadataBytes)
		return parseCoreMetadata(data), err
	}
	doc, err := c.document(ctx, reg, &u, "*/*")
	return parseCoreMetadata(doc.Body), err
}

// parseCoreMetadata reads the header block. Like Python, and unlike net/mail, it accepts any bytes and line ending.
func parseCoreMetadata(data []byte) pyproject {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(bytes.ToValidUTF8(data, []byte("\ufffd"))))
	headers, _, _ := strings.Cut(text, "\n\n")
	var p pyproject
	for line := range strings.Lines(strings.NewReplacer("\n ", " ", "\n\t", " ").Replace(headers)) {
		key, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimSpace(value); strings.ToLower(key) {
		case "summary":
			p.Description = cmp.Or(p.Description, value)
		case "name":
			p.Name = cmp.Or(p.Name, value)
		case "version":
			p.Version = cmp.Or(p.Version, value)
		case "requires-python":
			p.requiresPython = cmp.Or(p.requiresPython, value)
		case "requires-dist":
			p.Dependencies = append(p.Dependencies, value)
		}
	}
	return p
}

// packedMetadata reads the core metadata inside a wheel or an sdist.
func packedMetadata(rel *Release, data []byte) (pyproject, error) {
	pattern := "*/PKG-INFO"
	if strings.HasSuffix(rel.Filename, ".whl") {
		pattern = "*.dist-info/METADATA"
	}
	if content := rel.Member(data, pattern); content != nil {
		return parseCoreMetadata(content), nil
	}
	return pyproject{}, remote.Fail(remote.ErrUnreachable, "neither %s nor %q says what it depends on", rel.reg, rel.Filename)
}

// Member returns the first file that matches a pattern in the release's download, or nil if there is none to read.
func (rel *Release) Member(data []byte, pattern string) []byte {
	const maxUnpacked = 256 << 20
	for member, err := range archive.Members(rel.Filename, data, maxUnpacked) {
		if ok, _ := path.Match(pattern, member.Name); err == nil && ok && member.Content != nil {
			if content, err := io.ReadAll(io.LimitReader(member.Content, maxCoreMetadataBytes)); err == nil {
				return content
			}
		}
	}
	return nil
}
