package worker

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"time"

	"github.com/vetgate/vetgate/scan/finding"
)

// A Pool is for many small jobs. It keeps each process for the next job, until one is lost.
type Pool struct {
	command Command
	setup   any
	timeout time.Duration
	unread  Unread
	running chan struct{}
	idle    chan *resident
}

// NewPool takes a command that calls [Serve], what that is to be told before its first job, and
// the time that a job may run. The pool runs one job a core, and must be closed once they have ended.
func NewPool(command Command, setup any, timeout time.Duration, unread Unread) *Pool {
	cores := runtime.GOMAXPROCS(0)
	return &Pool{command, setup, timeout, unread, make(chan struct{}, cores), make(chan *resident, cores)}
}

// Size is the most jobs that run at once.
func (p *Pool) Size() int { return cap(p.idle) }

// Run waits for the turn of a job that [Serve] takes, and returns its report. A crash
// or a hang gives a report on source that says so.
func (p *Pool) Run(ctx context.Context, source string, job any) (*finding.Report, error) {
	p.running <- struct{}{}
	defer func() { <-p.running }()
	tooSlow := fmt.Errorf("reading it took over %s (--timeout)", p.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, tooSlow)
	defer cancel()
	report, err := p.exchange(ctx, job)
	if errors.Is(err, tooSlow) || errors.Is(err, ErrCrashed) {
		return p.unread(source, err), nil
	}
	return report, err
}

// exchange gives a job to an idle process, or to a new one. If ctx ends first, the error is its cause.
func (p *Pool) exchange(ctx context.Context, job any) (_ *finding.Report, err error) {
	var r *resident
	select {
	case r = <-p.idle:
	default:
		if r, err = p.start(); err != nil {
			return nil, fmt.Errorf("starting a process: %w", err)
		}
	}
	spare := context.AfterFunc(ctx, func() { _ = r.Process.Kill() })
	report := new(finding.Report)
	if err = r.jobs.Encode(job); err == nil {
		err = r.reports.Decode(report)
	}
	if spare() && err == nil {
		p.idle <- r
		return report, nil
	}
	r.stop()
	return nil, cmp.Or(context.Cause(ctx), ErrCrashed)
}

// Close stops the processes.
func (p *Pool) Close() {
	for len(p.idle) > 0 {
		(<-p.idle).stop()
	}
}

// A resident is one of a pool's processes.
type resident struct {
	*exec.Cmd
	jobs    *gob.Encoder
	reports *gob.Decoder
}

func (p *Pool) start() (*resident, error) {
	cmd := p.command.prepare(context.Background())
	cmd.Env = append(cmd.Environ(), "GOMAXPROCS=1") // the pool keeps every core busy as it is
	in, err1 := cmd.StdinPipe()
	out, err2 := cmd.StdoutPipe()
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	r := &resident{cmd, gob.NewEncoder(in), gob.NewDecoder(out)}
	_ = r.jobs.Encode(p.setup) // a process that is already dead fails its job
	return r, nil
}

func (r *resident) stop() {
	_ = r.Process.Kill()
	_ = r.Wait()
}

// Serve is the whole life of a pool's process. It answers each job until in ends. That
// cuts a job short, so that one which hangs does not outlive a pool that was killed.
func Serve[Setup, Job any](in io.Reader, out io.Writer, prepare func(Setup) error, do func(Job) *finding.Report) error {
	jobs, reports := gob.NewDecoder(in), gob.NewEncoder(out)
	var setup Setup
	err := jobs.Decode(&setup)
	if err == nil {
		err = prepare(setup)
	}
	for err == nil {
		var job Job
		if err = jobs.Decode(&job); err == nil {
			// The pool sends a job only once it has the last report, and a failed write means that it is gone.
			go func() { _ = reports.Encode(do(job)) }()
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
