package target

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/format/digest"
	"github.com/vetgate/vetgate/scan/manifest"
)

var errNotAlone = errors.New("is not installed alone; name the folder that holds it")

// OpenFile opens data as the file at a slash path. source says where it comes from.
func (o *Opener) OpenFile(source, file string, data []byte) (opened *Opened, err error) {
	switch formOf(file) {
	case packed:
		return OpenArchive(source, data), nil
	case config:
		return o.OpenText(source, configPath(file), data), nil
	case skill:
		opened = o.OpenText(source, "SKILL.md", data)
		opened.Packaging.Beyond, opened.Packaging.Detached = "the rest of the skill's folder", true
	case prompt:
		opened = o.OpenText(source, path.Base(file), data)
		opened.Packaging.Commands, opened.Known.Name = true, strings.TrimSuffix(path.Base(file), path.Ext(file))
	default:
		return nil, fmt.Errorf("%q %w", path.Base(file), errNotAlone)
	}
	return opened, nil
}

// OpenAs opens one file, to be read as if its path were alias. A config whose own path tells its client keeps that.
func (o *Opener) OpenAs(file, alias string) (*Opened, error) {
	data, err := o.read(file)
	if err != nil {
		return nil, err
	}
	if own := configPath(fullPath(file)); manifest.IsClientConfig(own) && manifest.IsClientConfig(alias) {
		alias = own
	}
	return o.OpenText(file, alias, data), nil
}

// OpenText is OpenAs for content that is at hand. source says where it comes from.
func (o *Opener) OpenText(source, alias string, data []byte) *Opened {
	s := vet.Subject{Known: finding.Target{Source: source}, Lone: alias, Files: oneFile(alias, data), ChoosesRegistry: o.registryChoice(filepath.Dir(source))}
	s.Packaging.Whole, s.Packaging.Beyond = true, "any file that it names"
	return &Opened{Subject: s}
}

// archiveName has no ending, since an archive is known by its content.
const archiveName = "archive"

// OpenArchive opens a zip or tar archive that is at hand. source says where it comes from.
func OpenArchive(source string, data []byte) *Opened {
	s := vet.Subject{Known: finding.Target{Source: source, Integrity: digest.Of("sha256", data).Hex()}, Files: oneFile(archiveName, data)}
	s.Packaging.Archive, s.Packaging.Whole = archiveName, true
	return &Opened{Subject: s}
}

func oneFile(name string, data []byte) fstest.MapFS { return fstest.MapFS{name: {Data: data}} }
