package secret

import (
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// A pair is a name and the sign that gives it a value, in any syntax:
// NAME=…, "name": …, name = …, Header: …, ?name=…, Name=…; and <name>….
type pair struct {
	name string
	// start is where the name starts, and next where its value may.
	start, next int
	sign        byte
	// isQuoted is set if the name is a string of its own, and isSpaced if a space follows the sign.
	isQuoted, isSpaced bool
	// opener is the quote of a string that opens with the name and holds the value too.
	opener string
}

var (
	// expression matches the start of code that works a value out.
	expression = text.Lazy(`^(?:[A-Za-z_$][A-Za-z_.?$]*\d{0,2}[(\[](?:$|[A-Za-z_)"'\\])|([A-Za-z_]\w*)(?:\??\.[A-Za-z_]\w*)+)`)
	// longWord matches what is longer than the usual options of a query.
	longWord = text.Lazy(`^[a-z][A-Za-z-]{9}`)
	// nextSetting matches the start of another part of a connection string.
	nextSetting = text.Lazy(`^; ?[A-Za-z][A-Za-z ]{0,40}=`)
)

// pairs finds the secrets that follow a name.
func (f *finder) pairs() {
	blockEnd, nameWasSecret := 0, false
	for i := range len(f.s) {
		if f.s[i] == ']' && i >= blockEnd {
			blockEnd = f.tableEnd(i)
		}
		p, ok := f.pairAt(i)
		if !ok {
			continue
		}
		place := f.placeOfPair(p, i < blockEnd)
		// As in {name: DB_PASSWORD, value: …}.
		if strings.EqualFold(p.name, "value") && nameWasSecret {
			place = named
		}
		if nameWasSecret = false; strings.EqualFold(p.name, "name") || strings.EqualFold(p.name, "key") {
			given := f.trimClosers(f.valueAt(p.next, ",")).Of(f.s)
			if nameWasSecret = placeOf(given) == named; nameWasSecret || i < blockEnd && isVariableName(given) {
				continue
			}
		}
		if i >= blockEnd && lists().blocks.has(p.name) {
			blockEnd = f.blockEnd(p)
		}
		if place != nowhere {
			f.pairValue(p, place)
		}
	}
}

func (f *finder) pairAt(i int) (p pair, ok bool) {
	const longestName, widestGap = 100, 40
	if p.sign = f.s[i]; p.sign != '=' && p.sign != ':' && p.sign != '>' {
		return p, false
	}
	end := i
	for end > i-widestGap && (f.at(end-1) == ' ' || f.at(end-1) == '\t' || f.at(end-1) == ']') {
		end--
	}
	quote := f.quoteBefore(end)
	end -= len(quote)
	for p.start = end; p.start > end-longestName && (text.IsWordByte(f.at(p.start-1)) || f.at(p.start-1) == '-' || f.at(p.start-1) == '.'); {
		p.start--
	}
	if p.start < end && f.at(p.start-1) == '\\' && f.s[p.start] == 'n' {
		p.start++
	}
	p.name, p.isQuoted, p.next = f.s[p.start:end], quote != "", i+1
	switch next := f.at(i + 1); {
	case p.name == "", quote == string(wordQuote), p.sign == '>' && f.at(p.start-1) != '<':
		return p, false
	case p.sign == ':' && (next == ':' || f.at(p.start-1) == '$' || f.at(p.start-1) == '/' && f.at(p.start-2) != ' ' || strings.HasPrefix(f.s[i:], "://")):
		return p, false
	case p.sign == ':' && next == '-' && f.at(p.start-1) == '{':
		p.next++
	case p.sign == '=' && next == '=': // a version, unless code compares with a string
		p.next = f.skip(f.skip(i, "="), " ")
		return p, f.quoteAt(p.next) != "" && end < i
	case p.sign == ':' && next == '=', p.sign == '=' && next == '>' && end < i:
		p.sign, p.next = '=', i+2
	case p.sign == '=' && end == i && next == ' ' && isVariableName(p.name): // set to nothing
		return p, false
	}
	if !p.isQuoted {
		p.opener = f.quoteBefore(p.start)
	}
	p.isSpaced, p.next = isSpace(f.at(p.next)), f.skip(p.next, " \t")
	return p, true
}

func (f *finder) isQuery(p pair) bool {
	return p.sign == '=' && !p.isSpaced && strings.IndexByte("?&#", f.at(p.start-1)) >= 0 && f.at(p.start-2) != '&'
}

// isAssigned reports whether a flag hands the pair over as a variable or a header.
func (f *finder) isAssigned(p pair) bool {
	return !p.isQuoted && p.name[0] != '-' && lists().assigningFlags.has(f.wordBefore(p.start))
}

func (f *finder) placeOfPair(p pair, inBlock bool) place {
	own := placeOf(p.name)
	isHeader := p.sign == ':' && len(p.name) > 2 && strings.EqualFold(p.name[:2], "x-")
	switch {
	case (isHeader || p.sign == ':' && f.isAssigned(p)) && !lists().plainNames.has(p.name):
		return max(own, probable)
	case f.isAssigned(p):
		return placeInBlock(p.name)
	case inBlock && (f.quoteAt(p.next) != "" || isVariableName(p.name) || !p.isQuoted && !f.isInBraces(p)) && (p.isQuoted || p.isSpaced || isVariableName(p.name)):
		return placeInBlock(p.name)
	case own == ifOdd && (f.isQuery(p) || p.sign == '=' && !p.isSpaced && p.opener != ""):
		return named
	case own == nowhere && f.isQuery(p) && longWord().MatchString(f.s[p.next:]):
		return unlessPlain
	case own != nowhere || p.isSpaced && !isVariableName(p.name) || lists().plainNames.has(p.name):
		return own
	case p.sign == ':' && !p.isQuoted && !lists().notUsers.has(p.name) && f.quoteAt(p.next) == "" && isCut(f.valueAt(p.next, "").Of(f.s)): // it may be a login
		return unlessPlain
	case f.isQuery(p), isVariableName(p.name) && p.sign == '=', p.sign == ':' && !p.isQuoted && lists().users.has(p.name):
		return ifOdd
	case p.name[0] == '-', f.isCommand && !p.isQuoted:
		return ifGenerated
	}
	return nowhere
}

// isInBraces tells an object of code, whose bare values are variables, from lines of settings.
func (f *finder) isInBraces(p pair) bool {
	return !f.opensLine(p) || f.at(f.valueAt(p.next, "").End-1) == ','
}

func (f *finder) opensLine(p pair) bool {
	const deepest = 80
	before := strings.TrimRight(f.s[max(p.start-deepest, 0):p.start], " \t-")
	return before == "" || before[len(before)-1] == '\n'
}

// pairValue works out where the value ends, which depends on the syntax that the pair seems to be in.
func (f *finder) pairValue(p pair, place place) {
	if f.at(p.next) == '\n' && f.quoteAt(f.skip(p.next, " \t\n")) != "" && p.isQuoted {
		p.next = f.skip(p.next, " \t\n")
	}
	if strings.IndexByte("bfru", f.at(p.next)) >= 0 && f.quoteAt(p.next+1) != "" && p.isSpaced { // the prefix of a string
		p.next++
	}
	isShell := p.name[0] == '-' || isVariableName(p.name) && !p.isSpaced
	v := f.valueAt(p.next, shellStops)
	word := v.Of(f.s)
	upTo := func(end int) text.Range { return text.Range{Start: v.Start, End: max(end, v.Start)} }
	switch first := f.at(p.next); {
	case p.opener != "" && v.quote == p.opener && !p.isSpaced && !text.IsWordByte(f.at(v.Start)): // the string ends with the sign
	case v.quote != "":
		f.offer(v.Range, place)
	case p.sign == '>':
		if end := f.until(p.next, "<\n"); strings.HasPrefix(f.s[end:], "</"+p.name) {
			f.offer(upTo(end), place)
		}
	case f.isQuery(p):
		f.offer(f.trimClosers(f.valueAt(p.next, "&#|<>;")).Range, place)
	case f.at(p.start-1) == '{' && f.at(p.start-2) == '$': // ${NAME:-fallback}
		if f.at(p.next-1) == '-' {
			f.offer(upTo(f.until(p.next, "}\n")), place)
		}
	case (first == '[' || first == '(') && f.quoteAt(f.skip(p.next+1, " \n\t")) != "":
		f.listItems(p.next+1, max(place, min(place+1, unlessPlain)))
	case first == '{' && (p.isSpaced || p.isQuoted || f.quoteAt(p.next+1) != "" && lists().blocks.has(p.name)):
	case (first == '|' || first == '>') && p.sign == ':' && f.at(f.skip(p.next+1, "+-")) == '\n':
		f.scalarLines(p, place)
	case first == '{' && f.at(f.until(p.next, "}\n")+1) == ';', first == '{' && f.at(p.start-1) == ';': // ODBC's quotes
		f.offer(text.Range{Start: p.next + 1, End: f.until(p.next, "}\n")}, place)
	case p.sign == '=' && f.isConnectionString(p):
		f.offerEither(upTo(f.until(p.next, ";\"\n\x00")), v.Range, place)
	case p.opener != "" && (p.sign == ':' || f.isAssigned(p) || p.name[0] == '-' || f.closing(p.next, p.opener) <= f.until(p.next, " ")):
		f.offerEither(upTo(f.closing(p.next, p.opener)), v.Range, place)
	case lists().schemes.has(word) && f.at(v.End) == ' ' && !isCode(p, word):
		f.offer(f.trimClosers(f.valueAt(v.End+1, shellStops)).Range, place)
	case lists().literals.has(word) && strings.HasPrefix(f.s[v.End:], " = "): // a type
		if given := f.valueAt(v.End+len(" = "), ""); given.quote != "" {
			f.offer(given.Range, place)
		}
	case isShell:
		f.offer(f.trimClosers(v).Range, place)
	case isCode(p, word):
	case p.isSpaced && f.opensLine(p):
		line, _, _ := strings.Cut(f.s[p.next:f.until(p.next, "\n\x00")], " #")
		line = strings.TrimRight(line, " \t\r,;")
		isProse, isExpression := isUpper(first) && strings.HasSuffix(line, "."), p.sign == '=' && strings.ContainsAny(line, "(+[")
		if !strings.Contains(line, " ") || !isProse && !isExpression {
			f.offerEither(upTo(p.next+len(line)), v.Range, place)
		}
	default:
		// In running text or in code, a word that other words follow is one of them.
		if v = f.trimClosers(v); p.isQuoted && !isDigit(first) || p.isSpaced && f.at(v.End) == ' ' && text.IsWordByte(f.at(v.End+1)) {
			place = min(place, ifOdd)
		} else if isDigit(first) && place == ifOdd { // a PIN
			place = unlessPlain
		}
		f.offer(v.Range, place)
	}
}

// offerEither takes the whole of a value that has spaces, or only its first word if the rest is a command.
func (f *finder) offerEither(whole, first text.Range, p place) {
	if isEvidence(whole.Of(f.s)) {
		whole = first
	}
	f.offer(whole, p)
}

// isConnectionString tells Server=db;Password=a b from a shell's A=1;TOKEN=a run.
func (f *finder) isConnectionString(p pair) bool {
	if p.name[0] == '-' || isVariableName(p.name) && p.name != "PWD" && p.name != "PASSWORD" {
		return false
	}
	before := strings.TrimRight(f.s[max(p.start-2, 0):p.start], " ")
	return strings.HasSuffix(before, ";") && !p.isSpaced || nextSetting().MatchString(f.s[f.until(p.next, ";\"\n\x00"):])
}

// isCode reports whether a bare value is a call, a member or a variable.
func isCode(p pair, word string) bool {
	word = strings.TrimLeft(strings.TrimRight(word, ",)}"), "(")
	if m := expression().FindStringSubmatch(word); m != nil {
		return m[1] == "" || lists().objects.has(m[1]) || strings.ContainsAny(word, "([") || placeOf(word[strings.LastIndexByte(word, '.'):]) != nowhere && p.isSpaced
	}
	return strings.Join(wordsOf(word), "") == strings.Join(wordsOf(p.name), "") && !isOdd(word) || isVariableName(word) && placeOf(word) == named && !isOdd(word)
}

// listItems offers the strings of a list whose first opens at or after i.
func (f *finder) listItems(i int, p place) {
	for item := f.valueAt(f.skip(i, " \t\n"), ""); item.quote != ""; item = f.valueAt(f.skip(item.after(), ", \t\n"), "") {
		// A list of variables names them.
		if name, _, _ := strings.Cut(item.Of(f.s), "="); !isVariableName(name) || isOdd(name) {
			f.offer(item.Range, p)
		}
		if f.at(item.after()) != ',' {
			return
		}
	}
}

// scalarLines offers the lines of a YAML block scalar.
func (f *finder) scalarLines(p pair, place place) {
	for i, end := f.until(p.next, "\n"), f.indentedEnd(p); i < end; {
		start := f.skip(i, " \t\n")
		i = f.until(start, "\n")
		f.offer(text.Range{Start: start, End: min(i, end)}, place)
	}
}
