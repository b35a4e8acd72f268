package marketplace

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
)

// setup is the first message to a worker.
type setup struct {
	Options scan.Options
	Policy  []byte
	Today   time.Time
}

// A Job is a piece of the tree at Dir.
type Job struct {
	Dir string
	Piece
}

func (j Job) source() string { return filepath.Join(j.Dir, filepath.FromSlash(j.Path)) }

// Work is the whole life of a worker process: it answers each job from in with
// a report on out, until in ends. That cuts a job short, so that one which hangs
// does not outlive a pool that was killed.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	jobs, reports := gob.NewDecoder(in), gob.NewEncoder(out)
	var s setup
	err := jobs.Decode(&s)
	vetter := vet.Vetter{Options: s.Options, Today: s.Today}
	if err == nil && s.Policy != nil {
		vetter.Policy, err = policy.Parse("policy", s.Policy)
	}
	for err == nil {
		var job Job
		if err = jobs.Decode(&job); err == nil {
			// The pool sends a job only once it has the last report, and a failed write means that it is gone.
			go func() { _ = reports.Encode(vetJob(ctx, vetter, job)) }()
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func vetJob(ctx context.Context, vetter vet.Vetter, job Job) *finding.Report {
	report, err := readJob(ctx, vetter, job)
	if err != nil {
		return vetter.Unread(job.source(), err)
	}
	return report
}

func readJob(ctx context.Context, vetter vet.Vetter, job Job) (*finding.Report, error) {
	// The tree may have changed since it was split.
	if info, err := os.Lstat(job.source()); err == nil && info.Mode()&os.ModeSymlink != 0 && job.Path != "." {
		return nil, errors.New("it has become a link")
	}
	opened, err := (&target.Opener{MaxBytes: vetter.Options.Limits.FileBytes}).OpenPath(job.source())
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	opened.Files = Hide(opened.Files, job.Hidden)
	opened.Packaging.Whole, opened.Packaging.Loose = true, job.Loose
	return vetter.Vet(ctx, opened.Subject)
}
