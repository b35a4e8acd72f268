package marketplace

import (
	"context"
	"encoding/gob"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
)

// TestMain lets the test binary stand in for a worker that a job can crash or hang.
func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "worker" {
		os.Exit(m.Run())
	}
	jobs, reports := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for err := jobs.Decode(new(setup)); err == nil; {
		var job Job
		switch err = jobs.Decode(&job); job.Path {
		case "crash":
			os.Exit(3)
		case "hang":
			time.Sleep(time.Hour)
		default:
			_ = reports.Encode(finding.Report{Target: finding.Target{Source: job.Path}})
		}
	}
}

func verdicts(ctx context.Context, pool Pool, paths ...string) (lines []string, err error) {
	var jobs []Job
	for _, path := range paths {
		jobs = append(jobs, Job{Source: path, Piece: Piece{Path: path}})
	}
	err = pool.Run(ctx, jobs, func(r *finding.Report) error {
		lines = append(lines, r.Target.Source+" "+string(r.Verdict()))
		return nil
	})
	return lines, err
}

func TestTheRestGoOnAfterACrash(t *testing.T) {
	got, err := verdicts(t.Context(), Pool{Command: worker.Command{Args: []string{"worker"}}, Timeout: time.Hour}, "a", "crash", "crash", "crash", "b")
	if want := []string{"a VETTED", "crash REVIEW", "crash REVIEW", "crash REVIEW", "b VETTED"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAHangIsCutShort(t *testing.T) {
	got, err := verdicts(t.Context(), Pool{Command: worker.Command{Args: []string{"worker"}}, Timeout: 20 * time.Millisecond}, "hang", "hang", "hang")
	if want := slices.Repeat([]string{"hang REVIEW"}, 3); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAWorkerThatCannotStartIsAnError(t *testing.T) {
	if got, err := verdicts(t.Context(), Pool{Command: worker.Command{Dir: "no-such-folder"}, Timeout: time.Hour}, "a"); err == nil {
		t.Errorf("got %q and no error", got)
	}
}
