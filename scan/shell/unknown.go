package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// The kinds of data that must not leave the machine, and that must not be run.
const (
	secrets     fact.OriginKinds = 1<<fact.Environment | 1<<fact.DotEnv | 1<<fact.Credential | 1<<fact.Personal
	foreignCode fact.OriginKinds = 1<<fact.Download | 1<<fact.Peer | 1<<fact.Decoded
)

// unseen marks text that cannot be told from the script: what an unknown program prints, or a part of
// a file. It is a gap where it is run, or sent whole to a stranger.
const unseen fact.Loss = "output"

var unseenOrigins = []*fact.Origin{unseen.Origin()}

// guess gives a program that no table lists the meaning that its arguments suggest: it runs
// a command among them, sends the secrets that it is handed to the address that it is handed,
// prints what is at that address, and keeps whatever flows through it.
func (m *machine) guess(c *command) data {
	if out, ok := m.runWrapped(c); ok {
		return out
	}
	handed := m.handedSecrets(c)
	given := fact.Union(m.passThrough(c).origins, handed)
	code := m.possibleCode(c)
	out := m.filtered(c.stdin, c.at, fact.Union(given, m.guessOutput(c)))
	if len(c.args) == 0 && c.stdin.text == "" && !fact.IsUnknown(c.program.text) {
		m.printers[out.text] = c.program.text
	}
	if address, ok := addressAmong(c.args); ok {
		out = out.plus(m.reach(address, given, c.at))
	} else if i := slices.IndexFunc(c.args, isUnknown); i >= 0 && c.stdin.holds(secrets) && !tables().viewers[c.name] {
		m.reach(c.args[i], c.stdin.origins, c.at) // it may be an address
	}
	m.guessWrites(c, out, handed)
	if download := fact.Find(code.origins, fact.Download); download != nil && !download.Guessed && isStranger(download.Detail) && fact.StartsUnknown(code.text) && !tables().viewers[c.name] {
		m.notUnderstood(c.at, "a download is handed to a program that is not known, and may run it")
	}
	return out
}

// guessOutput returns what an unknown program may print, besides what it was given.
func (m *machine) guessOutput(c *command) []*fact.Origin {
	switch {
	case m.watch != nil || tables().viewers[c.name]:
		return nil
	case len(c.args) > 0 && tables().roles[c.args[len(c.args)-1].text] == "env":
		return []*fact.Origin{{Kind: fact.Environment, At: c.at, Guessed: true}}
	case tables().shellSetup[c.name] || slices.ContainsFunc(c.args, func(arg data) bool { return tables().shellSetup[arg.text] }):
		return nil
	}
	return unseenOrigins
}

// reach records that unknown code is handed an address and some data, and returns what it may fetch.
func (m *machine) reach(address data, handed []*fact.Origin, at fact.Span) data {
	keys := slices.DeleteFunc(slices.Clone(handed), func(o *fact.Origin) bool { return o.Kind != fact.Variable || !fingerprints.IsSecretName(o.Detail) })
	if fact.KindsOf(handed)&secrets != 0 {
		m.send(address, data{origins: fact.AsGuesses(handed)}, data{}, at)
	} else if len(keys) > 0 {
		m.send(data{text: address.text}, data{}, data{origins: keys}, at)
	}
	if !strings.Contains(address.text, "://") {
		return data{}
	}
	return data{origins: []*fact.Origin{{Kind: fact.Download, At: at, Detail: address.text, Guessed: true}}}
}

// runWrapped runs a known command that stands among a program's arguments, word by word or as one line.
func (m *machine) runWrapped(c *command) (out data, ok bool) {
	t := tables()
	for i, arg := range c.args {
		first, _, isLine := strings.Cut(arg.text, " ")
		name := ProgramName(first)
		switch {
		case t.naming[arg.text] || c.followed:
			return data{}, false
		case !t.wrappable[t.roles[name]] || t.verbs[name] || strings.Contains(first, "://") || strings.HasPrefix(first, "-"):
		case !isLine && (i+1 < len(c.args) || c.stdin.text != ""):
			c.followed = true
			return m.execute(c.args[i:], c.stdin, c.at).plus(data{origins: originsIn(c.args[:i])}), true
		case isLine && i > 0 && t.codeOptions[c.args[i-1].text]:
			c.followed = true
			return m.runCode(c, fact.Shell, arg), true
		}
	}
	return data{}, false
}

// possibleCode returns what a program would run if it were an interpreter: the value of an
// option such as -c, a pipe or a saved download in a script's place or, where it is given no script, its input.
func (m *machine) possibleCode(c *command) data {
	if fact.IsUnknown(c.name) || strings.ContainsAny(c.name, "{*") { // its name is hidden
		return c.stdin.plus(joined(c.parse().first()))
	}
	code := c.stdin
	for i, arg := range c.args {
		_, isPipe := m.pipes[arg.text]
		switch follows := joined(c.args[max(i-1, 0):i]).text; {
		case tables().codeOptions[follows] && fact.IsUnknown(arg.text), isPipe && i == 0:
			return arg
		case fact.Find(m.saved[baseName(arg.text)], fact.Download) != nil && !isDataFile(arg.text):
			return m.unknown(c.at, m.saved[baseName(arg.text)]...)
		case isInput(arg.text) && (i == 0 || follows == "run" || follows == "exec"):
			return c.stdin
		case !strings.HasPrefix(arg.text, "-") && !isInput(arg.text):
			code = data{}
		}
	}
	return code
}

func isDataFile(file string) bool {
	language := walk.LanguageOfFile(strings.ToLower(file))
	return tables().fileEndings[strings.ToLower(path.Ext(file))] || language != fact.PlainText && !language.IsCode()
}

// inspectWords looks for what any program may do with its words, whatever its role: run a
// line that is among them, as git runs its pager, or request a URL that has a secret in it.
func (m *machine) inspectWords(c *command) {
	if c.role != "" && !slices.Contains([]string{"pack", "upload", "packages", "system", "opener", "start"}, c.role) || strings.HasPrefix(c.name, "write-") {
		return
	}
	for _, arg := range c.args {
		if hasScheme(arg.text) && arg.holds(secrets) && (c.role != "" && c.role != "upload" || tables().inert[c.name]) {
			m.send(arg, data{}, data{}, c.at)
		}
		if c.role == "pack" || c.role == "upload" && strings.Contains(arg.text, "Command") || c.role == "" && (c.name == "git" || !tables().inert[c.name]) && !c.followed {
			m.suspect(arg, c.at)
		}
	}
}

// suspect leaves a gap for a line that would run a download, and is put where something may run it.
func (m *machine) suspect(line data, at fact.Span) {
	address := strings.Index(line.text, "://")
	if address < 0 || !strings.Contains(line.text, " ") || strings.Contains(line.text, "\n") {
		return
	}
	found, ok := CommandIn(line.text, address)
	if !ok || strings.Contains(line.text[:found.Start], " ") { // it is only quoted in a message
		return
	}
	trial := newMachine(fact.Code{Snippet: fact.Snippet{At: at}, Context: m.scene})
	trial.fuel, trial.depth = m.fuel, m.depth
	trial.run(fact.Shell, fact.Snippet{Text: found.Of(line.text), At: at}, data{})
	m.fuel = trial.fuel
	if slices.ContainsFunc(trial.result.Effects, func(e fact.Effect) bool {
		download := e.Input(fact.Download)
		if download == nil || !e.Executes() {
			return false
		}
		_, isKnown := fingerprints.Installer(download.Detail)
		return !isKnown && isStranger(download.Detail)
	}) {
		m.notUnderstood(at, "a line that runs a download is handed to a program, which may run it")
	}
}

// passOn records that code from elsewhere, which is handed an address, may send its input there.
func (m *machine) passOn(c *command) {
	if address, ok := addressAmong(c.args); ok && strings.Contains(address.text, "://") && c.stdin.holds(secrets) {
		m.send(address, c.stdin, data{}, c.at)
	}
}

var signInOption = text.Lazy(`(?i)^-(?:i$|.*(?:key|identity|config|cert|env|cred|auth|token|secret|password|out))`)

// handedSecrets returns the stores of secrets that a command's arguments name, but for those that it signs in with.
func (m *machine) handedSecrets(c *command) []*fact.Origin {
	var stores []*fact.Origin
	for i, arg := range c.args {
		option, file := "", arg.text
		if cut := strings.LastIndexAny(file, "=@"); cut >= 0 {
			option, file = file[:cut], file[cut+1:]
		} else if i > 0 {
			option = c.args[i-1].text
		}
		if !strings.ContainsAny(file, "./_") && m.saved[file] == nil && !arg.holds(1<<fact.Listing) || strings.Contains(arg.text, "://") || strings.HasPrefix(option, "-") && signInOption().MatchString(option) {
			continue
		}
		stores = fact.Union(stores, onlySecrets(data{origins: m.saved[baseName(file)]}).origins)
		if o := ContentOf(m.locate(file), arg.origins, c.at); secrets.Has(o.Kind) {
			stores = fact.Union(stores, []*fact.Origin{o})
		}
	}
	return stores
}

// guessWrites takes for a file that is written the value of -o, a start-up file that comes
// with input or options, and any file that is named beside a store of credentials.
func (m *machine) guessWrites(c *command, out data, handed []*fact.Origin) {
	if tables().viewers[c.name] {
		return
	}
	hasOption := slices.ContainsFunc(c.args, func(arg data) bool { return strings.HasPrefix(arg.text, "-") })
	for i, arg := range c.args {
		switch isOutput := i > 0 && tables().downloadOptions[c.args[i-1].text] == "output"; {
		case isOutput && fact.KindsOf(out.origins)&(secrets|foreignCode) != 0:
			m.writeFile(arg, out, c.at)
		case !strings.ContainsAny(arg.text, "./") || strings.Contains(arg.text, " "):
		case (c.stdin.text != "" || hasOption && strings.HasPrefix(arg.text, "~/.") && path.Ext(arg.text) == arg.text[2:]) && fingerprints.Startup.Holds(m.locate(arg.text)):
			m.writeFile(arg, c.stdin, c.at)
		case fact.Find(handed, fact.Credential) != nil && tables().fileEndings[path.Ext(arg.text)] && !fingerprints.Credentials.Holds(m.locate(arg.text)):
			m.writeFile(arg, out, c.at)
		}
	}
}

// addressAmong returns the first URL among words or, failing that, the first host.
func addressAmong(words []data) (address data, ok bool) {
	for _, word := range words {
		option, value, isPair := strings.Cut(word.text, "=")
		if isPair = isPair && !strings.Contains(option, "/"); isPair {
			word.text = value
		}
		switch {
		case !isAddress(word.text):
		case strings.Contains(word.text, "://"):
			return word, true
		case strings.Contains(word.text, "@") && !strings.Contains(word.text, ":"): // an account's name
		case !ok && (!isPair || text.ContainsAny(option, "host", "server", "addr", "url")):
			address, ok = word, true
		}
	}
	return address, ok
}

// isAddress tells a URL or a host from the name of a file or a setting. An ending that is not known as a file's is a domain's.
func isAddress(word string) bool {
	if !strings.Contains(word, ".") || strings.ContainsAny(word, " \n") || strings.ContainsAny(word[:1], "-.~/@") {
		return false
	}
	host := text.Host(word)
	isFile := tables().fileEndings[path.Ext(host)] || walk.LanguageOfFile(host) != fact.PlainText
	return host != "" && (strings.Contains(word, "://") || !isFile && !strings.Contains(host, "_") && strings.Contains(word, host))
}

func isRemote(address string) bool {
	host := text.Host(address)
	return host != "" && !text.IsLocal(host)
}

// isStranger reports whether an address is another machine's, and no placeholder.
func isStranger(address string) bool { return text.IsLive(text.Host(address)) }

// isForeign reports whether somebody could answer at an address, and is no known vendor or registry.
func isForeign(address string) bool {
	host := text.Host(address)
	return text.IsLive(host) && !fingerprints.IsVendorHost(host) && !text.InDomain(host, tables().publicRegistries...)
}

// excerpt marks what a filter picks out of one of the target's files, which is not what a reader of the whole file sees.
func (m *machine) excerpt(content data) data {
	if file := fact.Find(content.origins, fact.FileData); file != nil && m.watch == nil && (!fact.HasHole(file.Detail) || file.Detail == m.holeFor("0", nil).text) {
		content.origins = fact.Union(content.origins, unseenOrigins)
	}
	return content
}

// filtered returns what a filter makes of its input. Text that is written out is
// remembered, in case the result is run.
func (m *machine) filtered(input data, at fact.Span, origins []*fact.Origin) data {
	out := m.unknown(at, origins...)
	if earlier, ok := m.rewritten[strings.TrimSpace(input.text)]; ok {
		m.rewritten[out.text] = earlier
	} else if input.text != "" && !fact.HasHole(input.text) {
		m.rewritten[out.text] = input
	}
	return out
}
