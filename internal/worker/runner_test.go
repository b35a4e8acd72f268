package worker_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m) }

func TestAnOperandIsNeverAFlag(t *testing.T) {
	runner := workertest.Runner(time.Hour)
	runner.Policy, runner.Limits = "/team.yaml", []string{"--deep"}
	report, err := runner.Run(t.Context(), worker.Scan("--output=x", true))
	if want := "scan --format json --policy /team.yaml --deep --metadata-only -- --output=x"; err != nil || report.Target.Source != want {
		t.Errorf("got %+v, %v, want %s", report, err, want)
	}
}

func TestAJobWithNoReportIsUnread(t *testing.T) {
	for command, want := range map[string]error{"crash": worker.ErrCrashed, "flood": worker.ErrTooLong} {
		report, err := workertest.Runner(time.Hour).Run(t.Context(), worker.Gate(command))
		if err != nil || report.Target.Source != command || report.Findings[0].Message != want.Error() {
			t.Errorf("%s: got %+v, %v", command, report, err)
		}
	}
}

func TestARefusalIsAboutTheJob(t *testing.T) {
	runner := workertest.Runner(time.Hour)
	runner.Policy = filepath.Join(t.TempDir(), "policy.yaml")
	for policy, want := range map[string]string{"version: 1": `"refuse" says`, "version: [": "the policy has changed"} {
		if err := os.WriteFile(runner.Policy, []byte(policy), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := runner.Run(t.Context(), worker.Scan("refuse", false))
		if _, isRefusal := errors.AsType[*worker.Refusal](err); err == nil || isRefusal != (policy == "version: 1") || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %#v", policy, err)
		}
	}
}

func TestAJobThatIsCutShortFreesItsWorker(t *testing.T) {
	runner := workertest.Runner(50 * time.Millisecond)
	if _, err := runner.Run(t.Context(), worker.Gate("hang")); !errors.Is(err, worker.ErrTimedOut) {
		t.Errorf("got %v, want a time-out", err)
	}
	runner.Timeout = time.Hour
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := runner.Run(ctx, worker.Gate("hang")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
	if report, err := runner.Run(t.Context(), worker.Gate("ls")); err != nil || report.Target.Name != "ls" {
		t.Errorf("got %+v, %v", report, err)
	}
}
