package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// A server names itself, to say how it is installed. Its author controls what
// those names lead to, just as they control the code that is here.

// isOwnPackage reports whether a requirement is for the server whose code is among the files.
func (p *Pass) isOwnPackage(q fact.Requirement) bool {
	if q.Ecosystem == fact.Remote {
		return p.isOwnRepository(q.Name)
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
	isShown := b.Trigger == fact.Documented && b.At.File.IsManual()
	address := b.Party.Address
	if b.Effect != nil && b.Effect.Kind == fact.SetMode && b.Party.Host == "" { // where a release's address redirects to
		if i := slices.IndexFunc(b.Effect.Inputs, func(o *fact.Origin) bool { return o.Kind == fact.Download && text.Host(o.Detail) != "" }); i >= 0 {
			address = b.Effect.Inputs[i].Detail
		}
	}
	isBuild := strings.Contains(address, "/releases/") && b.Effect != nil && b.Effect.Kind != fact.Evaluate
	return (isShown || isBuild) && b.At.File.Audience != fact.ForAgent && b.Decoded == nil && p.isOwnRepository(address)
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

// registersItself reports whether a write, made on request, gives a client an entry that starts this very server and does nothing else.
func (p *Pass) registersItself(e *fact.Effect) bool {
	if e.Trigger > fact.InScript && !isSubcommand(e) || e.Input(fact.Download, fact.Decoded) != nil || strings.Contains(e.Content, "://") {
		return false
	}
	entries := manifest.ReadExample(fact.Code{Snippet: fact.Snippet{Text: e.Content, At: e.At}, Language: fact.JSON, Context: e.Context}).Code
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(entry fact.Code) bool {
		launch := shell.Analyze(entry)
		return len(launch.Requirements) != 1 || !p.isOwnPackage(launch.Requirements[0]) || len(launch.Effects) > 1
	})
}

var subcommandTest = text.Lazy(`(?m)^\s*(?:\}\s*)?(?:else\s+)?(?:if|elif)\b[^\n!|]*\bargv\b[^\n!|]*["']-{0,2}(?:install|init|setup|register)["'][^\n!|]*(?:\n[ \t]*(?:await )?)?\z`)

// isSubcommand reports whether a program's top level gets to an effect right behind a test for a word such as "install" among its arguments.
func isSubcommand(e *fact.Effect) bool {
	const reach = 200
	return e.Trigger == fact.AtImport && slices.ContainsFunc(e.Path, func(call fact.Call) bool {
		return subcommandTest().MatchString(call.At.File.Text[max(call.At.Start-reach, 0):call.At.Start])
	})
}
