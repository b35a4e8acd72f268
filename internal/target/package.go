package target

import (
	"context"
	"fmt"

	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// OpenQuery opens a package, a model or an image, with what is said of it. It
// never fails: the reputation says what went wrong, and Files is nil if there is nothing to read.
func (o *Opener) OpenQuery(ctx context.Context, q supply.Query) *Opened {
	ctx, end := remote.Job(ctx)
	defer end()
	q.MetadataOnly = q.MetadataOnly || o.MetadataOnly
	found := o.Lookup.Lookup(ctx, q)
	opened := openFound(q, found)
	for _, other := range found.Alternatives {
		alternative := openFound(q, other)
		alternative.IsAlternative = true
		opened.Alternatives = append(opened.Alternatives, alternative)
	}
	return opened
}

func openFound(q supply.Query, found supply.Result) *Opened {
	reputation := found.Reputation
	s := vet.Subject{Known: finding.Target{Name: reputation.Name, Version: reputation.Version}}
	if found.Release != nil {
		s = packageSubject(found.Release, found.Archive, q.MetadataOnly)
	}
	s.Reputation, s.Packaging.Whole = reputation, true
	s.Known.Source = fact.Show(fact.Source(q.Ecosystem, q.Name, q.Version))
	switch q.Ecosystem {
	case fact.Model:
		s.Known.Kind, s.Packaging.Loose = "model", true
		if reputation.Model != nil {
			s.Known.Commit = reputation.Model.Commit
		}
	case fact.Image:
		s.Known.Kind, s.Packaging.Loose = "image", true
		if reputation.Image != nil {
			s.Known.Integrity = reputation.Image.Digest
		}
	default:
		s.Known.Ecosystem, s.Packaging.Registry = string(q.Ecosystem), q.Ecosystem
	}
	return &Opened{Subject: s}
}

// GiveUp sets aside a package's files, which err kept from being read, so that
// what is said of it can still be judged.
func (o *Opened) GiveUp(err error) {
	o.Files = nil
	o.Reputation.Unchecked = append(o.Reputation.Unchecked, supply.Unchecked("the contents of "+o.Reputation.Label(), o.Reputation.Record.Source, err))
}

// OpenFiles is Open without what registries and advisories say of a package.
func (o *Opener) OpenFiles(ctx context.Context, source string) (*Opened, error) {
	spec, ok, err := registry.ParseSpec(source)
	if !ok || err != nil {
		return o.Open(ctx, source)
	}
	release, err := o.Lookup.Registry.Resolve(ctx, spec)
	var data []byte
	if err == nil && !o.MetadataOnly {
		data, err = o.Lookup.Registry.Download(ctx, release)
	}
	if err != nil {
		return nil, err
	}
	s := packageSubject(release, data, o.MetadataOnly)
	s.Known.Source = source
	return &Opened{Subject: s}, nil
}

// packageSubject has no files if a download was wanted and data is nil.
func packageSubject(release *registry.Release, data []byte, metadataOnly bool) vet.Subject {
	s := vet.Subject{Known: finding.Target{Name: release.Name, Version: release.Version, Integrity: release.Integrity, Ecosystem: string(release.Ecosystem)}}
	s.Packaging.Whole, s.Packaging.Registry = true, release.Ecosystem
	switch {
	case metadataOnly:
		s.Files, s.Packaging.Beyond = oneFile(release.ManifestName, release.Manifest), "the package's files, since only the registry's record was asked for"
		if release.ManifestPartial {
			s.Packaging.Omitted = map[string]string{release.ManifestName: "the index gives no description or dependencies without a download"}
		}
	case data != nil:
		s.Files, s.Packaging.Archive = oneFile(archiveName, data), archiveName
		if len(release.OtherFiles) > 0 {
			s.Packaging.Beyond = fmt.Sprintf("the release's files other than %s, which another machine may install instead", release.Filename)
		}
	}
	return s
}

// Vet reports on the target. A package that cannot be read keeps any block that it has earned.
func (o *Opened) Vet(ctx context.Context, vetter vet.Vetter) (*finding.Report, error) {
	report, err := vetter.Vet(ctx, o.Subject)
	if err == nil || o.Reputation == nil || ctx.Err() != nil {
		return report, err
	}
	o.GiveUp(err)
	return vetter.Vet(ctx, o.Subject)
}
