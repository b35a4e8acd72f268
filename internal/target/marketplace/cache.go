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
	"time"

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
	if errors.Join(err1, err2, hashFile(h, os.DirFS(filepath.Dir(self)), filepath.Base(self)), os.MkdirAll(dir, 0o700)) != nil {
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
		job.Repository, job.Archive = Job{}.Repository, ""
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
		switch entries, size = entries+1, size+info.Size(); {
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

// An entry is the digest of the report's encoding, then that, so that damage cannot turn a block into a pass.
func (c cache) load(key string) *finding.Report {
	if key == "" {
		return nil
	}
	file, report := filepath.Join(c.dir, key), new(finding.Report)
	entry, _ := os.ReadFile(file)
	if len(entry) < sha256.Size || sha256.Sum256(entry[sha256.Size:]) != [sha256.Size]byte(entry) || gob.NewDecoder(bytes.NewReader(entry[sha256.Size:])).Decode(report) != nil {
		return nil
	}
	_ = os.Chtimes(file, time.Now(), time.Now())
	return report
}

// store passes over a report on what could not all be read, since the next try may do better.
func (c cache) store(key string, report *finding.Report) {
	var encoded bytes.Buffer
	isPartial := func(f finding.Finding) bool { return f.Basis == finding.Unhashed || f.Basis == finding.Passing }
	if key == "" || report.Target.Digest == "" || slices.ContainsFunc(report.Findings, isPartial) || gob.NewEncoder(&encoded).Encode(report) != nil {
		return
	}
	sum := sha256.Sum256(encoded.Bytes())
	_ = os.WriteFile(filepath.Join(c.dir, key), append(sum[:], encoded.Bytes()...), 0o600)
}

// Prune removes from each folder what no run has used for a month.
func Prune(dirs ...string) {
	const unused = 30 * 24 * time.Hour
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > unused {
				_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
