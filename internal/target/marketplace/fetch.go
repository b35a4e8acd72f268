package marketplace

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/internal/sys/cachefile"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/scan/format/catalog"
)

// publicRegistries mean the usual one, which for the user may be a mirror.
var publicRegistries = []string{"", "https://registry.npmjs.org", "https://pypi.org", "https://pypi.org/simple"}

// fetch brings an entry onto this machine, and notes in the job where it is. A package is left to the worker.
func fetch(ctx context.Context, opener target.Opener, job *Job) (err error) {
	if !job.IsElsewhere() || job.Problem != "" {
		return nil
	}
	opener.Git.Reach = job.reach()
	switch from := job.Elsewhere; from.Kind {
	case catalog.Repository:
		address, _, err := gitrepo.Parse(from.Address)
		if err == nil {
			job.Repository, err = gitrepo.Fetch(ctx, address, opener.Git)
		}
		return cmp.Or(errors.Unwrap(err), err) // its report names the address
	case catalog.Archive:
		job.Archive, err = download(ctx, opener, *from)
	default:
		var spec registry.Spec
		spec, _, err = registry.ParseSpec(from.Address)
		if err == nil && !slices.Contains(publicRegistries, strings.TrimSuffix(from.Registry, "/")) && !opener.Lookup.Registry.IsUsual(spec.Ecosystem, spec.Name, from.Registry) {
			return fmt.Errorf("it comes from a registry of its own choosing, %q", target.Shown(from.Registry))
		}
	}
	return err
}

// download returns the file that keeps an archive. A failed entry must not pass on the strength of another's download, so the URL is in its name.
func download(ctx context.Context, opener target.Opener, from catalog.Source) (string, error) {
	fileFor := func(sum string) string {
		return filepath.Join(opener.Git.KeepIn, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, from.Address, opener.Git.Reach.Allowed, sum))))
	}
	if file := fileFor(from.SHA256); from.Pinned && cachefile.Touch(file) {
		return file, nil
	}
	data, err := opener.Download(ctx, from.Address)
	if err != nil {
		return "", err
	}
	sum := fmt.Sprintf("%x", sha256.Sum256(data))
	if from.Pinned && sum != from.SHA256 {
		return "", fmt.Errorf("its download has the SHA-256 %s, and its entry gives another", sum)
	}
	if err := os.MkdirAll(opener.Git.KeepIn, 0o700); err != nil {
		return "", err
	}
	return fileFor(sum), atomicfile.Replace(fileFor(sum), bytes.NewReader(data), 0o600)
}
