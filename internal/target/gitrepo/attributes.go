package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// findReencoded finds the files that a checkout would convert to another encoding.
// What is stored as a few Chinese characters can come out of UTF-16 as a shell script.
func findReencoded(ctx context.Context, g git, commit string, root *node) (map[*node]bool, error) {
	if !hasAttributes(root) {
		return nil, nil
	}
	// This fills an index, from which git reads attributes, and writes no file of the tree. Others may be reading the repository.
	scratch, err := makeTempDir(g.dir)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	g.env = append(slices.Clip(g.env), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	if _, err := g.run(ctx, "read-tree", commit); err != nil {
		return nil, err
	}
	var paths strings.Builder
	files := map[string]*node{}
	for n := range root.descendants {
		if name := n.pathFrom(root); n.mode.IsRegular() {
			files[name] = n
			paths.WriteString(name + "\x00")
		}
	}
	g.stdin = strings.NewReader(paths.String())
	reply, err := g.output(ctx, maxListingBytes, "check-attr", "--cached", "--stdin", "-z", "working-tree-encoding")
	isReencoded := map[*node]bool{}
	// Each record is a path, the attribute's name and its value.
	for record := range slices.Chunk(strings.Split(reply, "\x00"), 3) {
		if len(record) == 3 && !slices.Contains([]string{"", "unspecified", "unset", "utf-8", "utf8"}, strings.ToLower(record[2])) {
			isReencoded[files[record[0]]] = true
		}
	}
	return isReencoded, err
}

func hasAttributes(root *node) bool {
	for n := range root.descendants {
		if n.name == ".gitattributes" {
			return true
		}
	}
	return false
}
