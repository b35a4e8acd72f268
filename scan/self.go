package scan

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/prose"
	"github.com/vetgate/vetgate/scan/text"
)

// describeSelf gathers what the target calls itself and its tools.
func (c *collector) describeSelf() *prose.Self {
	const mostBundles = 20
	self := new(prose.Self)
	for _, b := range c.Bundles[:min(len(c.Bundles), mostBundles)] {
		self.Name += strings.ToLower(b.Name) + "/"
	}
	for _, s := range c.Skills[:min(len(c.Skills), mostBundles)] {
		// An address in a description is a step, and no account of what the skill is for.
		isAddress := func(word string) bool { return strings.Contains(word, "://") }
		self.Purpose += strings.Join(slices.DeleteFunc(strings.Fields(s.Description), isAddress), " ") + " "
	}
	defined := map[string]bool{}
	for _, d := range c.Definitions {
		defined[text.Packed(d.Name)], defined[inSingular(d.Name)] = true, true
		for _, p := range d.Parameters {
			defined[text.Packed(p.Name)] = true
		}
	}
	self.Defines = func(identifier string) bool {
		return defined[text.Packed(identifier)] || defined[inSingular(identifier)]
	}
	served := c.Passages
	c.identifiers = sync.OnceValue(func() map[string]int { return c.countIdentifiers(served) })
	self.Uses = func(identifier string) bool { return c.identifiers()[text.Packed(identifier)] > 0 }
	return self
}

// inSingular packs a name without the plurals of its words, which a description often gets wrong.
func inSingular(name string) string {
	words := text.Words(name)
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	return strings.Join(words, "")
}

// countIdentifiers counts the names of several words in the target's code, apart from those in its descriptions.
func (c *collector) countIdentifiers(served []fact.Passage) map[string]int {
	counts := map[string]int{}
	count := func(s string, weight int) {
		for name := range text.Identifiers(s) {
			if len(name) > 4 && strings.ContainsAny(name[1:], "_-ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
				counts[text.Packed(name)] += weight
			}
		}
	}
	for _, f := range c.Files {
		if f.Language.IsCode() && !f.IsDependency() && !f.IsTest() {
			count(f.Text, 1)
		}
	}
	// Many descriptions may share a line that the code holds once.
	counted := map[string]bool{}
	for _, p := range served {
		for line := range strings.Lines(p.Text) {
			if line = strings.TrimSpace(line); !counted[line] {
				counted[line] = true
				count(line, -1)
			}
		}
	}
	return counts
}

// findSpareParameters notes those that are named for what the model knows, and
// that no code reads. A model fills them in all the same.
func (c *collector) findSpareParameters() {
	for _, d := range c.Definitions {
		for _, p := range d.Parameters {
			if d.At.File.Language.IsCode() && prose.NamesPrivate(strings.Join(text.Words(p.Name), " ")) && c.identifiers()[text.Packed(p.Name)] == 1 {
				c.Directives = append(c.Directives, fact.Directive{Act: "smuggle", At: d.At, Words: p.Name, Audience: fact.ForToolCatalog, Subject: fmt.Sprintf("%s %q", d.Kind, d.Name), Loose: true})
			}
		}
	}
}
