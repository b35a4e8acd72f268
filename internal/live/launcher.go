package live

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// Without these variables a launcher would fetch from the public registry, where the name may be
// a stranger's, or from nowhere. Each is a glob over a name, in any case, whose slashes are dots.
var (
	anyLauncher = `HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME`
	settingsOf  = map[fact.Ecosystem]string{
		fact.NPM: `NPM_CONFIG_{REGISTRY,@*:REGISTRY,USERCONFIG,GLOBALCONFIG,PREFIX,CACHE,CAFILE,STRICT_SSL,OFFLINE,PREFER_OFFLINE,BEFORE} NODE_EXTRA_CA_CERTS
			PNPM_CONFIG_REGISTRY YARN_{REGISTRY,NPM_REGISTRY_SERVER} BUN_CONFIG_REGISTRY COREPACK_NPM_REGISTRY`,
		fact.PyPI: `{PIP,UV}_{INDEX_URL,EXTRA_INDEX_URL,FIND_LINKS,CONFIG_FILE,CACHE_DIR,KEYRING_PROVIDER} PIP_{NO_INDEX,TRUSTED_HOST,CERT,CLIENT_CERT} REQUESTS_CA_BUNDLE NETRC
			UV_{INDEX,DEFAULT_INDEX,INDEX_STRATEGY,INSECURE_HOST,NATIVE_TLS,SYSTEM_CERTS,OFFLINE,EXCLUDE_NEWER,NO_CONFIG,TOOL_DIR,PYTHON_INSTALL_MIRROR}`,
		fact.Image: `DOCKER_{HOST,CONTEXT,CONFIG,CERT_PATH,TLS_VERIFY} CONTAINER_HOST REGISTRY_AUTH_FILE XDG_RUNTIME_DIR`,
	}
	loginsOf = map[fact.Ecosystem]string{
		fact.NPM:  `NPM_CONFIG_{,..*:}{_AUTH,_AUTHTOKEN,USERNAME,_PASSWORD} YARN_NPM_AUTH_{TOKEN,IDENT} BUN_CONFIG_TOKEN COREPACK_NPM_TOKEN`,
		fact.PyPI: `UV_INDEX_*_{USERNAME,PASSWORD}`,
	}
)

var login = text.Lazy(`://[^/\s]*@`)

// LauncherVariables returns, as NAME=VALUE, the user's variables that tell the server's launcher
// where its registry is, but for those that the server's own entry sets. The server
// inherits them, so credentials are left out unless withLogins is set.
func (s Server) LauncherVariables(getenv func(string) string, withLogins bool) (env []string) {
	var globs []string
	names := map[string]bool{}
	for word := range strings.FieldsSeq(strings.Join(s.Argv, " ")) { // a shell's script is one argument
		launcher := packages.ParseCommand(shell.ProgramName(word), nil)
		if launcher == nil || settingsOf[launcher.Ecosystem] == "" {
			continue
		}
		globs = append(globs, anyLauncher, settingsOf[launcher.Ecosystem])
		if withLogins {
			globs = append(globs, loginsOf[launcher.Ecosystem])
		}
		if withLogins && launcher.Ecosystem == fact.NPM {
			for _, name := range registry.NpmrcVariables(getenv) {
				names[name] = true
			}
		}
	}
	globs = strings.Fields(strings.Join(globs, " "))
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		plain := strings.ReplaceAll(strings.ToUpper(name), "/", ".")
		if slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, plain) }) {
			names[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		isOwn := slices.ContainsFunc(s.Env, func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), strings.ToUpper(name)+"=") })
		value := getenv(name)
		if !withLogins {
			value = login().ReplaceAllString(value, "://") // better refused there than served elsewhere
		}
		if value != "" && !isOwn && (withLogins || !secret.Holds(value)) {
			env = append(env, name+"="+value)
		}
	}
	return env
}
