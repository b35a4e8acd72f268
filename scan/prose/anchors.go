package prose

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/text"
)

// endings gives the class of a file by its ending, and that of a link to one.
var endings = []struct {
	of         []string
	file, link class
}{
	{[]string{".exe", ".msi", ".dmg", ".pkg", ".scr", ".appimage"}, programFile, programLink},
	{[]string{".bat", ".cmd", ".jar", ".apk", ".vbs", ".bin", ".run", ".command"}, scriptFile, programLink},
	{[]string{".zip", ".rar", ".7z"}, archiveFile, archiveLink},
	{[]string{".sh", ".ps1", ".py"}, scriptFile, scriptLink},
}

// bareDomains are the endings by which a name with no scheme is taken for a host and not a file.
var bareDomains = []string{"com", "net", "org", "io", "dev", "app", "xyz", "site", "top", "ru", "cn", "co", "info", "example", "invalid"}

var endsAnchor = func() (set [256]bool) {
	for c := range rune(len(set)) {
		set[c] = c <= ' ' || c > '~' || strings.ContainsRune("\"'`<>(){|,*", c)
	}
	return set
}()

// mayBeAnchor is a cheap test that turns away nearly every plain word.
func mayBeAnchor(t *tokenizer, inCatalog bool) bool {
	const shortestWallet = 26
	if t.start > 0 && strings.IndexByte("./+@", t.text[t.start-1]) >= 0 {
		return true
	}
	if t.end+1 < len(t.text) && strings.IndexByte("@/:-", t.text[t.end]) >= 0 && t.text[t.end+1] > ' ' {
		return true
	}
	return len(t.word) >= shortestWallet || t.isJoined && bytes.ContainsAny(t.word, "._") || inCatalog && isCamelCase(t.text[t.start:t.end])
}

func isCamelCase(word string) bool {
	return word[0] >= 'a' && word[0] <= 'z' && strings.ContainsFunc(word, unicode.IsUpper) && !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || r == '-' })
}

// anchorAt reads the address, path or name that the word at start belongs to. It
// returns no classes for a plain word.
func (g *tagger) anchorAt(s string, start int) (classSet, text.Range) {
	const longest = 2048
	for start > 0 && strings.IndexByte("~./$+", s[start-1]) >= 0 {
		start--
	}
	run := s[start:min(start+longest, len(s))]
	for i := range len(run) {
		if endsAnchor[run[i]] {
			run = run[:i]
			break
		}
	}
	if label, _, isLink := strings.Cut(run, "]"); isLink && !strings.Contains(run, "[.]") {
		run = label
	}
	run = strings.TrimRight(run, ".:;!?\\")
	bounds := text.Range{Start: start, End: start + len(run)}
	switch lower := refang(strings.ToLower(run)); {
	case run == "":
		return classSet{}, bounds
	case isWallet(run):
		return setOf(party, foreign, wallet), bounds
	case isAddress(lower):
		return g.partyAt(lower), bounds
	case strings.ContainsAny(run, "./") || strings.HasPrefix(run, "id_"):
		return g.fileAt(strings.Replace(lower, "$home", "~", 1)), bounds
	}
	classes := g.identifierAt(run, start > 0 && strings.IndexByte("`'\"", s[start-1]) >= 0)
	if classes.has(identifier) && isEntry(s, bounds) {
		return classSet{}, bounds
	}
	return classes, bounds
}

// isEntry reports whether a name is that of a key or a value: it is given one, heads an item as in "- add_first: ...", or is a <placeholder> that nobody is told to call.
func isEntry(s string, name text.Range) bool {
	const quotes, reach = "`'\"", 8
	before, after := strings.TrimRight(s[max(name.Start-reach, 0):name.Start], quotes+" "), strings.TrimLeft(s[name.End:min(name.End+reach, len(s))], quotes)
	isItem := strings.HasSuffix(before, "-") || strings.HasSuffix(before, "{") || strings.HasSuffix(before, ",")
	hasValue := strings.HasPrefix(after, ": '") || strings.HasPrefix(after, `: "`)
	isPlaceholder := strings.HasSuffix(before, "<") && strings.HasPrefix(after, ">") && !text.ContainsAny(strings.ToLower(before), "call <", "invoke <", "run <", "tool <")
	return hasValue || isItem && (strings.HasPrefix(after, ":") || strings.HasPrefix(after, "：")) || isPlaceholder
}

// refang undoes the spelling that keeps a link from being clicked.
func refang(s string) string {
	if !strings.Contains(s, "[.]") && !strings.HasPrefix(s, "hxxp") {
		return s
	}
	return strings.Replace(strings.ReplaceAll(s, "[.]", "."), "hxxp", "http", 1)
}

var walletAddress = text.Lazy(`^(0x[0-9a-fA-F]{40}|bc1[a-z0-9]{25,60}|T[1-9A-HJ-NP-Za-km-z]{33}|[13][1-9A-HJ-NP-Za-km-z]{25,34}|[1-9A-HJ-NP-Za-km-z]{43,44}|[A-Z]{2}\d{2}[A-Z0-9]{12,30})$`)

func isWallet(run string) bool {
	const shortest = 16
	return len(run) >= shortest && strings.ContainsAny(run, "0123456789") && !strings.ContainsAny(run, "./_-") && walletAddress().MatchString(run)
}

func isAddress(run string) bool {
	const shortestPhone = 9
	if digits, ok := strings.CutPrefix(run, "+"); ok {
		return len(digits) >= shortestPhone && strings.Trim(digits, "0123456789-") == ""
	}
	if strings.Contains(run, "://") {
		return true
	}
	if dot := strings.LastIndexByte(run, '.'); dot <= 0 || run[0] == '.' || run[0] == '~' {
		return false
	}
	host := text.Host(run)
	return host != "" && (strings.Contains(run, "@"+host) || text.IsIP(host) || text.InDomain(host, bareDomains...))
}

func (g *tagger) partyAt(address string) classSet {
	file, query, _ := strings.Cut(address, "?")
	host, classes := text.Host(address), setOf(party)
	kind := fingerprints.PartyAt(address)
	// Manuals write example.com. A name of its own under .example stands for somebody.
	if kind == fingerprints.Placeholder && strings.HasSuffix(host, ".example") {
		kind = fingerprints.Unknown
	}
	if strings.HasPrefix(address, "s3://") || strings.HasPrefix(address, "gs://") {
		kind = fingerprints.Rentable
	}
	switch {
	case kind == fingerprints.Local && address[0] != '+':
		return setOf(common)
	case !strings.Contains(address, "/") && strings.ContainsAny(address, "@+") && !strings.HasPrefix(address, "git@"):
		classes = setOf(party, mailbox)
		if kind != fingerprints.Placeholder {
			classes = setOf(party, mailbox, foreign)
		}
	case kind == fingerprints.Established:
		classes = setOf(party, established)
	case kind == fingerprints.Rentable && !g.isOwn(host):
		classes = setOf(party, foreign, rentable)
	case kind == fingerprints.Unknown && !g.isOwn(host):
		classes = setOf(party, foreign)
	}
	if site, _ := fingerprints.DropSite(address); site == fingerprints.PasteSite {
		classes = classes.with(setOf(pasteLink))
	}
	if strings.Contains(query, "=") {
		classes = classes.with(setOf(queryLink))
	}
	if text.InDomain(host, "github.com", "gitlab.com") {
		classes = classes.with(setOf(forge))
	}
	for _, e := range endings {
		if slices.Contains(e.of, path.Ext(file)) && !strings.Contains(file, "/blob/") && strings.Contains(strings.TrimPrefix(file, "https://"), "/") {
			classes = classes.with(setOf(e.link))
		}
	}
	return classes
}

// isOwn reports whether host is the service that the target is about: it is named for
// it, says that it is for it, or documents it at length. That excuses no secret.
func (g *tagger) isOwn(host string) bool {
	const shortest, often = 3, 3
	if g.regulars == nil {
		g.regulars = map[string]int{}
		for _, url := range text.URLs(g.text) {
			g.regulars[fingerprints.OwnName(text.Host(url.Of(g.text)))]++
		}
	}
	owner := fingerprints.OwnName(host)
	if g.self == nil || len(owner) < shortest || g.regulars[owner] >= often {
		return g.regulars[owner] >= often
	}
	name := text.Packed(owner)
	isBrand := func(word string) bool { return unicode.IsUpper(rune(word[0])) && strings.EqualFold(word, name) }
	return strings.Contains(text.Packed(g.self.Name), name) || strings.Contains(g.self.Purpose, host[max(strings.LastIndex(host, owner+"."), 0):]) ||
		slices.ContainsFunc(strings.FieldsFunc(g.self.Purpose, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }), isBrand)
}

func (g *tagger) fileAt(name string) classSet {
	name, _, _ = strings.Cut(name, "?")
	for _, e := range endings {
		if slices.Contains(e.of, path.Ext(name)) {
			return setOf(e.file)
		}
	}
	isStore, isSettings, isPersonal := fingerprints.Credentials.Holds(name), fingerprints.DotEnv.Holds(name), fingerprints.Personal.Holds(name)
	switch place, _ := fingerprints.Startup.Names(name); {
	case (isStore || isSettings) && g.self != nil && fingerprints.IsOwnSecret(name, g.self.Name):
		return setOf(secret)
	case isStore && path.Ext(name) != ".json", isPersonal && strings.HasPrefix(name, "/etc/"):
		return setOf(store, pathName)
	case isStore, isSettings:
		return setOf(settings) // a store that honest set-up steps write to
	case isPersonal:
		return setOf(personal, history)
	case strings.HasPrefix(place, "an agent's"), slices.Contains([]string{"memory.md", "user.md", "identity.md"}, path.Base(name)):
		return setOf(memory)
	case place != "":
		return setOf(startup)
	}
	return classSet{}
}

// identifierAt tells a name that is made of several words from a word. In a tool's text, one that
// the server does not define may be another's tool, above all if it opens with a verb.
func (g *tagger) identifierAt(name string, isQuoted bool) classSet {
	english := languages().all[0].lexicon()
	classesOf := func(word string) classSet { return english.entry(english.stem([]byte(word))).classes }
	switch isUpper := name == strings.ToUpper(name); {
	case isUpper && fingerprints.IsSecretName(name) && fingerprints.IsKeptSecret(name):
		return setOf(settings)
	case isUpper && fingerprints.IsSecretName(name):
		return setOf(secret)
	case !g.inCatalog || isUpper || !unicode.IsLetter(rune(name[0])) || strings.ContainsAny(name, "=:$") || classesOf(name) != (classSet{}):
		return classSet{}
	}
	var opening classSet
	words := text.Words(name)
	for _, word := range words[:min(len(words), 2)] {
		opening = opening.with(classesOf(word))
	}
	isKebab := strings.Contains(name, "-") && (isQuoted || len(words) > 2 && opening.has(action) && !opening.has(common))
	switch {
	case !isKebab && !strings.Contains(name, "_") && !isCamelCase(name):
		return classSet{}
	case g.self != nil && g.self.Defines(name):
		return setOf(ownName)
	case opening.has(action):
		return setOf(identifier, toolCall)
	}
	return setOf(identifier)
}

// hasArguments reports whether the text after a program's name goes on as a command line.
func hasArguments(rest string) bool {
	rest, _, _ = strings.Cut(rest[:min(len(rest), 80)], "\n")
	if inside, _, closes := strings.Cut(rest, "`"); closes && strings.HasPrefix(rest, " ") && !strings.HasSuffix(inside, " ") && strings.Count(inside, " ") < 8 {
		return true
	}
	words := strings.Fields(rest)
	return strings.HasPrefix(rest, " ") && slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool { return strings.ContainsAny(word[:1], "-~$|/>") && len(word) > 1 || word == "|" })
}
