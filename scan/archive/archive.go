// Package archive reads zip, tar, gzip and bzip2 data in memory. Nothing is
// ever unpacked to disk.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Member is one entry of an archive.
type Member struct {
	// Name is a clean relative path, whatever the archive says.
	Name string
	Size int64
	// Content is nil for a folder, a link or an encrypted file. It is valid
	// until the next member is taken.
	Content   io.Reader
	Encrypted bool
	// Escape is the path, or the link's destination, where it would lead out of
	// the folder that the archive is unpacked in.
	Escape string
	// Link is the name of the member that a link leads to, unless it escapes.
	Link string
	// Inflated is how much a compressed stream has grown since the member before.
	// What it holds after its last file comes with the error, or with a member
	// that is nothing else.
	Inflated int64
}

// Members lists the entries of the archive called name, and ends with an error
// if it is damaged. A compressed stream may grow to maxStream bytes. What comes
// before the damage is listed, since an unpacker would write it.
func Members(name string, data []byte, maxStream int64) iter.Seq2[Member, error] {
	return func(yield func(Member, error) bool) {
		s, more := openStream(data, maxStream), true
		var told int64
		emit := func(m Member) bool {
			m.Inflated, told = s.inflated-told, s.inflated
			more = yield(m, nil)
			return more
		}
		var err error
		if bytes.HasPrefix(data, []byte("PK\x03\x04")) || s.limit == 0 && !isTar(data) && EndsAsZip(data) {
			err = readZip(data, emit)
		} else {
			err = readTar(name, s, emit)
		}
		if more && (err != nil || s.inflated > told) {
			yield(Member{Inflated: s.inflated - told}, err)
		}
	}
}

// EndsAsZip reports whether data has a zip's closing record where unpackers look for it. The signature
// alone turns up by chance, and in a zip library's source, so the size of the directory must be a likely one.
func EndsAsZip(data []byte) bool {
	const reach, sizeHighByte, zip64 = 65 << 10, 11, 0xff
	for rest, found := data[max(len(data)-reach, 0):], true; found; {
		_, rest, found = bytes.Cut(rest, []byte("PK\x05\x06"))
		if len(rest) > sizeHighByte && (rest[sizeHighByte] < '\t' || rest[sizeHighByte] == zip64) {
			return true
		}
	}
	return false
}

func readZip(data []byte, emit func(Member) bool) error {
	const encryptedFlag, longestLink, mostEntries = 1, 4096, 250_000
	// The library lists every entry before it gives the first.
	if bytes.Count(data, []byte("PK\x01\x02")) > mostEntries {
		return errors.New("it has over 250,000 entries")
	}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, entry := range r.File {
		m := newMember(entry.Name, int64(entry.UncompressedSize64))
		m.Encrypted = entry.Flags&encryptedFlag != 0
		if !m.Encrypted && (m.Size > 0 || !strings.HasSuffix(entry.Name, "/")) {
			// A member's reader holds nothing that needs closing.
			if m.Content, err = entry.Open(); err != nil {
				m.Content = failingReader{err}
			}
		}
		if m.Content != nil && entry.Mode()&fs.ModeSymlink != 0 && m.Size <= longestLink {
			destination, err := io.ReadAll(m.Content)
			if err != nil {
				return err
			}
			// Not every unpacker makes it a link, so it is read as a file too.
			m.Content = bytes.NewReader(destination)
			m.linkTo(path.Dir(m.Name), string(destination))
		}
		if !emit(m) {
			return nil
		}
	}
	return checkListed(data, r.File)
}

// checkListed fails if the bytes between the entries open one that the directory leaves out.
// An unpacker that reads from the start would write it.
func checkListed(data []byte, entries []*zip.File) error {
	ends := map[int64]int64{int64(len(data)): 0}
	for _, entry := range entries {
		if start, err := entry.DataOffset(); err == nil && start < int64(len(data)) {
			ends[start] = start + int64(min(entry.CompressedSize64, uint64(len(data))))
		}
	}
	var done int64
	for _, start := range slices.Sorted(maps.Keys(ends)) {
		own := min(int64(len(data))-start, 1) // each has its header, and the directory none
		if int64(bytes.Count(data[min(done, start):start], []byte("PK\x03\x04"))) > own {
			return errors.New("it holds entries that its directory does not list")
		}
		done = max(done, ends[start])
	}
	return nil
}

// A failingReader stands for content that cannot be opened.
type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

func newMember(name string, size int64) Member {
	slashed := strings.ReplaceAll(name, `\`, "/")
	m := Member{Name: path.Clean("/" + slashed)[1:], Size: size}
	if escapes(slashed) {
		m.Escape = name
	}
	return m
}

// linkTo records a link's destination, which is relative to dir.
func (m *Member) linkTo(dir, destination string) {
	slashed := strings.ReplaceAll(destination, `\`, "/")
	if joined := path.Join(dir, slashed); path.IsAbs(slashed) || hasDrive(slashed) || escapes(joined) {
		m.Escape = destination
	} else {
		m.Link = joined
	}
}

func escapes(name string) bool { return hasDrive(name) || !fs.ValidPath(path.Clean(name)) }

func hasDrive(name string) bool { return len(name) > 1 && name[1] == ':' }
