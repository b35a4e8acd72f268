package planner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
	"github.com/vetgate/vetgate/scan/text"
)

// node reads a command of npm, pnpm, yarn, bun or deno.
func (s *step) node() {
	defer s.nodeRegistries()
	switch hasOperands := len(s.Operands) > 0; {
	case s.Action == packages.Sync || s.Action == packages.Add && !hasOperands:
		s.reinstallNode(false)
	case s.Action == packages.Update && !hasOperands && s.isGlobal(), s.Action == packages.Repair && !s.keepsToRanges():
		s.unresolved(s.at, picksItself)
	case s.Action == packages.Update && !hasOperands, s.Action == packages.Repair:
		s.reinstallNode(true)
	case s.Action == packages.Add || s.Action == packages.Update:
		for _, operand := range s.Operands {
			s.addNode(s.word(operand))
		}
		s.restOfNodeProject()
	case s.Action == packages.Rebuild && !s.Has("no-scripts"):
		s.rebuildNode()
	case s.Action == packages.Remove:
		for _, operand := range s.Operands {
			s.visited["added "+operand.Text] = true
		}
		s.restOfNodeProject()
	case s.Action == packages.Launch && (s.Has("yes") || !s.Has("offline")):
		for _, word := range s.launched() {
			s.launchNode(s.word(word))
		}
	case !hasOperands:
	case s.Action == packages.Create:
		s.launchNode(fact.Snippet{Text: s.starterKit(s.word(s.Operands[0]).Text), At: s.at})
	case s.Action == packages.Start && (strings.HasPrefix(s.Operands[0].Text, "npm:") || strings.HasPrefix(s.Operands[0].Text, "jsr:")):
		s.launchNode(s.word(s.Operands[0]))
	case s.Action == packages.Script:
		s.packageScript()
	case s.Action == packages.Edit && slices.ContainsFunc(s.Operands, changesInstalls):
		s.write(s.resolve(s.nearest(s.folder, "package.json"), "package.json"), string(fact.Hole(0)))
	}
}

// keepsToRanges reports whether "audit fix" does no more than an update would. An option or a variable may force it further.
func (s *step) keepsToRanges() bool {
	return s.Tool == "npm" && len(s.Options) == 0 && s.variable("NPM_CONFIG_FORCE").Text == ""
}

// changesInstalls reports whether an edit of package.json may change what a later step installs.
func changesInstalls(edit packages.Word) bool {
	return text.ContainsAny(edit.Text, "dependencies", "Dependencies", "overrides", "resolutions", "workspaces", "pnpm") || installerIn(edit.Text) != ""
}

func (s *step) isGlobal() bool {
	isLocated := func(o packages.Option) bool {
		return (o.Name == "--location" || o.Name == "-L") && o.Value.Text == "global"
	}
	return s.Has("global") || strings.HasPrefix(s.Verb, "global.") || slices.ContainsFunc(s.Options, isLocated)
}

var denoSubpath = text.Lazy(`^(npm:(?:@[^/]+/)?[^/@][^/]*)/.*`)

func (s *step) nodeSpec(word string) spec {
	if s.Tool == "deno" {
		word = denoSubpath().ReplaceAllString(word, "$1")
	}
	return parseSpec(fact.NPM, word)
}

func (s *step) addNode(word fact.Snippet) {
	sp := s.nodeSpec(word.Text)
	// An update keeps to the range that the project has chosen, and so does npm's install.
	if (s.Action == packages.Update || s.Tool == "npm") && sp.Ecosystem == fact.NPM && sp.Version == "" && !s.isGlobal() && !s.Has("latest") && s.Verb != "up" {
		for _, dependency := range s.nodeDependencies(s.nearestDocument("package.json")) {
			if dependency.Key == sp.Name {
				sp = parseSpec(fact.NPM, dependency.Key+"@"+dependency.Text)
			}
		}
	}
	s.provide(sp.Name)
	s.visited["added "+sp.Name] = true
	s.named(sp, word.At, fact.Installed)
}

// provide notes a package that later steps will find in place.
func (s *step) provide(name string) {
	for _, program := range append(listedFor("programs", name), name) {
		s.provided[program] = true
	}
}

func (s *step) launchNode(word fact.Snippet) {
	// A path is a program of the project's own.
	if sp := s.nodeSpec(word.Text); sp.Path == "" && !s.isInProject(sp) {
		s.named(sp, word.At, fact.Launched)
	}
}

// isInProject reports whether a launcher would find a package in place. A
// client starts a server from a folder of its own choosing, so none is.
func (s *step) isInProject(sp spec) bool {
	if s.Tool != "npm" && s.Tool != "bun" || sp.Ecosystem != fact.NPM || s.server != nil {
		return false
	}
	if sp.Version == "" && s.provided[sp.Name] {
		return true
	}
	if s.image != nil || s.mayBeRemoved(s.resolve(s.nearest(s.folder, "node_modules"), path.Join("node_modules", sp.Name))) {
		return false
	}
	if sp.Version == "" && !s.Has("package") && s.nearest(s.folder, path.Join("node_modules/.bin", sp.Name), path.Join("node_modules/.bin", sp.Name+".cmd")) != "" {
		return true
	}
	manifest := path.Join("node_modules", sp.Name, "package.json")
	installed := s.nearestDocument(manifest)
	return installed != nil && (sp.Version == "" || packages.Fits(fact.NPM, sp.Version, installed.Get("version").String()))
}

// starterKit returns the package that "create NAME" stands for.
func (s *step) starterKit(word string) string {
	if scope, rest, ok := strings.Cut(word, "/"); ok && strings.HasPrefix(scope, "@") {
		return scope + "/" + s.starterKit(rest)
	}
	switch {
	case strings.HasPrefix(word, "@"):
		scope, version, _ := strings.Cut(word[1:], "@")
		return strings.TrimSuffix("@"+scope+"/create@"+version, "@")
	case strings.Contains(word, "/") || s.Tool != "npm" && strings.HasPrefix(word, "create-"):
		return word
	}
	return "create-" + word
}

// packageScript follows "npm run NAME" into the project's scripts. Where there
// is no project to read, it is taken to install nothing.
func (s *step) packageScript() {
	name := s.Operands[0].Text
	if s.Tool == "npm" && slices.Contains([]string{"t", "tst"}, s.Verb) || s.Tool == "pnpm" && s.Verb == "t" {
		name = "test"
	}
	// The script is handed the options, as variables.
	for _, set := range s.understood(commandOption, s.optionEntries(s.Command, s.at)) {
		if set.meaning != "" {
			s.remember(fact.NPM, set.Entry)
		}
	}
	if registry, ok := s.Last("registry"); ok {
		s.remember(fact.NPM, settings.Entry{Key: "registry", Value: s.word(registry)})
	}
	folder := s.nearest(s.folder, "package.json")
	folders := []string{folder}
	if s.Tool == "npm" && strings.HasPrefix(s.Verb, "run") && !s.Has("member", "all-members") && s.document(folder, "package.json").Get("scripts", name) == nil {
		s.lacksScript()
	}
	if s.Has("member", "all-members") {
		folders = s.members(cmp.Or(s.workspaceOf(folder), folder))
	}
	if s.Verb == name && s.Tool != "npm" {
		s.unknownVerb(folders)
	}
	for _, folder := range folders {
		if s.Has("member") && !slices.ContainsFunc(s.Values("member"), func(w packages.Word) bool { return s.selects(w.Text, folder) }) {
			continue
		}
		s.runScript(folder, "pre"+name, nil)
		s.runScript(folder, name, textsOf(s.Operands[1:]))
		s.runScript(folder, "post"+name, nil)
	}
}

// unknownVerb reads the word that pnpm, yarn or bun takes for a script or a program of the project's,
// unless it is a verb of its own. One that is none of those may be a verb that installs.
func (s *step) unknownVerb(folders []string) {
	name := s.Verb
	isProjects := func(folder string) bool {
		manifest := s.document(folder, "package.json")
		return manifest.Get("scripts", name) != nil || slices.ContainsFunc(s.nodeDependencies(manifest), func(d *document.Value) bool {
			return path.Base(d.Key) == name || slices.Contains(listedFor("programs", d.Key), name)
		})
	}
	switch {
	case slices.ContainsFunc(folders, isProjects) || s.nearest(s.folder, path.Join("node_modules/.bin", name)) != "":
	case packages.IsInstaller(name) && s.Tool != "yarn":
		s.call.Execute(s.Operands[0].Index)
	case s.provided[name] || strings.ContainsAny(name, "./:") || isListed("idle-verbs", name) || isListed("bystanders", name) || isListed("usual-scripts", name):
	case s.Tool == "yarn" && len(s.Operands) > 1 && isListed("idle-verbs", s.Operands[1].Text):
	default:
		s.unresolved(s.at, "the installer is given a verb that is not known, and that is no script of the project")
	}
}

// selects reports whether --workspace or --filter may mean the member in a folder.
func (s *step) selects(selector, folder string) bool {
	isPattern := strings.ContainsAny(selector, "*![{") || strings.Contains(selector, "...")
	return isPattern || strings.HasSuffix(folder, "/"+path.Clean(selector)) || strings.HasSuffix(s.document(folder, "package.json").Get("name").String(), selector)
}
