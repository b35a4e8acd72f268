package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/marketplace"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
)

// workerCommand is what "scan --each" starts, and is no use by hand.
var workerCommand = command{
	name: "worker",
	prepare: func(in *invocation) action {
		return func(ctx context.Context, _ []string) (int, error) {
			return exitOK, marketplace.Work(ctx, in.In, in.Out)
		}
	},
}

func (s *scanRun) runEach(ctx context.Context, dirs []string) (int, error) {
	var jobs []marketplace.Job
	for _, dir := range dirs {
		pieces, err := split(ctx, dir)
		if err != nil {
			return 0, err
		}
		for _, piece := range pieces {
			if s.shard.Holds(piece) {
				jobs = append(jobs, marketplace.Job{Dir: dir, Piece: piece})
			}
		}
	}
	pool := marketplace.Pool{Vetter: s.vetter, Command: worker.Command{Args: []string{workerCommand.name}}, Timeout: s.timeout}
	return s.report(ctx, true, func(emit emitter) error {
		bar := newProgress(s.Err, len(jobs))
		defer bar.erase()
		return pool.Run(ctx, jobs, func(report *finding.Report) error {
			// The report may share the terminal.
			if s.output == "" && (s.verbose || s.format != "terminal" || report.Verdict() != finding.Vetted) {
				bar.erase()
			}
			defer bar.advance()
			return emit(report)
		})
	})
}

func split(ctx context.Context, dir string) ([]marketplace.Piece, error) {
	if !realpath.IsFolder(dir) {
		return nil, fmt.Errorf("--each takes a folder of submissions, and %q is not one", target.Shown(dir))
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return marketplace.Split(ctx, root.FS())
}
