package registry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"

	"deps.dev/util/semver"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/digest"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	npmLoose      = text.Lazy(`^[=v\s]*0*(\d+)\.0*(\d+)\.0*(\d+)(?:-?([0-9A-Za-z-][0-9A-Za-z.-]*))?(?:\+[0-9A-Za-z.-]+)?$`)
	npmVersion    = text.Lazy(`^\d[\w.+-]{0,127}$`)
	holderVersion = text.Lazy(`^\d+\.\d+\.\d+-security(\.\d+)?$`)
)

const acceptAbbreviated = "application/vnd.npm.install-v1+json, application/json;q=0.8"

// A packument is the registry's document for one package.
type packument struct {
	tags, records, times rawjson.Object
	description          string
	doc                  remote.Document // without its body
}

func (c *Client) readPackument(ctx context.Context, project *Project, detail Detail) error {
	accept := acceptAbbreviated
	if detail == Full || len(project.choice.Cutoffs) > 0 {
		accept = "application/json"
	}
	doc, err := c.document(ctx, project.reg, project.reg.At(strings.Replace(project.Name, "/", "%2f", 1)), accept)
	if err != nil {
		return err
	}
	var root rawjson.Object
	if json.Unmarshal(doc.Body, &root) != nil {
		return malformed(project.reg, project.Name)
	}
	p := packument{root.Object("dist-tags"), root.Object("versions"), root.Object("time"), root.Text("description"), remote.Document{URL: doc.URL}}
	if len(p.records) == 0 && p.times["unpublished"] != nil {
		return project.absent(ErrUnpublished, fmt.Sprintf("package %q", project.Name), "it was unpublished, so do not install it")
	}
	if p.records == nil {
		return malformed(project.reg, project.Name)
	}
	for key := range p.times {
		project.noteDate(p.times.Time(key))
	}
	project.Retrieved, project.listing = doc.Retrieved, p
	return nil
}

func (p packument) releases(project *Project, wanted string) ([]*Release, error) {
	versions, err := p.pick(wanted, project.choice)
	var all []*Release
	for _, version := range versions {
		if p.records[version] == nil {
			continue
		}
		rel, err := p.release(project, version)
		if err != nil {
			return nil, err
		}
		all = append(all, rel)
	}
	return all, err
}

func (p packument) release(project *Project, version string) (*Release, error) {
	record := p.records.Object(version)
	var manifest bytes.Buffer
	if record == nil || !npmVersion().MatchString(version) || indent(&manifest, p.records[version]) != nil {
		return nil, malformed(project.reg, project.Name)
	}
	rel := &Release{
		Version:       version,
		Filename:      path.Base(project.Name + "-" + version + ".tgz"),
		Deprecated:    p.deprecated(version),
		Published:     p.times.Time(version),
		IsHolder:      p.isHolder(version, record),
		HasShrinkwrap: rawjson.Field[bool](record, "_hasShrinkwrap"),
		ServerName:    record.Text("mcpName"),
		ManifestName:  "package.json",
		Manifest:      manifest.Bytes(),
		record:        record,
	}
	dist := record.Object("dist")
	if u, ok := p.doc.Link(dist.Text("tarball")); ok {
		rel.URL = onRegistry(project.reg, u).String()
	}
	if d, ok := digest.Parse(cmp.Or(dist.Text("integrity"), "sha1:"+dist.Text("shasum"))); ok {
		rel.Integrity = d.SRI()
	}
	return rel, nil
}

// isHolder goes by the version alone where a mirror has dropped the description.
func (p packument) isHolder(version string, record rawjson.Object) bool {
	description := cmp.Or(record.Text("description"), p.description)
	return strings.EqualFold(description, "security holding package") || description == "" && holderVersion().MatchString(version)
}

func (p packument) versions() []Version {
	var all []Version
	for number := range p.records {
		if npmVersion().MatchString(number) {
			all = append(all, Version{number, p.times.Time(number), strings.Contains(number, "-"), p.deprecated(number) != ""})
		}
	}
	return all
}

// Publisher returns who published a release of an npm project, and whether that
// is someone who published none of the earlier ones. A mirror that names nobody
// proves nothing, and a move to trusted publishing brings in no new person.
func (p *Project) Publisher(rel *Release) (name string, isNew bool) {
	doc, _ := p.listing.(packument)
	user := rel.record.Object("_npmUser")
	if name = user.Text("name"); name == "" || user.Object("trustedPublisher") != nil {
		return name, false
	}
	for version := range doc.records {
		order, _ := Compare(fact.NPM, version, rel.Version)
		if published := doc.times.Time(version); !published.IsZero() && !rel.Published.IsZero() {
			order = cmp.Or(published.Compare(rel.Published), order)
		}
		if order >= 0 {
			continue
		}
		earlier := doc.records.Object(version).Object("_npmUser").Text("name")
		if earlier == name {
			return name, false
		}
		isNew = isNew || earlier != ""
	}
	return name, isNew
}

// indent lays a record out one key a line. Indenting multiplies the size by the
// depth, so a record that is nested unusually deep stays as it came.
func indent(out *bytes.Buffer, record []byte) error {
	const maxDepth = 32
	defer out.WriteByte('\n')
	if fingerprints.Depth(record) > maxDepth {
		return json.Compact(out, record)
	}
	return json.Indent(out, record, "", "  ")
}

// onRegistry moves a link to the public registry onto the configured one, as npm
// does for mirrors that leave links unchanged.
func onRegistry(reg *remote.Endpoint, u *url.URL) *url.URL {
	if u.Host != npmHost {
		return u
	}
	return reg.At(u.EscapedPath())
}

func (p packument) deprecated(version string) string {
	return p.records.Object(version).Notice("deprecated", "deprecated")
}

// npmExact reads a version as loosely as npm does, or a tag named "1.2.3rc1" could stand in for it.
func npmExact(s string) (string, bool) {
	m := npmLoose().FindStringSubmatch(s)
	if m == nil {
		return "", false
	}
	version := strings.Join(m[1:4], ".")
	if m[4] != "" {
		version += "-" + m[4]
	}
	return version, true
}

func npmRange(s string) (*semver.Constraint, bool) {
	if version, ok := npmExact(s); ok {
		s = version
	}
	within, err := semver.NPM.ParseConstraint(cmp.Or(s, "*"))
	return within, err == nil
}
