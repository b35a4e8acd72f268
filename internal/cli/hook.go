package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/vetgate/vetgate/internal/gate/hook"
	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/sys/userdirs"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
)

var hookCommand = command{
	name: "hook", usage: "hook", summary: "Gate a coding agent's installs, as its pre-execution hook",
	examples: `
  vetgate hook                     read a client's call on standard input, and answer it
  vetgate hook install CLIENT      add the hook to a client's settings, with the
                                   flags given here
  vetgate hook uninstall CLIENT    take it out again

Clients: $CLIENTS

Examples:
  vetgate hook install claude
  vetgate hook install cursor --project --policy team.yaml
`,
	stopsItself: true, // a signal must end in exit 2, since a client goes ahead on any other code
	prepare: func(in *invocation) action {
		h := newHooking(in)
		in.flags.BoolVar(&h.project, "project", false, "install in the working folder's settings, and not in your own")
		return func(ctx context.Context, args []string) (int, error) {
			if len(args) > 0 {
				return exitOK, h.editSettings(args)
			}
			return exitOK, h.answer(ctx)
		}
	},
}

const hookGate = "hook-gate"

// hookGateCommand is the hook's child. Only it reads the network and other people's code.
var hookGateCommand = command{
	name: hookGate,
	prepare: func(in *invocation) action {
		h := newHooking(in)
		return func(ctx context.Context, _ []string) (int, error) { return exitOK, h.check(ctx) }
	},
}

type hooking struct {
	*vetting
	timeout  time.Duration
	auditLog string
	project  bool
}

func newHooking(in *invocation) *hooking {
	h := &hooking{vetting: plainVetting(in)}
	in.flags.DurationVar(&h.timeout, "timeout", 15*time.Second, "the most `TIME` for a decision; keep it below the client's")
	in.flags.StringVar(&h.auditLog, "audit-log", "", "log decisions to `FILE`, in place of $VETGATE_AUDIT_LOG or the one in your state folder")
	return h
}

func (h *hooking) hook() *hook.Hook {
	self, _ := os.Executable()
	policyFile, _ := policy.Path(h.policyFile, h.getenv)
	return &hook.Hook{
		Getenv: h.getenv, Self: self, Policy: policyFile, Cache: userdirs.Cache(h.getenv),
		AuditLog: hook.AuditLogPath(h.auditLog, h.getenv), Timeout: h.timeout, Gate: h.askChild, Recall: h.recall,
	}
}

func (h *hooking) answer(ctx context.Context) error {
	if file, ok := h.In.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return errors.New("a client runs this, with a call on standard input; to set that up, run: vetgate hook install CLIENT")
	}
	return h.hook().Run(ctx, h.In, h.Out)
}

// recall leaves a bad policy for the child to report.
func (h *hooking) recall(plan *planner.Plan) *finding.Report {
	quiet := *h.invocation // a client may take what is on stderr for the answer
	quiet.Err = io.Discard
	v := *h.vetting
	if v.invocation = &quiet; v.setUp(nil) != nil {
		return nil
	}
	return v.gate().Recall(plan)
}

func (h *hooking) askChild(ctx context.Context, payload []byte) (*finding.Report, error) {
	// The child stops a little early, to report a block that it has already earned.
	deadline, _ := ctx.Deadline()
	args := []string{hookGate, "--timeout", max(time.Until(deadline)*9/10, 1).String()}
	if h.flags.Changed("policy") {
		args = append(args, "--policy", h.policyFile)
	}
	return worker.Run(ctx, worker.Command{Args: args, Input: payload})
}

// check writes one report on all that a call would install.
func (h *hooking) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, h.timeout)
	defer cancel()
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
	gate := h.gate()
	report := gate.Check(ctx, plans[0])
	for _, plan := range plans[1:] {
		report.Parts = append(report.Parts, *gate.Check(ctx, plan))
	}
	return json.NewEncoder(h.Out).Encode(report)
}
