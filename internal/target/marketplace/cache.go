package marketplace

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vetgate/vetgate/internal/sys/cachefile"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/format/catalog"
	"github.com/vetgate/vetgate/scan/walk"
)

// A cache keeps reports by all that they were made from. It is only an aid: a
// damaged entry is a miss, and a failed write is ignored. The zero value keeps none.
type cache struct {
	dir    string
	limits walk.Limits
	// scope covers all but the job: the program's own bytes, the policy, the options and the working folder.
	scope []byte
}

func newCache(dir string, v vet.Vetter) cache {
	if dir == "" {
		return cache{}
	}
	h := sha256.New()
	self, err1 := os.Executable()
	workingFolder, err2 := os.Getwd()
	if errors.Join(err1, err2, hashFile(h, os.DirFS(filepath.Dir(self)), filepath.Base(self))) != nil {
		return cache{}
	}
	// The date matters only through the waivers, so a report outlasts its day.
	fmt.Fprintf(h, "%q %q %#v %v %v %q", v.Policy.Source(), v.Policy.Expired(v.Today), v.Options, v.Former, fact.Memory, workingFolder)
	return cache{dir, v.Options.Limits, h.Sum(nil)}
}

// keyOf is "" for a job whose bytes are not known, and for a package, of which registries may say something new.
func (c cache) keyOf(job Job) string {
	if c.dir == "" || job.Problem != "" {
		return ""
	}
	h := sha256.New()
	switch from := job.Elsewhere; {
	case from == nil && job.Dir != "" && c.hashPiece(h, job) != nil:
		return ""
	case from == nil:
	case from.Kind == catalog.Package, !from.Pinned && job.Repository.URL == "" && job.Archive == "":
		return ""
	case from.Pinned: // the same before it is fetched and after
		job.Repository, job.Archive = gitrepo.Address{}, ""
	}
	h.Write(c.scope)
	_ = json.NewEncoder(h).Encode(job)
	fmt.Fprintf(h, "%q", job.Source) // which JSON would respell, if it is not UTF-8
	return fmt.Sprintf("%x", h.Sum(nil))
}

var errUnhashable = errors.New("it is too large, or holds what is no file")

// hashPiece covers all that a scan of a piece on this machine could see.
func (c cache) hashPiece(h io.Writer, job Job) error {
	root, err := os.OpenRoot(job.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	hidden, entries, size := slices.Sorted(slices.Values(job.Hidden)), 0, int64(0)
	return fs.WalkDir(root.FS(), job.Path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if _, isHidden := slices.BinarySearch(hidden, name); isHidden && entry.IsDir() {
			return fs.SkipDir
		} else if isHidden {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		fmt.Fprintf(h, "%q %v\n", name, info.Mode())
		entries, size = entries+1, size+info.Size()
		switch {
		case entries > c.limits.Entries || size > c.limits.TotalBytes || info.Size() > c.limits.FileBytes || entry.Name() == ".git":
		case info.IsDir():
			return nil
		case info.Mode().IsRegular():
			return hashFile(h, root.FS(), name)
		case info.Mode()&fs.ModeSymlink != 0 && !job.Loose: // or it could lead into another piece
			destination, err := fs.ReadLink(root.FS(), name)
			fmt.Fprintf(h, "%q\n", destination)
			return err
		}
		return errUnhashable
	})
}

func hashFile(h io.Writer, tree fs.FS, name string) error {
	file, err := tree.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := io.Copy(h, file)
	fmt.Fprintln(h, size)
	return err
}

func (c cache) load(key string) *finding.Report {
	file := filepath.Join(c.dir, key)
	if key == "" || !cachefile.Touch(file) {
		return nil
	}
	entry, _ := os.ReadFile(file)
	report := new(finding.Report)
	if gob.NewDecoder(bytes.NewReader(cachefile.Unseal(entry))).Decode(report) != nil {
		return nil
	}
	return report
}

// store passes over a report on what could not all be read, since the next try may do better.
func (c cache) store(key string, report *finding.Report) {
	isPartial := func(f finding.Finding) bool { return f.Basis == finding.Unhashed || f.Basis == finding.Passing }
	if key == "" || report.Target.Digest == "" || slices.ContainsFunc(report.Findings, isPartial) {
		return
	}
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(report) == nil {
		_ = cachefile.WriteSealed(filepath.Join(c.dir, key), encoded.Bytes())
	}
}
