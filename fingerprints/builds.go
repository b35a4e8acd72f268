package fingerprints

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// platform matches a system and a processor in a name, in either order, and all that follows.
var platform = text.Lazy(func() string {
	const system = `(?:linux(?:musl)?|alpine|darwin|macos|mac|osx|apple|win32|win|windows|freebsd|openbsd|netbsd|android)`
	const processor = `(?:x64|x86|amd64|arm64|aarch64|arm|armv7l?|ia32|i686|386|64|ppc64(?:le)?|s390x|riscv64|universal)`
	return `(?i)[-_./](?:` + system + `[-_.]` + processor + `|` + processor + `(?:[-_.](?:64|unknown|pc))*[-_.]` + system + `)(?:[-_.].*)?$`
}())

// NamesPlatform reports whether a package is named as a build for one kind of machine is: NAME-linux-x64.
func NamesPlatform(name string) bool { return platform().MatchString(name) }

// BuildOf returns the name of the project that a package is such a build of.
func BuildOf(name string) string { return platform().ReplaceAllString(name, "") }

func areBuildsOfOne(a, b string) bool {
	return strings.HasSuffix(a, "64") && NamesPlatform(a) && NamesPlatform(b) && BuildOf(a) == BuildOf(b)
}

// IsLibraryBuild reports whether such a build is a well-known library, or is in the scope of one.
func IsLibraryBuild(ecosystem fact.Ecosystem, name string) bool {
	return IsLibrary(ecosystem, name) || strings.HasPrefix(name, "@") && !strings.Contains(name, "mcp") && IsLibrary(ecosystem, BuildOf(name))
}

// IsSDK reports whether a package is one for building MCP servers or clients.
func IsSDK(ecosystem fact.Ecosystem, name string) bool {
	return serverLibraries()[string(ecosystem)+":"+NormalName(ecosystem, name)]
}
