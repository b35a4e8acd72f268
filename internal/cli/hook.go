package cli

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/vetgate/vetgate/internal/gate/hook"
	"github.com/vetgate/vetgate/internal/gate/seen"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/sys/process"
	"github.com/vetgate/vetgate/internal/sys/userdirs"
)

var hookCommand = command{
	name: "hook", usage: "hook", summary: "Gate a coding agent's installs, as its pre-execution hook",
	examples: `
  vetgate hook                     read a client's call on standard input, and answer it
  vetgate hook install CLIENT      add the hook to a client's settings, with the
                                   flags given here
  vetgate hook uninstall CLIENT    take it out again
  vetgate hook status [CLIENT]     say whether it will run in this folder, and if not,
                                   what to do; exit 0 if it will in some client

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
			if len(args) > 0 && args[0] == "status" {
				return h.status(args[1:])
			}
			if len(args) > 0 {
				return exitOK, h.editSettings(args)
			}
			return exitOK, h.answer(ctx)
		}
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
		AuditLog: hook.AuditLogPath(h.auditLog, h.getenv), State: seen.Folder(h.getenv), Timeout: h.timeout,
		Caller: process.FindCaller, Gate: h.askGate, AtStart: h.atStart, OnReview: func() policy.OnReview { return policy.FindOnReview(h.policyFile, h.getenv) },
	}
}

func (h *hooking) answer(ctx context.Context) error {
	if file, ok := h.In.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return errors.New("a client runs this, with a call on standard input; to set that up, run: vetgate hook install CLIENT")
	}
	return h.hook().Run(ctx, h.In, h.Out)
}
