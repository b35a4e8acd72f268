package lockfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// A Launch is how a config starts or reaches a server. References to variables
// stand as written, so that one lock serves every machine.
type Launch struct {
	Command []string `json:"command,omitempty"`
	URL     string   `json:"url,omitempty"`
	Dir     string   `json:"cwd,omitempty"`
	// Env and Headers give for each name a stand-in, and never the value.
	Env           map[string]string `json:"env,omitempty"`
	Headers       map[string]string `json:"headers,omitempty"`
	HeadersHelper string            `json:"headers_helper,omitempty"`
}

// LaunchOf returns an entry's launch, with its secrets taken out.
func LaunchOf(s fact.Server) Launch {
	isCredential := func(name, value string) bool {
		return slices.Equal(secret.InVariable(name, value), []secret.Match{{Range: text.Range{End: len(value)}, Sure: true}})
	}
	l := Launch{
		Command: sealWords(s.Name, byReference(s.Argv, s.Env, isCredential)), URL: sealWords(s.Name, []string{s.URL.Text})[0], Dir: s.Dir,
		Env: map[string]string{}, Headers: map[string]string{}, HeadersHelper: sealWords(s.Name, []string{"-c", s.HeadersHelper})[1],
	}
	for _, variable := range s.Env {
		l.Env[variable.Name] = sealVariable(s.Name, variable)
	}
	for _, header := range s.Headers {
		literal, references := splitReferences(header.Value.Text)
		if literal != "" {
			references = secretMark + references
		}
		l.Headers[strings.ToLower(header.Name)] = references
	}
	return l
}

// scriptFlag matches a flag after which a shell reads the words.
var scriptFlag = text.Lazy(`(?i)^(?:-[a-z]{0,3}c|/[ck]|-command|--eval)$`)

// sealWords takes the secrets out of a server's command or address.
func sealWords(server string, argv []string) (sealed []string) {
	isScript := false
	for i, matches := range secret.InArgv(argv) {
		word := argv[i]
		sealed = append(sealed, replace(word, matches, func(m secret.Match) string {
			// Behind secretMark a value can change unseen, so it must not be able to steer anything.
			value, isQuoted := m.Of(word), strings.HasSuffix(word[:m.Start], "'") || strings.HasSuffix(word[:m.Start], `"`)
			steers := value[0] == '-' && m.Start == 0 || isScript && (strings.ContainsAny(value, ";&|<>()`'\"\n") || !isQuoted && strings.Contains(value, " "))
			if m.Sure && !steers {
				return secretMark
			}
			return digest(server, value)
		}))
		isScript = isScript || scriptFlag().MatchString(word)
	}
	return sealed
}

// sealVariable never keeps a value. It keeps the names of the variables that the value refers to.
func sealVariable(server string, variable fact.Assignment) string {
	value := variable.Value.Text
	credentials := slices.DeleteFunc(secret.InVariable(variable.Name, value), func(m secret.Match) bool { return !m.Sure })
	value = replace(value, credentials, func(secret.Match) string { return secretMark })
	literal, references := splitReferences(value)
	if literal != "" && literal != secretMark {
		literal = digest(server+"\x00"+variable.Name, value)
	}
	return literal + references
}

// byReference writes a variable's name where an argument repeats its secret value.
func byReference(argv []string, env []fact.Assignment, isCredential func(name, value string) bool) []string {
	argv = slices.Clone(argv)
	for _, variable := range env {
		if value := variable.Value.Text; isCredential(variable.Name, value) && !secret.CouldBeAWord(value) && !strings.ContainsAny(value, "$ ") {
			for i := range argv {
				if argv[i] == value {
					argv[i] = "${" + variable.Name + "}"
				}
			}
		}
	}
	return argv
}

// Launches reports whether a command or an address is the pinned one, as a
// client hands it over. A reference to a variable stands for any text, since
// only the client knows its value.
func (s *Server) Launches(argv []string, url string) bool {
	pinned, given := append([]string{s.URL}, s.Command...), append([]string{url}, argv...)
	if len(pinned) != len(given) {
		return false
	}
	var redacted []string
	if r := new(redactor); s.Version == version1 {
		redacted = append([]string{r.text(url)}, r.argv(argv)...)
	} else {
		redacted = append(sealWords(s.Name, given[:1]), sealWords(s.Name, argv)...)
	}
	for i, word := range pinned {
		if word != redacted[i] && !slices.ContainsFunc([]string{given[i], redacted[i]}, expansionsOf(word).MatchString) {
			return false
		}
	}
	return true
}

func expansionsOf(word string) *regexp.Regexp {
	literals := openSlot().Split(word, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	return regexp.MustCompile(`(?s)^` + strings.Join(literals, ".*") + `$`)
}
