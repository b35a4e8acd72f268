package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/format/digest"
)

const (
	pypiIndex = "https://pypi.org/simple/"
	pypiFiles = "https://files.pythonhosted.org"
)

func pypiEndpoint(setting, address string, getenv func(string) string) (*remote.Endpoint, error) {
	e, err := remote.NewEndpoint(setting, cmp.Or(address, pypiIndex), getenv)
	if err != nil {
		return nil, err
	}
	allowPyPIFiles(e)
	e.LoginHint = "put USER:TOKEN@ in " + cmp.Or(setting, "PIP_INDEX_URL")
	return e, nil
}

func allowPyPIFiles(e *remote.Endpoint) {
	if remote.Origin(e.Base) == "https://pypi.org:443" {
		e.Allow(pypiFiles)
	}
}

// A pypiProject is the usable files of a PyPI project.
type pypiProject struct {
	status string
	files  []*candidate
}

func (c *Client) readProjectPage(ctx context.Context, p *Project, detail Detail) error {
	page, err := c.simplePage(ctx, p)
	if errors.Is(err, remote.ErrNotFound) {
		if listed, ok := c.jsonPage(ctx, p); ok {
			page, err = listed, nil
		}
	}
	if err != nil {
		return err
	}
	if page.status == "quarantined" {
		return remote.Fail(ErrQuarantined, "%s has quarantined %q as possibly harmful; do not install it", p.reg, p.Name)
	}
	if (detail == Full || len(p.choice.Cutoffs) > 0) && slices.ContainsFunc(page.files, isUndated) {
		c.date(ctx, p, page.files)
	}
	if !slices.ContainsFunc(page.files, isUndated) { // or the first file could be older than any that has a date
		for _, file := range page.files {
			p.noteDate(file.uploaded)
		}
	}
	p.Retrieved, p.listing = page.retrieved, pypiProject{page.status, candidates(p.Name, page.files)}
	return nil
}

func isUndated(file indexFile) bool { return file.uploaded.IsZero() }

// date fills in what the JSON API knows of the dates that an index leaves out.
func (c *Client) date(ctx context.Context, p *Project, files []indexFile) {
	page, _ := c.jsonPage(ctx, p) // a file that stays undated is reported as such
	dates := map[string]time.Time{}
	for _, file := range page.files {
		dates[file.name] = file.uploaded
	}
	for i := range files {
		files[i].uploaded = cmp.Or(files[i].uploaded, dates[files[i].name])
	}
}

func (c pypiProject) releases(p *Project, specifier string) ([]*Release, error) {
	limited := Both(specifier, p.choice.Limits[p.Name])
	wanted, ok := parseRequirement(limited)
	if !ok {
		return nil, fmt.Errorf("%q is not a PEP 440 specifier", limited)
	}
	files, err := pickFiles(c.files, p.Name, wanted, p.choice)
	var all []*Release
	for _, file := range files {
		all = append(all, c.release(file))
	}
	return all, err
}

// learn keeps the metadata of a release's file, and reports whether it may change what is picked.
// An installer passes a file over if that is for another Python, or names another release.
func (p *Project) learn(rel *Release) (matters bool) {
	p.picking.Lock()
	defer p.picking.Unlock()
	c, _ := p.listing.(pypiProject)
	for _, file := range c.files {
		if file.name != rel.Filename || rel.described == nil {
			continue
		}
		own := rel.described
		if file.described == nil {
			version, err := pep440.Parse(own.Version)
			namesAnother := own.Version != "" && (err != nil || !version.Equal(file.version.Version)) ||
				own.Name != "" && (Spec{Ecosystem: p.Ecosystem, Name: own.Name}).Canonical() != p.Name
			file.described, file.isDoubtful = own, file.isDoubtful || namesAnother
			if within := strings.Join(strings.Fields(own.requiresPython), ""); hasOperator(within) && within != file.requiresPython {
				file.requiresPython = Both(file.requiresPython, within)
			}
		}
		matters = matters || file.requiresPython != rel.file.requiresPython || file.isDoubtful != rel.file.isDoubtful
	}
	return matters
}

func (c pypiProject) release(chosen *candidate) *Release {
	rel := &Release{
		Version:      chosen.version.String(),
		Filename:     chosen.name,
		URL:          chosen.url.String(),
		Deprecated:   c.notice(chosen),
		Published:    chosen.uploaded,
		ManifestName: "pyproject.toml",
		file:         chosen.indexFile,
		described:    chosen.described,
	}
	if d, ok := digest.Parse(chosen.hashes); ok {
		rel.Integrity = d.Hex()
	}
	for _, other := range c.files {
		if other.version.order == chosen.version.order && other.name != chosen.name {
			rel.OtherFiles = append(rel.OtherFiles, other.name)
		}
	}
	slices.Sort(rel.OtherFiles)
	rel.OtherFiles = slices.Compact(rel.OtherFiles)
	return rel
}

func (c pypiProject) notice(file *candidate) string {
	if file.yanked == "" && (c.status == "archived" || c.status == "deprecated") {
		return "the project is " + c.status
	}
	return file.yanked
}

// versions describes each version by its newest wheel, or else its source archive.
func (c pypiProject) versions() []Version {
	best := map[string]*candidate{}
	for _, file := range c.files {
		number := file.version.String()
		if other, seen := best[number]; !seen || cmp.Or(scenario{}.compareReleases(file, other), file.uploaded.Compare(other.uploaded)) > 0 {
			best[number] = file
		}
	}
	var all []Version
	for number, file := range best {
		all = append(all, Version{number, file.uploaded, file.version.IsPreRelease(), c.notice(file) != ""})
	}
	return all
}
