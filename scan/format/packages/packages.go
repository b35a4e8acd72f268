// Package packages reads the ways in which a package or an image is named, and installers' command lines.
package packages

import (
	"deps.dev/util/semver"

	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// The ecosystems whose packages are not fetched.
const (
	GoModule  fact.Ecosystem = "go"
	Crates    fact.Ecosystem = "crates"
	RubyGems  fact.Ecosystem = "rubygems"
	Packagist fact.Ecosystem = "packagist"
	NuGet     fact.Ecosystem = "nuget"
	// System stands for the packages of a distribution, such as Debian's, Homebrew's or conda's.
	System fact.Ecosystem = "system"
)

// OnlyReported reports whether OSV's reports of malware are all that is known of an ecosystem's packages.
func OnlyReported(ecosystem fact.Ecosystem) bool {
	return slices.Contains([]fact.Ecosystem{GoModule, Crates, RubyGems, Packagist, NuGet}, ecosystem)
}

var (
	exactNPM  = text.Lazy(`^[=v]?\d+\.\d+\.\d+([-+][\w.+-]+)?$`)
	exactPyPI = text.Lazy(`^(===?)?v?\d+(\.\d+)*([._+-]?[a-z]+\d*)*$`)
	fixedTag  = text.Lazy(`^v?\d+\.\d+\.\d+`)
	commit    = text.Lazy(`[#@/][0-9a-f]{40}\b|sha256[=:][0-9a-f]{64}`)
)

// Named returns the requirement for a name and a version that are given apart.
func Named(ecosystem fact.Ecosystem, name, version string) fact.Requirement {
	exact := exactPyPI // the most lenient, so it serves the ecosystems that we do not know
	if ecosystem == fact.NPM || ecosystem == GoModule {
		exact = exactNPM
	}
	return fact.Requirement{Ecosystem: ecosystem, Name: name, Version: version, Pinned: version != "" && exact().MatchString(version)}
}

// IsRemote reports whether spec names a git repository or a URL.
func IsRemote(spec string) bool {
	return text.ContainsAny(spec, "://", "github:", "gitlab:", "bitbucket:", "git@") && !strings.Contains(spec, "file:")
}

// Remote returns the requirement for a git repository or a URL. Only a commit
// or a digest pins one, since tags and branches move.
func Remote(spec string) fact.Requirement {
	return fact.Requirement{Ecosystem: fact.Remote, Name: spec, Pinned: commit().MatchString(spec)}
}

// Fits reports whether a version lies in a range.
func Fits(ecosystem fact.Ecosystem, within, version string) bool {
	system := semver.NPM
	if ecosystem == fact.PyPI {
		system = semver.PyPI
	}
	if strings.TrimLeft(within, "=") == version {
		return true
	}
	constraint, err := system.ParseConstraint(within)
	return err == nil && constraint.Match(version)
}

// Suits reports whether a version will do for a requirement. Any will for a tag, and for what no registry has.
func Suits(wanted fact.Requirement, version string) bool {
	return !wanted.InRegistry() || !strings.ContainsAny(wanted.Version, "0123456789") || Fits(wanted.Ecosystem, wanted.Version, version)
}

// Scope returns the @scope of an npm package's name, if it has one.
func Scope(name string) string { return name[:max(0, strings.IndexByte(name, '/'))] }
