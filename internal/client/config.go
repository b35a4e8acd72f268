package client

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/fingerprints/clients"
)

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
