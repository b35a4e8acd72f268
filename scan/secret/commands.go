package secret

import (
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// A command is what has been seen of the one that a word is in. It may be
// written for a shell, or as a list in JSON, YAML or code.
type command struct {
	// program is the last word that places.txt knows for one.
	program                string
	isHarmless, isLauncher bool
	// mayBeLauncher is set after a word that is the launcher's operand, or else the value of a flag.
	mayBeLauncher bool
	previous      string
}

const wordBreaks = " \t\r\n\"'`\x00\\,[](){};&|<>"

// words finds the secrets that follow a flag or a bare name.
func (f *finder) words() {
	var c command
	for i := 0; i < len(f.s); {
		if strings.IndexByte(wordBreaks, f.s[i]) >= 0 {
			if f.endsCommand(i) {
				c = command{}
			}
			i++
			continue
		}
		w := text.Range{Start: i, End: f.until(i, wordBreaks)}
		switch word := w.Of(f.s); {
		case word == "--" || word == "-exec":
			c = command{}
		case len(word) > 1 && word[0] == '-':
			f.flag(c, w)
			c.previous = word
		case word != "-" && !strings.HasSuffix(word, ":") && f.at(w.End+len(f.quoteAt(w.End))) != ':': // no item's dash, and no key
			f.operand(c, w)
			c.take(word)
		}
		i = w.End
	}
}

func (f *finder) endsCommand(i int) bool {
	if f.s[i] == '\n' {
		return strings.IndexByte("\\,[:", f.at(i-1)) < 0 && f.at(f.skip(i+1, " \t")) != '-'
	}
	return strings.IndexByte(";&|`", f.s[i]) >= 0 || f.s[i] == '}' && !text.IsWordByte(f.at(i-1))
}

func (c *command) take(word string) {
	name := strings.ToLower(word[strings.LastIndexByte(word, '/')+1:])
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
	switch {
	case lists().passwordFlags.has(name), lists().passwordLast.has(name):
		*c = command{program: name}
	case c.isHarmless && name != "dlx" && name != "exec" && name != "run":
	case lists().launchers.has(name):
		*c = command{program: name, isLauncher: true}
	case lists().harmlessPrograms.has(name) && (c.program == "" || c.isLauncher || c.program == "sshpass"):
		*c = command{program: name, isHarmless: true}
	case c.previous != "-p":
		isValue := strings.HasPrefix(c.previous, "-") && !strings.Contains(c.previous, "=") && !lists().switches.has(c.previous)
		c.isLauncher, c.mayBeLauncher = false, isValue && (c.isLauncher || c.mayBeLauncher)
	}
	c.previous = word
}

// argumentAfter reads the word that follows the one which ends at i.
func (f *finder) argumentAfter(i int) value {
	i += len(f.quoteAt(i))
	next := f.skip(i, " \t")
	isItem, stops := f.at(next) == ',', shellStops
	if isItem {
		next, stops = f.skip(next+1, " \t\r\n"), ",]"
	}
	switch line := f.skip(next+1, " \t\n"); {
	case f.at(next) == '\\' && f.at(next+1) == '\n':
		next = line
	case f.at(next) == '\n' && f.at(line) == '-' && f.at(line+1) == ' ': // the next item in YAML
		if next = line + 2; f.quoteAt(next) == "" {
			return value{Range: text.Range{Start: next, End: f.until(next, "\n")}}
		}
	case next == i:
		return value{}
	}
	return f.trimClosers(f.valueAt(next, stops))
}

// placeAfter is the place of a flag's value.
func (f *finder) placeAfter(c command, flag string) place {
	switch isShort := len(flag) == 2; {
	case lists().passwordFlags.has(c.program + " " + flag):
		return named
	case !isShort:
		return max(placeOf(flag), ifGenerated)
	case c.isHarmless || c.isLauncher:
		return nowhere
	case flag == "-p" && c.mayBeLauncher:
		return unlessPlain
	case flag == "-p" || flag == "-P":
		return probable
	case strings.ContainsAny(flag, "akw") && f.isCommand:
		return unlessPlain
	case strings.ContainsAny(flag, "aAkKwW"):
		return ifOdd
	}
	return ifGenerated
}

func (f *finder) flag(c command, w text.Range) {
	flag, _, hasValue := strings.Cut(w.Of(f.s), "=")
	short, rest := w.Of(f.s)[:2], w.Of(f.s)[2:]
	v := f.argumentAfter(w.End)
	if hasValue {
		v = f.valueAt(w.Start+len(flag)+1, shellStops)
	}
	isJoined := short != "--" && (rest != "" || f.quoteAt(w.End) != "" && f.quoteBefore(w.Start) == "" && text.IsWordByte(f.at(w.End+len(f.quoteAt(w.End)))))
	if isJoined {
		f.joined(c, short, w)
	}
	// Short flags may stand together, as in -sSu. A certificate's file may stand for the user.
	if lists().loginFlags.has(flag) || flag == "-E" && isFile(strings.Split(v.Of(f.s), ":")[0]) || short != "--" && len(flag) < 6 && strings.HasSuffix(flag, "u") {
		if f.login(v.Range) {
			return
		}
	}
	p := f.placeAfter(c, flag)
	const longestCluster = 4
	isFlag := f.at(v.Start) == '-' && !isOdd(v.Of(f.s)) && (!lists().passwordWords.has(strings.TrimLeft(flag, "-")) || v.End-v.Start <= longestCluster)
	if hasValue || isFlag || strings.HasPrefix(strings.ToLower(flag), "-enc") {
		return
	}
	if source, _, ok := strings.Cut(v.Of(f.s), ":"); ok && strings.HasPrefix(flag, "-pass") { // as OpenSSL takes it
		if v.Start += len(source) + 1; source == "env" || source == "file" {
			return
		}
	}
	f.offer(v.Range, p)
}

// joined finds a value that is written together with its short flag, as in -pPASSWORD.
func (f *finder) joined(c command, short string, w text.Range) {
	start := w.Start + len(short)
	if f.at(start) == '=' {
		start++
	}
	v := f.trimClosers(f.valueAt(start, shellStops))
	if quote := f.quoteBefore(w.Start); quote != "" && v.quote == "" && (quote == string(wordQuote) || f.closing(start, quote) <= f.until(start, " ")) {
		v.End = f.closing(start, quote)
	}
	if short == "-u" || short == "-U" {
		f.login(v.Range)
		return
	}
	const shortest = 4 // fewer letters are more flags
	name, _, _ := strings.Cut(strings.TrimSuffix(w.Of(f.s)[1:], ":"), "=")
	first, _, _ := strings.Cut(name, "-")
	isWord := !isOdd(name) && lists().longFlags.has(first) || len(v.Of(f.s)) < shortest && plainWord().MatchString(v.Of(f.s))
	switch p := f.placeAfter(c, short); {
	case lists().longFlags.has(name), lists().passwordWords.has(name), lists().secretWords.has(name), lists().weakWords.has(name):
	case p == named, strings.EqualFold(short, "-p") && p >= unlessPlain && !isWord, short == "-k" && p != nowhere && isOdd(name):
		f.offer(v.Range, p)
	}
}

// login finds the password in USER:PASSWORD, USER%PASSWORD or USER,PASSWORD. A pair of numbers is a user and a group.
func (f *finder) login(r text.Range) bool {
	given := r.Of(f.s)
	i := strings.IndexAny(given, ":%,")
	if i < 0 || isEvidence(given) || strings.Trim(given, "0123456789:") == "" || given[:i] == given[i+1:] && !lists().users.has(given[:i]) {
		return false
	}
	if user := given[:i]; i == len(given)-1 || isOpaque(user) { // the user is the key
		f.offer(text.Range{Start: r.Start, End: r.Start + i}, named)
	}
	f.offer(text.Range{Start: r.Start + i + 1, End: r.End}, named)
	return true
}

// operand looks at a word that may name the one after it, or be a password itself.
func (f *finder) operand(c command, w text.Range) {
	word := w.Of(f.s)
	switch {
	case f.at(w.End) == '(' && lists().loginCalls.has(word[strings.LastIndexAny(word, ".=")+1:]):
		f.loginArguments(w.End + 1)
	case lists().passwordLast.has(c.program) && f.argumentAfter(f.valueAt(w.Start, shellStops).End).End <= w.End+1:
		f.offer(f.valueAt(w.Start-len(f.quoteBefore(w.Start)), shellStops).Range, named)
	case c.previous == "login":
		f.offer(w, ifOdd)
	case f.isCommand && !c.isHarmless && !c.isLauncher && !strings.HasPrefix(c.previous, "-") && !strings.ContainsAny(word, ":=") && f.at(w.End) != '(' && f.at(w.Start-1) != '\\':
		f.offer(w, ifGenerated)
	}
	if _, assigned, ok := strings.Cut(word, "="); ok && word[0] == '$' { // PowerShell assigns a command's result
		word = assigned
	} else if ok {
		return
	}
	p, isScheme := placeOf(word[strings.LastIndexAny(word, ":/")+1:]), word == "Bearer" || word == "Basic"
	isListed := c.program != "" && lists().passwordFlags.has(c.program+" "+strings.ToLower(word))
	if p == nowhere && !isScheme && !isListed && !strings.EqualFold(word, "ConvertTo-SecureString") {
		return
	}
	v := f.argumentAfter(w.End)
	isPassword := lists().passwordWords.has(word) && !c.isHarmless
	switch isString := v.quote != "" && f.quoteAt(w.End) == ""; {
	case f.at(v.Start) == '-' || f.at(v.Start) == '=' || f.at(v.Start) == ':':
	case isListed, p == named && lists().setters.has(c.previous), isString && (isPassword || p == nowhere):
		f.offer(v.Range, named)
	case isScheme && (isOdd(v.Of(f.s)) || f.isAfterString(v.Range) || f.quoteBefore(w.Start) != "" && f.quoteAt(v.End) != ""):
		f.offer(v.Range, named)
	case isPassword && c.program != "", f.isCommand && p == named && !c.isHarmless && !isFile(word) && !lists().secretWords.has(strings.TrimSuffix(word, "s")):
		f.offer(v.Range, unlessPlain)
	case !c.isHarmless && !strings.ContainsAny(word, "/.") && !strings.Contains(v.Of(f.s), "="):
		f.offer(v.Range, ifOdd)
	}
}

// loginArguments offers the strings that a call is given after its first argument, which is a user or a host.
func (f *finder) loginArguments(i int) {
	const mostArguments = 6
	for n := range mostArguments {
		v := f.valueAt(f.skip(i, " \t\n"), ",()")
		if n > 0 && v.quote != "" {
			f.offer(v.Range, ifOdd)
		}
		if i = v.after() + 1; f.at(i-1) != ',' {
			return
		}
	}
}

var printer = text.Lazy(`\b(?:echo|printf)(?: +-\w+)* +|<<< *|<<-? *\\?["']?\w+\\?["']?`)

// standardInput finds what is piped or redirected into a program that reads a password there.
func (f *finder) standardInput() {
	if !text.ContainsAny(f.s, "echo ", "printf ", "<<") {
		return
	}
	const reach, mostOperands = 300, 4
	for _, m := range printer().FindAllStringIndex(f.s, -1) {
		lineStart, lineEnd := text.LineAround(f.s, m[0], reach)
		var given []text.Range
		reader := f.s[lineStart:lineEnd]
		switch {
		case strings.HasPrefix(f.s[m[0]:], "<<<"):
			given = append(given, f.valueAt(m[1], shellStops).Range)
		case f.s[m[0]] == '<':
			start := f.skip(lineEnd, "\n \t")
			given = append(given, text.Range{Start: start, End: f.until(start, "\n")})
		default:
			next := m[1]
			for v := f.valueAt(next, shellStops); v.Start < v.End && len(given) < mostOperands && (given == nil || !isCut(f.s[m[1]:next])); v = f.valueAt(next, shellStops) {
				if next = f.skip(v.after(), " \\\n"); !strings.Contains(v.Of(f.s), "%s") {
					given = append(given, v.Range)
				}
			}
			if reader = ""; f.at(next) == '|' {
				reader = strings.ReplaceAll(f.s[next:min(f.until(next, ";&"), next+reach)], "\\\n", " ")
				reader, _, _ = strings.Cut(reader, "\n")
			}
		}
		const longestPassword = 40
		if readsPassword(reader) || len(given) > 0 && given[0].End-given[0].Start <= longestPassword && isCut(f.s[m[1]:f.until(given[0].End, ";&\n")]) {
			for _, r := range given {
				f.offer(r, named)
			}
		}
	}
}

func readsPassword(line string) bool {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(wordBreaks, r) }) {
		if lists().passwordReaders.has(word) || strings.HasSuffix(word, "-stdin") {
			return true
		}
	}
	return false
}
