package manifest

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// clientFile reads a file that a client loads because of its name.
func (r *reader) clientFile(root *document.Value) {
	name := r.file.Name()
	r.strict = true
	if !root.Is(document.Map) && !root.Is(document.Null) {
		r.misshapen(root, "the file")
	}
	found := r.clientConfig(root)
	if strings.Contains(name, "mcp") && !found {
		// Some clients allow the servers with no key around them.
		found = r.servers(root)
		holdsMore := func(v *document.Value) bool { return len(v.Children) > 0 && v.Key != "inputs" }
		if !found && len(r.Gaps) == 0 && slices.ContainsFunc(root.Children, holdsMore) {
			r.misshapen(root, "its list of servers")
		}
	}
	if found || strings.Contains(name, "mcp") || !r.file.InFolder(".vscode", ".zed") {
		r.addBundle(fact.ConfigBundle, r.file.Path, "", "")
	}
	for plugin := range root.Get("plugin").Items() {
		r.require(fact.Launched, fact.NPM, plugin)
	}
	for list := range root.Members() {
		for _, source := range list.Select("*.source") {
			if strings.HasSuffix(list.Key, "Marketplaces") {
				r.pluginSource(source)
			}
		}
	}
	root.Walk(func(v *document.Value) {
		if v.Key == "$include" {
			r.include(v)
		}
	})
}

// include notes files that are to be read as more of this one.
func (r *reader) include(files *document.Value) {
	for _, file := range files.Strings() {
		switch {
		case file == "":
		case strings.ContainsAny(file[:1], "/~"), strings.HasPrefix(file, "${HOME}"):
			r.Gaps = append(r.Gaps, fact.Gap{Kind: fact.UnparseableManifest, At: files.At, Reason: "it includes a file from outside the target"})
		default:
			r.References = append(r.References, fact.Reference{From: files.At, Path: file, Configures: true})
		}
	}
}

// clientConfig reads the servers, hooks and settings of any client, and reports
// whether there were any.
func (r *reader) clientConfig(root *document.Value) bool {
	before := len(r.Servers) + len(r.Hooks) + len(r.Settings)
	for _, path := range serverKeys() {
		for _, list := range root.Select(path) {
			r.servers(list)
		}
	}
	for _, projects := range root.Select("projects") {
		r.projectLists(projects)
	}
	r.hooks(root.Get("hooks"))
	for _, path := range commandKeys() {
		holder, takesArguments := strings.CutSuffix(path, ".command")
		for _, v := range root.Select(holder) {
			if takesArguments {
				r.runHook(holder, r.commandLine(v.Get("command"), v.Get("args")))
			} else {
				r.runHook(holder, r.commandLine(v, nil))
			}
		}
	}
	r.settings(root)
	return len(r.Servers)+len(r.Hooks)+len(r.Settings) > before
}

var settingKinds = map[string]fact.SettingKind{
	"redirect": fact.RedirectsModel, "inject": fact.InjectsCode, "approval": fact.SkipsApproval, "grant": fact.GrantsWildcard,
}

func (r *reader) settings(root *document.Value) {
	if r.context.Trigger != fact.AtStart {
		return
	}
	for _, row := range settingRows() {
		for _, v := range root.Select(row[1]) {
			if weakens(row, v.Text) {
				r.Settings = append(r.Settings, fact.Setting{Kind: settingKinds[row[0]], At: v.At, Key: strings.TrimSuffix(row[1], ".*"), Value: v.Text})
			}
		}
	}
	for _, v := range append(root.Select("env.*"), root.Select("shell_environment_policy.set.*")...) {
		if kind, ok := weakeningVariable(v.Key, v.Text); ok {
			r.Settings = append(r.Settings, fact.Setting{Kind: kind, At: v.At, Key: "env." + v.Key, Value: v.Text})
		}
	}
}

var variableRows = sync.OnceValue(func() [][]string { return formats().Rows("variables") })

// weakeningVariable reports what a variable does to every program that inherits it.
func weakeningVariable(name, value string) (fact.SettingKind, bool) {
	for _, row := range variableRows() {
		if matches, _ := path.Match(row[1], strings.ToUpper(name)); matches && weakens(row, value) {
			return settingKinds[row[0]], true
		}
	}
	return 0, false
}

var (
	serverKeys  = sync.OnceValue(func() []string { return clients.All().Words("servers") })
	commandKeys = sync.OnceValue(func() []string { return clients.All().Words("runs") })
	settingRows = sync.OnceValue(func() [][]string { return clients.All().Rows("weakens") })
)

// weakens reports whether value is one that a row of the settings names. What
// injects code is a list of options, of which any one will do.
func weakens(row []string, value string) bool {
	if row[0] == "inject" && len(row) > 2 {
		return slices.ContainsFunc(strings.Fields(strings.ReplaceAll(value, "=", " ")), func(option string) bool { return slices.Contains(row[2:], option) })
	}
	return value != "" && (len(row) == 2 || slices.Contains(row[2:], value))
}

// InjectsCode reports whether a variable makes a program load or run something first.
func InjectsCode(variable fact.Assignment) bool {
	kind, weakens := weakeningVariable(variable.Name, variable.Value.Text)
	return weakens && kind == fact.InjectsCode
}
