package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

// report writes the reports that produce hands it, and returns the exit code.
func (v *vetting) report(ctx context.Context, each bool, produce func(emit emitter) error) (int, error) {
	code := exitOK
	start := func(format reporters.Format, w io.Writer) (reporters.Reporter, error) {
		style := v.style(w)
		style.Verbose, style.FindingsOnly, style.Each, style.Locate = v.verbose, v.findingsOnly, each, new(locator).locate
		// Only a scan of a target's files sees what waive and reject will see. They must read the same files, and write to its policy.
		style.Decidable = v.flags.Name() == "scan" && !v.opener.MetadataOnly
		style.DecisionFlags = append(v.repeat("policy", "exclude", "offline"), v.repeat(limitFlags...)...)
		style.Resolved, style.Saved, style.Changes = v.resolve, v.saveFile, v.sinceFile != ""
		for _, rule := range v.vetter.Policy.Rules() {
			style.Rules, style.OwnRules = append(style.Rules, rule.Docs()), append(style.OwnRules, rule.ID)
		}
		return reporters.New(format, w, style)
	}
	err := v.destinations().write(v.Out, start, func(add emitter) error {
		err := produce(func(report *finding.Report) error {
			if v.fails(report) {
				code = exitNotVetted
			}
			return add(report)
		})
		// What was cut short must not pass for a whole report.
		return cmp.Or(err, ctx.Err())
	})
	return code, err
}

func (v *vetting) destinations() destinations {
	return append(destinations{{reporters.Format(v.format), v.output}}, v.also...)
}

// checkOutputs lets only --save replace the report that --since reads, since any other would hold just the changes.
func (v *vetting) checkOutputs(in inputs) error {
	// The file of --since is parsed before anything is written, which shows it to be a report however it is laid out.
	isEarlier := v.sinceFile != "" && isSamePlace(v.sinceFile, v.saveFile) && !in.list(v.saveFile)
	if !isEarlier && in.include(v.saveFile) {
		return fmt.Errorf("--save would replace %q, which this run may read; name another file", v.saveFile)
	}
	for _, to := range v.destinations() {
		if slices.ContainsFunc([]string{v.sinceFile, v.saveFile}, func(file string) bool { return file != "" && to.file != "" && isSamePlace(file, to.file) }) {
			return fmt.Errorf("%q is the file of --since or --save, and only --save may write it", to.file)
		}
	}
	return v.destinations().check(in)
}

// reportOne writes the one report of a run, and returns the exit code.
func (v *vetting) reportOne(ctx context.Context, report *finding.Report) (int, error) {
	return v.report(ctx, false, func(emit emitter) error { return emit(report) })
}

func (v *vetting) applyBaseline(report *finding.Report) {
	for r := range report.WithParts() {
		v.baseline.Apply(r)
	}
}

func (v *vetting) fails(report *finding.Report) bool {
	if verdict := report.Verdict(); verdict != finding.Review || v.failOn == "review" {
		return verdict != finding.Vetted
	}
	return slices.ContainsFunc(report.AllFindings(), func(f finding.Finding) bool {
		return (f.Category == finding.CategoryCoverage || f.Category == finding.CategoryDrift) && f.IsSerious()
	})
}

// style says how to lay out a report that goes to w.
func (in *invocation) style(w io.Writer) reporters.Options {
	options := reporters.Options{Version: Version}
	for _, rule := range rules.All() {
		options.Rules = append(options.Rules, rule.Docs())
	}
	if width, ok := terminalWidth(w); ok {
		options.Width, options.Color = width, in.getenv("NO_COLOR") == "" && in.getenv("TERM") != "dumb"
	}
	return options
}

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	width, _, _ = term.GetSize(int(file.Fd()))
	return width, true
}
