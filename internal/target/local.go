package target

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var ownerAndName = text.Lazy(`^[A-Za-z0-9][\w-]*/[\w.-]+$`)

// checkPath says what is wrong with a path as a target.
func checkPath(file string) (isFolder bool, err error) {
	info, err := os.Stat(file)
	switch isMissing := errors.Is(err, fs.ErrNotExist); {
	case err != nil && (strings.HasPrefix(file, "hf:") || strings.HasPrefix(file, "image:")):
		return false, fmt.Errorf("a model or an image is not downloaded; to check it, run: vetgate gate %s", file)
	case isMissing && ownerAndName().MatchString(file) && formOf(file) == unknown:
		return false, fmt.Errorf("%q does not exist; if it is a repository on GitHub, write github.com/%s", file, file)
	case isMissing:
		return false, fmt.Errorf("%q does not exist; pass a folder, a file, npm:NAME, pypi:NAME, or the address of a repository or a package's page", file)
	case err != nil:
		return false, err
	case info.IsDir():
		return true, nil
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%q is a pipe or a device; give it as standard input, and name - in its place", file)
	case formOf(fullPath(file)) == unknown:
		return false, fmt.Errorf("%q is not installed alone; pass the folder that holds it: vetgate scan %s", file, filepath.Dir(file))
	}
	return false, nil
}

// OpenPath opens a folder or a file, whatever its path looks like.
func (o *Opener) OpenPath(file string) (*Opened, error) {
	isFolder, err := checkPath(file)
	if err != nil {
		return nil, err
	}
	if !isFolder {
		data, err := o.read(file)
		if err != nil {
			return nil, err
		}
		return o.OpenFile(file, fullPath(file), data)
	}
	root, err := os.OpenRoot(file) // no link can lead out of it
	if err != nil {
		return nil, err
	}
	return &Opened{Subject: vet.Subject{Known: finding.Target{Source: file}, Files: root.FS(), ChoosesRegistry: o.registryChoice(file)}, close: root.Close}, nil
}

// registryChoice reads a project's npm settings as npx would; uvx reads none. A
// client starts it beside its config, or above a folder such as .cursor.
func (o *Opener) registryChoice(root string) func(string, fact.Requirement) bool {
	return func(config string, r fact.Requirement) bool {
		if r.Ecosystem != fact.NPM {
			return false
		}
		dir, _ := filepath.Abs(filepath.Join(root, path.Dir(config)))
		if strings.HasPrefix(filepath.Base(dir), ".") {
			dir = filepath.Dir(dir)
		}
		plan := planner.Reader{Dir: dir}.Launch("", []string{"npx", r.Name}, nil)
		isOther := func(index fact.Snippet) bool { return !o.Lookup.Registry.IsUsual(r.Ecosystem, r.Name, index.Text) }
		return len(plan.Unresolved) > 0 || slices.ContainsFunc(plan.Installs, func(in planner.Install) bool { return slices.ContainsFunc(in.Indexes, isOther) })
	}
}
