package packages

import (
	_ "crypto/sha256" // the algorithms that an image's digest may have
	_ "crypto/sha512"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/distribution/reference"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	npmName    = text.Lazy(`^(@[\w.~-]+/)?[\w~][\w.~-]*$`)
	npmRange   = text.Lazy(`^[\w.+^~<>=|* -]*$`)
	npmAlias   = text.Lazy(`^((@[\w.~-]+/)?[\w.~-]+@)?npm:`)
	npmAddress = text.Lazy(`^(?:@[\w.~-]+/)?[\w.~-]+@([a-z+]+:.*|[./~].*/.*|\.\.?|[\w.-]+/.*|git@.*)$`)
	onGitHub   = text.Lazy(`^\w[\w.-]*/[\w.-]+(#.*)?$`)

	pythonName   = text.Lazy(`^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`)
	pythonExtras = text.Lazy(`^\[([\w.,\s-]*)\]\s*`)
	pythonRange  = text.Lazy(`^[\w.,*+!<>=~-]*$`)

	packedFile = text.Lazy(`(?i)\.(tgz|tar|tar\.\w+|whl|zip|egg)$`)
	localPath  = text.Lazy(`^(\.|/|~[/\\]|~$|\\|[A-Za-z]:[/\\]|file:|link:|portal:)`)
)

// A Spec is a package or an image as one word names it.
type Spec struct {
	// Requirement has the version as it is written.
	fact.Requirement
	// Extras and Marker are Python's, and Digest is an image's.
	Extras         []string
	Marker, Digest string
	// Path is set in place of a name, for a file or a folder on this machine.
	Path string
	// Flaw says why an installer could not resolve it. The rest is then a best guess.
	Flaw string
}

// Split cuts a package's name from its version, whatever that is. An alias, NAME@npm:OTHER, gives OTHER.
func Split(ecosystem fact.Ecosystem, word string) (s Spec) {
	ends, flaw, isName := "@=<>![( \t\n", "a word is no name of an npm package", npmName
	if ecosystem == fact.PyPI {
		ends, flaw, isName = ends+"~^", "a word is no name of a Python package", pythonName
		word, s.Marker, _ = strings.Cut(word, ";")
	} else if strings.Contains(word, "npm:") {
		word = npmAlias().ReplaceAllString(word, "")
	}
	name, rest := strings.TrimSpace(word), ""
	if i := strings.IndexAny(name[min(1, len(name)):], ends); i >= 0 {
		name, rest = name[:i+1], strings.TrimSpace(name[i+1:])
	}
	version, isJoined := strings.CutPrefix(rest, "@")
	if ecosystem == fact.PyPI {
		if m := pythonExtras().FindStringSubmatch(rest); m != nil {
			s.Extras, rest = Names(m[1]), rest[len(m[0]):]
		}
		version, isJoined = strings.Trim(rest, "@() "), strings.IndexAny(rest, "@(<>=!~^") == 0
	}
	if s.Requirement = Named(ecosystem, name, strings.TrimSpace(version)); rest != "" && !isJoined || !isName().MatchString(name) {
		s.Flaw = flaw
	}
	return s
}

// Read tells a registry's package from a repository, a URL and a path, as an installer does.
// What the project's own workspace provides is the zero Spec.
func Read(ecosystem fact.Ecosystem, word string) Spec {
	switch word = strings.TrimSpace(word); {
	case ecosystem == fact.Image:
		return readImage(word)
	case ecosystem == fact.NPM:
		return readNPM(word)
	case ecosystem == fact.PyPI:
		return readPython(word)
	case IsRemote(word):
		return Spec{Requirement: Remote(word)}
	}
	return Spec{Requirement: Split(ecosystem, word).Requirement}
}

// Parse is Read for a scan, which takes a flawed name too and keeps an address as it is
// written. It reports false for a local path, a placeholder or an unknown name.
func Parse(ecosystem fact.Ecosystem, word string) (fact.Requirement, bool) {
	word = strings.TrimSpace(word)
	if word == "" || strings.ContainsAny(word[:1], "./~<{$-") || fact.StartsUnknown(word) {
		return fact.Requirement{}, false
	}
	s := Read(ecosystem, word)
	if s.Ecosystem == fact.Remote || s.Ecosystem == fact.NPM && s.Flaw != "" && !strings.HasPrefix(s.Name, "@") && strings.Contains(word, "/") {
		return Remote(word), true
	}
	return s.Requirement, s.Name != ""
}

func readNPM(word string) Spec {
	if m := npmAddress().FindStringSubmatch(word); m != nil {
		word = m[1]
	}
	word = strings.TrimPrefix(word, "npm:")
	s := Split(fact.NPM, word)
	switch {
	case strings.HasPrefix(word, "workspace:") || strings.HasPrefix(word, "catalog:"):
		return Spec{}
	case IsRemote(word) || strings.HasPrefix(word, "gist:"):
		return Spec{Requirement: Remote(word)}
	case localPath().MatchString(word) || IsArchive(word):
		return Local(word)
	case onGitHub().MatchString(word):
		return Spec{Requirement: Remote("github:" + word)}
	case !npmRange().MatchString(s.Version):
		s.Flaw = "a word is no name of an npm package"
	}
	return s
}

func readPython(word string) Spec {
	s := Split(fact.PyPI, word)
	where, _, _ := strings.Cut(word, ";")
	isNamed := s.Flaw == "" && (s.Version != "" || !IsArchive(s.Name)) && !strings.HasPrefix(word, "git@")
	if where = strings.TrimSpace(where); isNamed {
		where = s.Version
	}
	switch {
	case IsRemote(where):
		return Spec{Requirement: Remote(where)}
	case localPath().MatchString(where), !isNamed && (IsArchive(where) || strings.ContainsAny(where, `/\`)):
		return Local(where)
	case isNamed && !pythonRange().MatchString(PEP440(s.Version)):
		s.Flaw = "a package's version is in no form that is known"
	}
	return s
}

func readImage(word string) (s Spec) {
	if _, err := reference.Parse(word); err != nil {
		s.Flaw = "a word is no name of an image"
	}
	s.Ecosystem = fact.Image
	s.Name, s.Digest, _ = strings.Cut(word, "@")
	if colon := strings.LastIndexByte(s.Name, ':'); colon > strings.LastIndexByte(s.Name, '/') {
		s.Name, s.Version = s.Name[:colon], s.Name[colon+1:]
	}
	s.Pinned = s.Digest != "" || fixedTag().MatchString(s.Version)
	return s
}

// Local reads a word that is known to be a path.
func Local(word string) Spec {
	for _, scheme := range []string{"file://", "file:", "link:", "portal:"} {
		word = strings.TrimPrefix(word, scheme)
	}
	file, extras, _ := strings.Cut(word, "[")
	if IsArchive(file) {
		return Spec{Flaw: "a local archive is installed, which has to be scanned by itself"}
	}
	return Spec{Path: path.Clean(file), Extras: Names(strings.TrimSuffix(extras, "]"))}
}

// IsArchive reports whether a path or a URL names a packed package.
func IsArchive(word string) bool { return packedFile().MatchString(word) }

// Names reads a list with commas or spaces between its names.
func Names(list string) []string {
	return slices.Collect(strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")))
}

// PEP440 writes Poetry's ^1.2 and ~1.2, and uv's "latest", as pip would.
func PEP440(version string) string {
	version = strings.Join(strings.Fields(version), "")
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
