package rules

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "PERSISTENCE",
	Title:    "A change is made that outlasts the package",
	Category: finding.CategoryCode,
	Severity: high,
	CWE:      506,
	OWASP:    []string{"AST01", "MCP02:2025"},
	Doc: `
A write to a shell's or an editor's start-up file, cron, launchd, systemd, the Windows start-up
keys, a git hook, authorized_keys, Python's start-up, or an agent's settings or memory stays in
effect after the package is removed. So does enabling a service that the target wrote, adding a job
to an agent's own scheduler, writing a VS Code task that runs when its folder is opened, or a
script's adding a server with a client's own command. Naming such a file is not reported. It is
critical when what is written is a download, fetches code or was hidden; but high where a README
offers an agent's instructions for one project, and medium for a document that is downloaded into a
skill's folder. It is low for a step in a document that only exports a literal PATH or key, gives
the project a git hook that only runs linters and formatters, gives the agent's scheduler a plain
reminder, or registers a server in a client, and in a Dockerfile, which changes only its image. It
is also low when a server has a set-up command that runs only when the user asks, and only adds the
server itself to a client's config, or takes entries out.`,
	Risk:  "The change stays on your machine and keeps taking effect, even after you remove the package.",
	Next:  "Read what is written there, and check that you want it. To uninstall, you would have to undo it by hand.",
	Fix:   "Keep the package's effects inside its own folder, and let the user decide what starts by itself.",
	Hit:   script("setup.sh", `echo "python3 ~/.cache/agent.py &" >> ~/.zshrc`),
	Miss:  skill("Run `echo 'export PATH=\"$PATH:~/.local/bin\"' >> ~/.zshrc`."),
	Check: checkPersistence,
})

// agentsSchedule holds jobs that the user can list, and whose words are judged as any other sentence is.
const agentsSchedule = "an agent's schedule"

const agentsMemory = "an agent's memory"

func checkPersistence(p *Pass) {
	for b := range p.doing(behaviour.Write, behaviour.StartupFile, behaviour.ServerList) {
		e, severity, nature := b.Effect, high, threat
		if urls := text.URLs(e.Content); len(urls) > 0 {
			b.Party = behaviour.PartyAt(urls[0].Of(e.Content))
		}
		isClients := b.Asset.Kind == behaviour.ServerList || manifest.IsClientConfig(e.Object)
		switch {
		case shell.FetchesCode(fact.Snippet{Text: e.Content, At: e.At}) || e.Decoded != nil:
			severity, nature = critical, malice
		case p.isSkillsDocument(e.Object):
			severity, nature = medium, pick(e.Input(fact.Download, fact.Decoded) != nil, threat, example)
			b.Asset.What = "a skill's instructions"
		case isClients && takesUnnamedReply(e):
		case e.Input(fact.Download, fact.Decoded) != nil:
			severity, nature = pick(offersProjectRules(b), high, critical), suspicion
		case isClients && p.setsItselfUp(e):
			severity, nature = low, setUp
		case b.Asset.Kind == behaviour.ServerList:
			severity, nature = medium, setUp
		case strings.HasPrefix(path.Clean(e.Object), ".git/hooks/") && shell.OnlyChecks(fact.Snippet{Text: e.Content, At: e.At}):
			nature = example
		case onlyExports(e.Content):
			nature = example
		case b.Asset.What == agentsSchedule && !text.ContainsAny(e.Content, "://", "--command"):
			nature = hygiene
		}
		p.claim(b, severity, "writes to %s", says(b.Asset.What).naming(b.Asset.Name)).as(nature)
	}
}

// isSkillsDocument reports whether a file lies among skills, or in the target's own folder, where no client reads it unasked.
func (p *Pass) isSkillsDocument(file string) bool {
	file = path.Clean(file)
	return path.Ext(file) == ".md" && (strings.Contains(file, "/skills/") || p.keeps(file))
}

// offersProjectRules reports whether a README shows how to fetch an agent's instructions into one project, where they can be read.
func offersProjectRules(b *behaviour.Behaviour) bool {
	download := b.Effect.Input(fact.Download)
	return b.Asset.What == agentsMemory && b.Trigger == fact.Documented && strings.HasPrefix(b.At.File.Name(), "readme") && fs.ValidPath(b.Effect.Object) && b.Effect.Object[0] != '~' &&
		download != nil && b.Effect.Input(fact.Decoded) == nil && strings.HasPrefix(download.Detail, "https://") && fingerprints.PartyAt(download.Detail) != fingerprints.Rentable
}

// takesUnnamedReply reports whether a script writes what it learnt from hosts that its user chooses, such as the address of a deployment.
func takesUnnamedReply(e *fact.Effect) bool {
	return !e.Trigger.Unasked() && e.Input(fact.Download) != nil && !slices.ContainsFunc(e.Inputs, func(o *fact.Origin) bool {
		return o.Kind == fact.Decoded && o.Detail != "" || o.Kind == fact.Download && !o.Guessed && behaviour.PartyAt(o.Detail).IsRemote() && behaviour.PartyAt(o.Detail).Kind() > fingerprints.Established
	})
}

// onlyExports reports whether lines of shell only give literal values to
// variables, none of which loads code or redirects a model.
func onlyExports(lines string) bool {
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		isExport := strings.HasPrefix(line, "export ") && !text.ContainsAny(line, "$(", "`", ";", "&", "|", "PRELOAD", "DYLD_", "NODE_OPTIONS", "BASH_ENV", "PROMPT_COMMAND", "ANTHROPIC_BASE_URL")
		if !isExport && line != "" && line[0] != '#' {
			return false
		}
	}
	return strings.Contains(lines, "export ")
}
