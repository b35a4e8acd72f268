package marketplace

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
)

// A Pool vets jobs in processes of their own. Nothing else can stop a parser
// that hangs, or outlive one that exhausts its stack or its memory.
type Pool struct {
	Vetter vet.Vetter
	// Command starts a process that calls Work.
	Command []string
	// Timeout is for one job.
	Timeout time.Duration
}

// Run hands on each job's report, in order. It fails only if emit does, or if
// no process can be started.
func (p Pool) Run(ctx context.Context, jobs []Job, emit func(*finding.Report) error) error {
	// While one job is slow, the other workers go on for this many.
	const lookAhead = 256
	type task struct {
		job  Job
		done chan *finding.Report
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel(nil)
	tasks := make(chan task, lookAhead)
	defer close(tasks)
	for range min(runtime.GOMAXPROCS(0), len(jobs)) {
		workers.Go(func() {
			w := process{Pool: p}
			defer w.stop()
			for t := range tasks {
				report, err := w.vet(ctx, t.job)
				if err != nil {
					cancel(err)
					return
				}
				t.done <- report
			}
		})
	}
	var waiting []task
	for ; len(jobs)+len(waiting) > 0; waiting = waiting[1:] {
		for ; len(jobs) > 0 && len(waiting) < lookAhead; jobs = jobs[1:] {
			t := task{jobs[0], make(chan *finding.Report, 1)}
			waiting = append(waiting, t)
			tasks <- t
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case report := <-waiting[0].done:
			if err := emit(report); err != nil {
				return err
			}
		}
	}
	return nil
}

// A process is started when it is first needed, and again after losing it.
type process struct {
	Pool
	process *exec.Cmd
	jobs    *gob.Encoder
	reports *gob.Decoder
}

func (w *process) vet(ctx context.Context, job Job) (*finding.Report, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if w.process == nil {
		if err := w.start(ctx); err != nil {
			return nil, fmt.Errorf("starting a worker: %w", err)
		}
	}
	process := w.process.Process
	watchdog := time.AfterFunc(w.Timeout, func() { _ = process.Kill() })
	report := new(finding.Report)
	err := w.jobs.Encode(job)
	if err == nil {
		err = w.reports.Decode(report)
	}
	inTime := watchdog.Stop()
	if err != nil || !inTime {
		w.stop()
	}
	switch {
	case err == nil:
		return report, nil
	case !inTime:
		return w.Vetter.Unread(job.source(), fmt.Errorf("reading it took over %s (--timeout)", w.Timeout)), nil
	}
	return w.Vetter.Unread(job.source(), worker.ErrCrashed), nil
}

func (w *process) start(ctx context.Context) error {
	process := exec.CommandContext(ctx, w.Command[0], w.Command[1:]...)
	// The pool keeps every core busy as it is.
	process.Env = append(process.Environ(), "GOMAXPROCS=1")
	in, err1 := process.StdinPipe()
	out, err2 := process.StdoutPipe()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	w.process, w.jobs, w.reports = process, gob.NewEncoder(in), gob.NewDecoder(out)
	// A process that is already dead fails its job.
	_ = w.jobs.Encode(setup{w.Vetter.Options, w.Vetter.Policy.Source(), w.Vetter.Today})
	return nil
}

func (w *process) stop() {
	if w.process != nil {
		_ = w.process.Process.Kill()
		_ = w.process.Wait()
		w.process = nil
	}
}
