package planner

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	npmSpec    = text.Lazy(`^((?:@[\w.~-]+/)?[\w~][\w.~-]*)(?:@\s*([\w.+^~<>=|* -]*))?$`)
	npmAlias   = text.Lazy(`^(?:@[\w.~-]+/)?[\w.~-]+@([a-z+]+:.*|[./~].*/.*|\.\.?|[\w.-]+/.*|git@.*)$`)
	onGitHub   = text.Lazy(`^\w[\w.-]*/[\w.-]+(#.*)?$`)
	pythonSpec = text.Lazy(`^([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*(?:\[([\w.,\s-]*)\])?\s*([@(<>=!~^].*)?$`)
	pythonSpan = text.Lazy(`^[\w.,*+!<>=~-]*$`)
	packedFile = text.Lazy(`(?i)\.(tgz|tar|tar\.\w+|whl|zip|egg)$`)
	localPath  = text.Lazy(`^(\.|/|~[/\\]|~$|\\|[A-Za-z]:[/\\]|file:|link:|portal:)`)
)

// A spec is a package as one word names it.
type spec struct {
	Install
	// local is set in place of a name, for a path on this machine.
	local string
	// flaw says why it cannot be resolved.
	flaw string
}

func parseSpec(ecosystem fact.Ecosystem, word string) spec {
	switch word = strings.TrimSpace(word); {
	case fact.HasHole(word) || strings.Contains(word, "${"):
		return spec{flaw: "the package is only known when the command runs"}
	case ecosystem == fact.NPM:
		return parseNPM(word)
	}
	return parsePython(word)
}

func parseNPM(word string) spec {
	if m := npmAlias().FindStringSubmatch(word); m != nil {
		word = m[1]
	}
	word = strings.TrimPrefix(word, "npm:")
	switch m := npmSpec().FindStringSubmatch(word); {
	case strings.HasPrefix(word, "workspace:") || strings.HasPrefix(word, "catalog:"):
		return spec{}
	case packages.IsRemote(word) || strings.HasPrefix(word, "gist:"):
		return remote(word)
	case localPath().MatchString(word) || packedFile().MatchString(word):
		return local(word)
	case m != nil:
		return spec{Install: Install{Requirement: packages.Named(fact.NPM, m[1], m[2])}}
	case onGitHub().MatchString(word):
		return remote("github:" + word)
	}
	return spec{flaw: "a word is no name of an npm package"}
}

func parsePython(word string) spec {
	word, _, _ = strings.Cut(word, ";") // its marker may hold on some machine
	word = strings.TrimSpace(word)
	m := pythonSpec().FindStringSubmatch(word)
	if m == nil || m[3] == "" && packedFile().MatchString(word) || strings.HasPrefix(word, "git@") {
		switch {
		case packages.IsRemote(word):
			return remote(word)
		case localPath().MatchString(word) || packedFile().MatchString(word) || strings.ContainsAny(word, `/\`):
			return local(word)
		}
		return spec{flaw: "a word is no name of a Python package"}
	}
	version := strings.Trim(m[3], "@() ")
	switch {
	case packages.IsRemote(version):
		return remote(version)
	case localPath().MatchString(version):
		return local(version)
	}
	if version = asPEP440(strings.Join(strings.Fields(version), "")); !pythonSpan().MatchString(version) {
		return spec{flaw: "a package's version is in no form that is known"}
	}
	return spec{Install: Install{Requirement: packages.Named(fact.PyPI, m[1], version), Extras: extrasIn(m[2])}}
}

func extrasIn(list string) []string {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

// asPEP440 writes Poetry's ^1.2 and ~1.2, and uv's "latest", as pip would.
func asPEP440(version string) string {
	if version == "*" || version == "latest" {
		return ""
	}
	if len(version) < 2 || version[0] != '^' && version[0] != '~' || version[1] == '=' {
		return version
	}
	parts := strings.Split(version[1:], ".")
	moving := min(1, len(parts)-1)
	if version[0] == '^' {
		for moving = 0; moving < len(parts)-1 && parts[moving] == "0"; {
			moving++
		}
	}
	n, err := strconv.Atoi(parts[moving])
	if err != nil {
		return ">=" + version[1:]
	}
	return fmt.Sprintf(">=%s,<%s", version[1:], strings.Join(append(parts[:moving], strconv.Itoa(n+1)), "."))
}

func remote(address string) spec {
	return spec{Install: Install{Requirement: packages.Remote(address)}}
}

func local(word string) spec {
	for _, scheme := range []string{"file://", "file:", "link:", "portal:"} {
		word = strings.TrimPrefix(word, scheme)
	}
	file, extras, _ := strings.Cut(word, "[")
	if packedFile().MatchString(file) {
		return spec{flaw: "a local archive is installed, which has to be scanned by itself"}
	}
	return spec{local: path.Clean(file), Install: Install{Extras: extrasIn(strings.TrimSuffix(extras, "]"))}}
}
