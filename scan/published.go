package scan

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	startsInstaller = text.Lazy(`\b(npm|pnpm|yarn|bun|run-[sp])\b`)
	namesInstaller  = text.Lazy(`\bonly-allow \w+`)
)

// retireIdleHooks makes ordinary scripts of those that npm does not run for a package from
// a registry or a tarball: prepare and its kin, and those of the templates and examples that it holds.
// They stay hooks in a package that could install one of its own folders.
func (c *collector) retireIdleHooks() {
	isIdle := func(h *fact.Hook) bool {
		if h == nil || h.Trigger != fact.AtInstall {
			return false
		}
		f := h.Command.At.File
		return f.Dir() != "." || f.Name() == "package.json" && !manifest.RunsOnInstall(h.Event)
	}
	reinstalls := func(h *fact.Hook) bool {
		return h.Trigger == fact.AtInstall && !isIdle(h) && h.Event != "binding.gyp" && startsInstaller().MatchString(namesInstaller().ReplaceAllString(h.Command.Text, ""))
	}
	isOwnFolder := func(q fact.Requirement) bool {
		return q.Use == fact.Depended && q.At.File.Dir() == "." && (!q.InRegistry() || strings.HasPrefix(q.Version, ".") || text.ContainsAny(q.Version, "file:", "link:"))
	}
	if !c.fromNPM || slices.ContainsFunc(c.Hooks, reinstalls) || slices.ContainsFunc(c.Requirements, isOwnFolder) {
		return
	}
	// A build takes in the targets of other folders.
	builds := slices.ContainsFunc(c.Hooks, func(h *fact.Hook) bool { return h.Event == "binding.gyp" && !isIdle(h) })
	isRetired := func(h *fact.Hook) bool { return isIdle(h) && (!builds || h.Event != "binding.gyp") }
	retire := func(context *fact.Context) {
		if isRetired(context.Hook) {
			context.Trigger, context.Hook = fact.InScript, nil
		}
	}
	for i := range c.Code {
		retire(&c.Code[i].Context)
	}
	for i := range c.References {
		retire(&c.References[i].Context)
	}
	c.Hooks = slices.DeleteFunc(c.Hooks, isRetired)
}

// isDistribution reports whether the target is a Python release, or an archive of code that no manifest explains.
func (c *collector) isDistribution() bool {
	return c.Registry == fact.PyPI || c.Packaging.Archive != "" && !slices.ContainsFunc(c.Bundles, func(b fact.Bundle) bool { return b.Kind == fact.SkillBundle })
}

// hookSetupScript has a distribution's setup.py run at install, as pip does, whether or not it calls setup().
func (c *collector) hookSetupScript() {
	for _, f := range c.index.Named("setup.py") {
		if f.Dir() == "." && c.isDistribution() && !slices.ContainsFunc(c.Hooks, func(h *fact.Hook) bool { return h.Command.At.File == f }) {
			hook := &fact.Hook{Event: "setup.py", Command: fact.Snippet{Text: f.Path, At: f.Whole()}, Trigger: fact.AtInstall}
			c.Hooks = append(c.Hooks, hook)
			c.References = append(c.References, fact.Reference{From: f.Whole(), Path: "/" + f.Path, Runs: true, Context: fact.Context{Trigger: fact.AtInstall, Entry: f, Hook: hook}})
		}
	}
}

// isLoneModule reports whether a distribution installs a Python file by itself. Where a package lies
// beside it, such a file is more likely a contributor's script, and so is one that says it is a program.
func (c *collector) isLoneModule(f *fact.File) bool {
	return f.Language == fact.Python && (f.Dir() == "." || f.Dir() == "src") && c.isDistribution() && len(c.index.Named("__init__.py")) == 0 &&
		!slices.Contains([]string{"setup.py", "noxfile.py"}, f.Name()) && !strings.Contains(f.Text, "__main__")
}

func (c *collector) noteUnasked() {
	c.RunUnasked = map[*fact.File]bool{}
	for f, runner := range c.runBy {
		c.RunUnasked[f] = runner.Trigger.Unasked()
	}
}
