//go:build integration

package registry

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/internal/supply/remote"
)

func TestVerdaccio(t *testing.T) {
	v := registrytest.StartVerdaccio(t)
	publish := func(name, version string) []byte {
		tarball := registrytest.Tarball(t, map[string]string{
			"package.json": fmt.Sprintf(`{"name":%q,"version":%q,"scripts":{"postinstall":"node setup.js"}}`, name, version),
		})
		v.Publish(t, tarball)
		return tarball
	}
	publish("demo", "1.0.0")
	publish("demo", "1.1.0")
	public, scoped, private := publish("demo", "2.0.0"), publish("@open/demo", "1.0.0"), publish("@private/demo", "1.0.0")

	anonymous := newClient(t, env{"NPM_CONFIG_REGISTRY": v.URL})
	wantVersions(t, anonymous, "npm:demo", map[string]string{"": "2.0.0", "@^1": "1.1.0", "@1.0.0": "1.0.0", "@3": "", "-missing": ""})
	if rel := mustResolve(t, anonymous, "npm:demo"); !bytes.Contains(rel.Manifest, []byte("postinstall")) || rel.Published.IsZero() {
		t.Errorf("got %+v", rel)
	}
	if !bytes.Equal(wantFetch(t, anonymous, "npm:demo", nil), public) || !bytes.Equal(wantFetch(t, anonymous, "npm:@open/demo", nil), scoped) {
		t.Error("a public download differs")
	}
	wantFetch(t, anonymous, "npm:@private/demo", remote.ErrDenied)
	wantFetch(t, newClient(t, withToken(t, v.URL)), "npm:@private/demo", remote.ErrDenied)

	e := env{"NPM_CONFIG_REGISTRY": v.URL, "NPM_CONFIG_USERCONFIG": v.Npmrc(t), "VETGATE_CACHE_DIR": t.TempDir()}
	for _, c := range []*Client{newClient(t, e), newClient(t, e), offline(t, e)} {
		if !bytes.Equal(wantFetch(t, c, "npm:@private/demo", nil), private) {
			t.Error("the private download differs")
		}
	}
}
