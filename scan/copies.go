package scan

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// npm installs a package once for each dependent that cannot share it. Such a copy
// is set aside while the target is read, and whatever names a file of it is led to the original.

// An installation tells packages apart that could be judged differently.
type installation struct {
	// place is the outermost node_modules, so that a decoy among the tests stands in for nothing.
	// An install script may run the package's neighbours, so there it is the folder that holds them.
	place  string
	isTest bool
	digest [sha256.Size]byte
}

// setCopiesAside takes out each installed package that is byte for byte an earlier one.
func (c *collector) setCopiesAside() {
	type installed struct {
		dir   string
		files []*fact.File
	}
	originals, seen := map[installation]installed{}, map[string]bool{}
	for i, f := range c.Files {
		for dir := range packagesAround(f) {
			if c.Deep || seen[dir] || c.originalOf[f] != nil {
				continue
			}
			seen[dir] = true
			files := c.Files[i:]
			if end := slices.IndexFunc(files, func(f *fact.File) bool { return !f.Under(dir) }); end >= 0 {
				files = files[:end]
			}
			key := installationOf(dir, files)
			original, isCopy := originals[key]
			if !isCopy {
				originals[key] = installed{dir, files}
				continue
			}
			c.Gaps = append(c.Gaps, fact.Gap{Kind: fact.Harmless, At: (&fact.File{Path: dir}).Whole(), Reason: "a copy of " + original.dir + ", which was read there"})
			for n, copied := range files {
				c.originalOf[copied] = c.index.Alias(copied, original.files[n])
				copied.Text = original.files[n].Text // which frees its own
			}
		}
	}
	c.listed = c.Files
	c.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f *fact.File) bool { return c.originalOf[f] != nil })
}

// packagesAround yields the folders of the npm packages that a file is installed in, the outermost first.
func packagesAround(f *fact.File) iter.Seq[string] {
	const folder = "/node_modules/"
	return func(yield func(string) bool) {
		for rest := "/" + f.Path; ; {
			_, inside, _ := strings.Cut(rest, folder)
			if strings.HasPrefix(inside, "@") {
				_, inside, _ = strings.Cut(inside, "/")
			}
			end := strings.IndexByte(inside, '/')
			if rest = inside[max(end, 0):]; end < 0 || !yield(strings.TrimSuffix(f.Path, rest)) {
				return
			}
		}
	}
}

func installationOf(dir string, files []*fact.File) installation {
	place, _, _ := strings.Cut("/"+dir, "/node_modules/")
	hash := sha256.New()
	for _, f := range files {
		name := f.Path[len(dir):]
		if f.Kind == fact.Unread {
			name = f.Path // which no other package has
		}
		if f.Name() == "binding.gyp" || f.Name() == "package.json" && (strings.Contains(f.Text, `install"`) || strings.Contains(f.Text, `\u`)) {
			place = path.Dir(dir)
		}
		fmt.Fprintf(hash, "%s\x00%s", name, f.Sum[:])
	}
	return installation{place, (&fact.File{Path: dir + "/package.json"}).IsTest(), [sha256.Size]byte(hash.Sum(nil))}
}

// restoreCopies puts them back, with what was learnt of their originals: they count in the target's digest.
func (c *collector) restoreCopies() {
	for f, original := range c.originalOf {
		f.Audience, f.Standing = original.Audience, original.Standing
		c.Owned[f], c.hits[f] = c.Owned[original], c.hits[original]
	}
	c.Files = c.listed
}
