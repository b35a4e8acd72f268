// Package catalog reads the files that list what can be installed: the marketplace
// files of Claude Code, Codex, Copilot and Cursor, and a listing of the MCP registry.
package catalog

import (
	"cmp"
	"errors"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// Paths are where the clients look for the file, from the marketplace's root.
var Paths = []string{
	".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json", ".github/plugin/marketplace.json",
	".cursor-plugin/marketplace.json", ".plugin/marketplace.json", "marketplace.json",
}

// ErrNoEntries means that a document is neither a marketplace file nor a listing.
var ErrNoEntries = errors.New(`it has no list of "plugins" or "servers"`)

// A Catalog is a marketplace file or a listing.
type Catalog struct {
	Name    string
	Entries []Entry
}

// An Entry is one thing to install. A server has an entry for each of its packages.
type Entry struct {
	Name string
	// Value is the whole entry, which may define hooks and servers of its own.
	Value *document.Value
	// IsServer is set for a server.json, and not for a plugin.
	IsServer bool
	Source
}

// Parse reads a file's bytes.
func Parse(data []byte) (*Catalog, error) {
	file := &fact.File{Kind: fact.Text, Language: fact.JSON, Text: text.Decode(data)}
	root, err := document.Parse(fact.JSON, file.Snippet())
	if err != nil {
		return nil, err
	}
	return Read(root)
}

// Read lists the entries in order. One that cannot be fetched is listed too, and says why.
func Read(root *document.Value) (*Catalog, error) {
	c := &Catalog{Name: root.Get("name").String()}
	plugins, servers := root.Get("plugins"), root.Get("servers")
	if !plugins.Is(document.List) && !servers.Is(document.List) {
		return nil, ErrNoEntries
	}
	for plugin := range plugins.Items() {
		source := PluginSource(plugin.Get("source"), root.Get("metadata", "pluginRoot").String())
		c.Entries = append(c.Entries, Entry{plugin.Get("name").String(), plugin, false, source})
	}
	for item := range servers.Items() {
		server := cmp.Or(item.Get("server"), item) // an older listing has no wrapper
		for _, source := range serverSources(server) {
			c.Entries = append(c.Entries, Entry{server.Get("name").String(), server, true, source})
		}
	}
	return c, nil
}
