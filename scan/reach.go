package scan

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source"
	"github.com/vetgate/vetgate/scan/text"
)

// A link is a reference that leads to a file of the target.
type link struct {
	fact.Reference
	to *fact.File
}

func (l link) counts() bool { return !l.InProse || l.From.File.Audience == fact.ForAgent }

// followReferences works out what the links between files imply: which files a
// model reads, which belong to a bundle, and what sets each script off.
func (c *collector) followReferences() {
	c.markAudience()
	c.markServedFolders()
	links := map[*fact.File][]link{}
	for _, r := range c.References {
		if to := c.resolve(r); to != nil {
			links[r.From.File] = append(links[r.From.File], link{r, to})
		}
	}
	c.spreadUse(links)
	c.spreadTriggers(links)
	c.takeListsAsSteps(links)
}

// takeListsAsSteps undoes what a key said of the commands in a file of data, if an agent is sent
// there for what to do, or it is read by code that runs something unknown.
func (c *collector) takeListsAsSteps(links map[*fact.File][]link) {
	isOrdered, runsUnknown := map[*fact.File]bool{}, map[*fact.File]bool{}
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Executes() && fact.IsUnknown(e.Object) && !e.At.File.IsTest() {
			runsUnknown[e.At.File] = true
		}
	}
	for _, from := range links {
		for _, l := range from {
			if l.counts() && !l.to.Language.IsCode() && !isDocument(l.to) && (runsUnknown[l.From.File] && !l.InProse || l.InProse && holdsOrders(l.From)) {
				isOrdered[l.to] = true
			}
		}
	}
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Trigger == fact.Mentioned && isOrdered[e.At.File] {
			e.Trigger = fact.Documented
		}
	}
}

// resolve also finds the source of an entry point that has not been built.
func (c *collector) resolve(r fact.Reference) *fact.File {
	stem := strings.TrimSuffix(strings.TrimSuffix(r.Path, ".js"), ".py")
	for _, candidate := range []string{r.Path, stem + ".ts", stem + ".js", stem + "/__main__.py", stem + "/__init__.py"} {
		if f := c.index.Resolve(r.From.File, candidate); f != nil {
			return f
		}
	}
	return nil
}

// markAudience marks the files that a client hands to a model: rules files, and
// all that lies in a skill or a plugin.
func (c *collector) markAudience() {
	roots, rulesFiles := map[string]bool{}, clients.All().Words("rules")
	for _, b := range c.Bundles {
		roots[b.Root] = roots[b.Root] || b.Kind == fact.SkillBundle
	}
	for _, f := range c.Files {
		isRules := slices.Contains(rulesFiles, f.Name()) || text.ContainsAny(f.Name(), ".prompt.md", ".instructions.md", ".agent.md") ||
			isDocument(f) && (f.InFolder(rulesFiles...) || f.InFolder("rules", "steering", "commands", "agents", "workflows", "prompts")) && !f.InFolder("docs")
		if f.IsDependency() {
			continue
		}
		if isRules || c.Loose && isDocument(f) && !strings.HasPrefix(f.Name(), "readme") || underAny(f, roots) && (isDocument(f) || !f.IsTest()) {
			f.Audience = fact.ForAgent
		}
		if isRules && !c.Owned[f] && strings.HasPrefix(f.Path, ".") || slices.Contains(rulesFiles, f.Name()) && !c.Owned[f] && len(c.Bundles) > 0 {
			c.Owned[f] = true
		}
	}
}

var (
	folderListing = text.Lazy(`\b(?:readdir(?:Sync)?|listdir|iterdir|r?glob)\(`)
	quotedPath    = text.Lazy(`["']([\w./-]+)["']`)
)

// markServedFolders takes a model to read the documents in a folder that a server names beside itself, if it lists folders.
func (c *collector) markServedFolders() {
	marked := map[string]bool{}
	for _, f := range c.Files {
		if len(c.hits[f][text.TopicRegistry]) == 0 || !f.Language.IsSource() || f.IsTest() || f.IsDependency() || len(f.Text) > longestHandWritten || !folderListing().MatchString(f.Text) {
			continue
		}
		for line := range strings.Lines(f.Text) {
			if !text.ContainsAny(line, ownFolder...) {
				continue
			}
			for _, m := range quotedPath().FindAllStringSubmatch(line, -1) {
				folder := c.folderNamed(f, m[1])
				if folder == "" || marked[folder] {
					continue
				}
				marked[folder] = true
				for _, served := range c.filesUnder(folder) {
					if isDocument(served) && !served.IsDependency() {
						served.Audience = fact.ForAgent
					}
				}
			}
		}
	}
}

// spreadUse follows links out of the bundles. A file that one refers to belongs
// to it, and reaches a model if the file that names it does.
func (c *collector) spreadUse(links map[*fact.File][]link) {
	c.used = map[*fact.File]bool{}
	queue := slices.DeleteFunc(slices.Clone(c.Files), func(f *fact.File) bool { return !c.Owned[f] || f.IsTest() && f.Audience != fact.ForAgent })
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, l := range links[from] {
			if !l.counts() {
				continue
			}
			reachesModel := !l.Runs && !l.to.Language.IsCode() && (from.Audience == fact.ForAgent || from.Language.IsSource()) && l.to.Name() != "readme.md"
			if !c.Owned[l.to] || l.to.IsTest() && !c.used[l.to] || reachesModel && l.to.Audience != fact.ForAgent {
				queue = append(queue, l.to)
			}
			c.Owned[l.to], c.used[l.to] = true, true
			if reachesModel {
				l.to.Audience = fact.ForAgent
			}
		}
	}
	for i := range c.Passages {
		p := &c.Passages[i]
		p.Inert = p.Inert && !c.used[p.At.File]
	}
}

// spreadTriggers gives the top level of each file the most eager trigger of
// anything that runs it. Left to itself a file is a script, run on request.
func (c *collector) spreadTriggers(links map[*fact.File][]link) {
	c.runBy = map[*fact.File]fact.Context{}
	// What a file's top level sets off, even by way of another file's function, runs when that file does.
	started := map[*fact.File][]*fact.File{}
	isTopLevel := func(l link) bool { return l.Context.Trigger == fact.AtImport && l.Context.Entry != nil }
	for _, f := range c.Files {
		for _, l := range links[f] {
			if l.Runs && isTopLevel(l) {
				started[l.Context.Entry] = append(started[l.Context.Entry], l.to)
			}
		}
	}
	var raise func(f *fact.File, context fact.Context)
	raise = func(f *fact.File, context fact.Context) {
		if current, ok := c.runBy[f]; ok && current.Trigger >= context.Trigger {
			return
		}
		c.runBy[f] = context
		for _, to := range started[f] {
			raise(to, context)
		}
		for _, l := range links[f] {
			if l.Runs && runsRecipes(f, context) && l.Context.Entry == f {
				raise(l.to, context)
			}
		}
	}
	imported := c.importedFiles()
	for _, f := range c.Files {
		if imported[f] {
			raise(f, fact.Context{Trigger: fact.AtImport})
		}
		for _, l := range links[f] {
			if l.Runs && isTopLevel(l) {
				raise(l.to, fact.Context{Trigger: fact.InScript})
			} else if l.Runs && l.counts() && l.Context.Trigger != fact.Mentioned {
				raise(l.to, fact.Context{Trigger: max(l.Context.Trigger, fact.InScript), Tool: l.Context.Tool, Hook: l.Context.Hook})
			}
		}
	}
	c.readRunDeclarations()
	for i := range c.Effects {
		e := &c.Effects[i]
		c.settle(&e.Context)
		// A test hands the target's own code paths and commands for it to refuse.
		byTest := e.Trigger == fact.InScript && e.Whose == fact.Own && e.Entry.IsTest() && !c.used[e.Entry]
		if byTest && (!e.At.File.IsTest() || isInScratchFolder(e)) && e.Input(fact.Download, fact.Peer, fact.Decoded, fact.Environment) == nil {
			e.Trigger = fact.Mentioned
		}
	}
	for i := range c.Requirements {
		c.settle(&c.Requirements[i].Context)
	}
}

var scratchFolder = text.Lazy(`\b(tmp_path|tmpdir|mkdtemp|mkdtempSync|TemporaryDirectory|TempDir|mktemp)\b`)

// isInScratchFolder reports whether a test reads or writes a file in a temporary folder, which stands in for the user's own.
func isInScratchFolder(e *fact.Effect) bool {
	const reach = 2000
	return (e.Kind == fact.Write || e.Kind == fact.Read) && fact.StartsUnknown(e.Object) && !strings.Contains(e.Content, "://") &&
		scratchFolder().MatchString(e.At.File.Text[max(e.At.Start-reach, 0):e.At.End])
}

// importedFiles returns those whose top level runs as soon as the target is put
// to use: a server's own code, and the entry modules of a package from a registry.
func (c *collector) importedFiles() map[*fact.File]bool {
	imported := map[*fact.File]bool{}
	isLibrary := false
	for _, p := range c.Packages {
		if dir := p.At.File.Dir(); c.Registry != "" && p.Ecosystem == c.Registry && (dir == "." || strings.HasSuffix(dir, ".dist-info")) {
			isLibrary = fingerprints.IsLibrary(p.Ecosystem, p.Name.Text)
			for _, module := range p.Modules {
				imported[c.index.ResolveModule(p.At.File, "./"+module, "", ".js", "/index.js")] = true
			}
		}
	}
	for _, f := range c.Files {
		mayServe := len(c.hits[f][text.TopicRegistry]) > 0 && !isLibrary
		isModule := c.Registry != fact.NPM && (c.isTopModule(f) || c.isLoneModule(f))
		if (mayServe || isModule) && f.Language.IsSource() && !f.IsTest() && f.Audience != fact.ForAgent && !f.IsDependency() {
			imported[f] = true
		}
	}
	return imported
}

// isTopModule reports whether a file is that of a Python package inside no other, or a module at a wheel's root.
func (c *collector) isTopModule(f *fact.File) bool {
	if f.Name() == "__init__.py" {
		return f.Dir() == "." || c.index.ResolveModule(f, "../__init__", ".py") == nil
	}
	return f.Dir() == "." && slices.ContainsFunc(c.index.Named("metadata"), func(f *fact.File) bool { return strings.HasSuffix(f.Dir(), ".dist-info") })
}

// readRunDeclarations queues the files that were passed over for holding only
// types, and that something runs all the same.
func (c *collector) readRunDeclarations() {
	for _, f := range c.Files {
		if context, isRun := c.runBy[f]; isRun && !c.Deep && source.IsDeclaration(f) {
			context.Entry = f
			c.Code = append(c.Code, fact.Code{Snippet: f.Snippet(), Language: f.Language, Context: context})
		}
	}
}

// settle replaces the trigger that a context was given before it was known what
// runs its file.
func (c *collector) settle(s *fact.Context) {
	if s.Entry == nil {
		return
	}
	runner, isRun := c.runBy[s.Entry]
	switch {
	case s.Whose == fact.Furniture && c.used[s.Entry]:
		s.Whose = fact.Own
	case s.Whose == fact.Dependency && runner.Trigger == fact.AtInstall && s.Entry.IsDependency(),
		s.Trigger == fact.InScript && runner.Trigger == fact.AtInstall && s.Entry.Name() == "setup.py":
		s.Trigger, s.Whose, s.Hook = runner.Trigger, fact.Own, runner.Hook
	case s.Trigger == fact.Documented && runsRecipes(s.Entry, runner):
		s.Trigger, s.Whose, s.Hook = runner.Trigger, fact.Own, runner.Hook
	case s.Trigger != fact.AtImport:
	case isRun:
		s.Trigger, s.Tool, s.Hook = runner.Trigger, runner.Tool, runner.Hook
	case s.Entry.Language == fact.Dockerfile:
		s.Trigger = fact.Documented
	default:
		s.Trigger = fact.InScript
	}
}

// runsRecipes reports whether a hook or an install script has a build tool read a file. Nobody then chooses among its recipes.
func runsRecipes(f *fact.File, runner fact.Context) bool {
	return runner.Hook != nil && (f.Language == fact.Make || f.Language == fact.Just)
}
