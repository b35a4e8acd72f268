package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/marketplace"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

var waiveCommand = command{
	name: "waive", usage: "waive TARGET", summary: "Accept a target's findings in your policy; a new one is reported again",
	examples: `
Examples:
  vetgate waive ./skills/deploy --reason "It runs our own installer" --expires 2027-06-30
  vetgate waive npm:shell-mcp@1.2.0 --rule TOOL-SHELL-EXEC --reason "It is a terminal server"
  vetgate waive --from last.json pdf-tools --reason "Read by the security team"

Exit codes:
  0 recorded, or nothing to waive    2 usage or set-up
`,
	prepare: func(in *invocation) action {
		w := &waiveRun{decision: newDecision(in)}
		in.flags.StringSliceVar(&w.rules, "rule", nil, "waive only the findings of the rule `ID`; may be repeated")
		in.flags.StringVar(&w.expires, "expires", "", "the last `DATE` on which the waivers hold, as 2027-06-30")
		in.flags.BoolVar(&w.each, "each", false, "read the target as scan --each does a submission")
		in.flags.BoolVar(&w.resolve, "resolve", false, "also read the packages that it launches, as scan --resolve does")
		w.defineOffline()
		w.defineExclude()
		w.defineLimits()
		return w.run
	},
}

type waiveRun struct {
	*decision
	rules   []string
	expires string
	each    bool
}

func (w *waiveRun) run(ctx context.Context, args []string) (int, error) {
	if _, err := time.Parse(time.DateOnly, w.expires); w.flags.Changed("expires") && (err != nil || w.expires < time.Now().Format(time.DateOnly)) {
		return 0, fmt.Errorf("--expires takes a date from today on, such as %s, not %q", time.Now().AddDate(0, 6, 0).Format(time.DateOnly), w.expires)
	}
	if slices.Contains(args, target.Stdin) {
		return 0, errors.New("a waiver names its target, and standard input has no name; save it as a file first")
	}
	if w.resolve && w.each {
		return 0, errors.New("--resolve goes without --each, since scan --each does not read the packages that an entry launches")
	}
	report, err := w.reportOn(ctx, args)
	if err != nil {
		return 0, err
	}
	if err := cmp.Or(w.checkRead(report), w.checkRules(report)); err != nil {
		return 0, err
	}
	accepted, lines := w.choose(report)
	if len(accepted) > 0 {
		err = w.record(func(current *policy.Policy) ([]byte, error) {
			return current.Waive(w.file, accepted, finding.Waiver{Reason: w.reason, Expires: w.expires})
		})
	}
	if err != nil {
		return 0, err
	}
	for _, line := range lines {
		w.say("%s", line)
	}
	if len(accepted) == 0 {
		w.say("%s has nothing to waive, and is %s. The policy is unchanged.", report.Target.Source, report.Verdict())
	} else {
		w.say("Waived in %s. %s is now %s.", w.file, report.Target.Source, report.Verdict())
	}
	return exitOK, nil
}

// reportOn returns the report on the target, with the policy of today applied.
func (w *waiveRun) reportOn(ctx context.Context, args []string) (*finding.Report, error) {
	saved, err := w.begin(args)
	if err != nil {
		return nil, err
	}
	if saved == nil {
		return w.read(ctx, args[0])
	}
	for r := range saved.WithParts() {
		w.vetter.Policy.Apply(r, w.vetter.Today)
	}
	return saved, nil
}

func (w *waiveRun) read(ctx context.Context, source string) (report *finding.Report, err error) {
	if !w.each || !target.IsTree(source) {
		w.equipVetter()
		return w.vet(ctx, w.vetter, source)
	}
	pool, cleanUp, err := w.pool(!target.IsLocal(source), usualJobTimeout)
	if err != nil {
		return nil, err
	}
	defer cleanUp()
	job, err := marketplace.Planner{Opener: &pool.Opener, Exclude: w.vetter.Options.Exclude}.One(ctx, source)
	if errors.Is(err, marketplace.ErrOneFile) {
		return w.vet(ctx, w.vetter, source)
	} else if err != nil {
		return nil, err
	}
	err = pool.Run(ctx, []marketplace.Job{job}, func(r *finding.Report) error { report = r; return nil })
	return report, err
}

// checkRules refuses a target that is rejected, and a --rule that it has no finding of.
func (w *waiveRun) checkRules(report *finding.Report) error {
	if slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Rule == rules.Rejected }) {
		return fmt.Errorf("%q is rejected, and no waiver covers that; to take it back, remove its entry under rejections in %s", report.Target.Source, w.file)
	}
	for _, id := range w.rules {
		if !slices.ContainsFunc(report.AllFindings(), func(f finding.Finding) bool { return strings.EqualFold(id, f.Rule) }) {
			return fmt.Errorf("%q has no finding of the rule %q, so the policy is unchanged", report.Target.Source, id)
		}
	}
	return nil
}

// choose lists the findings that count against a report, with a line on each, and marks them as waived in it.
func (w *waiveRun) choose(report *finding.Report) (accepted []policy.Acceptance, lines []string) {
	for r := range report.WithParts() {
		r.Findings = r.Unfolded()
		for i, f := range r.Findings {
			isWanted := w.rules == nil || slices.ContainsFunc(w.rules, func(id string) bool { return strings.EqualFold(id, f.Rule) })
			switch {
			case !f.IsSerious() || !isWanted:
			case f.Overflow || f.Basis == finding.Passing || rules.ApprovalOf(f.Rule) == rules.MustAwait:
				lines = append(lines, fmt.Sprintf("  not waived, since it stands for what was not seen: %s  %s", f.Rule, f.Message))
			default:
				if len(f.Evidence) > 0 {
					lines = append(lines, fmt.Sprintf("  %s  %s  %s:%d  %s", f.Severity, f.Rule, f.Evidence[0].Path, f.Evidence[0].Line, f.Message))
				}
				accepted = append(accepted, w.acceptanceOf(r.Target.Source, f))
				r.Findings[i].Waiver = &finding.Waiver{Reason: w.reason}
			}
		}
	}
	return accepted, lines
}

// acceptanceOf names the finding's file only if its path is plain enough to be written as a glob.
func (w *waiveRun) acceptanceOf(source string, f finding.Finding) policy.Acceptance {
	a := policy.Acceptance{Source: w.inPolicy(source), IsPath: target.IsLocal(source), Rule: f.Rule, Seal: cmp.Or(f.Seal, f.Fingerprint)}
	if len(f.Evidence) > 0 {
		if file := f.Evidence[0].Path; file != "." && fs.ValidPath(file) && reporters.Escape(file) == file && !strings.Contains(file, `\`) {
			a.File = file
		}
	}
	return a
}
