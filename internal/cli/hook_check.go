package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/vetgate/vetgate/internal/gate"
	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/internal/sys/userdirs"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
)

// longestInBackground is how long a child of the hook may go on, with nobody waiting for it.
var longestInBackground = 15 * time.Minute

// hookGateCommand is the hook's child. Only it reads the network and other people's code.
var hookGateCommand = command{
	name: hookGate,
	prepare: func(in *invocation) action {
		h := newHooking(in)
		return func(ctx context.Context, _ []string) (int, error) { return exitOK, h.check(ctx) }
	},
}

const hookGate = "hook-gate"

// quietly sets up a vetting that warns of nothing, since a client may take what is on stderr for the answer.
func (h *hooking) quietly() (*vetting, error) {
	quiet, v := *h.invocation, *h.vetting
	quiet.Err, v.invocation = io.Discard, &quiet
	return &v, v.setUp(nil)
}

// child is a command that gets this hook's policy, and the time for which it will be waited for.
func (h *hooking) child(name string, patience time.Duration, args ...string) worker.Command {
	flags := []string{name, "--timeout", max(patience, 1).String()}
	if h.flags.Changed("policy") {
		flags = append(flags, "--policy", h.policyFile)
	}
	return worker.Command{Args: append(flags, args...)}
}

func (v *vetting) agentsGate() *gate.Gate {
	g := v.gate()
	g.ForAgent = true
	return g
}

func (v *vetting) pending(plans []*planner.Plan) (gate.Pending, error) {
	cache := userdirs.Cache(v.getenv)
	if cache == "" {
		return gate.Pending{}, errors.New("there is no cache folder")
	}
	return v.agentsGate().PendingIn(filepath.Join(cache, "pending"), plans)
}

// askGate answers from the cache, else from a check of the same plans that is under way, else from a new one.
func (h *hooking) askGate(ctx context.Context, payload []byte, plans []*planner.Plan) (report *finding.Report, err error) {
	v, err := h.quietly()
	if err != nil {
		return nil, err
	}
	if len(plans) == 1 {
		if report := v.agentsGate().Recall(plans[0]); report != nil {
			return report, nil
		}
	}
	deadline, _ := ctx.Deadline()
	child := func() worker.Command {
		c := h.child(hookGate, time.Until(deadline)*9/10)
		c.Input = payload
		return c
	}
	pending, err := v.pending(plans)
	if err != nil {
		return worker.Run(ctx, child())
	}
	unlock, err := atomicfile.LockFolder(ctx, pending.Folder)
	if err == nil {
		report = pending.Take()
		if unlock(); report == nil {
			report, err = worker.RunOn(ctx, child())
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		if block := pending.Blocked(); block != nil {
			return block, nil
		}
	}
	return report, err
}

// check writes one report on all that a call would install. If that comes too late
// for the hook, it is left for the retry. With nowhere to leave it, the check is cut short instead.
func (h *hooking) check(ctx context.Context) error {
	began := time.Now()
	if err := h.setUp(nil); err != nil {
		return err
	}
	plans, err := h.hook().Plans(h.In)
	if err != nil {
		return err
	}
	if len(plans) == 0 {
		return errors.New("the files that it acts on changed while it was being checked")
	}
	checker, limit := h.agentsGate(), h.timeout
	pending, err := h.pending(plans)
	isKept := err == nil
	if isKept {
		checker.Blocked, limit = pending.Block, limit+longestInBackground
	}
	// A parser that hangs heeds no context, and nobody may be left to kill it.
	defer time.AfterFunc(limit+time.Minute, func() {
		if isKept {
			pending.Leave(cmp.Or(pending.Blocked(), h.vetter.Unread("the install", errors.New("reading it took too long"))))
		}
		os.Exit(exitStopped)
	}).Stop()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if isKept {
		unlock, err := atomicfile.LockFolder(ctx, pending.Folder)
		if err != nil {
			return err
		}
		defer unlock()
	}
	report := checker.Check(ctx, plans[0])
	for _, plan := range plans[1:] {
		other := checker.Check(ctx, plan)
		if report.Parts = append(report.Parts, *other); other.Verdict() != finding.Vetted {
			report.Suggestion = "" // it mends the first plan alone
		}
	}
	if isKept {
		if pending.Block(nil); time.Since(began) > h.timeout {
			pending.Leave(report)
		}
	}
	return json.NewEncoder(h.Out).Encode(report)
}
