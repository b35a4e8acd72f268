package target

import (
	"path/filepath"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/manifest"
)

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
