package gate

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/format/digest"
	"github.com/vetgate/vetgate/scan/secret"
)

// consultAllowlist notes in gating how the install compares with the allowlist.
// It returns the entry that approves these very bytes, or nil.
func (g *Gate) consultAllowlist(in planner.Install, opened *target.Opened, gating *fact.Gating) *policy.Approval {
	list := g.Vetter.Policy.Allowlist()
	if list == nil {
		return nil
	}
	namesakes := list.Package(in.Ecosystem, cmp.Or(opened.Known.Name, in.Name))
	entry := list.Remote(in.URL)
	if i := slices.IndexFunc(namesakes, func(a *policy.Approval) bool { return approves(a, in, opened.Known) }); i >= 0 {
		entry = namesakes[i]
	}
	switch {
	case entry != nil:
	case list.AppliesToAll || list.LimitsServers() && gating.Role == fact.AsServer:
		gating.Allowance = &fact.Allowance{Instead: describe(list, namesakes, in.Service)}
		return nil
	default:
		return nil
	}
	gating.Allowance = &fact.Allowance{Service: entry.Service, MayReach: entry.Egress.Allows}
	if in.RunsOtherProgram {
		gating.Unresolved = append(slices.Clip(gating.Unresolved), fact.Remark{At: in.At, Text: "the server's command may run another program than the approved package"})
	}
	if entry.Integrity == "" {
		// A name and a version mean the same bytes only in the same registry.
		if len(gating.Unlisted) > 0 {
			return nil
		}
		return entry
	}
	switch actual := digestLike(entry.Integrity, opened); actual {
	case entry.Integrity:
		return entry
	case "":
		gating.Unresolved = append(slices.Clip(gating.Unresolved), fact.Remark{At: in.At, Text: "its bytes could not be compared with the approved integrity"})
	default:
		if opened.IsAlternative {
			gating.Unresolved = append(slices.Clip(gating.Unresolved), fact.Remark{At: in.At, Text: "the installer may take another file of the release than the approved one"})
			break
		}
		gating.Allowance.Approved, gating.Allowance.Actual = entry.Integrity, actual
	}
	return nil
}

func approves(a *policy.Approval, in planner.Install, resolved finding.Target) bool {
	version := cmp.Or(resolved.Version, in.Version)
	switch in.Ecosystem {
	case fact.Image:
		tag, _, _ := strings.Cut(in.Version, "@")
		version = cmp.Or(tag, "latest")
	case fact.Model:
		version = cmp.Or(resolved.Commit, in.Version)
	default:
		// A launcher looks the version up again at each start.
		if in.Use == fact.Launched && !in.Pinned {
			return false
		}
	}
	return version == a.Version && (a.Runner == "" || a.Runner == in.Runner || in.Use == fact.Launched && a.Runner == shorthand(in.Runner))
}

// shorthand names the program that is short for a tool's own way to launch, as npx is for npm exec.
func shorthand(tool string) string {
	return map[string]string{"npm": "npx", "pnpm": "pnpx", "bun": "bunx", "uv": "uvx"}[tool]
}

// digestLike gives the install's digest by the same algorithm as approved, and
// spelled the same if they are equal. It is "" if that cannot be known.
func digestLike(approved string, opened *target.Opened) string {
	want, _ := digest.Parse(approved)
	actual, _ := digest.Parse(opened.Known.Integrity)
	isKnown := actual.Algorithm == want.Algorithm
	if opened.Files != nil && opened.Packaging.Archive != "" && want.Algorithm != "" {
		archive, err := fs.ReadFile(opened.Files, opened.Packaging.Archive)
		actual, isKnown = digest.Of(want.Algorithm, archive), err == nil
	}
	switch {
	case want.Algorithm == "": // it is the digest of nothing
		return opened.Known.Integrity
	case !isKnown:
		return ""
	case actual == want:
		return approved
	case strings.Contains(approved, ":"):
		return actual.Hex()
	}
	return actual.SRI()
}

// describe gives the approved coordinates: of the same package or service if there are any, and else of all.
func describe(list *policy.Allowlist, namesakes []*policy.Approval, service string) []string {
	if entry := list.Service(service); len(namesakes) == 0 && entry != nil {
		namesakes = append(namesakes, entry)
	}
	if len(namesakes) == 0 {
		for i := range list.Approvals {
			if a := &list.Approvals[i]; !a.IsPlain || list.AppliesToAll {
				namesakes = append(namesakes, a)
			}
		}
	}
	var all []string
	for _, a := range namesakes {
		if a.URL == "" && a.Name == "" {
			continue // it only limits egress
		}
		coordinates := cmp.Or(secret.MaskCommand(a.URL), fact.Coordinates(a.Ecosystem, a.Name, a.Version))
		all = append(all, fmt.Sprintf("%s (%s)", strings.TrimSpace(a.Runner+" "+coordinates), a.Service))
	}
	return all
}

// IsAcceptable reports whether an allowlist's entry would accept the finding.
func IsAcceptable(f finding.Finding) bool {
	return f.Severity < finding.Critical && rules.ApprovalOf(f.Rule) == rules.Accepts
}

func accept(report *finding.Report, service string) {
	for i := range report.Findings {
		if f := &report.Findings[i]; f.IsSerious() && IsAcceptable(*f) {
			f.Waiver = &finding.Waiver{Reason: fmt.Sprintf("The allowlist approves this as %q.", service)}
		}
	}
	report.SortFindings()
}
