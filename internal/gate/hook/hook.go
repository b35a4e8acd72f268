// Package hook stands between a coding agent and its tools. It reads the call
// that a client is about to make, sends whatever that would install to the gate,
// and answers in the client's own dialect.
//
// It tells the client by the payload, and not by a flag, since Cursor and Copilot also run
// Claude Code's hooks. A check runs in a child process, so that a hang or an out-of-memory kill
// cannot end the hook. Of a write, only what it adds is judged, and the agent's own notes, such
// as CLAUDE.md, are left alone.
//
// It does not see a script's edits, files that patch or git pull put in place,
// or a path that is known only at run time. When a folder is removed, it looks for a
// lock or settings only in that folder and in the clients' folders there.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/sys/process"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
)

// A Hook decides on calls.
type Hook struct {
	Getenv func(string) string
	// These are the paths of vetgate's own files. Any may be empty.
	Self, Policy, Cache, State, AuditLog string
	// Timeout covers the whole of a decision. Every client runs the call if its own passes first.
	Timeout time.Duration
	// Gate judges the [Hook.Plans] of a payload, and returns soon after ctx ends.
	Gate func(ctx context.Context, payload []byte, plans []*planner.Plan) (*finding.Report, error)
	// Caller finds the client's process.
	Caller func() process.Caller
	// OnReview is asked only when the user would be, since it reads the policy.
	OnReview func() policy.OnReview
	// AtStart returns what the user should know as a session starts in a folder, or "". It too returns soon after ctx ends.
	// News that is not heard is kept for the next session.
	AtStart func(ctx context.Context, folder string, isHeard func() bool) string
}

// Run reads a payload, and answers it. With an error it has written nothing,
// and the caller must block the call by exiting 2.
func (h *Hook) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, h.Timeout)
	defer cancel()
	c, d, err := h.decide(ctx, in)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("checking it timed out after %v", h.Timeout)
	}
	if err != nil {
		err = fmt.Errorf("the call is blocked, as it went unchecked: %w", err)
		h.audit(c, decision{action: deny, reason: err.Error()})
		return err
	}
	d = d.toldTo(d.action == ask && h.canAsk(c.sender))
	h.audit(c, d)
	return c.sender.answer(out, d.action, d.reason)
}

// Plans returns what the call in a payload would install.
func (h *Hook) Plans(in io.Reader) ([]*planner.Plan, error) {
	payload, err := readPayload(in)
	if err != nil {
		return nil, err
	}
	c, err := readCall(payload)
	if err != nil {
		return nil, err
	}
	return h.review(c).plans, nil
}

func readPayload(in io.Reader) ([]byte, error) {
	payload, err := io.ReadAll(io.LimitReader(in, largestFile+1))
	if len(payload) > largestFile {
		return nil, fmt.Errorf("the payload is over %d MiB", largestFile>>20)
	}
	return payload, err
}

func (h *Hook) decide(ctx context.Context, in io.Reader) (call, decision, error) {
	payload, err := within(ctx, func() ([]byte, error) { return readPayload(in) })
	if err != nil {
		return call{}, decision{}, err
	}
	c, err := readCall(payload)
	if err != nil {
		return c, decision{}, err
	}
	if c.isStart {
		if news := h.AtStart(ctx, c.cwd, func() bool { return h.canTell(c.sender) }); news != "" {
			return c, decision{action: warn, reason: news}, nil
		}
		return c, decision{action: neutral}, nil
	}
	r, err := within(ctx, func() (*review, error) { return h.review(c), nil })
	if err != nil {
		return c, decision{}, err
	}
	for _, plan := range r.plans {
		c.command = secret.InServers(plan.Servers).MaskCommand(c.command) // from here on it is only for the log
	}
	d := decision{action: neutral}
	if len(r.plans) > 0 {
		switch report, err := h.Gate(ctx, payload, r.plans); {
		case errors.Is(err, context.DeadlineExceeded):
			d = decision{action: ask, verdict: finding.Review, reason: fmt.Sprintf("vetgate: REVIEW\n- the check timed out after %v, so what this installs is not vetted yet\n"+
				"What to do: The check goes on in the background. Run the same command again in a moment.", h.Timeout)}
		case err != nil:
			return c, d, err
		default:
			d = decisionOn(report)
		}
	}
	if d = d.with(r.concerns); d.action != ask {
		return c, d, nil
	}
	switch choice := h.OnReview(); {
	case choice == policy.Deny:
		d.action, d.reason = deny, d.reason+"\nThe policy has the hook deny what needs a review."
	case choice == policy.Warn && len(r.concerns) == 0: // or the agent could take the hook away
		d.action, d.reason = warn, d.reason+"\nIt was not stopped, since the policy has the hook only warn."
	}
	return c, d, nil
}

// within abandons work that outlasts ctx, and turns its panic into an error.
func within[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("reading it crashed: %v", cause)
			}
			done <- err
		}()
		value, err = work()
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
