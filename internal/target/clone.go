package target

import (
	"cmp"
	"context"
	"errors"

	"github.com/vetgate/vetgate/internal/target/gitrepo"
)

// OpenClone opens what git would fetch from an address, though that may look like a download or a package's page.
func (o *Opener) OpenClone(ctx context.Context, source string) (*Opened, error) {
	address, isGit, err := gitrepo.Parse(source)
	if err != nil || !isGit {
		return nil, cmp.Or(err, errors.New("it is not the address of a repository"))
	}
	return o.openRepository(ctx, address)
}
