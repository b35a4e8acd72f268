package cli

import (
	"context"
	"errors"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var diffCommand = command{
	name: "diff", usage: "diff OLD NEW", summary: "Vet what an upgrade adds",
	examples: `
Examples:
  vetgate diff npm:weather-mcp@1.2.0 npm:weather-mcp@1.3.0
  vetgate diff ~/.claude/skills/pdf ./pdf.skill --format markdown

OLD and NEW are any two targets that scan takes. The verdict is about what is new.
`,
	prepare: func(in *invocation) action {
		v := newVetting(in)
		v.defineFetching()
		v.defineLimits()
		return func(ctx context.Context, targets []string) (int, error) {
			if len(targets) != 2 {
				return 0, errors.New("name the old target and the new one, as in: vetgate diff ./v1 ./v2")
			}
			if err := v.setUp(targets); err != nil {
				return 0, err
			}
			report, err := v.diff(ctx, targets[0], targets[1])
			if err != nil {
				return 0, err
			}
			return v.reportOne(ctx, report)
		}
	},
}

// diff asks only whether the new version is reported as malware. A release's age is no change to its files.
func (v *vetting) diff(ctx context.Context, older, newer string) (*finding.Report, error) {
	before, err := v.opener.OpenFiles(ctx, older)
	if err != nil {
		return nil, err
	}
	defer before.Close()
	after, err := v.opener.OpenFiles(ctx, newer)
	if err != nil {
		return nil, err
	}
	defer after.Close()
	if t := after.Known; t.Ecosystem != "" {
		release := fact.Requirement{At: fact.WholeTarget, Ecosystem: fact.Ecosystem(t.Ecosystem), Name: t.Name, Version: t.Version, Pinned: true}
		after.Reputation = v.opener.Lookup.Locked(ctx, []fact.Requirement{release})
	}
	return v.vetter.Diff(ctx, before.Subject, after.Subject)
}
