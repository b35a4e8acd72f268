// Package serverlist is a client's config as the user's own file: it works out
// how the client would start each server, and wraps the servers in the guard.
package serverlist

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// maxBytes is the most that the reader of manifests takes.
const maxBytes = 8 << 20

// A Config is a client's config file.
type Config struct {
	// Path is as the user gave it.
	Path string
	Data []byte
	// Alias is a name under which the scan reads Data as a config that a client
	// loads, whatever the file itself is called.
	Alias string
	// parsed counts the bytes of all the drafts that were read.
	parsed int
}

// Open reads a config's bytes.
func Open(path string) (*Config, error) {
	data, err := smallfile.Read(path, maxBytes)
	if errors.Is(err, smallfile.ErrNotOrdinary) || errors.Is(err, smallfile.ErrTooLarge) {
		return nil, fmt.Errorf("%q is not a file of at most %d MiB; name a client's config, such as .mcp.json", path, maxBytes>>20)
	} else if err != nil {
		return nil, fmt.Errorf("reading config %q: %w", path, err)
	}
	return &Config{Path: path, Data: data, Alias: client.Alias(path, "mcp.json")}, nil
}

// Entries lists the config's servers. Their places are in a file with the path ".".
// An entry in no known shape is left out, for the scan to report.
func (c *Config) Entries() ([]manifest.Entry, error) {
	d, err := c.draft(text.Decode(c.Data))
	return d.entries, err
}

// HasUnread reports whether some part of the config is in no known shape, and so could be any server.
func (c *Config) HasUnread() bool {
	d, err := c.draft(text.Decode(c.Data))
	return err != nil || len(d.unread) > 0
}

func (c *Config) language() fact.Language { return walk.LanguageOfFile(c.Alias) }

// root is the project's folder, in which a client starts its servers.
func (c *Config) root(s fact.Server) string {
	if filepath.IsAbs(s.Project) {
		return s.Project
	}
	folder, _ := filepath.Abs(filepath.Dir(c.Path))
	settings := folder
	if name := filepath.Base(folder); name == "settings" || name == "mcpServers" {
		settings = filepath.Dir(folder)
	}
	if slices.Contains(clients.All().Words("folder"), filepath.Base(settings)) {
		return filepath.Dir(settings)
	}
	return folder
}
