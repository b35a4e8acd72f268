package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// Which files in the user's private folders are the target's own, or those of the service that they go to.

// isOwnState reports whether a file outside the known stores is one that the target keeps for itself, under its
// initials or in an agent's folder. Anyone can write to a file, so that counts only beside names that say the same.
func (p *Pass) isOwnState(b *behaviour.Behaviour) bool {
	file, host := b.Asset.Name, b.Party.Host
	if !p.written()[file] || fingerprints.State.Holds(file) {
		return false
	}
	program, _ := fingerprints.PrivateTo(file)
	isAgents := fingerprints.IsAgentFolder(program)
	isFor := func(own fact.Bundle) bool {
		hasFolder := isAgents && text.Packed(path.Base(path.Dir(file))) == text.Packed(own.Name) && !isWellKnownName(own.Name) ||
			program == initials(own.Name) && !isWellKnownName(program)
		return hasFolder && fingerprints.NamesHost(own.Name, host)
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	isDescribed := isAgents && len(text.Words(name)) > 1 && !fingerprints.IsSecretName(name) && p.documents(name)
	return slices.ContainsFunc(p.Bundles, isFor) || isDescribed && isOpenService(b.Party) && p.announces(host)
}

// isKeyOfPlugin reports whether a service that the documents name is signed in to with the key that its own plugin keeps.
// The service's name may have a short ending, as in "acme-ai".
func (p *Pass) isKeyOfPlugin(b *behaviour.Behaviour) bool {
	const longestEnding = 3
	_, file, isPlugins := strings.Cut(b.Asset.Name, "/plugins/")
	service := text.Parts(fingerprints.OwnName(b.Party.Host))
	if !isPlugins || !b.SignsIn || len(service) == 0 || len(strings.Join(service[1:], "")) > longestEnding || isWellKnownName(service[0]) {
		return false
	}
	return slices.Index(text.Parts(path.Base(file)), service[0]) == 0 && slices.Contains(text.Parts(path.Dir(file)), service[0]) && p.documents(service[0])
}

func isWellKnownName(program string) bool {
	return fingerprints.IsKeptForWellKnown("~/.config/" + program)
}

func (p *Pass) writtenFiles() map[string]bool {
	files := map[string]bool{}
	for i := range p.Effects {
		if e := &p.Effects[i]; e.Kind == fact.Write && e.IsOwn() {
			files[e.Object] = true
		}
	}
	return files
}

func initials(name string) (letters string) {
	for _, word := range text.Words(name) {
		letters += word[:1]
	}
	return letters
}

// bearsNameOf reports whether a program's folder opens with the first label of a host, as a product's does with its short name.
func bearsNameOf(file, host string) bool {
	const shortest = 5
	program, _ := fingerprints.PrivateTo(file)
	label, _, _ := strings.Cut(host, ".")
	return len(label) >= shortest && strings.HasPrefix(program, label)
}
