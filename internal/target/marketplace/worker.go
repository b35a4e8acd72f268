package marketplace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
)

// setup is the first message to a worker.
type setup struct {
	Options               scan.Options
	Policy                []byte
	Former                policy.Stored
	Today                 time.Time
	KeepIn, UserAgent     string
	Offline, MetadataOnly bool
}

// A reader does the jobs of one of a pool's processes, one at a time.
type reader struct {
	vetter vet.Vetter
	opener target.Opener
	// checkout stays open, since a repository's jobs come in a row.
	checkout *gitrepo.Checkout
}

// Work is the whole life of one of a pool's processes.
func Work(ctx context.Context, getenv func(string) string, in io.Reader, out io.Writer) error {
	var r reader
	return worker.Serve(in, out, func(s setup) (err error) {
		r.vetter = vet.Vetter{Options: s.Options, Former: s.Former, Today: s.Today, Snapshots: true}
		if s.Policy != nil {
			r.vetter.Policy, err = policy.Parse("policy", s.Policy)
		}
		limits := s.Options.Limits
		r.opener = target.Opener{
			MaxBytes: limits.FileBytes, MetadataOnly: s.MetadataOnly,
			Git:    gitrepo.Options{KeepIn: s.KeepIn, MaxBytes: limits.TotalBytes, Offline: true}, // the pool has fetched it
			Lookup: supply.New(supply.Config{Getenv: getenv, Offline: s.Offline, MaxBytes: limits.FileBytes, UserAgent: s.UserAgent, Terms: r.vetter.Policy.Gate().Terms}),
		}
		return err
	}, func(job Job) *finding.Report { return r.report(ctx, job) })
}

// report has a part for each listing that has a serious finding of its own.
func (r *reader) report(ctx context.Context, job Job) *finding.Report {
	report, err := r.read(ctx, job)
	if err != nil {
		report = r.vetter.Unread(job.Source, err)
	}
	for _, listing := range job.Listings {
		part, err := r.vetter.Vet(ctx, r.opener.OpenText(listing.Source, listing.Alias, []byte(listing.Text)).Subject)
		if err != nil {
			part = r.vetter.Unread(listing.Source, err)
		}
		if slices.ContainsFunc(part.Findings, func(f finding.Finding) bool { return f.Severity >= finding.Medium }) {
			report.Parts = append(report.Parts, *part)
		}
	}
	if report.Parts != nil {
		report.Renumber()
	}
	return report
}

func (r *reader) read(ctx context.Context, job Job) (*finding.Report, error) {
	opened, err := r.open(ctx, job)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	opened.Known.Source, opened.Apart = job.Source, job.Catalogs
	p := &opened.Packaging
	p.Hidden, p.Within, p.Whole, p.Loose = job.Hidden, job.Path, true, p.Loose || job.Loose
	maps.DeleteFunc(p.Omitted, func(name, _ string) bool {
		return slices.ContainsFunc(job.Hidden, func(hidden string) bool { return strings.HasPrefix(name+"/", hidden+"/") })
	})
	report, err := opened.Vet(ctx, r.vetter)
	// A plugin needs no manifest: its entry makes it one.
	if err == nil && job.Listed && report.Target.Kind == "unknown" && report.Coverage.FilesRead > 0 {
		p.Loose, opened.Known.Kind = true, "plugin"
		return opened.Vet(ctx, r.vetter)
	}
	return report, err
}

func (r *reader) open(ctx context.Context, job Job) (*target.Opened, error) {
	switch {
	case job.Problem != "":
		return nil, errors.New(job.Problem)
	case job.Repository.URL != "":
		return r.openInCommit(ctx, job)
	case job.Archive != "":
		data, err := os.ReadFile(job.Archive)
		return target.OpenArchive(job.Source, data), err
	case job.IsElsewhere():
		return r.opener.Open(ctx, job.Elsewhere.Address)
	}
	// The tree may have changed since it was split.
	info, err := os.Lstat(job.file())
	switch {
	case err != nil:
		return nil, err
	case job.Path == "." || info.IsDir():
		return r.opener.OpenPath(job.file())
	case !info.Mode().IsRegular():
		return nil, errors.New("it has become a link")
	}
	data, err := r.opener.ReadIn(os.DirFS(job.Dir), job.Path)
	if err != nil {
		return nil, err
	}
	return r.opener.OpenFile(job.Source, job.Path, data)
}

func (r *reader) openInCommit(ctx context.Context, job Job) (_ *target.Opened, err error) {
	whole := gitrepo.Address{URL: job.Repository.URL, Ref: job.Repository.Ref}
	if r.checkout != nil && r.checkout.Address != whole {
		_ = r.checkout.Close()
		r.checkout = nil
	}
	if r.checkout == nil {
		options := r.opener.Git
		options.Reach = job.reach()
		if r.checkout, err = gitrepo.Open(ctx, whole, options); err != nil {
			return nil, err
		}
	}
	name := path.Join(job.Repository.Subfolder, job.Path)
	part, err := r.checkout.At(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("opening %q: %w", job.Source, err)
	}
	return r.opener.OpenPart(job.Source, r.checkout, name, part)
}
