package registry

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/settings"
	"github.com/vetgate/vetgate/scan/text"
)

const (
	npmHost     = "registry.npmjs.org"
	npmRegistry = "https://" + npmHost + "/"
)

var npmrcVariable = text.Lazy(`\$\{([^${}?]+)(\?)?\}`)

// An npmrc holds the top-level keys of the user's .npmrc, with variables expanded.
type npmrc map[string]string

func loadNpmrc(getenv func(string) string) (npmrc, error) {
	files, err := readUserFiles("npm", getenv)
	if err != nil {
		// Carrying on would look a private name up in the public registry.
		return nil, fmt.Errorf("%w; fix the file or set NPM_CONFIG_USERCONFIG", err)
	}
	return parseNpmrc(getenv, files...), nil
}

// NpmrcVariables names the variables that the user's .npmrc refers to, as it may for a token.
func NpmrcVariables(getenv func(string) string) (names []string) {
	files, _ := readUserFiles("npm", getenv)
	parseNpmrc(func(name string) string {
		names = append(names, name)
		return ""
	}, files...)
	return names
}

func parseNpmrc(getenv func(string) string, files ...fact.Snippet) npmrc {
	expand := func(s string) string {
		return npmrcVariable().ReplaceAllStringFunc(s, func(ref string) string {
			m := npmrcVariable().FindStringSubmatch(ref)
			if value := getenv(m[1]); value != "" || m[2] == "?" {
				return value
			}
			return ref // as npm leaves it
		})
	}
	rc := npmrc{}
	for _, file := range files {
		for _, e := range settings.Npmrc(file) {
			rc[expand(e.Key)] = expand(e.Value.Text)
		}
	}
	return rc
}

// endpoint returns the registry that serves the named package.
func (rc npmrc) endpoint(name string, getenv func(string) string) (*remote.Endpoint, error) {
	setting, general := firstSet(getenv, "npm_config_registry", "NPM_CONFIG_REGISTRY")
	if general == "" {
		setting, general = "registry in .npmrc", cmp.Or(rc["registry"], npmRegistry)
	}
	address := general
	if scope, _, ok := strings.Cut(name, "/"); ok {
		key := scope + ":registry"
		if _, scoped := firstSet(getenv, "npm_config_"+key, "NPM_CONFIG_"+key); scoped != "" || rc[key] != "" {
			setting, address = key, cmp.Or(scoped, rc[key])
		}
	}
	e, err := remote.NewEndpoint(setting, address, getenv)
	if err != nil {
		return nil, err
	}
	e.Allow(general)
	e.LoginHint = "set its _authToken in your own .npmrc"
	inURL := e.Credential
	e.Credential = func(u *url.URL) string { return cmp.Or(rc.credential(u), rc.credential(e.Base), inURL(u)) }
	return e, nil
}

// credential finds the //host/path/: entry with the longest path that covers u.
// Like npm, it ignores a credential that names no host.
func (rc npmrc) credential(u *url.URL) string {
	host := strings.TrimSuffix(strings.ToLower(u.Host), ":"+reach.UsualPort(u.Scheme))
	for prefix := "//" + host + u.EscapedPath(); len(prefix) > len("//"); {
		if token := rc[prefix+":_authToken"]; token != "" {
			return "Bearer " + token
		}
		if auth := rc[prefix+":_auth"]; auth != "" {
			return "Basic " + auth
		}
		password, err := base64.StdEncoding.DecodeString(rc[prefix+":_password"])
		if user := rc[prefix+":username"]; user != "" && err == nil && len(password) > 0 {
			return remote.BasicAuth(user, string(password))
		}
		if trimmed, ok := strings.CutSuffix(prefix, "/"); ok {
			prefix = trimmed
		} else {
			prefix = prefix[:strings.LastIndexByte(prefix, '/')+1]
		}
	}
	return ""
}
