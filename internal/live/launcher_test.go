package live_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/live"
)

func TestALauncherKeepsItsRegistrysVariablesAndNoOthers(t *testing.T) {
	env := map[string]string{
		"HOME": t.TempDir(), "npm_config_registry": "https://npm.invalid/", "npm_config_@acme:registry": "https://acme.invalid/",
		"npm_config_//acme.invalid/:_authToken": "t", "ACME_TOKEN": "t", "GITHUB_TOKEN": "t", "npm_config_package": "other", "NODE_OPTIONS": "-r x",
		"UV_INDEX": "https://pypi.invalid/simple", "PIP_INDEX_URL": "https://me:k7Qw2zLp9@pypi.invalid/simple", "UV_INDEX_ACME_PASSWORD": "t",
		"DOCKER_HOST": "ssh://builder.invalid", "https_proxy": "http://proxy.invalid:3128",
	}
	for name, value := range env {
		t.Setenv(name, value)
	}
	if err := os.WriteFile(filepath.Join(env["HOME"], ".npmrc"), []byte("//acme.invalid/:_authToken=${ACME_TOKEN}\n# ${GITHUB_TOKEN}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const npm, npmLogins = "https_proxy npm_config_@acme:registry npm_config_registry", "ACME_TOKEN npm_config_//acme.invalid/:_authToken"
	for _, c := range []struct {
		server           live.Server
		settings, logins string
	}{
		{live.Server{Argv: []string{"/usr/bin/npx", "-y", "notes"}}, npm, npmLogins},
		{live.Server{Argv: []string{"sh", "-c", "exec pnpm dlx notes"}}, npm, npmLogins},
		{live.Server{Argv: []string{"npx.cmd", "notes"}, Env: []string{"NPM_CONFIG_REGISTRY=x"}}, "https_proxy npm_config_@acme:registry", npmLogins},
		{live.Server{Argv: []string{"uvx", "notes"}}, "PIP_INDEX_URL UV_INDEX https_proxy", "UV_INDEX_ACME_PASSWORD"},
		{live.Server{Argv: []string{"docker", "run", "notes"}}, "DOCKER_HOST https_proxy", ""},
		{live.Server{Argv: []string{"node", "notes.js"}}, "", ""},
	} {
		for withLogins, names := range map[bool]string{false: c.settings, true: c.settings + " " + c.logins} {
			var want []string
			for _, name := range slices.Sorted(strings.FieldsSeq(names)) {
				if want = append(want, name+"="+env[name]); !withLogins && name == "PIP_INDEX_URL" {
					want[len(want)-1] = name + "=https://pypi.invalid/simple"
				}
			}
			if got := c.server.LauncherVariables(func(name string) string { return env[name] }, withLogins); !slices.Equal(got, want) {
				t.Errorf("%s, with logins %v:\n got: %q\nwant: %q", c.server.Argv, withLogins, got, want)
			}
		}
	}
}
