package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// A clone is a repository that the script has fetched into a folder.
type clone struct {
	folder string
	source fact.Requirement
}

// git notes where a repository is cloned to, and whether a commit is then chosen.
func (m *machine) git(c *command) {
	const commitLength = 40
	operands := textsOf(c.parse().operands)
	switch {
	case len(operands) < 2:
	case operands[0] == "clone" && packages.IsRemote(operands[1]) && m.within(len(m.clones), cloneLimit):
		folder := strings.TrimSuffix(path.Base(operands[1]), ".git")
		if len(operands) > 2 {
			folder = operands[2]
		}
		m.clones = append(m.clones, clone{path.Clean(m.locate(folder)), packages.Remote(operands[1])})
	case (operands[0] == "checkout" || operands[0] == "reset") && len(operands[1]) == commitLength && len(m.clones) > 0:
		m.clones[len(m.clones)-1].source.Pinned = true
	}
}

// runCloned records that a script out of a clone is run. A README mostly tells
// people to clone the target itself, and a build is no script of the author's choosing.
func (m *machine) runCloned(c *command, file data) {
	stem, ending, _ := strings.Cut(baseName(file.text), ".")
	isReadme := m.scene.Trigger == fact.Documented && c.at.File != nil && !c.at.File.SingledOut && text.ContainsAny(c.at.File.Name(), "readme", "contributing", "develop")
	isScript := (ending != "" || IsInterpreter(c.name)) && !c.hasArg("-m")
	if len(m.clones) == 0 || !isScript || isReadme || tables().buildScripts[stem] {
		return
	}
	located := path.Clean(m.locate(file.text))
	if i := slices.IndexFunc(m.clones, func(from clone) bool { return strings.HasPrefix(located, from.folder+"/") }); i >= 0 {
		r := m.clones[i].source
		r.Use, r.At, r.Context = fact.Launched, c.at, m.scene
		m.result.Requirements = append(m.result.Requirements, r)
	}
}
