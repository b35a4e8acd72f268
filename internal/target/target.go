// Package target turns what a user names into files to vet: a folder, an
// archive, a client's config, a registry's package or a git repository.
package target

import (
	"context"
	"slices"
	"testing/fstest"

	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// An Opener opens targets. It is safe for concurrent use.
type Opener struct {
	Lookup *supply.Client
	Git    gitrepo.Options
	// MetadataOnly takes a registry's record of a package for the package.
	MetadataOnly bool
	// MaxBytes caps a target that is one file.
	MaxBytes int64
}

// An Opened target must be closed.
type Opened struct {
	vet.Subject
	// Alternatives are the other releases and files that an installer could take. Each has IsAlternative set.
	Alternatives  []*Opened
	IsAlternative bool
	close         func() error
}

// Close frees what the target's files are read from.
func (o *Opened) Close() error {
	if o.close == nil {
		return nil
	}
	return o.close()
}

// Check says what is wrong with a target's name, as far as that is known without the network.
func Check(source string) error {
	if _, ok, err := registry.ParseSpec(source); ok {
		return err
	}
	if _, ok, err := gitrepo.Parse(source); ok {
		return err
	}
	_, err := formOf(source)
	return err
}

// IsLocal reports whether a target's name is a path.
func IsLocal(source string) bool {
	_, isPackage, _ := registry.ParseSpec(source)
	_, isRepository, _ := gitrepo.Parse(source)
	return !isPackage && !isRepository
}

// Shown returns a target's name without the credentials that a URL may hold.
func Shown(source string) string {
	if address, ok, err := gitrepo.Parse(source); ok && err == nil {
		return address.String()
	}
	return source
}

// Open fetches a target, if it is not on this machine. A package comes with its reputation.
func (o *Opener) Open(ctx context.Context, source string) (*Opened, error) {
	if spec, ok, err := registry.ParseSpec(source); err != nil {
		return nil, err
	} else if ok {
		named := fact.Requirement{Ecosystem: spec.Ecosystem, Name: spec.Name, Version: spec.Version}
		opened := o.OpenQuery(ctx, supply.Query{Requirement: named, Extras: registry.Extras(source)})
		opened.Known.Source = source
		return opened, ctx.Err()
	}
	if address, ok, err := gitrepo.Parse(source); err != nil {
		return nil, err
	} else if ok {
		return o.openRepository(ctx, address)
	}
	return o.OpenPath(source)
}

func (o *Opener) openRepository(ctx context.Context, address gitrepo.Address) (*Opened, error) {
	checkout, err := gitrepo.Open(ctx, address, o.Git)
	if err != nil {
		return nil, err
	}
	s := vet.Subject{Known: finding.Target{Source: address.String(), Commit: checkout.Commit}, Files: checkout.FS}
	s.Packaging.Omitted = map[string]string{}
	for _, path := range slices.Concat(checkout.Submodules, checkout.LFSPointers) {
		s.Packaging.Omitted[path] = "it is a submodule or a Git LFS file, which is not fetched"
	}
	for _, path := range checkout.Reencoded {
		s.Packaging.Omitted[path] = "git would change its encoding on checking it out"
	}
	return &Opened{Subject: s, close: checkout.Close}, nil
}

// archiveName has no ending, since an archive is known by its content.
const archiveName = "archive"

func oneFile(name string, data []byte) fstest.MapFS { return fstest.MapFS{name: {Data: data}} }
