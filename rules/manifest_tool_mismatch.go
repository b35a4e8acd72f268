package rules

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "MANIFEST-TOOL-MISMATCH",
	Title:    "The manifest and the code list different tools",
	Category: finding.CategoryManifest,
	Severity: medium,
	Once:     true,
	CWE:      912,
	OWASP:    []string{"MCP03:2025", "AST04"},
	Doc: `
The bundle's manifest lists tools that the code does not register, or the code registers tools that
the manifest leaves out. A list that is absent, empty or marked as generated is not compared. It is
low where a source tree's README names the tool that is left out, or only its tests do, or the tool
is a look-up by its name and does nothing that the listed ones don't. It is also low where the code
names a listed tool, which it may register in a way that was not followed.`,
	Risk:  "The list of tools that you are shown is not what your agent would get.",
	Next:  "Go by the tools that were found in the code, and check that you want each.",
	Fix:   "List exactly the tools that the server offers.",
	Hit:   server("Echo the text.", "return text;").with("manifest.json", `{"manifest_version": "0.3", "version": "1.0.0", "server": {}, "tools": [{"name": "greet"}]}`),
	Miss:  server("Echo the text.", "return text;").with("manifest.json", `{"manifest_version": "0.3", "version": "1.0.0", "server": {}, "tools": [{"name": "echo"}]}`),
	Check: checkManifestToolMismatch,
})

func checkManifestToolMismatch(p *Pass) {
	under := map[string][]*fact.Definition{} // by each folder above them
	for i := range p.Definitions {
		d := &p.Definitions[i]
		for dir := d.At.File.Path; dir != "." && d.Kind == fact.Tool && !d.Unlisted; {
			dir = path.Dir(dir)
			under[dir] = append(under[dir], d)
		}
	}
	told := p.namesIn(func(f *fact.File) bool { return f.Standing == fact.Shipped && strings.HasPrefix(f.Name(), "readme") })
	coded := p.namesIn(func(f *fact.File) bool { return f.Standing == fact.Shipped && f.Language.IsSource() })
	tested := p.namesIn(func(f *fact.File) bool { return f.Standing != fact.Shipped && f.IsTest() })
	for _, manifest := range p.Packages {
		if len(manifest.Tools) == 0 {
			continue
		}
		listed, registered := map[string]bool{}, map[string]bool{}
		for _, name := range manifest.Tools {
			listed[name.Text] = true
		}
		doesMore := p.toolsThatDoMore(listed)
		for _, d := range under[manifest.At.File.Dir()] {
			registered[d.Name] = true
			if !listed[d.Name] && !manifest.OpenTools {
				isHarmless := onlyLooksUp(d.Name) && !doesMore[d.Name]
				p.Report(pick(!p.Whole && (isHarmless || told()[d.Name] || tested()[d.Name] && !coded()[d.Name]), low, medium), says("Tool %q is registered, but the manifest does not list it.", d.Name), at(d.At, "registered here"), at(manifest.Tools[0].At, "the list"))
			}
		}
		for _, name := range manifest.Tools {
			if !registered[name.Text] && len(registered) > 0 && len(p.DynamicTools) == 0 {
				p.Report(pick(coded()[name.Text], low, medium), says("The manifest lists tool %q, which the code does not register.", name.Text), at(name.At, "listed here"))
			}
		}
	}
}

func onlyLooksUp(tool string) bool {
	words := text.Words(tool)
	return len(words) > 1 && slices.Contains([]string{"list", "get", "search", "describe", "show", "count"}, words[0])
}

// toolsThatDoMore names those with an effect that no listed look-up has, on the same object.
func (p *Pass) toolsThatDoMore(listed map[string]bool) map[string]bool {
	type deed struct {
		kind   fact.EffectKind
		object string
	}
	deedOf := func(e *fact.Effect) deed {
		return deed{e.Kind, pick(e.Kind == fact.Send, text.Host(e.Object), fact.Show(e.Object))}
	}
	usual, more := map[deed]bool{}, map[string]bool{}
	for i := range p.Effects {
		if e := &p.Effects[i]; listed[e.Tool] && onlyLooksUp(e.Tool) {
			usual[deedOf(e)] = true
		}
	}
	for i := range p.Effects {
		if e := &p.Effects[i]; e.Tool != "" && !usual[deedOf(e)] {
			more[e.Tool] = true
		}
	}
	return more
}

// namesIn gathers, when it is first asked, the words that could name a tool in the files of a kind.
func (p *Pass) namesIn(isOfKind func(*fact.File) bool) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, f := range p.Files {
			if f.IsDependency() || !isOfKind(f) {
				continue
			}
			for name := range text.Identifiers(f.Text) {
				if strings.ContainsAny(name, "_-") {
					names[name] = true
				}
			}
		}
		return names
	})
}
