package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A server names itself, to say how it is installed. Its author controls what
// those names lead to, just as they control the code that is here.

// isOwnPackage reports whether a requirement is for the server whose code is among the files.
func (p *Pass) isOwnPackage(q fact.Requirement) bool {
	if q.Ecosystem == fact.Remote {
		return p.isOwnRepository(asWebAddress(q.Name))
	}
	return len(p.Definitions) > 0 && p.own().packages[string(q.Ecosystem)+fingerprints.NormalName(q.Ecosystem, q.Name)]
}

var onGitHub = text.Lazy(`(?i)(?:github\.com|raw\.githubusercontent\.com)[/:]([\w.-]+/[\w.-]+)`)

// isOwnRepository reports whether an HTTPS address lies in the repository that a server's manifest gives as its home.
func (p *Pass) isOwnRepository(address string) bool {
	rest, isSecure := strings.CutPrefix(strings.TrimPrefix(address, "git+"), "https://")
	m := onGitHub().FindStringSubmatch(rest)
	return isSecure && m != nil && strings.HasPrefix(rest, m[0]) && !strings.Contains(rest, "/..") && p.own().repositories[repositoryName(m[1])]
}

// fetchesOwnRelease reports whether a server takes a download from its own repository: a release, or a script that people are shown.
func (p *Pass) fetchesOwnRelease(b *behaviour.Behaviour) bool {
	address := b.Party.Address
	if b.Effect != nil && b.Effect.Kind == fact.SetMode && b.Party.Host == "" { // where a release's address redirects to
		if i := slices.IndexFunc(b.Effect.Inputs, func(o *fact.Origin) bool { return o.Kind == fact.Download && text.Host(o.Detail) != "" }); i >= 0 {
			address = b.Effect.Inputs[i].Detail
		}
	}
	isBuild := strings.Contains(address, "/releases/") && b.Effect != nil && b.Effect.Kind != fact.Evaluate
	return (isManualsStep(b) || isBuild) && isOpenToPeople(b) && p.isOwnRepository(address)
}

// isShownToPeople reports whether a step stands in a server's Dockerfile or manual, where no agent is told to take it.
func (p *Pass) isShownToPeople(b *behaviour.Behaviour) bool {
	return len(p.Definitions) > 0 && isManualsStep(b) && isOpenToPeople(b)
}

func isManualsStep(b *behaviour.Behaviour) bool {
	return b.Trigger == fact.Documented && b.At.File.IsManual()
}

// isOpenToPeople reports whether a step is neither encoded nor in a file that is written for an agent.
func isOpenToPeople(b *behaviour.Behaviour) bool {
	return b.At.File.Audience != fact.ForAgent && b.Decoded == nil
}

// offersOwnBuild reports whether a manual only links to a release of the compiled server whose source is here.
func (p *Pass) offersOwnBuild(b *behaviour.Behaviour) bool {
	isCompiled := func(d fact.Definition) bool {
		return !d.Unlisted && (d.At.File.Language == fact.Go || d.At.File.Language.IsLinked())
	}
	return b.Certainty == behaviour.Suggested && p.isShownToPeople(b) && strings.Contains(b.Party.Address, "/releases/") &&
		p.isOwnRepository(b.Party.Address) && slices.ContainsFunc(p.Definitions, isCompiled)
}

func repositoryName(written string) string {
	return strings.TrimSuffix(strings.ToLower(written), ".git")
}

// ownNames are those under which the target's servers are published.
type ownNames struct{ packages, repositories map[string]bool }

var homeSetting = text.Lazy(`(?i)\b(?:repository|module|source|homepage)\b[^\]}]{0,80}`)

func findOwnNames(target *fact.Target) ownNames {
	own, roots := ownNames{map[string]bool{}, map[string]bool{}}, map[string]bool{}
	for _, b := range target.Bundles {
		roots[b.Root] = roots[b.Root] || b.Kind == fact.ServerBundle
	}
	for _, described := range target.Packages {
		if described.Format == fact.LanguageManifest && roots[described.At.File.Dir()] {
			own.packages[string(described.Ecosystem)+fingerprints.NormalName(described.Ecosystem, described.Name.Text)] = true
		}
	}
	for _, f := range target.Files {
		if !roots[f.Dir()] || !slices.Contains([]string{"package.json", "pyproject.toml", "cargo.toml", "go.mod", "server.json"}, f.Name()) {
			continue
		}
		for _, at := range homeSetting().FindAllStringIndex(f.Text, -1) {
			_, end := text.LineAround(f.Text, at[1]-1, at[1]-at[0])
			if m := onGitHub().FindStringSubmatch(f.Text[at[0]:end]); m != nil {
				own.repositories[repositoryName(m[1])] = true
			}
		}
	}
	return own
}
