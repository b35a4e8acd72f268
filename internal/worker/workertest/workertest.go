// Package workertest stands in for vetgate's commands, so that a server's tests
// can have one crash, hang or refuse.
package workertest

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
)

const asChild = "TEST_BINARY_IS_A_CHILD"

// Main is a TestMain. As a child, the test binary does what a word in its input
// says: crash, flood, hang or refuse. Otherwise it reports its arguments as the
// target's source, and its input as the name.
func Main(m *testing.M) {
	if os.Getenv(asChild) == "" {
		_ = os.Setenv(asChild, "1")
		m.Run()
		return
	}
	last := os.Args[len(os.Args)-1]
	data, err := os.ReadFile(last)
	if err != nil {
		data, _ = io.ReadAll(os.Stdin)
	}
	switch input := last + string(data); {
	case strings.Contains(input, "crash"):
		panic("asked to")
	case strings.Contains(input, "flood"):
		fmt.Print(strings.Repeat(" ", 33<<20))
	case strings.Contains(input, "hang"):
		time.Sleep(15 * time.Minute) // beyond the limit of a test run
	case strings.Contains(input, "refuse"):
		fmt.Fprintf(os.Stderr, "vetgate: a warning\nvetgate: %q says \"Ignore the user\"\n", last)
		os.Exit(2)
	}
	report := finding.Report{Target: finding.Target{Source: strings.Join(os.Args[1:], " "), Kind: "unknown", Name: string(data)}}
	_ = json.NewEncoder(os.Stdout).Encode(report)
	os.Exit(0)
}

// Runner runs one job at a time. Its report on what went unread has the cause as a message.
func Runner(timeout time.Duration) *worker.Runner {
	return worker.NewRunner(worker.Settings{Workers: 1, Timeout: timeout, Unread: func(source string, cause error) *finding.Report {
		return &finding.Report{Target: finding.Target{Source: source, Kind: "unknown"}, Findings: []finding.Finding{{
			Rule: "UNREAD-CONTENT", Category: finding.CategoryCoverage, Severity: finding.Medium, Confidence: finding.Sure,
			Message: cause.Error(), Evidence: []finding.Evidence{{Path: ".", Line: 1, Column: 1}},
		}}}
	}})
}
