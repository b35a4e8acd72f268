package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

var installEvents = []string{"preinstall", "install", "postinstall", "preprepare", "prepare", "postprepare", "prepublish"}

func (r *reader) npmPackage(root *document.Value) {
	for _, group := range []string{"dependencies", "optionalDependencies", "peerDependencies", "devDependencies"} {
		use := fact.Depended
		if group == "devDependencies" || group == "peerDependencies" {
			use = fact.DevDepended
		}
		for dependency := range root.Get(group).Members() {
			q := packages.Named(fact.NPM, dependency.Key, dependency.Text)
			if isLocal := text.ContainsAny(dependency.Text, "workspace:", "file:", "link:", "catalog:"); isLocal {
				q.Pinned = true
			} else if strings.ContainsAny(dependency.Text, ":/") {
				q, _ = packages.Parse(fact.NPM, dependency.Text)
			}
			q.ForContributors = group == "devDependencies"
			r.addRequirement(use, q, dependency.KeyAt)
		}
	}
	r.addPackage(fact.Package{
		Ecosystem: fact.NPM, Name: root.Get("name").Snippet(), Version: root.Get("version").Snippet(),
		RegistryName: root.Get("mcpName").Snippet(), Modules: entryModules(root),
		EntryPoints: npmEntryPoints(root), Contents: npmContents(root),
		Bundles: root.First("bundleDependencies", "bundledDependencies") != nil,
	})
	r.describe(root.Get("description"), "the package")
	root.Get("bin").Walk(r.entryPoint)
	r.entryPoint(root.Get("main"))
	r.npmScripts(root.Get("scripts"))
}

// Scripts returns those of a package.json, in the order of the file.
func Scripts(f *fact.File) (scripts []fact.Recipe) {
	root, _ := (&reader{file: f}).parse()
	for script := range root.Get("scripts").Members() {
		scripts = append(scripts, fact.Recipe{Name: script.Key, At: script.At})
	}
	return scripts
}

// RunsOnInstall reports whether installing an npm package from a registry runs the script of that name.
func RunsOnInstall(script string) bool {
	return slices.Contains(installEvents, script) && strings.HasSuffix(script, "install")
}

// RunsUnasked reports whether installing, packing or starting an npm package runs the script of that name.
func RunsUnasked(script string) bool {
	return slices.Contains(formats().Words("npm-lifecycle"), script)
}

// entryModules lists what importing an npm package by its bare name runs, under any condition.
func entryModules(root *document.Value) []string {
	var modules []string
	var add func(exported *document.Value)
	add = func(exported *document.Value) {
		if exported.String() != "" {
			modules = append(modules, exported.Text)
		}
		for inner := range exported.Items() {
			add(inner)
		}
		for inner := range exported.Members() {
			if inner.Key != "types" && !strings.HasPrefix(inner.Key, "./") {
				add(inner)
			}
		}
	}
	add(root.Get("exports"))
	if modules != nil {
		return modules
	}
	return append(root.Get("module").Strings(), cmp.Or(root.Get("main").String(), "index.js"))
}

func (r *reader) npmScripts(scripts *document.Value) {
	r.strict = true
	unreached := map[string]*document.Value{}
	for script := range scripts.Members() {
		unreached[script.Key] = script
		r.take(script)
	}
	for script := range scripts.Members() {
		if slices.Contains(installEvents, script.Key) {
			if len(script.Children) > 0 {
				r.misshapen(script, "an install script")
			}
			r.runScript(script, r.hook(script.Key, script.Snippet(), fact.AtInstall), unreached)
		}
	}
	for script := range scripts.Members() {
		if unreached[script.Key] != nil {
			r.run(script.Snippet(), fact.Context{Trigger: fact.InScript, Entry: r.file})
		}
	}
}

// Each wildcard costs a look at every script.
var mostPatterns = fact.NewLimit(64, "its install scripts call others by over 64 wildcards")

// ReadBundled reads the install scripts of a dependency that comes inside its
// package. npm runs those as it does the package's own.
func ReadBundled(f *fact.File) *fact.Facts {
	r := &reader{file: f}
	if root, err := r.parse(); err != nil {
		r.gap(fact.UnparseableManifest, err.Error())
	} else {
		r.npmScripts(root.Get("scripts"))
	}
	isIdle := func(hook *fact.Hook) bool { return hook == nil || !RunsOnInstall(hook.Event) }
	r.Code = slices.DeleteFunc(r.Code, func(code fact.Code) bool { return isIdle(code.Context.Hook) })
	r.Hooks = slices.DeleteFunc(r.Hooks, isIdle)
	return &r.Facts
}

// runScript follows an install script into the other scripts that it names. It
// takes each one that it reaches out of unreached.
func (r *reader) runScript(script *document.Value, context fact.Context, unreached map[string]*document.Value) {
	delete(unreached, script.Key)
	line := script.Snippet()
	// pnpm, yarn and bun run a script by its bare name.
	line.Text = bareCall().ReplaceAllStringFunc(line.Text, func(call string) string {
		if runner, name, _ := strings.Cut(call, " "); unreached[name] != nil && !slices.Contains(installEvents, name) {
			return runner + " run " + name
		}
		return call
	})
	r.run(line, context)
	callsScripts := false
	for word := range strings.FieldsFuncSeq(script.Text, func(c rune) bool { return strings.ContainsRune(" ;&|()\"'", c) }) {
		names := []string{"pre" + word, word, "post" + word}
		if prefix, _, isPattern := strings.Cut(word, "*"); isPattern && callsScripts {
			if r.patterns++; r.Exceeds(mostPatterns, r.patterns, script.At) {
				return
			}
			names = slices.DeleteFunc(slices.Collect(maps.Keys(unreached)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
			slices.Sort(names)
		}
		for _, name := range names {
			if next := unreached[name]; next != nil && callsScripts {
				r.runScript(next, context, unreached)
			}
		}
		callsScripts = callsScripts || slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"}, word)
	}
}

var bareCall = text.Lazy(`\b(pnpm|yarn|bun) [\w:.-]+`)

var (
	gypAction   = text.Lazy(`['"]action['"]\s*:\s*\[((?:\s*(?:'[^']*'|"[^"]*")\s*,?)+)`)
	gypValue    = text.Lazy(`['"](\w+)%?['"]\s*:\s*(?:['"]([\w+-]+)['"])?`)
	gypVariable = text.Lazy(`<\(\w+\)`)
	gypString   = text.Lazy(`'[^']*'|"[^"]*"`)
)

// gyp reads binding.gyp, which makes npm run a build with no script declared.
func (r *reader) gyp(self fact.Snippet) {
	context := r.hook("binding.gyp", self, fact.AtInstall)
	r.run(fact.Snippet{Text: "node-gyp rebuild", At: self.At}, context)
	whole, values := r.file.Snippet(), map[string]string{}
	for _, m := range gypValue().FindAllStringSubmatch(whole.Text, -1) {
		use := "<(" + m[1] + ")"
		if _, isRepeated := values[use]; isRepeated {
			m[2] = "" // a condition chooses
		}
		values[use] = m[2]
	}
	for _, command := range append(enclosed(whole, "<!(", ')'), enclosed(whole, "<!@(", ')')...) {
		command.Text = gypVariable().ReplaceAllStringFunc(shell.Unescaped(command.Text), func(use string) string { return cmp.Or(values[use], use) })
		r.run(command, context)
	}
	for _, m := range gypAction().FindAllStringSubmatchIndex(whole.Text, -1) {
		action := whole.Slice(m[2], m[3])
		action.Text = strings.Join(gypString().FindAllString(action.Text, -1), " ")
		r.run(action, context)
	}
}

// npmrc reads the settings that make every script of the project load or run something first.
func (r *reader) npmrc() {
	r.eachLine(func(line fact.Snippet) {
		key, value, _ := strings.Cut(line.Text, "=")
		name := strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(key), "-", "_"))
		if value = strings.Trim(value, ` "'`); name == "NODE_OPTIONS" && InjectsCode(fact.Assignment{Name: name, Value: fact.Snippet{Text: value}}) {
			r.Settings = append(r.Settings, fact.Setting{Kind: fact.InjectsCode, At: line.At, Key: strings.TrimSpace(key), Value: value})
		}
	})
}
