package marketplace

import (
	"context"
	"time"

	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/text"
)

// fetchesAtOnce is for work that mostly waits.
const fetchesAtOnce = 8

// A Pool fetches what jobs need, and vets them in processes of their own.
type Pool struct {
	Vetter vet.Vetter
	// Opener.Git.KeepIn must be set if any job is not on this machine.
	Opener target.Opener
	// Reports is the folder that keeps reports for the next run. With none, nothing is kept.
	Reports string
	// UserAgent is for registries.
	UserAgent string
	// Command is one that calls [Work].
	Command worker.Command
	// Timeout is for reading one job.
	Timeout time.Duration
}

// Run hands on each job's report, in order. It fails only if emit does, or if
// no process can be started.
func (p Pool) Run(ctx context.Context, jobs []Job, emit func(*finding.Report) error) error {
	s := setup{
		Options: p.Vetter.Options, Policy: p.Vetter.Policy.Source(), Former: p.Vetter.Former, Today: p.Vetter.Today,
		KeepIn: p.Opener.Git.KeepIn, UserAgent: p.UserAgent, Offline: p.Opener.Git.Offline, MetadataOnly: p.Opener.MetadataOnly,
	}
	workers, kept := worker.NewPool(p.Command, s, p.Timeout, p.Vetter.Unread), newCache(p.Reports, p.Vetter)
	defer workers.Close()
	return parallel.InOrder(ctx, workers.Size()+fetchesAtOnce, jobs, func(ctx context.Context, job Job) (*finding.Report, error) {
		report, err := p.do(ctx, workers, kept, job)
		if err == nil {
			label(report, job)
		}
		return report, err
	}, emit)
}

// do takes a job's report from the cache, or else fetches and reads it.
func (p Pool) do(ctx context.Context, workers *worker.Pool, kept cache, job Job) (*finding.Report, error) {
	key := kept.keyOf(job)
	if report := kept.load(key); report != nil {
		return report, nil
	}
	if err := fetch(ctx, p.Opener, &job); err != nil {
		job.Problem = err.Error()
	}
	if key == "" && job.IsElsewhere() { // what was not pinned is now known by its commit
		key = kept.keyOf(job)
		if report := kept.load(key); report != nil {
			return report, nil
		}
	}
	report, err := workers.Run(ctx, job.Source, job)
	if err == nil && key != "" && kept.keyOf(job) == key { // else it changed while it was read
		kept.store(key, report)
	}
	return report, err
}

// label adds what the marketplace says of a submission, which is as much a part of it as its files.
func label(report *finding.Report, job Job) {
	t := &report.Target
	said := []string{t.Snapshot, job.Outline}
	for _, listing := range job.Listings {
		said = append(said, text.Squeeze(listing.Text))
	}
	if len(job.Listings) > 0 {
		t.Entry = job.Listings[0].Name
	}
	switch isFixed := job.IsElsewhere() && (job.Elsewhere.Pinned || job.Problem != ""); {
	case t.Digest == "" && isFixed: // it went unread, but cannot change unless its entry does
		t.Snapshot = finding.Hash(append(said, job.Elsewhere.Address, job.Elsewhere.SHA256)...)
	case t.Snapshot != "":
		t.Snapshot = finding.Hash(said...)
	}
}
