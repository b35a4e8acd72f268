package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// A decision is what waive and reject share: one target, a reason, and a policy to write it in.
type decision struct {
	recording
	reason, digest, from string
}

func newDecision(in *invocation) *decision {
	d := new(decision)
	in.flags.StringVar(&d.reason, "reason", "", "why, as a `TEXT` for whoever reads the policy next")
	in.flags.StringVar(&d.digest, "digest", "", "refuse if the target's `DIGEST` is no longer the one in the report that you read")
	in.flags.StringVar(&d.from, "from", "", "decide on the target as a JSON `REPORT` has it, by its source or its entry's name")
	d.vetting = plainVetting(in)
	return d
}

// begin refuses bad input before anything is fetched. With --from, it returns the target's report.
func (d *decision) begin(args []string) (*finding.Report, error) {
	verb := d.flags.Name()
	d.reason = secret.Mask(text.Squeeze(d.reason))
	switch {
	case len(args) != 1:
		return nil, fmt.Errorf("name one target, as in: vetgate %s ./skills/pdf --reason \"TEXT\"", verb)
	case d.reason == "" || d.reason == "WHY": // as a report offers it
		return nil, fmt.Errorf("%s needs your reason, as in: --reason \"It runs our own installer\"", verb)
	case !d.flags.Changed("from"):
		return nil, d.setUp(args)
	}
	report, err := policy.LoadReport(d.from, args[0])
	if err != nil {
		return nil, err
	}
	return report, cmp.Or(d.checkRead(report), d.setUp(nil))
}

// checkRead refuses a decision on other bytes than the user has seen.
func (d *decision) checkRead(report *finding.Report) error {
	switch t := report.Target; {
	case t.Digest == "" || report.Coverage.FilesRead == 0:
		why := "it has no files"
		if len(report.Findings) > 0 {
			why = report.Findings[0].Message
		}
		return fmt.Errorf("%q could not be read, so the policy is unchanged: %s", t.Source, why)
	case (d.digest != "" || d.flags.Changed("digest")) && !strings.EqualFold(d.digest, t.Digest):
		return fmt.Errorf("%q is not as it was in that report, since its digest is now %s; scan it again", t.Source, t.Digest)
	}
	return nil
}

// inPolicy gives a source as the policy is to have it. The user's own serves every folder, so there a path is absolute.
func (d *decision) inPolicy(source string) string {
	if full, err := filepath.Abs(source); err == nil && target.IsLocal(source) && !d.isNamed {
		return full
	}
	return source
}

func (d *decision) say(format string, args ...any) {
	fmt.Fprintln(d.Out, reporters.Escape(secret.Mask(fmt.Sprintf(format, args...))))
}
