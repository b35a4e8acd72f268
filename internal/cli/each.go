package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/vetgate/vetgate/internal/sys/cachefile"
	"github.com/vetgate/vetgate/internal/sys/userdirs"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/marketplace"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
)

const (
	usualJobTimeout = 2 * time.Minute
	usualMaxListed  = 2000
)

// workerCommand is what "scan --each" starts, and is no use by hand.
var workerCommand = command{
	name: "worker",
	prepare: func(in *invocation) action {
		return func(ctx context.Context, _ []string) (int, error) {
			return exitOK, marketplace.Work(ctx, in.getenv, in.In, in.Out)
		}
	},
}

// pool may be called once the vetting is set up. Only a run that fetches leaves anything in the cache.
func (v *vetting) pool(fetches bool, timeout time.Duration) (pool marketplace.Pool, cleanUp func(), err error) {
	pool = marketplace.Pool{Vetter: v.vetter, Opener: v.opener, UserAgent: "vetgate/" + Version, Command: worker.Command{Args: []string{workerCommand.name}}, Timeout: timeout}
	if !fetches {
		return pool, func() {}, nil
	}
	if dir := userdirs.Cache(v.getenv); dir != "" && os.MkdirAll(filepath.Join(dir, "entries"), 0o700) == nil {
		pool.Opener.Git.KeepIn, pool.Reports = filepath.Join(dir, "entries"), filepath.Join(dir, "reports")
		return pool, func() { cachefile.Prune(pool.Opener.Git.KeepIn, pool.Reports) }, nil
	}
	dir, err := os.MkdirTemp("", "vetgate-entries-")
	pool.Opener.Git.KeepIn = dir
	return pool, func() { _ = os.RemoveAll(dir) }, err
}

func (s *scanRun) runEach(ctx context.Context, sources []string) (int, error) {
	pool, cleanUp, err := s.pool(s.resolve || slices.ContainsFunc(sources, func(source string) bool { return !target.IsLocal(source) }), s.timeout)
	if err != nil {
		return 0, err
	}
	defer cleanUp()
	jobs, err := s.plan(ctx, marketplace.Planner{Opener: &pool.Opener, Exclude: s.vetter.Options.Exclude, Resolve: s.resolve, Hosts: s.allowedHosts}, sources)
	if err != nil {
		return 0, err
	}
	return s.reportScan(ctx, func(emit emitter) error {
		s.bar = newProgress(s.Err, len(jobs))
		defer s.bar.erase()
		return pool.Run(ctx, jobs, func(report *finding.Report) error {
			defer s.bar.advance()
			return emit(report)
		})
	})
}

// plan lists this shard's jobs, and refuses too many before any is fetched.
func (s *scanRun) plan(ctx context.Context, planner marketplace.Planner, sources []string) (jobs []marketplace.Job, err error) {
	elsewhere := 0
	for _, source := range sources {
		plan, err := planner.Plan(ctx, source)
		if err != nil {
			return nil, err
		}
		if plan.Unfollowed > 0 {
			s.hasUnfollowed = true
			s.warn(fmt.Sprintf("%s lists entries that lie elsewhere (%d), and they get no verdict; add --resolve to fetch them", target.Shown(source), plan.Unfollowed))
		}
		for _, job := range plan.Jobs {
			if !s.shard.Holds(job) {
				continue
			}
			jobs = append(jobs, job)
			if job.IsElsewhere() {
				elsewhere++
			}
		}
	}
	if elsewhere > s.maxListed {
		return nil, fmt.Errorf("%d entries would be fetched, and the limit is %d; raise --max-listed, or split the work with --shard", elsewhere, s.maxListed)
	}
	return jobs, nil
}
