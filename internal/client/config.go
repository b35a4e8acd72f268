package client

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/walk"
)

// QuoteJSON spells a string in a way that JSON, TOML and YAML share, with <, > and & as they are.
func QuoteJSON(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSpace(b.String())
}

// Settings is the alias of a JSON config that may hold anything: servers, hooks, settings or none of them.
const Settings = ".claude/settings.json"

// Alias returns a name under which the scan reads a file as a config that a client
// loads, whatever the file is called. That of a plain JSON file is ifJSON.
func Alias(file, ifJSON string) string {
	name := strings.ToLower(filepath.Base(file))
	switch language := walk.LanguageOfFile(name); {
	case name == "openclaw.json" || strings.HasSuffix(name, ".json5"):
		return "openclaw.json"
	case language == fact.TOML:
		return ".codex/config.toml"
	case language == fact.YAML:
		return ".continue/config.yaml"
	}
	return ifJSON
}
