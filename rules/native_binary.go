package rules

import (
	"path"
	"slices"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "NATIVE-BINARY",
	Title:    "Compiled code is shipped",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	CWE:      829,
	OWASP:    []string{"MCP04:2025", "AST08"},
	Doc: `
Machine code or bytecode cannot be read, and can do anything. It is recognised by its content, under
any name. Python's cached bytecode counts, since it is loaded in place of the source beside it. A
package whose program comes in per-platform dependencies, such as NAME-linux-x64, is reported too,
unless it has tools of its own and neither starts nor names those builds. The gate does not count
either against a well-known library, except for a compiled module in a Python release that claims to
be pure Python.`,
	Risk:  "vetgate cannot tell what compiled code does, and it would run with your access.",
	Next:  "Go on only if you trust whoever built it, or build it from source yourself.",
	Fix:   "Ship source. If the binary is needed, check where it was built, and from what.",
	Hit:   skill("Use the helper.").with("assets/logo.png", "\x7fELF\x02\x01\x01\x00"),
	Miss:  skill("Use the helper.").with("assets/logo.png", "\x89PNG\x02\x01\x01\x00"),
	Check: checkNativeBinary,
})

func checkNativeBinary(p *Pass) {
	kinds := map[fact.FileKind]string{fact.Native: "machine code", fact.Bytecode: "bytecode"}
	for _, f := range p.Files {
		if kind, ok := kinds[f.Kind]; ok {
			p.Report(pick(p.isKnownLibrary() && !p.isStrayModule(f), low, medium), says("%s is %s, which vetgate cannot check.", path.Base(f.Path), kind), at(f.Whole(), kind))
		}
	}
	if builds, place := p.builds(); builds != nil {
		p.Report(medium, says("It installs compiled programs, which vetgate cannot check (%s).", some(builds)), at(place, "declared here"))
	}
}

// isStrayModule reports whether a Python release for any machine holds a compiled module, which no honest build leaves there.
func (p *Pass) isStrayModule(f *fact.File) bool {
	isBuild := p.Reputation != nil && p.Reputation.Release != nil && p.Reputation.Release.IsBuild
	return p.Gating.Asked.Ecosystem == fact.PyPI && !isBuild && slices.Contains([]string{".so", ".pyd"}, path.Ext(f.Name()))
}

// builds names the dependencies that hold a package's compiled code. Those further
// down count only if it has no tools of its own, and so may be a wrapper.
func (p *Pass) builds() (names []string, place fact.Span) {
	declared := func(name string) fact.Span {
		i := slices.IndexFunc(p.Requirements, func(q fact.Requirement) bool { return q.Name == name })
		if i < 0 {
			return fact.WholeTarget
		}
		return p.Requirements[i].At
	}
	if s := p.Reputation; s != nil && s.Release != nil {
		isStarted := s.Asked.Use == fact.Launched || IsServer(p.Target)
		for _, part := range s.Parts {
			if part.IsBuild && (part.IsDirect || isStarted && len(p.Definitions) == 0) {
				names = append(names, part.Name)
			}
		}
	} else if slices.ContainsFunc(p.Packages, func(own fact.Package) bool { return own.IsServer }) {
		for _, q := range p.Requirements {
			if q.Use == fact.Depended && plainName().MatchString(q.Name) && fingerprints.NamesPlatform(q.Name) && !fingerprints.IsLibraryBuild(q.Ecosystem, q.Name) && p.mayStart(q) {
				names = append(names, q.Name)
			}
		}
	}
	if names == nil {
		return nil, place
	}
	return names, declared(names[0])
}

// mayStart reports whether a server could be a wrapper around a build that it depends on.
func (p *Pass) mayStart(build fact.Requirement) bool {
	return len(p.Definitions) == 0 ||
		slices.ContainsFunc(p.Effects, func(e fact.Effect) bool { return e.Executes() || e.Kind == fact.RunShell }) ||
		slices.ContainsFunc(p.Files, func(f *fact.File) bool {
			return f.Language.IsCode() && text.ContainsAny(f.Text, fingerprints.BuildOf(build.Name), "optionalDependencies", "process.platform")
		})
}
