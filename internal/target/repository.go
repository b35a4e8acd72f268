package target

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

func (o *Opener) openRepository(ctx context.Context, address gitrepo.Address) (*Opened, error) {
	checkout, err := gitrepo.Open(ctx, address, o.Git)
	if err != nil {
		return nil, err
	}
	name, part := checkout.Address.Subfolder, checkout.Part
	if address.ShowsFile && part.File != "" {
		address, name = checkout.Address, bundleOf(checkout.Root(), name)
		if address.Subfolder = name; name == "." {
			address.Subfolder = ""
		}
		part, err = checkout.At(ctx, name)
	}
	var opened *Opened
	if err == nil {
		opened, err = o.OpenPart(address.String(), name, part)
	}
	if err != nil {
		_ = checkout.Close()
		return nil, err
	}
	opened.Known.Commit, opened.close = checkout.Commit, checkout.Close
	return opened, nil
}

// OpenPart opens the folder or the file that a commit has at a path.
func (o *Opener) OpenPart(source, name string, part gitrepo.Part) (opened *Opened, err error) {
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
	opened.Packaging.Omitted = map[string]string{}
	for _, path := range slices.Concat(part.Submodules, part.LFSPointers) {
		opened.Packaging.Omitted[path] = "it is a submodule or a Git LFS file, which is not fetched"
	}
	for _, path := range part.Reencoded {
		opened.Packaging.Omitted[path] = "git would change its encoding on checking it out"
	}
	return opened, nil
}

// ReadIn reads a file of a tree, within MaxBytes.
func (o *Opener) ReadIn(tree fs.FS, name string) ([]byte, error) {
	if info, err := fs.Stat(tree, name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%q is not an ordinary file", name)
	} else if info.Size() > o.MaxBytes {
		return nil, fmt.Errorf("%q is over %s; raise --max-file-size to read it", name, text.ByteSize(o.MaxBytes))
	}
	file, err := tree.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return smallfile.ReadAll(file, o.MaxBytes)
}

// isDownload tells the URL of an archive or a document from that of a repository, which on a forge may have any ending.
func isDownload(a gitrepo.Address) bool {
	u := a.Location()
	isRepository := a.Ref != "" || a.Subfolder != "" || reach.IsForge(u.Host) && strings.Count(strings.Trim(u.Path, "/"), "/") < 2
	return strings.HasPrefix(u.Scheme, "http") && !isRepository && (isArchive(u.Path) || strings.EqualFold(path.Ext(u.Path), ".md"))
}

func (o *Opener) openDownload(ctx context.Context, address gitrepo.Address) (*Opened, error) {
	data, err := o.Download(ctx, address.URL)
	if err != nil {
		return nil, err
	}
	return o.OpenFile(address.String(), address.Location().Path, data)
}
