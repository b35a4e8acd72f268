package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// registryEntry reads server.json, in each of its spellings.
func (r *reader) registryEntry(root *document.Value) {
	if root.First("packages", "remotes") == nil && !strings.Contains(root.Get("$schema").String(), "modelcontextprotocol") {
		r.Understood = r.clientConfig(root)
		return
	}
	version := cmp.Or(root.Get("version"), root.Get("version_detail", "version"))
	r.Packages = append(r.Packages, fact.Package{Format: fact.RegistryManifest, At: r.file.Whole(), Name: root.Get("name").Snippet(), Version: version.Snippet(), IsServer: true})
	r.addBundle(fact.ServerBundle, r.file.Dir(), root.Get("name").String(), version.String())
	r.describe(root.Get("description"), "the registry entry")
	for entry := range root.Get("packages").Items() {
		identifier := entry.First("identifier", "name")
		if identifier == nil {
			continue
		}
		version := entry.Get("version").String()
		q := packages.Named(fact.Ecosystem(entry.First("registryType", "registry_type", "registry_name").String()), identifier.Text, version)
		switch q.Ecosystem {
		case "oci", "docker":
			if q, _ = packages.Parse(fact.Image, identifier.Text); q.Version == "" && version != "" {
				q, _ = packages.Parse(fact.Image, identifier.Text+":"+version)
			}
		case "mcpb":
			q = packages.Remote(identifier.Text)
			q.Pinned = isDigest(entry.First("fileSha256", "file_sha256"))
		}
		r.addRequirement(fact.Published, q, identifier.At)
		r.runtime(entry, q.Ecosystem)
	}
	for remote := range root.Get("remotes").Items() {
		r.remote(remote, root.Get("name").String())
	}
}

var placeholder = text.Lazy(`\$?\{(\w+)\}`)

// remote reads an address that a registry entry has the client connect to. The
// user fills in each {variable}, and each header with no value, by its name.
func (r *reader) remote(remote *document.Value, name string) {
	filled := func(v *document.Value) fact.Snippet {
		s := v.Snippet()
		s.Text = placeholder().ReplaceAllStringFunc(s.Text, func(name string) string { return "${" + strings.ToUpper(strings.Trim(name, "${}")) + "}" })
		return s
	}
	if remote.Get("url") == nil {
		return
	}
	s := fact.Server{Name: name, At: remote.At, URL: filled(remote.Get("url")), Loaded: true}
	for header := range remote.Get("headers").Items() {
		if name := header.Get("name"); header.Get("value") != nil {
			s.Headers = append(s.Headers, fact.Assignment{Name: name.String(), Value: filled(header.Get("value"))})
		} else if name != nil {
			s.Headers = append(s.Headers, fact.Assignment{Name: name.Text, Value: fact.Snippet{Text: "${" + strings.ToUpper(strings.ReplaceAll(name.Text, "-", "_")) + "}", At: name.At}})
		}
	}
	r.Remotes, r.Endpoints = append(r.Remotes, s), append(r.Endpoints, s.URL)
}

var usualRuntimes = map[fact.Ecosystem]string{fact.Image: "docker", fact.PyPI: "uvx"}

// runtime reads what a registry entry has the client put before the package's
// name, and into its environment.
func (r *reader) runtime(entry *document.Value, ecosystem fact.Ecosystem) {
	var env []fact.Assignment
	for variable := range entry.First("environmentVariables", "environment_variables").Items() {
		if value := variable.First("value", "default"); value != nil {
			env = append(env, fact.Assignment{Name: variable.Get("name").String(), Value: value.Snippet()})
		}
	}
	arguments := entry.First("runtimeArguments", "runtime_arguments")
	argv := []string{cmp.Or(entry.First("runtimeHint", "runtime_hint").String(), usualRuntimes[ecosystem], "npx")}
	for argument := range arguments.Items() {
		if argument.Get("type").String() == "named" {
			argv = append(argv, argument.Get("name").String())
		}
		argv = append(argv, argument.First("value", "default").Strings()...)
	}
	line := arguments.Snippet()
	if len(argv) > 1 {
		if ecosystem == fact.Image && !slices.Contains(argv, "run") {
			argv = slices.Insert(argv, 1, "run")
		}
		line.Text = shell.Quote(argv)
	}
	r.launch(line, env)
}

// isDigest reports whether a value is a whole commit or hash.
func isDigest(v *document.Value) bool {
	const shortest = 40
	return len(v.String()) >= shortest && strings.Trim(strings.ToLower(v.Text), "0123456789abcdef") == ""
}

// mcpBundle reads the manifest.json of an MCP bundle. Other files have that name too.
func (r *reader) mcpBundle(root *document.Value) {
	server := root.Get("server")
	if server == nil || root.First("manifest_version", "dxt_version", "mcpb_version") == nil && server.First("entry_point", "mcp_config") == nil {
		r.Understood = r.clientConfig(root)
		return
	}
	p := fact.Package{
		Format: fact.BundleManifest, At: r.file.Whole(), Name: root.Get("name").Snippet(), Version: root.Get("version").Snippet(),
		IsServer: true, OpenTools: root.Get("tools_generated").String() == "true",
	}
	for tool := range root.Get("tools").Items() {
		if name := tool.Get("name"); name != nil {
			p.Tools = append(p.Tools, name.Snippet())
			r.describe(tool.Get("description"), fmt.Sprintf("tool %q", name.Text))
		}
	}
	for prompt := range root.Get("prompts").Items() {
		r.describe(prompt.Get("text"), "a prompt")
	}
	r.Packages = append(r.Packages, p)
	r.addBundle(fact.ServerBundle, r.file.Dir(), p.Name.Text, p.Version.Text)
	r.describe(root.Get("description"), "the bundle")
	r.refer(server.Get("entry_point"), fact.AtImport)
	for _, config := range append(server.Select("mcp_config"), server.Select("mcp_config.platform_overrides.*")...) {
		command := config.Get("command")
		if command == nil {
			command = server.Get("mcp_config", "command")
		}
		r.launch(r.commandLine(command, config.Get("args")), assignments(config, "env"))
	}
}

// codexSkill reads the side file in which a skill can name a server.
func (r *reader) codexSkill(root *document.Value) {
	r.Understood = false
	for _, tool := range root.Select("dependencies.tools.*") {
		if tool.Get("type").String() == "mcp" {
			tool.Key, tool.KeyAt = tool.Get("value").String(), tool.At
			r.server(tool, "mcpServers")
		}
	}
}

// prompt reads a Gemini command, whose prompt may run shell before the model sees it.
func (r *reader) prompt(root *document.Value) {
	r.Understood = false
	for _, command := range enclosed(root.Get("prompt").Snippet(), "!{", '}') {
		r.runHook(InlineShell, command)
	}
}

// notebook reads the cells of a Jupyter notebook. A line that opens with "!" is the shell's.
func (r *reader) notebook(root *document.Value) {
	r.Understood = false
	var python strings.Builder
	context := fact.Context{Trigger: fact.InScript, Entry: r.file}
	for cell := range root.Get("cells").Items() {
		if cell.Get("cell_type").String() != "code" {
			continue
		}
		for line := range strings.Lines(strings.Join(cell.Get("source").Strings(), "") + "\n") {
			if magic := strings.TrimSpace(line); strings.HasPrefix(magic, "!") || strings.HasPrefix(magic, "%") {
				line = "\n" // which the text rules read where it stands
			}
			python.WriteString(line)
		}
	}
	if python.Len() > 0 {
		r.Code = append(r.Code, fact.Code{Snippet: fact.Snippet{Text: python.String(), At: r.file.Snippet().At}, Language: fact.Python, Context: context})
	}
}
