//go:build integration

package cli_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
)

func TestScanFromVerdaccio(t *testing.T) {
	private := files{"index.js": notesServer["index.js"], "package.json": strings.Replace(notesServer["package.json"], "notes-mcp", "@private/notes-mcp", 1)}
	verdaccio := registrytest.StartVerdaccio(t)
	verdaccio.Publish(t, registrytest.Tarball(t, notesServer))
	verdaccio.Publish(t, registrytest.Tarball(t, private))

	policy := filepath.Join(t.TempDir(), "policy.yaml")
	write(t, files{policy: "version: 1\ngate: {min_release_days: {other: 0}}\n"})
	anonymous := env{"NPM_CONFIG_REGISTRY": verdaccio.URL, "VETGATE_OSV_URL": noAdvisories(t), "VETGATE_POLICY": policy}
	expectSameEverywhere(t, anonymous, "notes-mcp", notesServer)
	anonymous.expect(t, "scan npm:@private/notes-mcp", "npm:@private/notes-mcp REVIEW CHECK-INCOMPLETE@error")
	member := maps.Clone(anonymous)
	member["NPM_CONFIG_USERCONFIG"] = verdaccio.Npmrc(t)
	expectSameEverywhere(t, member, "@private/notes-mcp", private)
}
