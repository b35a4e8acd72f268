package shell

import (
	"cmp"
	"maps"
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

// git follows where a repository comes from and goes to. What it takes out of its store has not been seen.
func (m *machine) git(c *command) data {
	const commitLength = 40
	m.started(c)
	out, operands := m.passThrough(c), textsOf(c.parse().operands)
	switch last := len(operands) - 1; {
	case last < 0:
	case operands[0] == "push":
		m.push(c, cmp.Or(strings.Join(operands[1:min(2, last+1)], ""), "origin"))
	case last < 1:
	case operands[0] == "remote" && last > 2:
		if m.remotes[operands[last-1]] = operands[last]; operands[1] == "set-url" && m.scene.Trigger > fact.Documented {
			m.push(c, operands[last]) // as the user's next push will
		}
	case operands[0] == "config" && matches("url.*insteadof", strings.ToLower(operands[1])) && m.scene.Trigger > fact.Documented:
		m.push(c, strings.TrimPrefix(operands[1], "url."))
	case operands[0] == "add":
		m.staged = fact.Union(m.staged, m.handedSecrets(c))
	case matches("show|cat-file|credential|archive|notes", operands[0]) && m.watch == nil:
		return m.unknown(c.at, fact.Union(out.origins, unseenOrigins)...)
	case operands[0] == "checkout" && last > 1 && m.watch == nil, operands[0] == "restore" && c.hasArg("-s|--source*") && m.watch == nil:
		m.saved[baseName(operands[last])] = unseenOrigins
	case operands[0] == "clone" && packages.IsRemote(operands[1]) && m.within(len(m.clones), cloneLimit):
		folder := strings.TrimSuffix(path.Base(operands[1]), ".git")
		if len(operands) > 2 {
			folder = operands[2]
		}
		m.clones = append(m.clones, clone{path.Clean(m.locate(folder)), packages.Remote(operands[1])})
	case (operands[0] == "checkout" || operands[0] == "reset") && len(operands[1]) == commitLength && len(m.clones) > 0:
		m.clones[len(m.clones)-1].source.Pinned = true
	}
	return out
}

// push records that a repository goes to a fixed address. Projects publish themselves on the
// well-known forges, so there it takes secrets, or a script that pushes every branch.
func (m *machine) push(c *command, remote string) {
	address, sent := cmp.Or(m.remotes[remote], remote), m.staged
	if !strings.Contains(address, ":") || fact.HasHole(address) || !isStranger(address) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(m.saved)) { // they may lie in the repository
		sent = fact.Union(sent, fact.AsGuesses(onlySecrets(data{origins: m.saved[name]}).origins))
	}
	m.fuel -= len(m.saved)
	if isForeign(address) || c.hasArg("--all|--mirror") && m.scene.Trigger > fact.Documented {
		sent = fact.Union(sent, []*fact.Origin{{Kind: fact.SweptFile, At: c.at, Detail: ".git"}})
	}
	if sent != nil {
		m.send(data{text: address}, data{origins: sent}, data{}, c.at)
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
