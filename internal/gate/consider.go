package gate

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// EntryOptions are what the user says about a new entry of the allowlist.
// What is left out stays as
// an earlier entry of the service has it.
type EntryOptions struct {
	Service string
	// Runner may be "any", and Egress "none" alone.
	Runner string
	Egress []string
	// Replace lets the entry take the place of one for another package or URL.
	Replace bool
}

var usualRunners = map[fact.Ecosystem]string{fact.NPM: "npx", fact.PyPI: "uvx", fact.Image: "docker"}

// Consider vets a package, a model, an image or a server's URL as if there were
// no allowlist, and drafts the entry that would approve it. See [Refusal] and [EntryOptions.Entry].
func (g *Gate) Consider(ctx context.Context, source string) (*finding.Report, policy.Approval, error) {
	in, err := installOf(source)
	if err != nil {
		return nil, policy.Approval{}, err
	}
	in.At = fact.NewRecord(".", source, "the command line", g.Vetter.Today).Span(0, len(source))
	unlisted := *g
	unlisted.Vetter.Policy = g.Vetter.Policy.WithoutAllowlist()
	report := unlisted.decide(ctx, in).parts[0].report

	t := report.Target
	a := policy.Approval{Ecosystem: in.Ecosystem, Name: cmp.Or(t.Name, in.Name), Version: cmp.Or(t.Commit, t.Version), Integrity: t.Integrity, URL: in.URL}
	if in.Ecosystem == fact.Image {
		tag, _, _ := strings.Cut(in.Version, "@")
		a.Version = cmp.Or(tag, "latest")
	}
	if t.Kind == "server" || t.Kind == "image" {
		a.Runner = usualRunners[a.Ecosystem]
	}
	a.IsPlain = t.Kind != "server" && in.URL == "" && (in.Ecosystem != fact.Image || !strings.Contains(in.Name, "mcp"))
	return report, a, nil
}

// Entry completes a draft for the allowlist that it is to go into.
func (o EntryOptions) Entry(a policy.Approval, list *policy.Allowlist) (_ policy.Approval, err error) {
	if a.Service, err = serviceFor(a, o.Service, list); err != nil {
		return a, err
	}
	a.IsPlain = a.IsPlain && o.Egress == nil // only a server is guarded
	if earlier := list.Service(a.Service); earlier != nil {
		a.IsPlain = earlier.IsPlain
		isSame := earlier.Package() == a.Package() && strings.TrimSuffix(earlier.URL, "/") == strings.TrimSuffix(a.URL, "/")
		if approved := earlier.Package() + earlier.URL; approved != "" && !isSame && !o.Replace {
			return a, fmt.Errorf("service %q approves %s; choose another --name, or pass --replace", a.Service, approved)
		}
		if a.Egress = earlier.Egress; isSame {
			a.Runner = earlier.Runner
		}
	}
	o.applyTo(&a)
	return a, nil
}

func (o EntryOptions) applyTo(a *policy.Approval) {
	if a.Runner = cmp.Or(o.Runner, a.Runner); a.Runner == "any" {
		a.Runner = ""
	}
	switch {
	case o.Egress == nil:
	case len(o.Egress) == 0 || slices.Equal(o.Egress, []string{"none"}):
		a.Egress = new(policy.Egress)
	default:
		a.Egress = &policy.Egress{Hosts: o.Egress}
	}
}

// installOf counts a package as pinned, since its entry will be.
func installOf(source string) (planner.Install, error) {
	var in planner.Install
	in.Use, in.Pinned = fact.Installed, true
	spec, isPackage, err := registry.ParseSpec(source)
	prefix, _, _ := strings.Cut(source, ":")
	switch address, isHTTP := text.ParseHTTP(source); {
	case isPackage:
		in.Ecosystem, in.Name, in.Version = spec.Ecosystem, spec.Name, spec.Version
	case prefix == "hf" || prefix == "image":
		plan := planner.Reader{}.Command(source, fact.Shell)
		if len(plan.Installs) != 1 {
			return in, fmt.Errorf("%q does not name one model or image", source)
		}
		in = plan.Installs[0]
	case !isHTTP:
		err = fmt.Errorf("%q cannot be approved; name npm:NAME, pypi:NAME, image:NAME:TAG, hf:OWNER/NAME or a server's URL", source)
	case secret.Holds(source):
		err = fmt.Errorf("the URL of %s holds a secret, which must not go into the policy; send it in a header", address.Hostname())
	default:
		in.URL, in.AsServer = source, true
	}
	return in, err
}

// serviceFor names an entry after its package, unless the package has one already.
func serviceFor(a policy.Approval, chosen string, list *policy.Allowlist) (string, error) {
	switch namesakes := list.Package(a.Ecosystem, a.Name); {
	case chosen != "":
		return chosen, nil
	case len(namesakes) == 1:
		return namesakes[0].Service, nil
	case len(namesakes) > 1:
		return "", fmt.Errorf("services %q and %q both approve %s; choose one with --name", namesakes[0].Service, namesakes[1].Service, a.Package())
	case list.Remote(a.URL) != nil:
		return list.Remote(a.URL).Service, nil
	}
	service := cmp.Or(text.Host(a.URL), path.Base(a.Name))
	if list.Service(service) != nil {
		return "", fmt.Errorf("the allowlist has another service called %q; choose a name with --name", service)
	}
	return service, nil
}

func isUnchecked(f finding.Finding) bool {
	return f.IsSerious() && rules.ApprovalOf(f.Rule) == rules.MustAwait
}

// Refusal says why what a report is about cannot be approved, or is empty.
func Refusal(report *finding.Report) string {
	switch {
	case report.Verdict() == finding.DoNotInstall:
		return "its verdict is " + string(finding.DoNotInstall)
	case slices.ContainsFunc(report.Findings, isUnchecked):
		return "a check could not be made"
	}
	return ""
}
