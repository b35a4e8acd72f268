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
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/walk"
)

type form int

const (
	folder form = iota
	archive
	config
)

var configEndings = []string{".json", ".jsonc", ".json5", ".toml", ".yaml", ".yml"}

func formOf(file string) (form, error) {
	info, err := os.Stat(file)
	switch name := strings.ToLower(filepath.Base(file)); {
	case err != nil && (strings.HasPrefix(file, "hf:") || strings.HasPrefix(file, "image:")):
		return 0, fmt.Errorf("a model or an image is not downloaded; to check it, run: vetgate gate %s", file)
	case errors.Is(err, fs.ErrNotExist):
		return 0, fmt.Errorf("%q does not exist; pass a folder, an archive, a client's config, npm:NAME, pypi:NAME or a git URL", file)
	case err != nil:
		return 0, err
	case info.IsDir():
		return folder, nil
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%q is a pipe or a device; save it to a file first", file)
	case walk.HasArchiveEnding(name):
		return archive, nil
	case manifest.IsClientConfig(configPath(file)), slices.Contains(configEndings, path.Ext(name)) && !manifest.IsManifest(&fact.File{Path: name}):
		return config, nil
	}
	return 0, fmt.Errorf("%q is not a folder, an archive or a client's config; pass the folder that holds it: vetgate scan %s", file, filepath.Dir(file))
}

// configPath keeps as much of a file's path as tells which client loads it.
func configPath(file string) string {
	const mostFolders = 2
	file, _ = filepath.Abs(file)
	segments := strings.Split(filepath.ToSlash(file), "/")[1:]
	for first := len(segments) - 1; first >= max(len(segments)-1-mostFolders, 0); first-- {
		if tail := path.Join(segments[first:]...); manifest.IsClientConfig(tail) {
			return tail
		}
	}
	return filepath.Base(file)
}

// OpenPath opens a folder, an archive or a config, whatever its path looks like.
func (o *Opener) OpenPath(file string) (*Opened, error) {
	form, err := formOf(file)
	if err != nil {
		return nil, err
	}
	s := vet.Subject{Known: finding.Target{Source: file}}
	if form == folder {
		root, err := os.OpenRoot(file) // no link can lead out of it
		if err != nil {
			return nil, err
		}
		s.Files, s.ChoosesRegistry = root.FS(), o.registryChoice(file)
		return &Opened{Subject: s, close: root.Close}, nil
	}
	data, err := o.read(file)
	if err != nil {
		return nil, err
	}
	if form == config {
		return o.OpenText(file, configPath(file), data), nil
	}
	return OpenArchive(file, data), nil
}

func (o *Opener) read(name string) ([]byte, error) {
	data, err := smallfile.Read(name, o.MaxBytes)
	if errors.Is(err, smallfile.ErrTooLarge) {
		return nil, fmt.Errorf("%q is over %d bytes; raise --max-file-size to read it", name, o.MaxBytes)
	} else if err != nil {
		return nil, fmt.Errorf("reading %q: %w", name, err)
	}
	return data, nil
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
