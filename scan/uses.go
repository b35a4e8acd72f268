package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/source"
	"github.com/vetgate/vetgate/scan/text"
)

// uses hands each file's standing on to whatever it runs, imports or names.
// Parsed references are not enough, since code that holds nothing notable is
// never parsed, so it also goes by the paths that the text spells.
type uses struct {
	*collector
	projects projects
	// references are by the file, or the recipe, that holds them.
	references map[part][]fact.Reference
	recipes    map[recipeKey][]*fact.Recipe
	// goPackages are by their folders.
	goPackages map[string][]*fact.File
	// sidePackages holds the folders of the packages that started out as furniture, by name.
	sidePackages map[string]string
	// patterns counts those that have been matched against the files.
	patterns int
	// runsUnseen is set once shipped code is known to start programs, or to load computed paths.
	runsUnseen bool
	// groups holds the standing that a folder or a Go package has been given as a whole.
	groups map[string]fact.Standing
	queue  []part
	// shipsSkill is unset where the only skills are those of a contributor's agent.
	shipsSkill bool
}

// A part is a recipe, or the rest of a file.
type part struct {
	file   *fact.File
	recipe *fact.Recipe
}

type recipeKey struct{ dir, name string }

func (c *collector) followUses(all projects) {
	u := &uses{
		collector: c, projects: all, references: map[part][]fact.Reference{}, recipes: map[recipeKey][]*fact.Recipe{},
		goPackages: map[string][]*fact.File{}, groups: map[string]fact.Standing{}, sidePackages: c.findSidePackages(),
	}
	for _, f := range c.Files {
		if !f.IsDependency() {
			u.queue = append(u.queue, part{file: f})
			u.addRecipes(f)
		}
		u.shipsSkill = u.shipsSkill || manifest.IsSkill(f) && f.Standing == fact.Shipped
		if f.Language == fact.Go {
			u.goPackages[f.Dir()] = append(u.goPackages[f.Dir()], f)
		}
	}
	for _, r := range c.References {
		if from := (part{r.From.File, r.From.Recipe()}); r.Context.Trigger != fact.Mentioned || r.Context.Entry == nil {
			u.references[from] = append(u.references[from], r)
		}
	}
	u.exposeEntryPoints()
	for ; len(u.queue) > 0; u.queue = u.queue[1:] {
		u.follow(u.queue[0])
	}
}

var recipeText = text.Lazy(`(?m)^@?([\w./-]+)[^:=\n]*:(?:[^=\n].*)?\n(?:(?:[ \t#].*)?\n)*`)

// addRecipes starts those of a file as the contributors', but for the ones that an install or a launch runs.
func (u *uses) addRecipes(f *fact.File) {
	if f.Name() == "package.json" {
		f.Recipes = manifest.Scripts(f)
	} else if f.Language == fact.Make || f.Language == fact.Just {
		for _, m := range recipeText().FindAllStringSubmatchIndex(f.Text+"\n", -1) {
			f.Recipes = append(f.Recipes, fact.Recipe{Name: f.Text[m[2]:m[3]], At: f.Span(m[0], min(m[1], len(f.Text)))})
		}
	}
	for i := range f.Recipes {
		r := &f.Recipes[i]
		if r.Standing = max(f.Standing, fact.ForContributors); f.Language == fact.JSON && manifest.RunsUnasked(r.Name) {
			r.Standing = f.Standing
		}
		key := recipeKey{f.Dir(), r.Name}
		u.recipes[key], u.queue = append(u.recipes[key], r), append(u.queue, part{f, r})
		if byDefault := (recipeKey{dir: f.Dir()}); f.Language != fact.JSON && r.Name[0] != '.' && u.recipes[byDefault] == nil {
			u.recipes[byDefault] = []*fact.Recipe{r}
		}
	}
}

// exposeEntryPoints ships those of each package, and the servers that are not a side project's, or are the only ones.
func (u *uses) exposeEntryPoints() {
	for _, p := range u.Packages {
		for _, entry := range p.EntryPoints {
			if f := p.At.File; !u.exposePath(f, "./"+entry, f.Standing) {
				u.exposeFolder(f, strings.Split(entry, "*")[0], f.Standing)
			}
		}
	}
	var servers, sideServers []*fact.File
	for _, d := range u.Definitions {
		switch f := d.At.File; {
		case d.Unlisted:
		case f.Standing != fact.Shipped && (f.Language == fact.Go || u.projects.around(f)[0].isCustomary(f)):
			sideServers = append(sideServers, f)
		default:
			servers = append(servers, f)
		}
	}
	if servers == nil {
		servers = sideServers
	}
	for _, f := range servers {
		u.expose(f, fact.Shipped)
	}
}

func (u *uses) expose(f *fact.File, standing fact.Standing) {
	if f == nil || f.Standing <= standing || f.IsDependency() && standing != fact.Shipped {
		return
	}
	f.Standing, u.queue = standing, append(u.queue, part{file: f})
	for i := range f.Recipes {
		if r := &f.Recipes[i]; f.Language == fact.JSON && manifest.RunsUnasked(r.Name) {
			u.exposeRecipe(r, standing)
		}
	}
	for _, member := range u.filesUnder(f.Path + fact.ArchiveSeparator) {
		u.expose(member, standing)
	}
	if f.Language == fact.Go { // a package is built whole
		u.exposeAll(f.Dir(), u.goPackages[f.Dir()], standing)
	}
	if f.Language == fact.Python {
		u.expose(u.index.ResolveModule(f, "./__init__", ".py"), standing)
	}
}

func (u *uses) exposeRecipe(r *fact.Recipe, standing fact.Standing) {
	if standing < r.Standing {
		r.Standing, u.queue = standing, append(u.queue, part{r.At.File, r})
		u.expose(r.At.File, standing)
	}
}

func (u *uses) follow(from part) {
	f, standing, content := from.file, from.file.Standing, from.file.Text
	if r := from.recipe; r != nil {
		standing, content = r.Standing, f.Text[r.At.Start:r.At.End]
	}
	isManual, home := isDocument(f) && f.Audience != fact.ForAgent, u.projects.around(f)[0]
	switch {
	case isManual && !home.is("manuals", f):
		standing = max(standing, fact.ForContributors)
	case isDocument(f) && home.is("housekeeping", f) && (!f.SingledOut || !u.shipsSkill) && !home.isPlugin:
		standing = max(standing, fact.LoadedInClone)
	}
	for _, r := range u.references[from] {
		switch to := u.resolve(r); {
		case r.Configures:
			for _, component := range u.componentFiles(r) {
				u.expose(component, standing)
			}
		case standing == fact.LoadedInClone && r.InProse && r.As == "" && to != nil && !isDocument(to):
			u.expose(to, fact.ForContributors) // notes for a contributor's agent name much of the tree
		case r.Runs, !isManual && standing < fact.ForContributors:
			u.expose(to, standing)
		case isManual:
			u.expose(to, max(standing, fact.ForContributors))
		}
	}
	if standing >= fact.ForContributors {
		return
	}
	u.exposeImplied(from, content, standing)
	isWhole := len(f.Recipes) == 0
	if from.recipe != nil || isWhole && (f.Language.IsCode() || home.is("launchers", f)) {
		u.exposeNamed(f, content, standing)
	}
	if from.recipe != nil || isWhole && (isDocument(f) || f.Language.IsCommands()) {
		u.exposeAsked(from, content, standing)
	}
}

var recipeCall = text.Lazy("(?m)(?:^|[`;&|(@]|\\$ |RUN |sudo )[ \t]*(?:make|MAKE[)}]|just|npm|pnpm|yarn|bun)((?:[ \t]+[\\w:.=/-]+)+|[ \t]*(?:$|[`;&]))")

// askedIn returns the names by which a text may ask for recipes. The default one's is empty.
func askedIn(from part, content string) (names []string) {
	if from.recipe != nil { // a rule's prerequisites, or all of an npm script
		head, _, _ := strings.Cut(content, "\n")
		names = strings.FieldsFunc(head, func(r rune) bool { return r > '~' || !isPathByte(byte(r)) && r != ':' })
	}
	for _, call := range recipeCall().FindAllStringSubmatch(content, -1) {
		if words := strings.Fields(strings.TrimRight(call[1], "`;&")); len(words) > 0 {
			names = append(names, words...)
		} else if text.ContainsAny(call[0], "make", "MAKE", "just") {
			names = append(names, "")
		}
	}
	return names
}

func (u *uses) exposeAsked(from part, content string, standing fact.Standing) {
	names := askedIn(from, content)
	if isDocument(from.file) {
		names = slices.DeleteFunc(names, func(name string) bool {
			return slices.ContainsFunc(layouts()["chores"], func(chore string) bool { return strings.HasPrefix(name, chore) })
		})
	}
	u.exposeRecipes(from.file, names, standing)
}

func (u *uses) exposeRecipes(from *fact.File, names []string, standing fact.Standing) {
	for _, name := range names {
		for _, p := range u.projects.around(from) {
			for _, r := range slices.Concat(u.recipes[recipeKey{p.dir, name}], u.recipes[recipeKey{p.dir, "pre" + name}], u.recipes[recipeKey{p.dir, "post" + name}]) {
				u.exposeRecipe(r, standing)
			}
		}
	}
}

var (
	pythonImport = text.Lazy(`(?m)(?:^|[;:])[ \t]*(?:from +([\w.]+) +)?import +(?:\(([^)]*)|([\w.*, ]+))`)
	ownFolder    = []string{"__dirname", "__file__", "import.meta", `".."`, `'..'`, "go:embed"}
)

// A longer file is a bundle, whose libraries name folders of their own.
const longestHandWritten = 256 << 10

// exposeNamed exposes the files and folders whose paths code spells. In source, only a string does that.
func (u *uses) exposeNamed(f *fact.File, content string, standing fact.Standing) {
	if f.Language == fact.Python {
		for _, stem := range importedModules(content) {
			u.expose(u.index.ResolveModule(f, stem, ".py", "/__init__.py"), standing)
		}
	}
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if line == "" || isComment(line) && !strings.HasPrefix(line, "//go:embed") {
			continue
		}
		isFromOwnFolder := text.ContainsAny(line[:min(len(line), 300)], ownFolder...)
		for end := 0; end < len(line); end++ {
			start := end
			for end < len(line) && isPathByte(line[end]) {
				end++
			}
			word := line[start:end]
			isString := start > 0 && strings.IndexByte("\"'`}", line[start-1]) >= 0
			switch {
			case strings.Trim(word, "./") == "", f.Language.IsSource() && !isString && line[0] != '/':
			case f.Language == fact.Go && u.exposeGoPackage(f, word, standing):
			case isFromOwnFolder, strings.ContainsAny(word, "./"):
				mayBeFolder := isFromOwnFolder || !f.Language.IsSource() || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../")
				if !u.exposePath(f, word, standing) && mayBeFolder && len(f.Text) < longestHandWritten {
					u.exposeFolder(f, word, standing)
				}
			}
		}
	}
}

// importedModules returns the paths, without endings, that Python's import statements may load, with the packages above them.
func importedModules(code string) (stems []string) {
	const longestName = 256
	for _, m := range pythonImport().FindAllStringSubmatch(importLines(code), -1) {
		for name := range strings.FieldsFuncSeq(m[2]+m[3], func(r rune) bool { return r == ',' || r <= ' ' }) {
			module := name
			if m[1] != "" {
				module = strings.TrimSuffix(m[1][:min(len(m[1]), longestName)], ".") + "." + name
			}
			for stem := source.PythonStem(module[:min(len(module), longestName)]); strings.Trim(stem, "./") != ""; stem = stem[:max(strings.LastIndexByte(stem, '/'), 0)] {
				stems = append(stems, stem)
			}
		}
	}
	if text.ContainsAny(code, "import_module(", "__import__(") {
		for _, m := range pythonImportCall().FindAllStringSubmatch(code, -1) {
			stems = append(stems, importedModules("import "+m[1])...)
		}
	}
	return stems
}

var pythonImportCall = text.Lazy(`(?:import_module|__import__)\(\s*["']([\w.]+)`)

// importLines keeps the lines that may be part of an import, so that the pattern need not go over the rest.
func importLines(code string) string {
	var kept strings.Builder
	inList := false
	for line := range strings.Lines(code) {
		if inList || strings.Contains(line, "import ") {
			kept.WriteString(line)
			inList = strings.LastIndexByte(line, '(') > strings.LastIndexByte(line, ')') || inList && !strings.Contains(line, ")")
		}
	}
	return kept.String()
}

// exposeGoPackage reports whether an import path ends in the folder of one of the target's packages.
func (u *uses) exposeGoPackage(f *fact.File, imported string, standing fact.Standing) (found bool) {
	const deepest = 32
	if !strings.Contains(imported, "/") || strings.Count(imported, "/") > deepest {
		return false
	}
	for _, p := range u.projects.around(f) {
		for _, rest, more := strings.Cut(imported, "/"); more; _, rest, more = strings.Cut(rest, "/") {
			if dir := path.Join(p.dir, rest); u.goPackages[dir] != nil {
				u.exposeAll(dir, u.goPackages[dir], standing)
				found = true
			}
		}
	}
	return found
}

var moduleEndings = []string{"", ".js", ".ts", ".mjs", ".cjs", ".tsx", ".py", "/index.js", "/index.ts", "/__init__.py"}

// exposePath reports whether there is a file at a path, or the source of one.
func (u *uses) exposePath(from *fact.File, written string, standing fact.Standing) bool {
	named := u.index.Resolve(from, written)
	if named == nil || !isSameFile(written, from, named) {
		named = u.index.ResolveModule(from, strings.TrimSuffix(strings.TrimLeft(written, "/"), ".js"), moduleEndings...)
	}
	u.expose(named, standing)
	return named != nil
}

func (u *uses) exposeFolder(from *fact.File, written string, standing fact.Standing) {
	if folder := u.folderNamed(from, written); folder != "" {
		u.exposeAll(folder, u.filesUnder(folder), standing)
	}
}

// folderNamed takes a path to start at the file's own folder, or at any above it. It returns the folder with a final slash, or nothing.
func (c *collector) folderNamed(from *fact.File, written string) string {
	for dir := from.Dir(); ; dir = path.Dir(dir) {
		if folder := path.Join(dir, written); len(c.filesUnder(folder+"/")) > 0 && !from.Under(folder) {
			return folder + "/"
		}
		if dir == "." {
			return ""
		}
	}
}

// exposeAll goes through a group of files only once for each standing.
func (u *uses) exposeAll(group string, files []*fact.File, standing fact.Standing) {
	if given, ok := u.groups[group]; ok && given <= standing {
		return
	}
	u.groups[group] = standing
	for _, f := range files {
		if !strings.HasSuffix(f.Path, "_test.go") && !f.IsDependency() {
			u.expose(f, standing)
		}
	}
}
