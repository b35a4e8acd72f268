package marketplace

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
)

// setup is the first message to a worker.
type setup struct {
	Options scan.Options
	Policy  []byte
	Former  policy.Stored
	Today   time.Time
}

// A Job is a piece of the tree at Dir.
type Job struct {
	Dir string
	Piece
}

func (j Job) source() string { return filepath.Join(j.Dir, filepath.FromSlash(j.Path)) }

// Work is the whole life of one of a pool's processes.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	var vetter vet.Vetter
	return worker.Serve(in, out, func(s setup) (err error) {
		if vetter = (vet.Vetter{Options: s.Options, Former: s.Former, Today: s.Today}); s.Policy != nil {
			vetter.Policy, err = policy.Parse("policy", s.Policy)
		}
		return err
	}, func(job Job) *finding.Report {
		report, err := readJob(ctx, vetter, job)
		if err != nil {
			return vetter.Unread(job.source(), err)
		}
		return report
	})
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
	opened.Packaging.Hidden = job.Hidden
	opened.Packaging.Whole, opened.Packaging.Loose = true, job.Loose
	return vetter.Vet(ctx, opened.Subject)
}
