package cli

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/marketplace"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
)

var scanCommand = command{
	name: "scan", usage: "scan TARGET...", summary: "Vet each folder, file, package or web address",
	examples: `
Examples:
  vetgate scan ./weather-mcp
  vetgate scan github.com/OWNER/REPO/blob/main/skills/pdf/SKILL.md
  vetgate scan - < SKILL.md
  vetgate scan npm:@modelcontextprotocol/server-memory pypi:mcp-server-time
  vetgate scan https://git.example.com/team/skills.git#v2:skills/pdf
  vetgate scan --resolve .mcp.json
  vetgate scan --installed
  vetgate scan --advise ./invoice-skill
  vetgate scan --each ./submissions --format html --output report.html
  vetgate scan --each --resolve --since last.json --save last.json github.com/OWNER/MARKETPLACE
  vetgate scan --format sarif --output vetgate.sarif .

Exit codes:
  0 VETTED    1 REVIEW or DO-NOT-INSTALL    2 usage or set-up
`,
	prepare: func(in *invocation) action {
		s := &scanRun{vetting: newVetting(in)}
		in.flags.Var(&s.also, "also", "write a further report, as `FORMAT=FILE`; may be repeated")
		in.flags.StringVar(&s.baselineFile, "baseline", "", "hide the findings that an earlier JSON `REPORT` held")
		in.flags.BoolVar(&s.resolve, "resolve", false, "also vet each package that the target launches, and look up its dependencies; with --each, each entry that a marketplace lists elsewhere")
		in.flags.BoolVar(&s.installed, "installed", false, "vet the configs, skills and plugins of your agent clients")
		in.flags.BoolVar(&s.each, "each", false, "give one verdict for each submission in a folder, a repository or a marketplace")
		in.flags.StringVar(&s.sinceFile, "since", "", "with --each or --installed, report only what is new, changed or worse since a JSON `REPORT`")
		in.flags.StringVar(&s.saveFile, "save", "", "also write every verdict to a JSON `REPORT`, for the next --since; it may be the same file")
		in.defineHosts(&s.allowedHosts, "allow-host", "with --each --resolve, let entries come from a private or non-https `HOST`; may be repeated")
		in.flags.IntVar(&s.maxListed, "max-listed", usualMaxListed, "with --each --resolve, the most entries to fetch")
		in.flags.Var(&s.shard, "shard", "with --each, vet only share I of N")
		in.flags.DurationVar(&s.timeout, "timeout", usualJobTimeout, "with --each, how long one submission may take")
		in.defineHosts(&s.onlyHosts, "only-host", "for a server's job, the only `HOSTS` to fetch a target from")
		_ = in.flags.MarkHidden("only-host")
		s.defineExclude()
		s.defineAdvice()
		s.defineFetching()
		s.defineLimits()
		return s.run
	},
}

type scanRun struct {
	*vetting
	installed, each         bool
	shard                   marketplace.Shard
	onlyHosts, allowedHosts []string
	maxListed               int
	earlier                 *policy.Earlier
	bar                     *progress
	// hasUnfollowed is set if a marketplace has entries that this run does not read.
	hasUnfollowed bool
	timeout       time.Duration
}

func (s *scanRun) run(ctx context.Context, targets []string) (code int, err error) {
	switch {
	case len(targets) == 0 && !s.installed:
		return 0, errors.New("name something to vet, as in: vetgate scan ./weather-mcp")
	case s.each && s.installed:
		return 0, errors.New("--each goes without --installed, which gives a verdict for each bundle as it is")
	case !s.each && !s.installed && s.flags.Changed("since"):
		return 0, errors.New("--since goes with --each or --installed; for one target, use --baseline or vetgate diff")
	case (!s.each || !s.resolve) && (s.flags.Changed("allow-host") || s.flags.Changed("max-listed")):
		return 0, errors.New("--allow-host and --max-listed go with --each --resolve")
	case s.flags.Changed("save") && (s.saveFile == "" || s.saveFile == "-"):
		return 0, errors.New("--save needs a file")
	case s.each && s.advise:
		return 0, errors.New("--each goes without --advise; name the submissions that a model should read, as in: vetgate scan --advise DIR/*")
	case !s.each && (s.flags.Changed("shard") || s.flags.Changed("timeout")):
		return 0, errors.New("--shard and --timeout go with --each")
	}
	if err := s.setUp(targets); err != nil {
		return 0, err
	}
	if err := s.loadEarlier(); err != nil {
		return 0, err
	}
	s.vetter.Snapshots = s.installed
	if s.onlyHosts != nil {
		s.opener.Git.Reach = &reach.Limit{Allowed: s.onlyHosts, Only: true}
	}
	if s.flags.Changed("baseline") {
		if s.baseline, err = policy.LoadBaseline(s.baselineFile); err != nil {
			return 0, err
		}
		s.vetter.Former = s.baseline.Former()
	}
	if s.each || s.installed || len(targets) > 1 {
		s.baseline = s.baseline.BySourceOnly()
	}
	if s.each {
		return s.runEach(ctx, targets)
	}
	s.equipVetter()
	var work []task
	for _, source := range targets {
		work = append(work, func(ctx context.Context) (*finding.Report, error) { return s.vetNamed(ctx, source) })
	}
	if s.installed {
		more, err := s.installedWork()
		if err != nil {
			return 0, err
		}
		work = append(work, more...)
	}
	do := func(ctx context.Context, t task) (*finding.Report, error) { return t(ctx) }
	return s.reportScan(ctx, func(emit emitter) error { return parallel.InOrder(ctx, 2*runtime.GOMAXPROCS(0), work, do, emit) })
}

type task func(context.Context) (*finding.Report, error)

// vetNamed fails only if the user has named the wrong thing. What is there and
// cannot be had, or cannot be trusted, is reported as unread.
func (s *scanRun) vetNamed(ctx context.Context, source string) (*finding.Report, error) {
	report, err := s.vet(ctx, s.vetter, source)
	if err == nil || ctx.Err() != nil || target.IsMistake(source, err) {
		return report, err
	}
	return s.vetter.Unread(target.Shown(source), err), nil
}
