package client

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/fingerprints/clients"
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
	for _, row := range clients.All().Rows("dialect") {
		if slices.ContainsFunc(row[1:], func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			return row[0]
		}
	}
	return ifJSON
}
