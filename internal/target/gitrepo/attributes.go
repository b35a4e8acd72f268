package gitrepo

import (
	"context"
	"slices"
	"strings"
)

// findReencoded lists the files under folder that a checkout would convert to
// another encoding. What is stored as a few Chinese characters can come out of
// UTF-16 as a shell script.
func findReencoded(ctx context.Context, g git, commit string, root, folder *node) ([]string, error) {
	if !hasAttributes(root) {
		return nil, nil
	}
	// This fills the index, from which git reads attributes, and writes no file of the tree.
	if _, err := g.run(ctx, "read-tree", commit); err != nil {
		return nil, err
	}
	var paths strings.Builder
	for n := range folder.descendants {
		if n.mode.IsRegular() {
			paths.WriteString(n.path() + "\x00")
		}
	}
	g.stdin = strings.NewReader(paths.String())
	reply, err := g.output(ctx, maxListingBytes, "check-attr", "--cached", "--stdin", "-z", "working-tree-encoding")
	var files []string
	prefix := folder.path() + "/"
	// Each record is a path, the attribute's name and its value.
	for record := range slices.Chunk(strings.Split(reply, "\x00"), 3) {
		if len(record) == 3 && !slices.Contains([]string{"", "unspecified", "unset", "utf-8", "utf8"}, strings.ToLower(record[2])) {
			files = append(files, strings.TrimPrefix(record[0], prefix))
		}
	}
	return files, err
}

func hasAttributes(root *node) bool {
	for n := range root.descendants {
		if n.name == ".gitattributes" {
			return true
		}
	}
	return false
}
