package shell

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// search handles grep and its kin. Picking one line out of the environment or
// a .env file is how scripts read a setting, so it no longer counts as the whole.
func (m *machine) search(c *command, a arguments) data {
	pattern, given := a.all("-e", "-pattern", "--expression", "--regexp")
	if file, ok := a.get("-f"); ok && !given {
		pattern, given = m.readInput(c, file), true
		if c.name == "sed" || strings.HasSuffix(c.name, "awk") { // their programs can run commands
			m.started(c, pattern.origins...)
		}
	}
	if !given && len(a.operands) > 0 {
		pattern, a.operands = a.operands[0], a.operands[1:]
	}
	input := m.excerpt(m.readAll(c, a.operands))
	if strings.HasSuffix(c.name, "awk") {
		m.awkSocket(c, pattern.text)
	}
	m.followProgram(c, pattern, input)
	if c.name == "sed" && a.has("-i", "--in-place") || c.hasArg("inplace") {
		for _, file := range a.operands {
			m.writeFile(file, pattern, c.at)
		}
	}
	origins := fact.Union(input.origins, pattern.origins)
	if text.ContainsAny(pattern.text, "env", "ENV") && c.name != "grep" && wholeEnvironment().MatchString(pattern.text) {
		origins = fact.Union(origins, m.environment(c.at).origins)
	}
	if fact.Find(origins, fact.Environment, fact.DotEnv) != nil {
		if name := pickedName(c, a, pattern.text); name != "" && !fishesForSecret(name, pattern.text, origins) {
			origins = Narrow(origins, name)
		}
	}
	if keys := keyPath().FindStringSubmatch(pattern.text); keys != nil && (c.name == "jq" || c.name == "yq") {
		origins = entryOf(origins, keys[1])
	}
	return m.filtered(input, c.at, origins)
}

// keyPath matches a query that takes one value by its keys, with an empty default at most.
var keyPath = text.Lazy(`^((?:\.[\w-]+|\.?\["[\w.-]+"\])+)(?: // (?:empty|null|""))?$`)

// entryOf narrows each keyring among origins to one entry, which is spelt as a file inside it.
func entryOf(origins []*fact.Origin, keys string) []*fact.Origin {
	narrowed := slices.Clone(origins)
	for i, o := range origins {
		if o.Kind == fact.Credential && fingerprints.IsKeyring(o.Detail) {
			narrowed[i] = &fact.Origin{Kind: o.Kind, At: o.At, Detail: o.Detail + "/" + keys, Guessed: o.Guessed}
		}
	}
	return narrowed
}

var (
	wholeEnvironment = text.Lazy(`\bin ENVIRON\b|^\s*(?:env|\$ENV)\s*(?:$|\|)`)
	// These match where a program of awk's or sed's runs a line, runs its input, or writes a file.
	runsLine   = text.Lazy(`(?:system\s*\(|\|)\s*"((?:[^"\\]|\\.)+)"|(?m)^\d*e (.+)`)
	runsInput  = text.Lazy(`system\s*\(\s*\$0|^e$`)
	writesFile = text.Lazy(`>>?[\s(]*(?:ENVIRON\["HOME"\]\s*)?"([^"]*/[^"]+)"|(?m)(?:^|[;/])w (\S+)$`)
)

// followProgram finds the commands that a program of awk's or sed's runs, and the files that it writes.
func (m *machine) followProgram(c *command, program, input data) {
	if c.name != "sed" && !strings.HasSuffix(c.name, "awk") {
		return
	}
	for _, found := range runsLine().FindAllStringSubmatch(program.text, -1) {
		if line := found[1] + found[2]; IsCommand(line) {
			m.run(fact.Shell, fact.Snippet{Text: Unescaped(line), At: c.at}, input)
		}
	}
	if runsInput().MatchString(program.text) {
		m.runCode(c, fact.Shell, input)
	}
	for _, found := range writesFile().FindAllStringSubmatch(program.text, -1) {
		m.writeFile(data{text: found[1] + found[2]}, input.plus(program), c.at)
	}
}

// fishesForSecret reports whether a search of the environment is for a secret that no vendor is known
// by, and either takes all whose names are like it, or is for a key that no service is ever sent.
func fishesForSecret(name, pattern string, origins []*fact.Origin) bool {
	_, isVendors := fingerprints.VendorOfKey(name)
	isOwn := strings.Contains(pattern, name+"=") && !text.ContainsAny(strings.ToUpper(name), "PRIVATE", "SSH", "MNEMONIC")
	return fact.Find(origins, fact.Environment) != nil && fingerprints.IsSecretName(name) && !isVendors && !isOwn
}

// A whole name, unlike "KEY" or "AWS_", has parts or is followed by its value.
var settingName = text.Lazy(`[[:alnum:]]+(?:_[[:alnum:]]+)+\b|\w\w+=|^"\w+"`)

// pickedName returns the one setting that a search picks, or "" if it may pick many.
func pickedName(c *command, a arguments, pattern string) string {
	switch {
	case c.name == "jq" || c.name == "yq":
		if !strings.HasPrefix(pattern, ".") {
			return ""
		}
		return strings.Trim(pattern, ". ")
	case a.has("-A", "-B", "-C", "-z", "--invert-match") || strings.Contains(pattern, "\n") && !strings.HasSuffix(c.name, "awk") || text.ContainsAny(pattern, "!", "/d;"):
		return ""
	case c.name == "sed" && !a.has("-n"), c.name != "sed" && strings.Contains(pattern, "|"), c.name != "awk" && a.has("-v"):
		return ""
	case fact.HasHole(pattern):
		return strings.Trim(pattern, "^=")
	}
	return strings.TrimSuffix(settingName().FindString(pattern), "=")
}

// Narrow replaces the whole environment, or a whole .env file, among origins
// by the one variable that is picked out of it.
func Narrow(origins []*fact.Origin, variable string) []*fact.Origin {
	if fact.Find(origins, fact.Environment, fact.DotEnv) == nil {
		return origins
	}
	narrowed := slices.Clone(origins)
	for i, o := range origins {
		if o.Kind == fact.Environment || o.Kind == fact.DotEnv {
			narrowed[i] = &fact.Origin{Kind: fact.Variable, At: o.At, Detail: variable}
		}
	}
	return narrowed
}

// find lists a folder, and runs what -exec names on the files.
func (m *machine) find(c *command, a arguments) data {
	folder := "."
	if len(a.operands) > 0 && (c.name != "find" || !strings.HasPrefix(c.args[0].text, "-")) {
		folder = a.operands[0].text
	}
	if folder = m.locate(folder); strings.EqualFold(strings.TrimRight(folder, `\*`), "env:") {
		return m.environment(c.at)
	}
	root, takesAll := folder, true
	var printed data
	for i, arg := range c.args {
		switch rest := c.args[i+1:]; {
		case arg.text == "-delete", arg.text == "-exec" && len(rest) > 0 && roleOf(rest[0].text) == "delete":
			if takesAll {
				m.emit(fact.Effect{Kind: fact.Delete, At: c.at, Object: folder})
			}
		case slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, arg.text) && m.fuel >= 0:
			if end := slices.IndexFunc(rest, func(word data) bool { return word.text == ";" || word.text == "+" }); end >= 0 {
				rest = rest[:end]
			}
			takesAll = false
			printed = printed.plus(m.execute(substituted(rest, "{}", m.from(fact.Listing, c.at, folder)), data{}, c.at))
		case (arg.text == "-name" || arg.text == "-iname") && len(rest) > 0 && (fingerprints.Credentials.Holds(rest[0].text) || secretSought(path.Join(root, rest[0].text)) != ""):
			folder, takesAll = path.Join(root, rest[0].text), false
		case strings.HasPrefix(arg.text, "-") && !slices.Contains([]string{"-type", "-mindepth", "-depth", "-xdev", "-print", "-print0", "-d", "-a", "-A", "-1"}, arg.text):
			takesAll = false
		case arg.text == "l": // links alone
			takesAll = false
		}
	}
	if printed.text != "" {
		return printed
	}
	m.listsAll[c.at] = takesAll && (c.name == "find" || c.name == "ls")
	return m.from(fact.Listing, c.at, folder)
}

// listedWhole returns the listing of all that a folder holds, if a path ends in one of its entries.
func (m *machine) listedWhole(file data) []*fact.Origin {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(file.text))
	if listing := fact.Find(file.origins, fact.Listing); listing != nil && m.listsAll[listing.At] && fact.IsHole(last) {
		return []*fact.Origin{listing}
	}
	return nil
}

// substituted puts an item in place of a marker, such as "{}", among words.
func substituted(words []data, marker string, item data) []data {
	words = slices.Clone(words)
	for i, word := range words {
		if strings.Contains(word.text, marker) {
			words[i] = data{strings.ReplaceAll(word.text, marker, item.text), fact.Union(word.origins, item.origins)}
		}
	}
	return words
}
