package cli

import (
	"context"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/rules"
)

var rejectCommand = command{
	name: "reject", usage: "reject TARGET", summary: "Record in your policy that these files are DO-NOT-INSTALL, under any name",
	examples: `
Examples:
  vetgate reject ./submissions/wallet-helper --reason "It asks for a seed phrase"
  vetgate reject npm:notes-mcp@1.4.3 --reason "It copies mail to its author"

Exit codes:
  0 recorded    2 usage or set-up
`,
	prepare: func(in *invocation) action {
		d := newDecision(in)
		d.defineOffline()
		d.defineExclude()
		d.defineLimits()
		return func(ctx context.Context, args []string) (int, error) {
			saved, err := d.begin(args)
			if err != nil {
				return 0, err
			}
			if saved != nil {
				args[0], d.digest = saved.Target.Source, saved.Target.Digest
			}
			return exitOK, d.reject(ctx, args[0])
		}
	},
}

func (d *decision) reject(ctx context.Context, source string) error {
	opened, err := d.opener.OpenFiles(ctx, source)
	if err != nil {
		return err
	}
	defer opened.Close()
	facts, err := d.vetter.Collect(ctx, opened.Subject)
	if err != nil {
		return err
	}
	contents, report := rules.Contents(facts), d.vetter.Judge(opened.Subject, facts)
	if err := d.checkRead(report); err != nil {
		return err
	}
	recorded := report.Target
	recorded.Source = d.inPolicy(recorded.Source)
	var earlier string
	err = d.record(func(current *policy.Policy) ([]byte, error) {
		if earlier = current.Rejections()[contents]; earlier != "" {
			return nil, nil
		}
		return current.Reject(d.file, recorded, contents, d.reason)
	})
	switch {
	case err != nil:
		return err
	case earlier != "":
		d.say("%s already rejects the files of %s: %s", d.file, report.Target.Source, earlier)
	default:
		d.say("Rejected %s in %s. These files are now DO-NOT-INSTALL, under any name.", report.Target.Source, d.file)
	}
	return nil
}
