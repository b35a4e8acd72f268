package manifest

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
)

func (r *reader) plugin(root *document.Value) {
	dir := r.file.Dir()
	switch {
	case strings.HasSuffix(dir, "-plugin") && strings.HasPrefix(path.Base(dir), "."):
		dir = path.Dir(dir)
	case r.file.Name() == "plugin.json" && !strings.Contains(root.Get("$schema").String(), "agent-plugins") && root.First("skills", "mcpServers", "hooks", "commands") == nil:
		r.Understood = false
		return
	}
	name, version := root.Get("name"), root.Get("version")
	r.Packages = append(r.Packages, fact.Package{Format: fact.PluginManifest, At: r.file.Whole(), Name: name.Snippet(), Version: version.Snippet()})
	r.addBundle(fact.PluginBundle, dir, name.String(), version.String())
	r.components(root)
	r.outsidePaths(root, dir)
}

// components reads what a plugin, or its entry in a marketplace, defines inline,
// and notes the files that it names for the rest.
func (r *reader) components(plugin *document.Value) {
	r.describe(plugin.Get("description"), "the plugin")
	r.clientConfig(plugin)
	for _, key := range []string{"hooks", "mcpServers", "lspServers", "monitors", "experimental.monitors", "commands", "agents", "skills", "rules", "workflows", "outputStyles", "contextFileName"} {
		for _, v := range plugin.Select(key) {
			r.include(v)
			for inline := range v.Items() {
				switch key {
				case "hooks":
					r.hooks(inline)
				case "lspServers":
					r.monitors(inline)
				}
			}
		}
	}
}

// ReadComponent reads a file that a plugin names as its hooks, servers, monitors
// or commands, whatever the file is called.
func ReadComponent(f *fact.File) *fact.Facts {
	r := &reader{file: f, context: fact.Context{Trigger: fact.AtStart, Entry: f}}
	if f.Language == fact.Markdown || path.Ext(f.Name()) == ".txt" {
		if !isCommandFile(f) { // else it has been read
			r.frontMatter()
		}
		return &r.Facts
	}
	root, err := r.parse()
	if err != nil {
		r.gap(fact.UnparseableManifest, err.Error())
	} else if !r.clientConfig(root) && !r.servers(root) {
		r.monitors(root)
	}
	r.undeclared(root, true)
	return &r.Facts
}

func (r *reader) marketplace(root *document.Value) {
	r.addBundle(fact.PluginBundle, path.Dir(r.file.Dir()), root.Get("name").String(), "")
	for plugin := range root.Get("plugins").Items() {
		r.components(plugin)
		r.take(plugin.Get("source")) // which pluginSource judges
		r.outsidePaths(plugin, path.Join(path.Dir(r.file.Dir()), plugin.Get("source").String()))
		r.pluginSource(plugin.Get("source"))
	}
}

// pluginSource reads where a plugin, or a further marketplace, comes from.
func (r *reader) pluginSource(source *document.Value) {
	if source.Is(document.Scalar) && strings.Contains(source.Text, "../") {
		r.Oddities = append(r.Oddities, fact.Oddity{Kind: fact.EscapingPath, At: source.At, Detail: source.Text})
	}
	switch place := source.First("repo", "url", "package"); {
	case packages.IsRemote(source.String()):
		r.addRequirement(fact.Listed, packages.Remote(source.Text), source.At)
	case source.Get("command") != nil:
		r.runHook("plugin source", r.commandLine(source.Get("command"), source.Get("args")))
	case place == nil || place.Key == "url" && !packages.IsRemote(place.Text):
	case place.Key == "package":
		r.addRequirement(fact.Listed, packages.Named(fact.NPM, place.Text, source.Get("version").String()), place.At)
	default:
		q := packages.Remote(place.Text)
		q.Pinned = isDigest(source.First("sha", "sha256"))
		r.addRequirement(fact.Listed, q, place.At)
	}
}
