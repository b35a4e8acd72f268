// Package registry resolves an npm or PyPI package as its installer would and
// downloads the bytes that the registry's digest names.
//
// Whatever a registry returns may have been written by the package's publisher,
// so every URL in it is checked against the hosts that the user configured.
//
// A scan reads one file of a PyPI release; the gate reads each that the installer could take,
// and starts no program to find out which. The user's find-links are not read. With metadata
// alone, npm's record of package.json is judged, which can differ from the one in the tarball.
// A file with no known digest is scanned, is never cached, and is at least REVIEW.
package registry

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/digest"
)

// maxMetadataBytes leaves room for npm's largest documents, which pass 100 MB.
const maxMetadataBytes = 256 << 20

// The ways in which a registry can confirm an absence, besides having no such
// name. Each also matches remote.ErrNotFound.
var (
	ErrNoVersion   = fmt.Errorf("no such version: %w", remote.ErrNotFound)
	ErrUnpublished = fmt.Errorf("unpublished: %w", remote.ErrNotFound)
	ErrQuarantined = fmt.Errorf("quarantined: %w", remote.ErrNotFound)
)

// A Client speaks to the user's registries. It is safe for concurrent use.
type Client struct {
	web      *remote.Client
	maxBytes int64
	npmrc    func() (npmrc, error)
	// pypi holds the settings that a scan, pip and uv go by.
	pypi map[string]func() (userIndexes, error)
	// index takes the place of the user's registries, if it is set.
	index  string
	choice Choice
}

// New returns a Client that downloads up to maxBytes a package. It reads no settings until one is needed.
func New(web *remote.Client, maxBytes int64) *Client {
	pypi := map[string]func() (userIndexes, error){}
	for _, installer := range []string{"", "pip", "uv"} {
		pypi[installer] = sync.OnceValues(func() (userIndexes, error) { return pypiSetting(installer, web.Getenv) })
	}
	return &Client{
		web:      web,
		maxBytes: maxBytes,
		npmrc:    sync.OnceValues(func() (npmrc, error) { return loadNpmrc(web.Getenv) }),
		pypi:     pypi,
	}
}

// Via returns a Client for a registry that a project or a command names. It
// sends no credential there, unless that is the user's own registry.
func (c Client) Via(index string) *Client {
	c.index = index
	return &c
}

// Usual identifies the user's own registry for a name, or is empty if there is none.
// It is no text to show, since some registries have a token in their path.
func (c *Client) Usual(eco fact.Ecosystem, name string) string {
	usual, err := c.usualEndpoint(eco, name)
	if err != nil {
		return ""
	}
	return usual.Base.String()
}

// IsUsual reports whether index is one of the user's own registries for a name.
func (c *Client) IsUsual(eco fact.Ecosystem, name, index string) bool {
	return c.ownEndpoint(eco, name, index) != nil
}

// IsExtra reports whether index is one of [Client.ExtraIndexes].
func (c *Client) IsExtra(eco fact.Ecosystem, index string) bool {
	return slices.Contains(c.ExtraIndexes(eco), strings.TrimSuffix(index, "/")+"/")
}

// ExtraIndexes lists the further indexes that the user has set for the installer, without any credential.
func (c *Client) ExtraIndexes(eco fact.Ecosystem) []string {
	var all []string
	for _, e := range c.extraEndpoints(eco) {
		all = append(all, e.Base.String())
	}
	return all
}

func (c *Client) userIndexes() (userIndexes, error) {
	if load := c.pypi[strings.TrimSuffix(c.choice.Installer, "x")]; load != nil { // pipx runs pip
		return load()
	}
	return c.pypi[""]()
}

func (c *Client) extraEndpoints(eco fact.Ecosystem) []*remote.Endpoint {
	if eco != fact.PyPI || c.choice.Installer == "" || c.choice.Installer == "poetry" {
		return nil
	}
	own, _ := c.userIndexes() // the usual index reports the error
	var all []*remote.Endpoint
	for _, address := range own.extra {
		if e, err := pypiEndpoint("your extra index", address, c.web.Getenv); err == nil {
			all = append(all, e)
		}
	}
	return all
}

// ownEndpoint returns the one of the user's registries that index names, or nil.
func (c *Client) ownEndpoint(eco fact.Ecosystem, name, index string) *remote.Endpoint {
	usual, err := c.usualEndpoint(eco, name)
	named, namedErr := remote.NewEndpoint("", index, c.web.Getenv)
	if err != nil || namedErr != nil {
		return nil
	}
	for _, own := range append([]*remote.Endpoint{usual}, c.extraEndpoints(eco)...) {
		if remote.Origin(own.Base) == remote.Origin(named.Base) && own.Base.Path == named.Base.Path {
			return own
		}
	}
	return nil
}

// Resolve finds the release that installing spec would bring in. It downloads no artefact.
func (c *Client) Resolve(ctx context.Context, spec Spec) (*Release, error) {
	project, err := c.Project(ctx, spec, Full)
	if err != nil {
		return nil, err
	}
	rel, err := project.Pick(spec.Version)
	if err != nil {
		return nil, err
	}
	return rel, c.Describe(ctx, rel)
}

// Download returns the release's artefact, and only if it matches rel.Integrity.
func (c *Client) Download(ctx context.Context, rel *Release) ([]byte, error) {
	want, ok := digest.Parse(rel.Integrity)
	if !ok {
		return nil, remote.Fail(remote.ErrDigest, "%s gives no usable digest for %q, so a download cannot be verified; fetch the file yourself and scan that", rel.reg, rel.Filename)
	}
	return c.download(ctx, rel, want)
}

// DownloadUnverified is for a release that has no digest, which an installer takes all the same.
func (c *Client) DownloadUnverified(ctx context.Context, rel *Release) ([]byte, error) {
	return c.download(ctx, rel, digest.Digest{})
}

func (c *Client) download(ctx context.Context, rel *Release, want digest.Digest) ([]byte, error) {
	u, err := url.Parse(rel.URL)
	if err != nil || u.Host == "" {
		return nil, remote.Fail(remote.ErrUnreachable, "%s gives no usable address for %q; ask its operator", rel.reg, rel.Filename)
	}
	return c.web.File(ctx, rel.reg, u, want, c.maxBytes)
}

func (c *Client) endpoint(eco fact.Ecosystem, name string) (*remote.Endpoint, error) {
	if c.index == "" {
		return c.usualEndpoint(eco, name)
	}
	if own := c.ownEndpoint(eco, name, c.index); own != nil {
		return own, nil
	}
	e, err := remote.NewEndpoint("the registry that is named for it", c.index, c.web.Getenv)
	if err != nil {
		return nil, err
	}
	// A project's settings could have filled a password in from any variable.
	e.Credential = func(*url.URL) string { return "" }
	e.LoginHint = "only your own registry is sent one"
	allowPyPIFiles(e)
	return e, nil
}

func (c *Client) usualEndpoint(eco fact.Ecosystem, name string) (*remote.Endpoint, error) {
	switch eco {
	case fact.NPM:
		rc, err := c.npmrc()
		if err != nil {
			return nil, err
		}
		return rc.endpoint(name, c.web.Getenv)
	case fact.PyPI:
		own, err := c.userIndexes()
		if err != nil {
			return nil, err
		}
		return pypiEndpoint(own.setting, own.primary, c.web.Getenv)
	default:
		return nil, fmt.Errorf("no registry serves %q packages; use npm: or pypi:NAME", eco)
	}
}

func (c *Client) document(ctx context.Context, reg *remote.Endpoint, u *url.URL, accept string) (remote.Document, error) {
	return c.web.Document(ctx, reg, remote.Request{URL: u, Accept: accept, Limit: maxMetadataBytes})
}
