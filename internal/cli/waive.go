package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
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
	report, err := w.begin(args)
	if report != nil {
		w.reapply(report)
	} else if err == nil {
		report, err = w.read(ctx, args[0])
	}
	if err == nil {
		err = w.checkRead(report)
	}
	if err != nil {
		return 0, err
	}
	accepted, lines, err := w.choose(report)
	if err != nil {
		return 0, err
	}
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

func (w *waiveRun) read(ctx context.Context, source string) (report *finding.Report, err error) {
	if !w.each || !target.IsTree(source) {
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

// reapply brings a saved report up to date with the policy.
func (w *waiveRun) reapply(report *finding.Report) {
	w.vetter.Policy.Apply(report, w.vetter.Today)
	for i := range report.Parts {
		w.reapply(&report.Parts[i])
	}
}

// choose lists the findings that count against a report, with a line on each, and marks them as waived in it.
func (w *waiveRun) choose(report *finding.Report) (accepted []policy.Acceptance, lines []string, err error) {
	if slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Rule == rules.Rejected }) {
		return nil, nil, fmt.Errorf("%q is rejected, and no waiver covers that; to take it back, remove its entry under rejections in %s", report.Target.Source, w.file)
	}
	isFound := map[string]bool{}
	var visit func(r *finding.Report)
	visit = func(r *finding.Report) {
		source, isPath := r.Target.Source, target.IsLocal(r.Target.Source)
		if isPath && !w.isNamed { // the user's own policy serves every folder
			source, _ = filepath.Abs(source)
		}
		r.Findings = r.Unfolded()
		for i := range r.Findings {
			f := &r.Findings[i]
			isNamed := slices.ContainsFunc(w.rules, func(id string) bool { return strings.EqualFold(id, f.Rule) })
			switch isFound[f.Rule] = true; {
			case !f.IsSerious() || w.rules != nil && !isNamed:
			case f.Overflow || f.Basis == finding.Passing || rules.ApprovalOf(f.Rule) == rules.MustAwait:
				lines = append(lines, fmt.Sprintf("  not waived, since it stands for what was not seen: %s  %s", f.Rule, f.Message))
			default:
				a := policy.Acceptance{Source: source, IsPath: isPath, Rule: f.Rule, Seal: cmp.Or(f.Seal, f.Fingerprint)}
				if len(f.Evidence) > 0 {
					if e := f.Evidence[0]; e.Path != "." && fs.ValidPath(e.Path) && reporters.Escape(e.Path) == e.Path && !strings.Contains(e.Path, `\`) {
						a.File = e.Path
					}
					lines = append(lines, fmt.Sprintf("  %s  %s  %s:%d  %s", f.Severity, f.Rule, f.Evidence[0].Path, f.Evidence[0].Line, f.Message))
				}
				accepted, f.Waiver = append(accepted, a), &finding.Waiver{Reason: w.reason}
			}
		}
		for i := range r.Parts {
			visit(&r.Parts[i])
		}
	}
	visit(report)
	for _, id := range w.rules {
		if !isFound[strings.ToUpper(id)] {
			return nil, nil, fmt.Errorf("%q has no finding of the rule %q, so the policy is unchanged", report.Target.Source, id)
		}
	}
	return accepted, lines, nil
}
