package supply

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/text"
)

// buildSuffix matches what a package adds to its own name for the one that holds its program.
var buildSuffix = text.Lazy(`^[-_.](?:bin|binary|binaries|native|linux|darwin|macos|win32|windows)\b`)

// asPart says what a resolved dependency's record shows of its job in root.
func (n *dependency) asPart(root *registry.Release) fact.Part {
	var record rawjson.Object
	_ = json.Unmarshal(n.rel.Manifest, &record) // only npm's is JSON
	isForOneMachine := record["cpu"] != nil || record["os"] != nil && n.Optional
	isNativeWheel := path.Ext(n.rel.Filename) == ".whl" && !strings.HasSuffix(n.rel.Filename, "-any.whl")
	suffix, isNamesake := strings.CutPrefix(n.rel.Name, root.Name)
	needsSDK := slices.ContainsFunc(n.rel.Dependencies(nil), func(d registry.Dependency) bool { return fingerprints.IsSDK(d.Ecosystem, d.Name) })
	return fact.Part{
		Requirement: n.resolved(), IsDirect: len(n.via) == 1,
		IsBuild:  isForOneMachine || fingerprints.NamesPlatform(n.rel.Name) || isNamesake && (isNativeWheel || buildSuffix().MatchString(suffix)),
		MayServe: needsSDK || n.rel.ServerName != "" || strings.Contains(n.rel.Name, "mcp") || strings.Contains(n.rel.Name, "server"),
	}
}

// isOfLibrary reports whether a dependency is a well-known library, or is reached through one.
func (n *dependency) isOfLibrary() bool {
	if n.ofLibrary == nil {
		n.ofLibrary = new(n.parent != nil && n.parent.isOfLibrary() || fingerprints.IsLibrary(n.rel.Ecosystem, n.rel.Name))
	}
	return *n.ofLibrary
}
