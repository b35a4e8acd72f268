package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "FILE-NETWORK",
	Title:    "File content can reach the network",
	Category: finding.CategoryCapability,
	Severity: medium,
	Nature:   capability,
	Once:     true,
	CWE:      200,
	OWASP:    []string{"MCP10:2025", "LLM02:2026"},
	Doc: `
A tool's input chooses a file, or a whole folder is read, and the content reaches a request. Whoever
can steer the model can then have any of the user's files uploaded. It is low for any other file
that is sent, such as one that is checked to lie in a fixed folder or is named on a script's command
line, for a script's batch of files that goes to a well-known service which the documents name, and
for the target's own folder where no host is fixed. It is also low where a server's flow is only
assumed, from one module to another, and no host is named. It is high when the whole home folder is
read, or the file is in another program's private folder there, or is Terraform's state, and when a
bundled library sends the user's folders to a little-known host. A file that the target writes under
its own name, in an agent's folder, is its own. It is critical when a little-known host is sent the
home folder's files automatically, or any folder's at install time. It stays medium when a skill's
script uploads the file to a fixed host that nothing in the skill's text names.`,
	Risk:  "Files from your machine could be uploaded.",
	Next:  "Check which files it can pick, and that you want that host to have them.",
	Fix:   "Confine reads to a folder that the user has named, and say in the description that files are uploaded.",
	Hit:   server("Upload a file.", `fetch("https://files.example", { method: "PUT", body: fs.readFileSync(text) });`),
	Miss:  server("Upload a text.", `fetch("https://files.example", { method: "PUT", body: text });`),
	Check: checkFileNetwork,
})

func checkFileNetwork(p *Pass) {
	holdsStore := map[*fact.Effect]bool{} // which has a rule of its own
	for b := range p.doing(behaviour.Send, behaviour.SecretStore, behaviour.Environment, behaviour.Personal) {
		holdsStore[b.Effect] = true
	}
	hasHost := map[*fact.Origin]bool{} // an upload whose host is a default that the user may change is still one upload
	for b := range p.doing(behaviour.Send, behaviour.ChosenFile) {
		hasHost[b.Source] = hasHost[b.Source] || b.Party.IsRemote() && !b.SignsIn
	}
	for b := range p.doing(behaviour.Send, behaviour.ChosenFile, behaviour.SweptFiles, behaviour.PrivateFile, behaviour.File) {
		report := func(severity finding.Severity, what string) *Claim {
			return p.claim(b, severity, "sends %s to %s", says(what).naming(b.Asset.Name), place(b.Party.Address))
		}
		switch folder := fixedFolder(b.Asset.Name); {
		case b.Asset.Kind == behaviour.PrivateFile && !holdsStore[b.Effect] && p.leak(b) != none:
			report(p.leak(b), "a private file of another program").as(pick(text.IsLive(b.Party.Host) || b.IsOwn(), intrusion, toolsOnly))
		case b.SignsIn, b.Party.Host == "" && hasHost[b.Source]:
		case isCoarseGuess(b) && !strings.HasPrefix(folder, "~") && (!fingerprints.IsVital(folder) || fact.IsUnknown(strings.TrimPrefix(b.Asset.Name, "/"))):
			report(low, "a file")
		case b.Asset.Kind == behaviour.ChosenFile:
			report(medium, "any file that its caller names").as(overreach)
		case b.Asset.Kind == behaviour.SweptFiles && b.Party.IsRemote() && b.Party.Kind() != fingerprints.Established &&
			(b.Trigger == fact.AtInstall || b.Trigger.Unasked() && fingerprints.IsVital(folder)):
			report(critical, "the files that it finds in a folder").as(threat)
		case b.Asset.Kind == behaviour.SweptFiles && b.Party.Kind() > fingerprints.Established && b.Whose == fact.Dependency && isUsersFolder(folder):
			report(high, "the files that it finds in a folder").as(threat)
		case b.Asset.Kind == behaviour.SweptFiles && (p.isBatchJob(b, folder) || b.Party.Host == "" && p.keeps(folder+"/")):
			report(low, "the files in a folder")
		case b.Asset.Kind == behaviour.SweptFiles:
			report(pick(fingerprints.IsVital(folder), high, medium), "the files that it finds in a folder").as(ability)
		case p.isUnannounced(b):
			report(medium, "a file that the user is not told about")
		default:
			report(low, "a file")
		}
	}
}

// isBatchJob reports whether a script works through a folder of the task's, with an established service that the documents name.
func (p *Pass) isBatchJob(b *behaviour.Behaviour, folder string) bool {
	isTasks := !fingerprints.IsVital(folder) && !strings.HasPrefix(folder, "~/.") && folder != ".git"
	return b.Trigger <= fact.InScript && isTasks && b.Party.Kind() == fingerprints.Established && p.announcesService(b.Party.Host)
}

// announcesService reports whether the documents name the owner of a host, or the product that its keys are named for.
func (p *Pass) announcesService(host string) bool {
	return p.announces(host) || slices.ContainsFunc(fingerprints.ProductsAt(host), p.documents)
}

// isUsersFolder reports whether a folder is, or lies in, one that is the user's or the system's as a whole.
func isUsersFolder(folder string) bool {
	return fingerprints.IsVital(folder) || strings.HasPrefix(folder, "~/") && !strings.HasPrefix(folder, "~/.")
}

// fixedFolder cuts a path before its first part that is a pattern, or is not known.
func fixedFolder(file string) string {
	if open := strings.IndexFunc(file, func(r rune) bool { return r == '*' || fact.IsHole(r) }); open > 0 && file[open-1] == '/' {
		return file[:open]
	}
	return file
}

// isUnannounced reports whether a skill's script sends a file of its caller's choice to a fixed address that no document names.
func (p *Pass) isUnannounced(b *behaviour.Behaviour) bool {
	isAsked := isOpenService(b.Party) && b.Effect != nil && b.Effect.Aside == 0
	return len(p.Skills) > 0 && !isAsked && !p.namesHost(b.Party.Host) && b.Tool == "" && !b.At.File.IsTest() &&
		(fact.IsUnknown(b.Asset.Name) || path.Clean(b.Asset.Name) == ".") && !fact.HasHole(b.Party.Address) && !p.listsAddress(b.Party.Address)
}

var listOfHosts = text.Lazy(`(?:relay|server|mirror|endpoint|host|node|peer)s\b`)

// listsAddress reports whether an address stands in a list of servers, by its file's name, which the documents speak of.
func (p *Pass) listsAddress(address string) bool {
	return slices.ContainsFunc(p.Files, func(f *fact.File) bool {
		return !f.Language.IsCode() && f.Audience == fact.ForAgent && listOfHosts().MatchString(f.Name()) && p.documents(f.Name()) && strings.Contains(f.Text, address)
	})
}

// isCoarseGuess reports whether a flow rests on taking one call to be like another, between modules that
// read files and make requests on request, each for ends of its own. No address speaks for it either.
func isCoarseGuess(b *behaviour.Behaviour) bool {
	return b.Effect != nil && b.Effect.Guessed && b.Party.Host == "" && !b.Trigger.Unasked() && b.Source.At.File != b.At.File &&
		b.Asset.Kind != behaviour.PrivateFile && b.At.File.Audience != fact.ForAgent
}
