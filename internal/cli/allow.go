package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/internal/gate"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/scan/finding"
)

var allowCommand = command{
	name: "allow", usage: "allow TARGET", summary: "Vet a package or a server's URL, and approve it in your policy",
	examples: `
Examples:
  vetgate allow npm:@modelcontextprotocol/server-filesystem@2026.8.31 --name files --egress none
  vetgate allow pypi:mcp-server-time
  vetgate allow image:ghcr.io/github/github-mcp-server:v1.2.0 --egress api.github.com
  vetgate allow https://wiki.example.com/mcp

Exit codes:
  0 approved    1 refused    2 usage or set-up
`,
	prepare: func(in *invocation) action {
		a := &allowRun{recording: recording{vetting: newVetting(in)}}
		in.flags.StringVar(&a.options.Service, "name", "", "the entry's `NAME`, which is the server's in your clients")
		in.flags.StringVar(&a.options.Runner, "runner", "", "the one `PROGRAM` that may fetch it, or \"any\"; for a server, npx, uvx or docker by default")
		in.flags.StringSliceVar(&a.options.Egress, "egress", nil, "the only `HOSTS` that it may reach, or \"none\"")
		in.flags.BoolVar(&a.options.Replace, "replace", false, "let it take the place of another package or URL that has the --name")
		a.defineLimits()
		return a.run
	},
}

type allowRun struct {
	recording
	options gate.EntryOptions
}

func (a *allowRun) run(ctx context.Context, args []string) (int, error) {
	if len(args) != 1 {
		return 0, errors.New("name one thing to approve, as in: vetgate allow npm:notes-mcp@1.4.2")
	}
	if err := a.setUp(nil); err != nil {
		return 0, err
	}
	report, draft, err := a.gate().Consider(ctx, args[0])
	if err != nil {
		return 0, err
	}
	var before *policy.Policy
	var entry policy.Approval
	approve := func(current *policy.Policy) (_ []byte, err error) {
		before = current
		if entry, err = a.options.Entry(draft, current.Allowlist()); err != nil {
			return nil, err
		}
		return current.Approve(a.file, entry)
	}
	_, err = a.try(approve) // so that bad input is refused before a report is written
	refusal := gate.Refusal(report)
	if err != nil && refusal == "" {
		return 0, err
	}
	if _, err := a.reportOne(ctx, report); err != nil {
		return 0, err
	}
	if refusal != "" {
		a.warn("not approved, since " + refusal + "; the policy is unchanged")
		return exitNotVetted, nil
	}
	if err := a.record(approve); err != nil {
		return 0, err
	}
	a.warn(fmt.Sprintf("approved as %q in %s", entry.Service, a.file) + inPlaceOf(before.Allowlist().Service(entry.Service), entry))
	a.warnOfEffects(before, entry, report)
	return exitOK, nil
}

// inPlaceOf names what is no longer approved.
func inPlaceOf(earlier *policy.Approval, entry policy.Approval) string {
	describe := func(a *policy.Approval) string { return strings.TrimSpace(a.URL + a.Package() + " " + a.Version) }
	switch {
	case earlier == nil || describe(earlier) == "":
	case describe(earlier) != describe(&entry):
		return ", in place of " + describe(earlier)
	case earlier.Integrity != "" && earlier.Integrity != entry.Integrity:
		return ", in place of other bytes of that version, " + earlier.Integrity
	}
	return ""
}

// warnOfEffects says what an approval does, or fails to do, that its user may not expect.
func (a *allowRun) warnOfEffects(before *policy.Policy, entry policy.Approval, report *finding.Report) {
	if !entry.IsPlain && !before.Allowlist().LimitsServers() {
		a.warn("the policy now has an allowlist, so the gate refuses every other MCP server")
	}
	for _, f := range report.Findings {
		if f.IsSerious() && !gate.IsAcceptable(f) {
			a.warn("an entry does not accept " + f.Rule + ", so the gate still reports it")
		}
	}
}
