package settings

import (
	"encoding/json"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

var iniSection = text.Lazy(`^\[[^\]]*\]\s*$`)

// Npmrc reads the top-level keys of an .npmrc as npm does, but expands no variable.
func Npmrc(file fact.Snippet) []Entry {
	var entries []Entry
	for _, line := range file.Lines() {
		if iniSection().MatchString(line.Text) {
			break // the rest belongs to sections
		}
		key, value, hasValue := strings.Cut(line.Text, "=")
		if !hasValue {
			value = "true"
		}
		if key = strings.TrimSuffix(iniValue(key), "[]"); key != "" {
			entries = append(entries, Entry{key, placed(iniValue(value), line)})
		}
	}
	return entries
}

var iniBare = text.Lazy(`^(?:[^;#\\]|\\.?)*`)

// iniValue reads a string in quotes as JSON, and strips a comment from any other.
func iniValue(s string) string {
	s = strings.Trim(s, " \t\v\f\u00a0\ufeff")
	if len(s) < 2 || s[0] != '"' && s[0] != '\'' || s[len(s)-1] != s[0] {
		return strings.TrimSpace(iniEscapes.Replace(iniBare().FindString(s)))
	}
	if s[0] == '\'' {
		s = s[1 : len(s)-1]
	}
	_ = json.Unmarshal([]byte(s), &s) // what is no JSON stays as it is
	return s
}

var iniEscapes = strings.NewReplacer(`\\`, `\`, `\;`, ";", `\#`, "#")

var commandPrefix = text.Lazy(`^--(?:[a-z*]+\.)?`)

// Yarnrc reads a .yarnrc. A line such as "--install.no-lockfile true" has the option's name as its key.
func Yarnrc(file fact.Snippet) []Entry {
	var entries []Entry
	for _, line := range file.Lines() {
		words := strings.Fields(line.Text)
		if len(words) > 1 && words[0][0] != '#' {
			key := commandPrefix().ReplaceAllString(strings.Trim(words[0], `"':`), "")
			entries = append(entries, Entry{key, placed(strings.Trim(words[1], `"'`), line)})
		}
	}
	return entries
}

// RC reads a .yarnrc, or else a file in the format of .npmrc.
func RC(name string, file fact.Snippet) []Entry {
	if name == ".yarnrc" {
		return Yarnrc(file)
	}
	return Npmrc(file)
}
