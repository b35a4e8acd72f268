// Package target turns what a user names into files to vet: a folder, a
// file, standard input, a registry's package, a git repository or a download.
package target

import (
	"context"
	"errors"

	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/walk"
)

// An Opener opens targets. It is safe for concurrent use.
type Opener struct {
	Lookup *supply.Client
	Git    gitrepo.Options
	// MetadataOnly takes a registry's record of a package for the package.
	MetadataOnly bool
	// MaxBytes caps a target that is one file.
	MaxBytes int64
	stdin    []byte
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
	if source == Stdin {
		return nil
	}
	_, err := checkPath(source)
	return err
}

// IsLocal reports whether a target's name is a path.
func IsLocal(source string) bool {
	_, isPackage, _ := registry.ParseSpec(source)
	_, isRepository, _ := gitrepo.Parse(source)
	return !isPackage && !isRepository && source != Stdin
}

// IsTree reports whether a target's name is that of a folder or a repository.
func IsTree(source string) bool {
	address, isGit, _ := gitrepo.Parse(source)
	return isGit && !isDownload(address) || realpath.IsFolder(source)
}

// IsMistake reports whether an error in reading a target means that the user has named the wrong thing.
func IsMistake(source string, err error) bool {
	_, isPackage, _ := registry.ParseSpec(source)
	return errors.Is(err, gitrepo.ErrNotFound) || errors.Is(err, ErrNotFound) || errors.Is(err, errNotAlone) || errors.Is(err, walk.ErrNotArchive) && !isPackage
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
	} else if ok && isDownload(address) {
		return o.openDownload(ctx, address)
	} else if ok {
		return o.openRepository(ctx, address)
	}
	if source == Stdin {
		name, err := o.stdinName()
		if err != nil {
			return nil, err
		}
		return o.OpenFile(Stdin, name, o.stdin)
	}
	return o.OpenPath(source)
}
