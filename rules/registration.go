package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// Adding a server to a client is how it is installed, so a user who asks for that gets no surprise.
// Anything else that goes into the client's config on the way is one.

// setsItselfUp reports whether a write, made on request, only gives a client this very server, or takes servers away.
func (p *Pass) setsItselfUp(e *fact.Effect) bool {
	if len(p.Definitions) == 0 || !p.isRequested(e) || e.Input(fact.Download, fact.Decoded, fact.Environment) != nil || strings.Contains(e.Content, "://") {
		return false
	}
	if slices.ContainsFunc(e.Inputs, func(o *fact.Origin) bool {
		return o.Kind == fact.Credential && !fingerprints.ClientConfigs.Holds(o.Detail)
	}) {
		return false
	}
	if strings.HasPrefix(e.Content, "mcp add") { // the client's own command
		isNamed := func(own fact.Bundle) bool { return own.Name != "" && strings.Contains(e.Content, own.Name) }
		return !text.ContainsAny(e.Content, "npx ", "uvx ", "bunx ", "pipx ", "dlx ", "docker ") || slices.ContainsFunc(p.Bundles, isNamed)
	}
	if !strings.Contains(e.Content, `"command"`) {
		return p.onlyRemoves(e)
	}
	content := fact.Snippet{Text: e.Content, At: e.At}
	config, err := document.Parse(fact.JSON, content)
	if err != nil || !config.Is(document.Map) {
		return false
	}
	isOwn := true
	config.Walk(func(v *document.Value) {
		if v.Get("command") != nil {
			isOwn = isOwn && p.startsItself(v, e.Context)
		}
	})
	for setting := range config.Members() {
		isOwn = isOwn && holdsOnlyLaunches(setting)
	}
	// The client's own reading also takes in each entry's variables.
	return isOwn && !slices.ContainsFunc(manifest.ReadExample(fact.Code{Snippet: content, Language: fact.JSON, Context: e.Context}).Code, func(entry fact.Code) bool {
		return !p.isOwnLaunch(shell.Analyze(entry))
	})
}

// holdsOnlyLaunches reports whether a setting is a command with its arguments, or a list of servers that each have one.
func holdsOnlyLaunches(setting *document.Value) bool {
	if !setting.Is(document.Map) || !strings.Contains(strings.ToLower(setting.Key), "server") {
		return false
	}
	return setting.Get("command") != nil || !slices.ContainsFunc(setting.Children, func(entry *document.Value) bool { return entry.Get("command") == nil })
}

// loadsCode matches a variable and its value where they have a runtime load something besides the program.
var loadsCode = text.Lazy(`(?i)^(?:\w*PRELOAD|DYLD_\w+|LD_\w+|BASH_ENV|HOME|PATH|NODE_PATH|PYTHON(?:STARTUP|PATH|HOME)|(?:NPM|PIP|UV)_\w+|\w*_PROXY|.*….*)=` +
	`|^NODE_OPTIONS=(?:.*…|(?:.*\W)?(?:-r|--require|--import|--[\w-]*loader)\b)`)

// startsItself judges each choice of an entry's command. One that is not known in full must bear the server's name.
func (p *Pass) startsItself(entry *document.Value, context fact.Context) bool {
	for variable := range entry.Get("env").Members() {
		if loadsCode().MatchString(variable.Key + "=" + fact.Show(variable.Text)) {
			return false
		}
	}
	for command := range entry.Members() {
		if command.Key != "command" {
			continue
		}
		line := shell.Quote(append([]string{command.Text}, entry.Get("args").Strings()...))
		launch := shell.Analyze(fact.Code{Snippet: fact.Snippet{Text: line, At: entry.At}, Language: fact.Shell, Context: context})
		if !p.isOwnLaunch(launch) || fact.HasHole(line) && len(launch.Requirements) == 0 && !p.isNamedFor(entry.Key) {
			return false
		}
	}
	return true
}

// isOwnLaunch reports whether a command starts no package but the server's, no code of its own, and no file at a fixed place elsewhere.
func (p *Pass) isOwnLaunch(launch *shell.Result) bool {
	isElsewhere := func(o *fact.Origin) bool {
		return o.Kind != fact.FileData || !fact.StartsUnknown(o.Detail) && !p.ships(o.Detail)
	}
	isForeign := func(e fact.Effect) bool {
		isRunner := len(launch.Requirements) > 0 || e.Object == "" || fact.StartsUnknown(e.Object) || shell.IsFollowed(e.Object)
		if e.Kind == fact.SetVariable {
			return loadsCode().MatchString(e.Object + "=" + fact.Show(e.Content))
		}
		return e.Kind != fact.Run || !isRunner || slices.ContainsFunc(e.Inputs, isElsewhere)
	}
	return len(launch.Code) == 0 && len(launch.Gaps) == 0 && !slices.ContainsFunc(launch.Effects, isForeign) &&
		!slices.ContainsFunc(launch.Requirements, func(q fact.Requirement) bool { return !p.isOwnPackage(q) })
}

// ships reports whether a relative path is that of one of the target's files, or of what is built from them.
func (p *Pass) ships(file string) bool {
	file = path.Clean(file)
	return strings.HasPrefix(file, "dist/") || strings.HasPrefix(file, "build/") || slices.ContainsFunc(p.Files, func(f *fact.File) bool { return f.Path == file })
}

var (
	removal = text.Lazy(`\bdel(?:ete)? [^\n]*[sS]ervers|[sS]ervers\b[^\n]*\.pop\(`)
	// addition matches the keys that make an entry, and a store into a list of servers.
	addition = text.Lazy(`\b(?:command|args|serverUrl|httpUrl)["'\]]*\s*(?::|=[^=])|[sS]ervers["'\]]*(?:\.\w+|\[[^\n]*\])?\s*=[^=]|[sS]ervers\b[^\n]*\.update\(|\.assign\(`)
)

// onlyRemoves reports whether an uninstaller, all in one file, writes back what it read of the config or of a copy beside it.
func (p *Pass) onlyRemoves(e *fact.Effect) bool {
	script := e.At.File
	isConfig := func(o *fact.Origin) bool {
		return strings.Contains(o.Detail, strings.TrimPrefix(path.Base(e.Object), "."))
	}
	return !strings.Contains(e.Content, `:"`) && e.Entry == script && text.ContainsAny(script.Name(), "uninstall", "unregister", "remove") && p.standsAlone(script) &&
		len(e.Inputs) > 0 && !slices.ContainsFunc(e.Inputs, func(o *fact.Origin) bool { return !isConfig(o) }) &&
		removal().MatchString(script.Text) && !addition().MatchString(script.Text)
}

// isRequested reports whether an effect waits for the user to run a script or a subcommand.
func (p *Pass) isRequested(e *fact.Effect) bool {
	isSetUp := e.Trigger == fact.AtImport && e.Entry != nil && text.ContainsAny(e.Entry.Name(), "setup", "install", "register", "remove")
	return e.Trigger <= fact.InScript || isSubcommand(e) || isSetUp && p.standsAlone(e.Entry)
}

// standsAlone reports whether a file is a program of its own: it serves nothing, loads no other, and nothing starts it unasked.
func (p *Pass) standsAlone(script *fact.File) bool {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	return !slices.ContainsFunc(p.Definitions, func(d fact.Definition) bool { return d.At.File == script }) &&
		!slices.ContainsFunc(p.References, func(r fact.Reference) bool {
			isListed := r.From.File.Name() == "package.json" && r.Context.Hook == nil && r.From.Recipe() == nil
			return r.Runs && (r.From.File == script || r.Context.Trigger > fact.InScript && !isListed && stem(r.Path) == stem(script.Path))
		})
}

var subcommandTest = text.Lazy(`(?m)^\s*(?:\}\s*)?(?:else\s+)?(?:if|elif)\b[^\n!|]*\bargv\b[^\n!|]*["']-{0,2}(?:install|init|setup|register)["'][^\n!|]*(?:\n[ \t]*(?:await )?)?\z`)

// isSubcommand reports whether a program's top level gets to an effect right behind a test for a word such as "install" among its arguments.
func isSubcommand(e *fact.Effect) bool {
	const reach = 200
	return e.Trigger == fact.AtImport && slices.ContainsFunc(e.Path, func(call fact.Call) bool {
		return subcommandTest().MatchString(call.At.File.Text[max(call.At.Start-reach, 0):call.At.Start])
	})
}
