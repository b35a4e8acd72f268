// Package packages reads the ways in which a package or an image is named, and installers' command lines.
package packages

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// GoModule is the ecosystem of "go run" and "go install".
const GoModule fact.Ecosystem = "go"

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
