// Package installed finds the MCP configs, skills, plugins and instructions that
// agent clients load for this user, and in the project around a working folder.
package installed

import (
	"errors"

	"github.com/vetgate/vetgate/fingerprints/clients"
)

// The kinds of Item.
const (
	Config = "config"
	Skill  = "skill"
	Plugin = "plugin"
	// Commands is all else that a client hands to a model or runs: instructions, rules, commands, subagents, scripts.
	Commands = "commands"
)

// An Item is one thing to vet.
type Item struct {
	Client, Kind string
	// Path is absolute. A folder's has its links resolved. A file's does not,
	// since its name tells its format.
	Path string
	// Alias is set for a file. Under that name, the scan reads it as the client does.
	Alias string
	// Text is set for what is no file of its own, but a variable or a setting, which Path then names.
	Text string
	// Hidden are the links in a folder that lead to items of their own.
	Hidden []string
}

// Find lists what is installed for the user whose variables getenv returns, and for a
// working folder, which may be "". It lists each thing once, in a fixed order. A location that exists but
// cannot be read is a problem. So is a dead link, which wraps fs.ErrNotExist: no client loads it.
func Find(goos string, getenv func(string) string, workingFolder string) (items []Item, problems []error) {
	f := newFinder(goos, getenv, workingFolder)
	if f.Home() == "" {
		f.problems = append(f.problems, errors.New("the home folder is unknown; set HOME, or USERPROFILE on Windows"))
	}
	for _, record := range clients.Each() {
		f.searchClient(record)
	}
	// What an item names comes last, when it is known whether another item holds it.
	for i := 0; i < len(f.items); i++ { //nolint:intrange // each may add more
		f.followNames(i)
	}
	return f.items, f.problems
}
