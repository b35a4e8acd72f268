// Package hooksettings puts the hook into a client's settings, finds it there, and takes it out again.
package hooksettings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
)

// A Client is a coding agent that the hook can be installed in.
type Client struct {
	Name, Title string
	// NextStep is what the user must do before the hook runs.
	NextStep string
	record   clients.Record
}

// Clients lists them.
func Clients() (all []*Client) {
	for _, r := range clients.Each() {
		if names := r.Words("names"); names != nil {
			all = append(all, &Client{Name: names[0], Title: r.Value("title"), NextStep: r.Value("next"), record: r})
		}
	}
	return all
}

// Names lists them for people.
func Names() string {
	var names []string
	for _, c := range Clients() {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

// Find returns the client that goes by a name.
func Find(name string) (*Client, error) {
	for _, c := range Clients() {
		if slices.Contains(c.record.Words("names"), strings.ToLower(name)) {
			return c, nil
		}
	}
	return nil, fmt.Errorf("%q is not a client with hooks; name one of: %s", name, Names())
}

// File returns the file that holds the hook, for the user or for the project in a working folder.
func (c *Client) File(getenv func(string) string, folder string, project bool) (string, error) {
	machine, files := client.NewMachine(getenv, c.projects(folder)...), c.record.Words("hook-file")
	if project {
		return machine.Expand(files[1])[0], nil
	}
	if paths := machine.Expand(files[0]); len(paths) > 0 && filepath.IsAbs(paths[0]) {
		return paths[0], nil
	}
	return "", fmt.Errorf("the folder of %s's settings is not known; set HOME to an absolute path, or pass --project", c.Title)
}
