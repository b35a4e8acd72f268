package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/finding"
)

// loadEarlier reads the report that --since names. It may be absent only if this run is the first to save it.
func (s *scanRun) loadEarlier() (err error) {
	if !s.flags.Changed("since") {
		return nil
	}
	s.earlier, err = policy.LoadEarlier(s.sinceFile)
	if errors.Is(err, fs.ErrNotExist) && s.saveFile != "" && isSamePlace(s.sinceFile, s.saveFile) {
		return nil
	}
	return err
}

// reportScan reports what --since leaves, saves all of it, and then names the decisions that have outlived their findings.
func (s *scanRun) reportScan(ctx context.Context, produce func(emit emitter) error) (code int, err error) {
	var save destinations
	if s.saveFile != "" {
		save = destinations{{reporters.JSON, s.saveFile}}
	}
	start := func(format reporters.Format, w io.Writer) (reporters.Reporter, error) {
		return reporters.New(format, w, s.style(w))
	}
	usage, unchanged := s.vetter.Policy.Usage(), 0
	var stale []string
	err = save.write(s.Out, start, func(keep emitter) (err error) {
		code, err = s.report(ctx, s.each, func(emit emitter) error {
			return produce(func(report *finding.Report) error {
				usage.See(report)
				if !s.advise { // which has applied the baseline already
					stale = append(stale, s.baseline.Stale(report)...)
				}
				s.applyBaseline(report)
				if err := keep(report); err != nil {
					return err
				}
				if s.earlier.Holds(report, s.vetter.Policy) {
					unchanged++
					return nil
				}
				// The report may share the terminal.
				if s.output == "" && (s.verbose || s.format != "terminal" || s.sinceFile != "" || report.Verdict() != finding.Vetted) {
					s.bar.erase()
				}
				return emit(report)
			})
		})
		return err
	})
	if err != nil {
		return code, err
	}
	if s.earlier != nil {
		s.warn(fmt.Sprintf("unchanged since %s, and not reported: %d", s.sinceFile, unchanged))
	}
	s.warnOfStale(append(usage.Stale(s.policyScope()), stale...))
	return code, nil
}

// policyScope says how much this run shows of a policy. The user's own serves every project, so no run shows all of it.
func (s *scanRun) policyScope() policy.Scope {
	switch _, isNamed := policy.Path(s.policyFile, s.getenv); {
	case !isNamed || s.flags.Changed("shard"):
		return policy.TheseTargets
	case !s.each || s.hasUnfollowed:
		return policy.TheseFindings
	}
	return policy.Everything
}

func (s *scanRun) warnOfStale(lines []string) {
	const mostLines = 20
	for i, line := range lines {
		if i == mostLines && !s.verbose {
			s.warn(fmt.Sprintf("%d more waivers or baseline entries match nothing (--verbose)", len(lines)-i))
			break
		}
		s.warn(line)
	}
}
