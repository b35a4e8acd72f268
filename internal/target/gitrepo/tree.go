package gitrepo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A few trees that hold one another many times over list billions of files, so
// the listing itself is capped.
const (
	maxEntries      = 500_000
	maxListingBytes = 96 << 20
	// maxPathBytes is PATH_MAX on Linux.
	maxPathBytes = 4096
)

// A node is a file, a link or a folder. It is its own fs.FileInfo.
type node struct {
	name, id  string
	mode      fs.FileMode
	size      int64
	submodule bool
	parent    *node
	// children are sorted by name.
	children []*node
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }

func (n *node) child(name string) *node {
	i, found := slices.BinarySearchFunc(n.children, name, func(c *node, name string) int { return strings.Compare(c.name, name) })
	if !found {
		return nil
	}
	return n.children[i]
}

// pathFrom is the node's path from a folder that holds it.
func (n *node) pathFrom(folder *node) string {
	var names []string
	for ; n != folder; n = n.parent {
		names = append(names, n.name)
	}
	slices.Reverse(names)
	return strings.Join(names, "/")
}

// descendants yields all that a folder holds, at any depth.
func (n *node) descendants(yield func(*node) bool) {
	for queue := slices.Clone(n.children); len(queue) > 0 && yield(queue[0]); {
		queue = append(queue[1:], queue[0].children...)
	}
}

// listTree reads the names and sizes of all that a commit holds.
func listTree(ctx context.Context, g git, commit string) (root *node, err error) {
	err = g.stream(ctx, func(r io.Reader) error {
		root, err = parseListing(r)
		return err
	}, "ls-tree", "-r", "-t", "-l", "-z", "--full-tree", commit)
	return root, err
}

func parseListing(r io.Reader) (*node, error) {
	root := &node{name: ".", mode: fs.ModeDir | 0o555}
	folders := map[string]*node{"": root}
	records := bufio.NewReaderSize(r, 64<<10)
	for entries, total := 0, 0; ; entries++ {
		record, err := records.ReadSlice(0)
		total += len(record)
		switch {
		case errors.Is(err, io.EOF):
			return root, sortFolders(folders)
		case len(record) > maxPathBytes:
			return nil, errors.New("the tree holds a path that is too long to check out")
		case err != nil:
			return nil, err
		case entries >= maxEntries || total > maxListingBytes:
			return nil, fmt.Errorf("the tree lists over %d entries or %d MiB of names", maxEntries, maxListingBytes>>20)
		}
		header, name, _ := strings.Cut(string(record[:len(record)-1]), "\t")
		dir, base := path.Split(name)
		n, err := parseEntry(header, base)
		if err != nil {
			return nil, fmt.Errorf("the tree holds %q, which %w", name, err)
		}
		if n.parent = folders[dir]; n.parent == nil {
			return nil, fmt.Errorf("the tree holds %q, which has a slash in its name", name)
		}
		n.parent.children = append(n.parent.children, n)
		if n.IsDir() && !n.submodule {
			folders[name+"/"] = n
		}
	}
}

// parseEntry reads "MODE TYPE ID SIZE".
func parseEntry(header, name string) (*node, error) {
	fields := strings.Fields(header)
	if len(fields) != 4 || !objectID().MatchString(fields[2]) {
		return nil, errors.New("is malformed")
	}
	// A backslash separates folders on Windows.
	for part := range strings.SplitSeq(name, `\`) {
		if name == "" || part == "." || part == ".." || strings.EqualFold(part, ".git") {
			return nil, errors.New("would be written outside its folder or into .git")
		}
	}
	n := &node{name: name, id: fields[2], mode: 0o444}
	switch fields[0] {
	case "040000", "160000":
		n.mode, n.submodule = fs.ModeDir|0o555, fields[1] == "commit"
		return n, nil
	case "120000":
		n.mode = fs.ModeSymlink | 0o777
	case "100755":
		n.mode = 0o555
	}
	var err error
	if n.size, err = strconv.ParseInt(fields[3], 10, 64); err != nil {
		return nil, errors.New("has no content")
	}
	return n, nil
}

// sortFolders refuses two entries of one name: a scan would read one, and a
// checkout might keep the other.
func sortFolders(folders map[string]*node) error {
	var twice []string
	for dir, folder := range folders {
		slices.SortFunc(folder.children, func(a, b *node) int { return strings.Compare(a.name, b.name) })
		for i := 1; i < len(folder.children); i++ {
			if name := folder.children[i].name; name == folder.children[i-1].name {
				twice = append(twice, dir+name)
			}
		}
	}
	if len(twice) > 0 {
		return fmt.Errorf("the tree holds %q twice", slices.Min(twice))
	}
	return nil
}
