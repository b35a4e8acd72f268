package gitrepo

import (
	"context"

	"github.com/vetgate/vetgate/scan/text"
)

// The sizes between which a file can be a Git LFS pointer.
const minPointerBytes, maxPointerBytes = 100, 1024

// lfsPointer is lenient about spacing and extension lines, as git-lfs is.
var lfsPointer = text.Lazy(`^[\s\pZ\x0b\x85]*(?:ext-.*\s+)*version https?://\S+\s+(?:ext-.*\s+)*oid sha256:`)

// findUnfetched records what a clone would fill in from elsewhere. Pointers are
// told by content, since the user's own attributes may turn LFS on.
func (c *Checkout) findUnfetched(ctx context.Context, folder *node) error {
	for n := range folder.descendants {
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case n.submodule:
			c.Submodules = append(c.Submodules, n.path())
		case n.mode.IsRegular() && n.size >= minPointerBytes && n.size <= maxPointerBytes:
			content, err := c.objects.read(n)
			if err != nil {
				return err
			}
			if lfsPointer().Match(content) {
				c.LFSPointers = append(c.LFSPointers, n.path())
			}
		}
	}
	return nil
}
