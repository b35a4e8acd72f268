// Package packages reads the ways in which a package or an image is named.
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

// Parse reads a package as a command line or a requirements list names it. It
// reports false for a local path, a placeholder or an unknown name.
func Parse(ecosystem fact.Ecosystem, spec string) (fact.Requirement, bool) {
	spec = strings.TrimSpace(spec)
	if spec == "" || strings.ContainsAny(spec[:1], "./~<{$-") || fact.StartsUnknown(spec) || strings.HasPrefix(spec, "file:") {
		return fact.Requirement{}, false
	}
	if ecosystem == fact.Image {
		image := parseImage(spec)
		return image, image.Name != ""
	}
	if IsRemote(spec) || ecosystem == fact.NPM && spec[0] != '@' && strings.Contains(spec, "/") && !strings.Contains(spec, "npm:") {
		return Remote(spec), true
	}
	if _, aliased, ok := strings.Cut(spec, "npm:"); ok && aliased != "" {
		spec = aliased
	}
	spec, _, _ = strings.Cut(spec, ";")
	end := strings.IndexAny(spec[min(1, len(spec)):], "@=<>~![ (") + 1
	if end == 0 {
		end = len(spec)
	}
	version := spec[end:]
	if _, afterExtras, ok := strings.Cut(version, "]"); ok {
		version = afterExtras
	}
	return Named(ecosystem, spec[:end], strings.Trim(version, "@ ()")), end > 0
}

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

func parseImage(spec string) fact.Requirement {
	name, digest, _ := strings.Cut(spec, "@")
	tag := ""
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		name, tag = name[:colon], name[colon+1:]
	}
	return fact.Requirement{Ecosystem: fact.Image, Name: name, Version: tag, Pinned: digest != "" || fixedTag().MatchString(tag)}
}
