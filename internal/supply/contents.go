package supply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/text"
)

var errOtherScripts = errors.New("the registry's record has an install script that the package's own package.json lacks")

// checkContents looks into a download for what an install runs, and a scan of the files does not see.
func (l *Client) checkContents(ctx context.Context, q Query, rel *registry.Release, data []byte) (g evidence) {
	label := fact.Coordinates(rel.Ecosystem, rel.Name, rel.Version)
	switch {
	case rel.Ecosystem == fact.NPM && hasOtherScripts(rel, data):
		g.fail("the install scripts of "+label, l.Registry.Via(q.Index).Source(specOf(q.Requirement)), errOtherScripts)
	case rel.Ecosystem == fact.PyPI && path.Ext(rel.Filename) != ".whl":
		choice := *cmp.Or(q.Choice, new(registry.Choice))
		choice.Limits = nil // a build has an environment of its own
		return l.choosing(choice.Below()).tree(ctx, q, label, "what builds "+label, buildRequirements(rel, data))
	}
	return g
}

// hasOtherScripts reports whether npm, which goes by the record, would run what the tarball does not show.
func hasOtherScripts(rel *registry.Release, tarball []byte) bool {
	scriptsIn := func(manifest []byte) rawjson.Object {
		var root rawjson.Object
		_ = json.Unmarshal(manifest, &root) // what is no JSON has none
		return root.Object("scripts")
	}
	listed := scriptsIn(rel.Manifest)
	packed := sync.OnceValue(func() rawjson.Object { return scriptsIn([]byte(text.Decode(rel.Member(tarball, "*/package.json")))) })
	return slices.ContainsFunc([]string{"preinstall", "install", "postinstall"}, func(event string) bool {
		// Publishing adds the one for a binding.gyp, and cuts node_modules/.bin/ off the others.
		script := listed.Text(event)
		return script != "" && script != "node-gyp rebuild" && script != packed().Text(event) && script != inBin().ReplaceAllString(packed().Text(event), "")
	})
}

var inBin = text.Lazy(`^(\.[/\\])?node_modules[/\\]\.bin[/\\]`)

// buildRequirements lists what is installed to build a source archive, but for well-known packages at no set version.
func buildRequirements(rel *registry.Release, sdist []byte) (all []fact.Requirement) {
	file := fact.NewRecord("pyproject.toml", text.Decode(rel.Member(sdist, "*/pyproject.toml")), "the package", time.Time{})
	root, _ := document.Parse(fact.TOML, file.Snippet()) // the scan reports one that does not parse
	for tool := range root.Get("build-system", "requires").Items() {
		if r := packages.Split(fact.PyPI, tool.Text).Requirement; r.Pinned || strings.Contains(r.Version, "/") || !fingerprints.IsPopular(fact.PyPI, r.Name) {
			all = append(all, r)
		}
	}
	return all
}
