package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/gate/seen"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/target/installed"
	"github.com/vetgate/vetgate/internal/vet/modelview"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/finding"
)

const (
	hookStart = "hook-start"
	hookScan  = "hook-scan"
)

// hookStartCommand is the hook's child at a session's start, if a bundle has changed.
var hookStartCommand = command{
	name: hookStart,
	prepare: func(in *invocation) action {
		h := newHooking(in)
		return func(ctx context.Context, args []string) (int, error) {
			return exitOK, h.vetChanged(ctx, cmp.Or(args...))
		}
	},
}

// hookScanCommand reads bundles for that child, so that one which crashes its reader hides no other.
var hookScanCommand = command{
	name: hookScan,
	prepare: func(in *invocation) action {
		s := &scanRun{vetting: newHooking(in).vetting}
		return func(ctx context.Context, _ []string) (int, error) {
			return exitOK, worker.Serve(in.In, in.Out, func(bool) error { return s.setUp(nil) }, func(item installed.Item) *finding.Report {
				return s.vetInstalled(ctx, item)
			})
		}
	},
}

// register is of the bundles that clients load in a folder.
func (h *hooking) register(folder string) *seen.Register {
	policyFile, _ := policy.Path(h.policyFile, h.getenv)
	items, _ := installed.Find(runtime.GOOS, h.getenv, folder) // what cannot be listed, a client cannot load
	return seen.NewRegister(h.getenv, items, Version, policyFile)
}

// atStart vets the bundles that have changed, and returns the news of any that got worse.
func (h *hooking) atStart(ctx context.Context, folder string, isHeard func() bool) string {
	if folder == "" {
		folder, _ = os.Getwd()
	}
	news, err := h.register(folder).News(ctx, isHeard, func() error {
		_, err := worker.RunOn(ctx, h.child(hookStart, h.timeout, "--", folder))
		return err
	})
	const unchecked = "vetgate: skills or plugins have changed, and "
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		news += "\n" + unchecked + "are still being checked. The next session will tell you of any that got worse."
	case err != nil:
		news += "\n" + unchecked + "could not be checked: " + reporters.Escape(modelview.Refusal(err.Error(), ""))
	}
	return strings.TrimSpace(news)
}

// vetChanged records its verdicts, and so writes an empty report.
func (h *hooking) vetChanged(ctx context.Context, folder string) error {
	const longestForOne = time.Minute
	if err := h.setUp(nil); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, longestInBackground)
	defer cancel()
	readers := worker.NewPool(h.child(hookScan, longestForOne), true, longestForOne, h.vetter.Unread)
	defer readers.Close()
	err := h.register(folder).Update(ctx, readers.Size(), func(ctx context.Context, item installed.Item) (*finding.Report, error) {
		return readers.Run(ctx, item.Path, item)
	})
	if err != nil {
		return err
	}
	return json.NewEncoder(h.Out).Encode(new(finding.Report))
}
