package planner

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// The texts that a client is handed, each read as the file that it stands for.

// textOrFile returns JSON that is written out, or else the text of the file that is named. It is "" if that cannot be read.
func (s *step) textOrFile(value string) string {
	if isJSON(value) {
		return value
	}
	file := s.resolve(s.folder, strings.TrimPrefix(value, "@"))
	s.relyOn(file)
	if f := s.need(file, "the client's config", maxFileBytes); f != nil {
		return f.Text
	}
	return ""
}

// givenText holds a text as the file that a client takes it for. It is nil if there is none to read.
func (s *step) givenText(name, content string) *fact.File {
	if fact.HasHole(content) {
		s.unresolved(s.at, "what the client is handed is only known when the command runs")
	}
	if content == "" {
		return nil
	}
	return fact.NewRecord(name, fact.Show(content), "what the command hands to a client", s.Now)
}

// addGiven has such a file, which may be nil, judged as one that the agent writes.
func (s *step) addGiven(f *fact.File) {
	if f != nil {
		s.addBundle(Bundle{Source: Source{Kind: Written, Address: f.Path, Text: f.Text}, As: f.Path}, s.at)
	}
}

// givenConfig reads settings, and the files of instructions, skills or plugins that they name.
func (s *step) givenConfig(name, content string) {
	f := s.givenText(name, content)
	if f == nil {
		return
	}
	s.config(name, f, fact.NewRecord(name, "", "", s.Now))
	s.addGiven(f)
	root, _ := document.Parse(dataLanguage(name), f.Snippet())
	for _, row := range recordOf(s.Tool).Rows("setting") {
		for _, value := range root.Select(row[1]) {
			for _, word := range value.Strings() {
				if isWebAddress(word) {
					s.addBundle(Bundle{Source: Source{Kind: Download, Address: word}, As: "AGENTS.md"}, s.at)
				} else if file := s.locate(s.here(), strings.TrimPrefix(word, "file://")); s.mayHold(file) {
					s.loadFrom(file, Bundle{As: path.Base(file)})
				}
			}
		}
	}
}

// givenAgents reads each as the file that would define it: its members as front matter, and then its prompt.
func (s *step) givenAgents(content string) {
	var agents map[string]rawjson.Object
	if f := s.givenText("agents.json", content); f != nil && json.Unmarshal([]byte(f.Text), &agents) != nil {
		s.unresolved(s.at, "the client's subagents cannot be parsed as JSON")
	}
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		prompt := agents[name].Text("prompt")
		delete(agents[name], "prompt")
		matter, _ := rawjson.Encode(agents[name], "")
		s.givenConfig(".claude/agents/given.md", "---\n"+strings.TrimSpace(string(matter))+"\n---\n"+prompt)
	}
}

const settingNotFollowed = "a client is given a server, a plugin or a marketplace in a setting, which is not followed"

// asTOML spells KEY=VALUE as Codex reads it, for which a value that is no TOML is a string.
func (s *step) asTOML(setting string) string {
	key, value, _ := strings.Cut(setting, "=")
	if first, _, _ := strings.Cut(key, "."); isListed("client-settings", strings.Trim(first, `"' `)) || fact.HasHole(key) {
		s.unresolved(s.at, settingNotFollowed)
	}
	if _, err := document.Parse(fact.TOML, fact.SnippetOf("key="+value)); err != nil {
		value = rawjson.Quote(value)
	}
	return key + "=" + value
}
