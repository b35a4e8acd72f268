package cli_test

import (
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/internal/supply/supplytest"
)

func TestAScanWeighsEvidenceThatADiffLeavesOut(t *testing.T) {
	world := supplytest.Start(t, files{
		"pypi:kit==1": "needs: ink; extra == 'color'", "pypi:kit==2": "age: 1", "pypi:ink==1": "", "osv:MAL-1": "affects: pypi:ink 1",
	})
	e := env(world.Env())
	e.expect(t, "diff pypi:kit==1 pypi:kit==2", "pypi:kit==2 VETTED")
	e.expect(t, "scan pypi:kit pypi:kit==1 pypi:kit[color]==1",
		"pypi:kit REVIEW NEW-RELEASE@pypi/kit.json", "pypi:kit==1 VETTED", "pypi:kit[color]==1 DO-NOT-INSTALL MALICIOUS-DEPENDENCY@osv/MAL-1.json")
}

func TestAPackageThatIsNoArchiveKeepsItsBlock(t *testing.T) {
	pypi := registrytest.StartPyPI(t)
	pypi.Publish(registrytest.File{Project: "kit", Version: "1", Name: "kit-1-py3-none-any.whl", Data: []byte("text"), Uploaded: time.Unix(1e9, 0)})
	e := env(supplytest.Start(t, files{"osv:MAL-1": "affects: pypi:kit 1"}).Env())
	e["PIP_INDEX_URL"] = pypi.URL
	e.expect(t, "scan pypi:kit", "pypi:kit DO-NOT-INSTALL KNOWN-MALWARE@osv/MAL-1.json CHECK-INCOMPLETE@error")
}

func TestResolveHeedsAProjectsRegistry(t *testing.T) {
	e := env(supplytest.Start(t, files{"npm:pad@2.0.0": ""}).Env())
	for npmrc, part := range map[string]string{
		"registry=" + e["NPM_CONFIG_REGISTRY"]:  "npm:pad@2.0.0 VETTED",
		"@other:registry=https://other.example": "npm:pad@2.0.0 VETTED",
		"registry=https://other.example":        "npm:pad@2.0.0 REVIEW UNREAD-CONTENT@.",
	} {
		enter(t, files{".npmrc": npmrc, ".cursor/mcp.json": `{"mcpServers": {"a": {"command": "npx", "args": ["pad@2.0.0"]}}}`})
		for _, source := range []string{".", ".cursor/mcp.json"} {
			if got := summarize(e.reports(t, "scan --resolve "+source)[0].Parts); len(got) != 1 || got[0] != part {
				t.Errorf("%s with %s: %q", source, npmrc, got)
			}
		}
	}
}
