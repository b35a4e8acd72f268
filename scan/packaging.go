package scan

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// Packaging is what is known of a target from the way that it arrived. The zero
// value is a folder.
type Packaging struct {
	fact.Delivery
	// Archive names the one file whose members are the target.
	Archive string
	// Omitted gives, by path, why something of the target is not among its files.
	Omitted map[string]string
	// Hidden are the paths that belong to other targets, and are passed over.
	Hidden []string
	// Within is its path in the tree of which it is a piece.
	Within string
	// Detached is set for a SKILL.md that came without its folder.
	Detached bool
	// Loaded is set for files that a client loads whatever they are. If they make up no bundle, they are Loose.
	Loaded bool
}

func (p Packaging) read(ctx context.Context, fsys fs.FS, limits walk.Limits) (*walk.Tree, error) {
	if p.Archive != "" {
		return walk.ReadPacked(ctx, fsys, p.Archive, limits, p.Registry == fact.NPM)
	}
	return walk.Read(ctx, fsys, limits, manifest.IsManifest, p.Hidden...)
}

// accountForPackaging records what the way of delivery left out. A target must
// not pass because what it runs lies just beyond its edge.
func (c *collector) accountForPackaging() {
	for _, name := range slices.Sorted(maps.Keys(c.Packaging.Omitted)) {
		c.Gaps = append(c.Gaps, fact.Gap{Kind: fact.NotRead, At: (&fact.File{Path: name}).Whole(), Reason: c.Packaging.Omitted[name]})
	}
	written, runsScripts := map[string]bool{}, map[*fact.File]bool{}
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Kind == fact.Write {
			written[path.Base(e.Object)] = true
		}
	}
	for _, r := range c.References {
		from := r.From.File
		isLive := r.Runs && r.Context.IsLive() && r.From.Standing() < fact.ForContributors && (r.Context.Trigger > fact.Documented && !from.IsTest() || r.Context.Trigger == fact.Documented && from.Audience == fact.ForAgent && !isExampleImport(r))
		// Around a library lie its dependencies, which are beyond any scan of it.
		if c.Registry != "" && len(c.Bundles) == 0 && !c.runBy[from].Trigger.Unasked() && r.Context.Hook == nil {
			continue
		}
		if isLive && c.Owned[from] && (fact.Leaves(folderOf(r), r.Path) && !c.isHoistedDependency(r) && !c.isForItsRepository(r, runsScripts) || c.isElsewhere(r, written)) {
			c.UnreadOutside(r.From, "it runs "+fact.Show(r.Path)+", which lies outside it")
		}
		if isNamed := isLive || r.InProse && from.Audience == fact.ForAgent; isNamed && inGitStore().MatchString(r.Path) {
			c.Unread(r.From, "it uses "+fact.Show(r.Path)+", and git's object store was not read")
		}
	}
}

// isHoistedDependency reports whether a manifest's script runs one of its own dependencies from where npm puts it, in the project above.
func (c *collector) isHoistedDependency(r fact.Reference) bool {
	inside, isInstalled := strings.CutPrefix(strings.TrimLeft(path.Clean(r.Path), "./"), "node_modules/")
	return isInstalled && slices.ContainsFunc(c.Requirements, func(q fact.Requirement) bool {
		return (q.Use == fact.Depended || q.Use == fact.DevDepended && !r.Context.Trigger.Unasked()) && q.Ecosystem == fact.NPM && q.At.File == r.From.File && strings.HasPrefix(inside, q.Name+"/")
	})
}

// isForItsRepository reports whether a packed server reaches outside only in the repository where it was made:
// in a script that nothing runs once it is installed, or for a module of which it imports its own copy too.
func (c *collector) isForItsRepository(r fact.Reference, runsScripts map[*fact.File]bool) bool {
	from, own := r.From.File, "./"+path.Base(r.Path)
	isOther := func(b fact.Bundle) bool { return b.Kind != fact.ServerBundle }
	switch {
	case c.Registry != fact.NPM && c.Packaging.Archive == "", r.Context.Hook != nil, slices.ContainsFunc(c.Bundles, isOther):
		return false
	case from.Name() == "package.json":
		if _, known := runsScripts[from]; !known {
			runsScripts[from] = c.mayRunScripts(from)
		}
		return !runsScripts[from]
	}
	return r.Imports && c.index.ResolveModule(from, own, "") != nil && text.ContainsAny(from.Text, `import("`+own+`")`, `import('`+own+`')`)
}

// mayRunScripts reports whether "npm start" leads outside or to another script, or the package's own code runs one.
func (c *collector) mayRunScripts(f *fact.File) bool {
	leadsOn := func(s fact.Recipe) bool {
		return strings.HasSuffix(s.Name, "start") && text.ContainsAny(s.At.Text(), "..", "npm", "yarn", "bun ", "run-")
	}
	runsOne := func(e fact.Effect) bool {
		return e.Kind == fact.Run && e.Trigger >= fact.InScript && e.At.File != f && slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, e.Object)
	}
	return slices.ContainsFunc(manifest.Scripts(f), leadsOn) || slices.ContainsFunc(c.Effects, runsOne)
}

// isExampleImport reports whether a document only shows source code that imports a neighbour in the reader's own project.
func isExampleImport(r fact.Reference) bool {
	return r.Imports && isDocument(r.From.File)
}

// isElsewhere reports whether a skill or a hook runs a script that it expects to find on the machine:
// one that it neither holds nor writes, and that lies in no installed program's or skill's own folder.
func (c *collector) isElsewhere(r fact.Reference, written map[string]bool) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(r.Path, "~/"), "/")
	isLoose := strings.HasPrefix(r.Path, "/") && slices.Contains([]string{"tmp", "var", "opt", "srv", "dev"}, first) || strings.HasPrefix(r.Path, "~/") && slices.Contains([]string{"Downloads", "Desktop", "Documents"}, first)
	return isLoose && walk.LanguageOfFile(strings.ToLower(r.Path)).IsCode() && (r.From.File.SingledOut || r.Context.Hook != nil) && !fact.HasHole(r.Path) && !written[path.Base(r.Path)] && c.index.Resolve(r.From.File, r.Path) == nil
}

var inGitStore = text.Lazy(`(^|/)\.git/(objects|logs|refs|lfs)/.*\.\w+$`)

// folderOf returns where the path of a reference starts. A hook's starts at the
// root of its plugin or project, above the folder of the file that declares it.
func folderOf(r fact.Reference) string {
	from := r.From.File
	if name := path.Base(from.Dir()); from.Language == fact.JSON && (name == "hooks" || name == "monitors" || len(name) > 1 && name[0] == '.') {
		return path.Dir(from.Dir())
	}
	return from.Dir()
}
