package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"deps.dev/util/semver"
	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// Detail is how much of a project to ask for.
type Detail bool

// A Brief project is enough to pick a release and to follow its dependencies.
const (
	Brief Detail = false
	Full  Detail = true
)

// A Project is a registry's list of the releases under one name.
type Project struct {
	Ecosystem fact.Ecosystem
	Name      string // normalised, for PyPI

	Retrieved time.Time
	// Created is the earliest date on record, or zero.
	Created time.Time

	reg     *remote.Endpoint
	offline bool
	choice  Choice
	listing listing
	// picking guards the listing: comparing two PEP 440 versions writes to one of them.
	picking sync.Mutex
}

// A listing is one ecosystem's form of a project.
type listing interface {
	// releases gives those that an installer could take, the likeliest first.
	releases(p *Project, wanted string) ([]*Release, error)
	versions() []Version
}

// A Version is one line of a project's history.
type Version struct {
	Number     string
	Published  time.Time
	Prerelease bool
	// Withdrawn is set if it is deprecated or yanked.
	Withdrawn bool
}

// A Release is one version of a package and the file that an installer would fetch.
// Its text, but for its name and version, comes from the registry and is untrusted.
type Release struct {
	Ecosystem fact.Ecosystem
	Name      string // normalised, for PyPI
	Version   string // exact
	Filename  string
	URL       string // never holds a user name or password
	// Integrity is the strongest digest on record, as the ecosystem writes it:
	// "sha512-BASE64" for npm, "sha256:HEX" for PyPI. It is empty if none is usable.
	Integrity string
	// Deprecated is the deprecation notice, or why the file was yanked.
	Deprecated string
	// Published is zero if the registry does not say.
	Published time.Time
	// IsHolder is set for what npm puts in the place of a package that it has removed.
	IsHolder bool
	// HasShrinkwrap is set if npm installs its dependencies from a lockfile that it holds.
	HasShrinkwrap bool
	// ServerName is the name that it claims in the MCP registry.
	ServerName string
	// Manifest is the registry's record of this version, as a file named ManifestName.
	ManifestName string
	Manifest     []byte
	// ManifestPartial is set if the index gave no description or dependencies for Manifest.
	ManifestPartial bool
	// OtherFiles names the release's remaining files, sorted. Another machine may install one of them.
	OtherFiles []string

	reg    *remote.Endpoint
	record rawjson.Object // npm's
	file   indexFile      // PyPI's
	// described is the metadata of PyPI's file, once that has been read.
	described *pyproject
}

// Project asks the registry about spec's name.
func (c *Client) Project(ctx context.Context, spec Spec, detail Detail) (*Project, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	reg, err := c.endpoint(spec.Ecosystem, spec.Name)
	if err != nil {
		return nil, err
	}
	p := &Project{Ecosystem: spec.Ecosystem, Name: spec.Canonical(), reg: reg, offline: c.web.Offline, choice: c.choice}
	if spec.Ecosystem == fact.NPM {
		err = c.readPackument(ctx, p, detail)
	} else {
		err = c.readProjectPage(ctx, p, detail)
	}
	if errors.Is(err, remote.ErrNotFound) && !errors.Is(err, ErrUnpublished) && !errors.Is(err, ErrQuarantined) {
		err = p.absent(remote.ErrNotFound, fmt.Sprintf("package %q", p.Name), "check the spelling, and your token if it is private")
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Source names the registry that is asked about spec, without any credential.
func (c *Client) Source(spec Spec) string {
	if reg, err := c.endpoint(spec.Ecosystem, spec.Name); err == nil {
		return reg.String()
	}
	return string(spec.Ecosystem)
}

// Pick returns the release that an installer is likeliest to take for a version, range or tag.
// It is safe for concurrent use.
func (p *Project) Pick(wanted string) (*Release, error) {
	picks, err := p.picks(wanted)
	if err != nil {
		return nil, err
	}
	return picks[0], nil
}

func (p *Project) picks(wanted string) ([]*Release, error) {
	p.picking.Lock()
	defer p.picking.Unlock()
	picks, err := p.listing.releases(p, wanted)
	switch {
	case err != nil:
		return nil, err
	case len(picks) == 0:
		return nil, p.absent(ErrNoVersion, fmt.Sprintf("release of %q that matches %q", p.Name, cmp.Or(wanted, "latest")), "check the version")
	case len(picks) > mostPicks && p.choice.Installer != "":
		return nil, errTooOpen
	}
	for _, rel := range picks {
		rel.Ecosystem, rel.Name, rel.reg = p.Ecosystem, p.Name, p.reg
	}
	return picks, nil
}

// Versions lists the project's versions, lowest first.
func (p *Project) Versions() []Version {
	return slices.SortedFunc(slices.Values(p.listing.versions()), func(a, b Version) int {
		order, _ := Compare(p.Ecosystem, a.Number, b.Number)
		return cmp.Or(order, cmp.Compare(a.Number, b.Number))
	})
}

// Compare orders two versions as their ecosystem does. It reports false if either is not one.
func Compare(eco fact.Ecosystem, a, b string) (int, bool) {
	if eco == fact.PyPI {
		x, errX := pep440.Parse(a)
		y, errY := pep440.Parse(b)
		if errX != nil || errY != nil {
			return 0, false
		}
		return x.Compare(y), true
	}
	x, errX := semver.NPM.Parse(a)
	y, errY := semver.NPM.Parse(b)
	if errX != nil || errY != nil || x.IsWildcard() || y.IsWildcard() {
		return 0, false
	}
	return x.Compare(y), true
}

func (p *Project) noteDate(t time.Time) {
	if !t.IsZero() && (p.Created.IsZero() || t.Before(p.Created)) {
		p.Created = t
	}
}

// absent reports something that a registry's document does not list. A cached
// document may be stale, so offline it proves nothing.
func (p *Project) absent(cause error, what, next string) error {
	if p.offline {
		return remote.Fail(remote.ErrOffline, "the cached record from %s has no %s; run once without --offline", p.reg, what)
	}
	return remote.Fail(cause, "%s has no %s; %s", p.reg, what, next)
}

func malformed(reg *remote.Endpoint, name string) error {
	return remote.Fail(remote.ErrUnreachable, "the reply from %s about %q is not a package record; check the registry's address", reg, name)
}
