package scan

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// An install can reach a file without spelling its path: by a pattern, by a package's name, or as the
// settings of a tool. What is reached in such a way is no furniture.

var (
	localDependency = text.Lazy(`"(?:file|link):([^"]+)"|\bpath\s*=\s*["']([^"']+)`)
	importedPackage = text.Lazy(`(?:require\(|from |import\(?)\s*["']((?:@[\w.-]+/)?\w[\w.-]*)`)
	embedDirective  = text.Lazy(`(?m)^\s*//go:embed (.*)`)
	globCall        = text.Lazy("(?i)glob\\w*(?:[\"']\\))?(?:\\.sync)?\\(\\s*[\"'`]([^\"'`]+)")
	computedLoad    = text.Lazy(`(?:[^.\w](?:require|import|exec|eval)|\b(?:run_path|import_module|spec_from_file_location|fork))\(\s*[^"'\s)]`)
)

func (u *uses) exposeImplied(from part, content string, standing fact.Standing) {
	switch f := from.file; {
	case from.recipe != nil, len(f.Recipes) == 0 && f.Language.IsCommands():
		u.exposeOperands(f, content, standing)
	case f.Name() == "package.json", f.Name() == "pyproject.toml":
		for _, m := range localDependency().FindAllStringSubmatch(content, -1) {
			if written := "./" + m[1] + m[2]; !u.exposePath(f, written, standing) {
				u.exposeFolder(f, written, standing)
			}
		}
	case f.Name() == ".npmrc":
		u.exposeNamed(f, content, standing)
	case f.Language == fact.Go && strings.Contains(content, "go:embed"):
		for _, m := range embedDirective().FindAllStringSubmatch(content, -1) {
			for pattern := range strings.FieldsSeq(m[1]) {
				u.exposeMatches(f.Dir(), strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"), standing)
			}
		}
	case f.Language.IsSource() && len(content) < longestHandWritten:
		u.exposeLoaded(f, standing)
	case isDocument(f):
		u.exposeInstallSteps(from, standing)
	}
}

// exposeOperands exposes what the patterns in commands match, and the settings that their programs run untold.
func (u *uses) exposeOperands(f *fact.File, commands string, standing fact.Standing) {
	for line := range strings.Lines(commands) {
		if line = strings.TrimSpace(line); line == "" || isComment(line) {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r > '~' || !isPathByte(byte(r)) && r != '*' }) {
			if !strings.Contains(word, "*") {
				u.expose(u.index.ResolveModule(f, word+".config", moduleEndings...), standing)
			} else if strings.Trim(word, "*./") != "" {
				u.exposeMatches(u.projects.around(f)[0].dir, word, standing)
			}
		}
	}
}

// exposeLoaded exposes the repository's packages that source imports by name, and what it finds by a pattern if it also loads computed paths.
func (u *uses) exposeLoaded(f *fact.File, standing fact.Standing) {
	if len(u.sidePackages) > 0 && f.Language != fact.Python {
		for _, m := range importedPackage().FindAllStringSubmatch(f.Text, -1) {
			if dir, isLocal := u.sidePackages[m[1]]; isLocal {
				u.exposeAll(dir+"/", u.filesUnder(dir+"/"), standing)
			}
		}
	}
	if !u.runsUnseen && standing == fact.Shipped && (text.ContainsAny(f.Text, processLibraries...) || computedLoad().MatchString(f.Text)) {
		u.runsUnseen = true
		u.wakeIdleCode()
	}
	if text.ContainsAny(f.Text, "glob", "Glob") && computedLoad().MatchString(f.Text) {
		for _, m := range globCall().FindAllStringSubmatch(f.Text, -1) {
			u.exposeMatches(u.projects.around(f)[0].dir, "**/"+strings.TrimLeft(m[1], "./"), standing)
		}
	}
}

var processLibraries = []string{"child_process", "worker_threads", "execa", "subprocess", "os.system", "os/exec", "process::", "ProcessBuilder", "getRuntime", "Process.Start"}

// wakeIdleCode is for a target that starts programs or loads computed paths. It may run a test's data by a way that nothing spells.
func (u *uses) wakeIdleCode() {
	for _, f := range u.Files {
		if f.Standing == fact.Idle && f.IsTest() && f.Language.IsCode() {
			u.expose(f, fact.ForContributors)
		}
	}
}

// findSidePackages returns the folders of the npm packages that are not shipped, by their names.
func (c *collector) findSidePackages() map[string]string {
	folders := map[string]string{}
	for _, p := range c.Packages {
		if f := p.At.File; f.Name() == "package.json" && f.Standing != fact.Shipped && !f.IsDependency() {
			folders[p.Name.Text] = f.Dir()
		}
	}
	return folders
}

// mostPatterns bounds the passes over a target's files. Past it, a pattern is taken to match everything.
const mostPatterns = 512

// exposeMatches exposes the files, and the folders, that a pattern matches below dir.
func (u *uses) exposeMatches(dir, pattern string, standing fact.Standing) {
	if u.patterns++; u.patterns > mostPatterns {
		u.exposeAll("**", u.Files, standing)
		return
	}
	pattern = path.Join(dir, pattern)
	for _, f := range u.Files {
		if f.Standing > standing && !f.IsDependency() && (doublestar.MatchUnvalidated(pattern, f.Path) || doublestar.MatchUnvalidated(pattern+"/**", f.Path)) {
			u.expose(f, standing)
		}
	}
}

var (
	forUsers        = text.Lazy(`(?i)install|set ?-?up|quick ?-?start|get(?:ting)? started`)
	forContributors = text.Lazy(`(?i)\bdev|contribut|test`)
	documentLink    = text.Lazy(`\]\(([^)#:\s]+\.mdx?)[)#]`)
)

// exposeInstallSteps follows what a manual asks for under a heading about installing, whatever that is called.
func (u *uses) exposeInstallSteps(from part, standing fact.Standing) {
	f := from.file
	for _, block := range text.Blocks(f.Text) {
		heading := block.Heading.Of(f.Text)
		if heading = heading[:min(len(heading), 80)]; !forUsers().MatchString(heading) || forContributors().MatchString(heading) {
			continue
		}
		u.exposeRecipes(f, askedIn(from, block.Of(f.Text)), standing)
		for _, m := range documentLink().FindAllStringSubmatch(block.Of(f.Text), -1) {
			if guide := u.index.Resolve(f, m[1]); guide != nil && !u.projects.around(guide)[0].is("housekeeping", guide) {
				u.expose(guide, standing)
			}
		}
	}
}
