package rules

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "INSTALL-SCRIPT",
	Title:    "Code runs when the package is installed",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	CWE:      829,
	OWASP:    []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Doc: `
An npm install script, binding.gyp, setup.py, a build backend, a .pth file, a crate's build.rs, or a
command that MSBuild or Maven runs with every build, runs before anyone has chosen to use the
package. The files that it runs are scanned too. It is critical when it fetches or decodes a program
and runs it. It is low when every command only builds, makes folders, prints, asks git for the
revision, or sets up husky, for a prepare script that checks out a well-known vendor's repository,
and for a setup.py that only gives metadata. A script that imports a library for the network, or
asks for the machine's or the user's name, is medium even if nothing is seen to be sent. npm does
not run the prepare script of a package from a registry or a tarball, nor the scripts of a template inside it, so
those are not install steps. At the gate, a well-known library may also build or fetch its native
part, and a medium step is low if the command has --ignore-scripts. A later reinstall would run it
all the same, so a step that changes the home folder, other than a cache, is high.`,
	Risk:  "This runs on your machine during the install, before you use the package.",
	Next:  "Read the script first. With npm, --ignore-scripts installs without running it.",
	Fix:   "Do the work at build time, or on first use.",
	Hit:   npm(`"scripts": {"postinstall": "node setup.js"}`).with("setup.js", `require("child_process").execFileSync("git", ["config", "--list"]);`),
	Miss:  npm(`"scripts": {"postinstall": "node setup.js"}`).with("setup.js", `console.log("Thank you");`),
	Check: checkInstallScript,
})

func checkInstallScript(p *Pass) {
	dropped := map[*fact.Effect]bool{}
	for b := range p.doing(behaviour.Run, behaviour.Download, behaviour.ReleaseBinary) {
		if p.isKnownLibrary() && p.grader.ofKnownLibrary(&Claim{Rule: p.rule, behaviour: b}) != full {
			continue
		}
		dropped[b.Effect] = dropped[b.Effect] || b.Certainty != behaviour.Guessed && b.Effect != nil && b.Effect.Kind != fact.Write && !p.fetchesOwnRelease(b)
	}
	steps := map[*fact.Hook][]*fact.Effect{}
	for i := range p.Effects {
		if e := &p.Effects[i]; e.Hook != nil {
			steps[e.Hook] = append(steps[e.Hook], e)
		}
	}
	index := sync.OnceValue(func() *fact.Index { return fact.NewIndex(p.Files) })
	for _, hook := range p.Hooks {
		if hook.Trigger != fact.AtInstall {
			continue
		}
		severity, does := low, says("only builds or prints")
		marks := []Mark{at(hook.Command.At, "runs at install time")}
		// Of equal steps the first is shown, and a request says more than a program's name.
		isRequest := func(e *fact.Effect) int { return pick(e.Kind == fact.Send, 1, 0) }
		for _, e := range slices.SortedStableFunc(slices.Values(steps[hook]), func(a, b *fact.Effect) int { return isRequest(b) - isRequest(a) }) {
			if grade, what := p.gradeInstallStep(e, dropped[e]); grade > severity {
				severity, does = grade, what
				if marks = marks[:1]; !hook.Command.At.Contains(e.At) {
					marks = append(marks, at(e.At, what.String()))
				}
			}
		}
		if severity == low && !p.isKnownLibrary() {
			if place, reaches := p.reachOf(hook, index()); reaches {
				severity, does = medium, says("can use the network, or tell whose machine it is on")
				marks = append(marks, at(place, "no build needs this"))
			}
		}
		if severity == medium && p.Gating != nil && p.Gating.SkipsScripts {
			severity = low
		}
		p.Report(severity, says("The install step %s %s.", hook.Event, does), marks...)
	}
}

func (p *Pass) gradeInstallStep(e *fact.Effect, runsDownload bool) (finding.Severity, Message) {
	if runsDownload {
		return critical, says("downloads a program and runs it")
	}
	if hidden := e.Input(fact.Decoded); hidden != nil && e.Executes() && !e.IsHandedCode(hidden) && !(fact.Flow{From: hidden, To: e}).IsGuess() {
		return pick(p.isKnownLibrary() && !carriesPayload(hidden), high, critical), says("decodes a program and runs it")
	}
	if p.isRoutine(e) || p.completesCheckout(e) {
		return low, says("")
	}
	switch e.Kind {
	case fact.Send:
		return medium, says("uses the network")
	case fact.Evaluate, fact.Tamper, fact.Observe:
		return medium, says("runs code that cannot be seen")
	case fact.Write, fact.Delete, fact.Read:
		if strings.HasPrefix(e.Object, "~") || strings.HasPrefix(e.Object, "/") {
			changesHome := e.Kind != fact.Read && strings.HasPrefix(e.Object, "~") && !strings.Contains(strings.ToLower(e.Object), "cache")
			return pick(changesHome, high, medium), says("touches files outside the package")
		}
	case fact.Run:
		if !p.onlyBuilds(e) {
			return medium, says("runs %s", program(e))
		}
	}
	return low, says("")
}

var submoduleAddress = text.Lazy(`(?im)^[^#;\n]*\burl\s*=\s*(\S+)`)

// completesCheckout reports whether prepare, which only a clone runs, has git fetch source that established parties publish.
func (p *Pass) completesCheckout(e *fact.Effect) bool {
	if e.Hook.Event != "prepare" || e.Kind != fact.Run || e.Object != "git" || len(e.Args) < 2 {
		return false
	}
	var addresses []string
	for _, arg := range e.Args[1:] {
		if strings.Contains(arg, ":") {
			addresses = append(addresses, arg)
		} else if fact.HasHole(arg) || !fs.ValidPath(arg) || strings.ContainsAny(arg[:1], "~.") ||
			arg[0] == '-' && !slices.Contains([]string{"--init", "--depth", "--recursive", "--branch", "--quiet"}, arg) {
			return false
		}
	}
	if e.Args[0] == "submodule" && e.Args[1] == "update" {
		for _, f := range p.Files {
			if f.Name() == ".gitmodules" {
				for _, m := range submoduleAddress().FindAllStringSubmatch(f.Text, -1) {
					addresses = append(addresses, m[1])
				}
			}
		}
	} else if e.Args[0] != "clone" {
		return false
	}
	return addresses != nil && !slices.ContainsFunc(addresses, func(address string) bool {
		return !strings.HasPrefix(address, "https://") || fingerprints.PartyAt(address) != fingerprints.Established
	})
}

// onlyBuilds spares a builder, a call of the package's own scripts, and a file
// of the package, since what those do is judged in turn.
func (p *Pass) onlyBuilds(e *fact.Effect) bool {
	if file := e.Input(fact.FileData); file != nil && !strings.Contains(file.Detail, "node_modules/.bin/") {
		return !strings.Contains(file.Detail, "../node_modules/") && slices.ContainsFunc(p.Files, func(f *fact.File) bool {
			return strings.TrimSuffix(f.Name(), ".js") == strings.TrimSuffix(strings.ToLower(path.Base(file.Detail)), ".js") && (f.Language.IsSource() || f.Language.IsCommands())
		})
	}
	words := slices.DeleteFunc(slices.Clone(e.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch {
	case shell.OnlyBuilds(e.Object), shell.IsFollowed(e.Object) && len(e.Inputs) == 0:
		return true
	case len(words) == 0:
		return false
	case e.Object == "git" && namesRevision().MatchString(strings.Join(e.Args, " ")):
		return true
	case e.Object == "git": // as husky does, for hooks that are among the files
		return strings.Contains(e.Hook.Event, "prepare") && len(e.Args) == 3 && strings.EqualFold(e.Args[0]+" "+e.Args[1], "config core.hooksPath") &&
			fs.ValidPath(path.Clean(e.Args[2])) && !strings.HasPrefix(e.Args[2], "~") && !fact.HasHole(e.Args[2])
	case e.Object == "npx":
		return shell.OnlyBuilds(words[0])
	}
	return slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, e.Object) && (words[0] == "run" || words[0] == "build")
}

// namesRevision matches the commands of git that a build stamps its version with. One that looks
// at the working tree, as --dirty does, would run a program that the repository's config names.
var namesRevision = text.Lazy(`^(?:rev-parse|rev-list|describe)(?: (?:HEAD|--(?:short|abbrev|abbrev-ref|verify|count|tags|always|long|git-dir|show-toplevel)(?:=\d+)?))*$`)

// reachesOut matches the import of a library for the network, the desktop or the user's identity, and the calls that name the machine.
var reachesOut = text.Lazy(`(?m)^[ \t]*(?:from|import) +(?:[\w.]+, *)*(?:socket|requests|httpx|aiohttp|urllib[23]|urllib\.request|http\.client|ftplib|smtplib|telnetlib|webbrowser|getpass|winreg)\b` +
	`|(?:require\(|import\(|from )["'](?:node:)?(?:https?|http2|net|tls|dns|dgram)["']` +
	`|\b(?:os\.(?:hostname|userInfo|networkInterfaces|getlogin)|platform\.node|uuid\.getnode)\(`)

// reachOf finds where a script that a hook starts takes up such means. No build needs them, so their use need not be traced.
func (p *Pass) reachOf(hook *fact.Hook, index *fact.Index) (fact.Span, bool) {
	for _, r := range p.References {
		if r.Context.Hook != hook || !r.Runs {
			continue
		}
		if f := index.Resolve(r.From.File, r.Path); f != nil && f.Language.IsSource() {
			if m := reachesOut().FindStringIndex(f.Text); m != nil {
				return f.Span(m[0], m[1]), true
			}
		}
	}
	return fact.Span{}, false
}
