package supply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A packageRecord is what evidence shows of a registry's reply.
type packageRecord struct {
	Name       string    `json:"name"`
	Version    string    `json:"version,omitempty"`
	Status     string    `json:"status,omitempty"`
	Integrity  string    `json:"integrity,omitempty"`
	Created    time.Time `json:"created,omitzero"`
	Published  time.Time `json:"published,omitzero"`
	Publisher  string    `json:"publisher,omitempty"`
	Deprecated string    `json:"deprecated,omitempty"`
	ServerName string    `json:"mcpName,omitempty"`
}

var errNoDigest = errors.New("the registry gives no usable digest")

func specOf(r fact.Requirement) registry.Spec {
	spec := registry.Spec{Ecosystem: r.Ecosystem, Name: r.Name, Version: strings.TrimSpace(r.Version)}
	if r.Ecosystem == fact.PyPI && spec.Version == "latest" { // as uvx writes it
		spec.Version = ""
	}
	return spec
}

// choosing returns a Client that picks releases in one way.
func (l Client) choosing(choice registry.Choice) *Client {
	l.Registry = l.Registry.With(choice)
	return &l
}

// found is what a registry has said of one release.
type found struct {
	project *registry.Project
	rel     *registry.Release
	err     error
	// skipsTree is set if another release with the same dependencies answers for them.
	skipsTree bool
}

func (l *Client) lookUpPackage(ctx context.Context, q Query, s *fact.Reputation) Result {
	spec, choice := specOf(q.Requirement), *cmp.Or(q.Choice, new(registry.Choice))
	if err := spec.Validate(); err != nil {
		refuse(s, err)
		return Result{Reputation: s}
	}
	s.Name, s.Version = spec.Canonical(), spec.Exact()
	l = l.choosing(choice.Below())
	choice.Limits = nil // the version that is asked for has them in it
	client := l.Registry.Via(q.Index).With(choice)

	var asking sync.WaitGroup
	var own *evidence
	if s.Version != "" {
		subject := fact.Requirement{At: q.At, Ecosystem: q.Ecosystem, Name: s.Name, Version: s.Version}
		asking.Go(func() { own = new(l.advisories(ctx, subject)) })
	}
	var picks []*registry.Release
	var first found
	if first.project, first.err = client.Project(ctx, spec, registry.Full); first.err == nil {
		picks, first.err = client.Picks(ctx, first.project, spec.Version, !q.MetadataOnly)
	}
	asking.Wait()
	s.OnExtraIndex = l.Registry.IsExtra(q.Ecosystem, q.Index)
	s.IsWithheld = s.OnExtraIndex && errors.Is(first.err, remote.ErrDenied)
	if len(picks) == 0 {
		return l.lookUpRelease(ctx, q, s, first, own)
	}
	if first.rel = picks[0]; first.rel.Version != s.Version { // ==1.0 may have led to 1.0+local
		s.Version, own = first.rel.Version, nil
	}
	var others []Result
	trees := distinctTrees(picks, q.Extras)
	asking.Go(func() { others = l.alternatives(ctx, q, first.project, picks[1:], trees) })
	result := l.lookUpRelease(ctx, q, s, first, own)
	asking.Wait()
	result.Alternatives = distinct(result, others)
	return result
}

// lookUpRelease completes a reputation. own holds its advisories, if they have been asked for.
func (l *Client) lookUpRelease(ctx context.Context, q Query, s *fact.Reputation, f found, own *evidence) Result {
	client, rel, result := l.Registry.Via(q.Index), f.rel, Result{Reputation: s}
	source := client.Source(specOf(q.Requirement))
	var tree, contents, inside evidence
	var downloadErr error
	var asking sync.WaitGroup
	s.Absence = absenceOf(rel, f.err)
	forewarn := func(e evidence) evidence {
		early := *s
		early.Advisories, early.Parts = e.advisories, e.parts
		if q.OnMalware != nil && len(early.Malware()) > 0 {
			early.Record = newRecord(string(q.Ecosystem)+"/"+s.Name, packageRecord{Name: s.Name, Version: s.Version}, source, time.Now())
			q.OnMalware(&early)
		}
		return e
	}
	// The database is asked whatever the registry says, since malware gets removed from that.
	asking.Go(func() {
		if own == nil {
			own = new(l.advisories(ctx, fact.Requirement{At: q.At, Ecosystem: q.Ecosystem, Name: s.Name, Version: s.Version}))
		}
		forewarn(*own)
	})
	if s.Absence == fact.Present && rel == nil {
		contents.fail(s.Label()+" in the registry", source, f.err)
	} else if s.Absence == fact.Present {
		result.Release = rel
		if !f.skipsTree {
			asking.Go(func() { tree = forewarn(l.dependencies(ctx, q, rel)) })
		}
		if !q.MetadataOnly {
			download := client.Download
			if rel.Integrity == "" {
				download = client.DownloadUnverified
				contents.fail("that an install of "+s.Label()+" gets the bytes that were read", source, errNoDigest)
			}
			if result.Archive, downloadErr = download(ctx, rel); downloadErr != nil {
				contents.fail("the contents of "+s.Label(), source, downloadErr)
			} else {
				inside = l.checkContents(ctx, q, rel, result.Archive)
			}
		}
	}
	asking.Wait()
	describe(s, source, f.project, rel, f.err)
	if served, differs := remote.Served(downloadErr); differs {
		rel.Integrity = served.Hex() // an approval is of the bytes, and not of what the registry says of them
	}
	s.Parts = tree.parts
	s.Advisories = slices.Concat(own.advisories, tree.advisories, inside.advisories)
	s.Unchecked = slices.Concat(contents.unchecked, own.unchecked, tree.unchecked, inside.unchecked)
	return result
}

func absenceOf(rel *registry.Release, err error) fact.Absence {
	switch {
	case rel != nil && rel.IsHolder:
		return fact.SecurityHolder
	case errors.Is(err, registry.ErrQuarantined):
		return fact.Quarantined
	case errors.Is(err, registry.ErrUnpublished):
		return fact.Unpublished
	case errors.Is(err, registry.ErrNoVersion):
		return fact.NoSuchVersion
	case errors.Is(err, remote.ErrNotFound):
		return fact.NoSuchName
	}
	return fact.Present
}

// describe writes up as much as was found.
func describe(s *fact.Reputation, source string, project *registry.Project, rel *registry.Release, err error) {
	record, retrieved := packageRecord{Name: s.Name, Version: s.Version}, time.Now()
	if project != nil {
		s.Created, record.Created, retrieved = project.Created, project.Created, project.Retrieved
	}
	switch {
	case err != nil:
		record.Status = err.Error()
	case rel.IsHolder:
		record.Status = "security holding package"
	default:
		s.Release = &fact.Release{Published: rel.Published, Deprecated: rel.Deprecated != "", Successor: successorIn(rel), IsServer: rel.ServerName != ""}
		s.Release.IsBuild = strings.HasSuffix(rel.Filename, ".whl") && !strings.HasSuffix(rel.Filename, "-any.whl")
		record.Publisher, s.Release.NewPublisher = project.Publisher(rel)
		record.Integrity, record.Published, record.Deprecated, record.ServerName = rel.Integrity, rel.Published, rel.Deprecated, rel.ServerName
	}
	s.Record = newRecord(string(s.Asked.Ecosystem)+"/"+s.Name, record, source, retrieved)
}

var pointer = text.Lazy(`(?i)\b(?:use|install|(?:moved|renamed|migrate|switch) to|(?:replaced|superseded) (?:by|with)|in favou?r of):? ` +
	"([`'\"]?)" + `(@?\w(?:[\w./-]{0,62}\w)?)(?:[^\w(:/-]|$)`)

// successorIn finds the package that a notice points to. A plain word counts
// only in quotes, or if it is a popular package and nothing follows but "instead".
func successorIn(rel *registry.Release) string {
	for _, m := range pointer().FindAllStringSubmatch(rel.Deprecated, 10) {
		named := registry.Spec{Ecosystem: rel.Ecosystem, Name: m[2]}
		isName := m[1] != "" || strings.ContainsAny(named.Name, "@-") ||
			fingerprints.IsPopular(rel.Ecosystem, named.Name) && strings.Contains(rel.Deprecated, named.Name+" instead")
		if _, isVersion := registry.Compare(rel.Ecosystem, named.Name, named.Name); isName && !isVersion && named.Validate() == nil && named.Canonical() != rel.Name {
			return named.Canonical()
		}
	}
	return ""
}
