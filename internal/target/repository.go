package target

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/finding"
)

// OpenClone opens what git would fetch from an address, though that may look like a download or a package's page.
func (o *Opener) OpenClone(ctx context.Context, source string) (*Opened, error) {
	address, isGit, err := gitrepo.Parse(source)
	if err != nil || !isGit {
		return nil, cmp.Or(err, errors.New("it is not the address of a repository"))
	}
	return o.openRepository(ctx, address)
}

func (o *Opener) openRepository(ctx context.Context, address gitrepo.Address) (*Opened, error) {
	checkout, err := gitrepo.Open(ctx, address, o.Git)
	if err != nil {
		return nil, err
	}
	name, part := checkout.Address.Subfolder, checkout.Part
	if address.ShowsFile && part.File != "" {
		name = bundleOf(checkout.Root(), name)
		address = checkout.Address.At(name)
		part, err = checkout.At(ctx, name)
	}
	var opened *Opened
	if err == nil {
		opened, err = o.OpenPart(address.String(), checkout, name, part)
	}
	if err != nil {
		_ = checkout.Close()
		return nil, err
	}
	opened.close = checkout.Close
	return opened, nil
}

// OpenPart opens the folder or the file that a commit has at a path.
func (o *Opener) OpenPart(source string, checkout *gitrepo.Checkout, name string, part gitrepo.Part) (opened *Opened, err error) {
	opened = &Opened{Subject: vet.Subject{Known: finding.Target{Source: source}, Files: part.FS}}
	if part.File != "" {
		data, err := o.ReadIn(part.FS, part.File)
		if err != nil {
			return nil, err
		}
		if opened, err = o.OpenFile(source, name, data); err != nil {
			return nil, err
		}
		opened.ChoosesRegistry = nil // no project on this machine lies around it
	}
	if opened.Known.Commit = checkout.Commit; opened.Packaging.Archive == "" { // whose members have no pages
		opened.Known.Permalink = checkout.Address.Permalink(checkout.Commit, name)
	}
	opened.Packaging.Omitted = map[string]string{}
	for _, path := range slices.Concat(part.Submodules, part.LFSPointers) {
		opened.Packaging.Omitted[path] = "it is a submodule or a Git LFS file, which is not fetched"
	}
	for _, path := range part.Reencoded {
		opened.Packaging.Omitted[path] = "git would change its encoding on checking it out"
	}
	return opened, nil
}
