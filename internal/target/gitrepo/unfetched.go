package gitrepo

import (
	"context"
	"iter"

	"github.com/vetgate/vetgate/scan/text"
)

// The sizes between which a file can be a Git LFS pointer.
const minPointerBytes, maxPointerBytes = 100, 1024

// lfsPointer is lenient about spacing and extension lines, as git-lfs is.
var lfsPointer = text.Lazy(`^[\s\pZ\x0b\x85]*(?:ext-.*\s+)*version https?://\S+\s+(?:ext-.*\s+)*oid sha256:`)

// findUnfetched records what a clone would fill in from elsewhere. Pointers are
// told by content, since the user's own attributes may turn LFS on.
func (p *Part) findUnfetched(ctx context.Context, tree *treeFS, nodes iter.Seq[*node], isReencoded map[*node]bool) error {
	for n := range nodes {
		if isReencoded[n] {
			p.Reencoded = append(p.Reencoded, n.pathFrom(tree.root))
		}
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case n.submodule:
			p.Submodules = append(p.Submodules, n.pathFrom(tree.root))
		case n.mode.IsRegular() && n.size >= minPointerBytes && n.size <= maxPointerBytes:
			content, err := tree.objects.read(n)
			if err != nil {
				return err
			}
			if lfsPointer().Match(content) {
				p.LFSPointers = append(p.LFSPointers, n.pathFrom(tree.root))
			}
		}
	}
	return nil
}
