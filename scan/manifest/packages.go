package manifest

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// addPackage records a language's manifest, after its requirements. It is a
// server's if it depends on an SDK, or says so in its name.
func (r *reader) addPackage(p fact.Package) {
	p.At = r.file.Whole()
	sdks := formats().Words("sdks")
	words := strings.FieldsFunc(strings.ToLower(p.Name.Text), func(c rune) bool { return strings.ContainsRune("@/-_.", c) })
	p.IsServer = p.RegistryName.Text != "" || slices.Contains(words, "mcp") || slices.Contains(words, "modelcontextprotocol") ||
		slices.ContainsFunc(r.Requirements, func(q fact.Requirement) bool {
			return slices.Contains(sdks, fingerprints.NormalName(q.Ecosystem, q.Name))
		})
	r.Packages = append(r.Packages, p)
	if p.IsServer {
		r.addBundle(fact.ServerBundle, r.file.Dir(), p.Name.Text, p.Version.Text)
	}
}

// entryPoint records the file that the package starts from. A client starts a
// server by itself, and anything else is run on request.
func (r *reader) entryPoint(file *document.Value) {
	if len(r.Bundles) > 0 {
		r.refer(file, fact.AtImport)
	} else {
		r.refer(file, fact.InScript)
	}
}

func (r *reader) require(use fact.RequirementUse, ecosystem fact.Ecosystem, spec *document.Value) {
	if q, ok := packages.Parse(ecosystem, spec.String()); ok {
		r.addRequirement(use, q, spec.At)
	}
}

func (r *reader) addRequirement(use fact.RequirementUse, q fact.Requirement, at fact.Span) {
	q.Use, q.At, q.Context = use, at, r.context
	if r.hasRoom() {
		r.Requirements = append(r.Requirements, q)
	}
}
