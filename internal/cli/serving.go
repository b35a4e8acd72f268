package cli

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/worker"
)

// A serving is what mcp and serve share: both hand each request to the command line.
type serving struct {
	*vetting
	jobs worker.Settings
}

func newServing(in *invocation, timeout time.Duration) *serving {
	const mostUsualWorkers = 8
	s := &serving{vetting: plainVetting(in)}
	in.flags.DurationVar(&s.jobs.Timeout, "timeout", timeout, "how long one request may wait and run")
	in.flags.IntVar(&s.jobs.Workers, "workers", min(max(runtime.GOMAXPROCS(0), 2), mostUsualWorkers), "the most requests that run at once")
	in.flags.Lookup("workers").DefValue = fmt.Sprintf("one a core, from 2 to %d", mostUsualWorkers) // so that the help is the same everywhere
	in.defineHosts(&s.jobs.GitHosts, "git-host", "let clients name repositories and files on this `HOST`, such as github.com; may be repeated")

	s.defineLimits()
	return s
}

// runner refuses at the start what would fail every request.
func (s *serving) runner(args []string) (_ *worker.Runner, err error) {
	switch {
	case len(args) > 0:
		return nil, fmt.Errorf("%s takes only flags, not %q", s.flags.Name(), strings.Join(args, " "))
	case s.jobs.Workers < 1:
		return nil, errors.New("--workers takes a number above zero")
	}
	if err := s.setUp(nil); err != nil {
		return nil, err
	}
	if s.jobs.Policy, err = s.namedPolicy(); err != nil {
		return nil, err
	}
	s.jobs.Limits, s.jobs.Unread = s.repeat(limitFlags...), s.vetter.Unread
	return worker.NewRunner(s.jobs), nil
}
