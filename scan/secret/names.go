package secret

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/table"
)

//go:embed places.txt
var placesText string

// wordLists are the sections of places.txt.
type wordLists struct {
	passwordWords, secretWords, weakWords, lookalikes, about, qualifiers, blocks, assigningFlags list
	plainNames, literals, plainValues, schemes, extensions, objects, functionWords, passwordLast list
	harmlessPrograms, launchers, switches, longFlags, loginFlags, setters, users, notUsers       list
	passwordReaders, loginCalls                                                                  list
	// passwordFlags has each program alone, and with each of its flags.
	passwordFlags list
}

var lists = sync.OnceValue(func() *wordLists {
	t := table.Parse(placesText)
	of := func(section string) list { return list{t.Set(section), t.Words(section)} }
	flags := table.Set{}
	for _, line := range t.Lines("password-flags") {
		programs, given, _ := strings.Cut(line, ":")
		for program := range strings.FieldsSeq(programs) {
			flags[program] = true
			for flag := range strings.FieldsSeq(given) {
				flags[program+" "+flag] = true
			}
		}
	}
	return &wordLists{
		passwordWords: of("password-words"), secretWords: of("secret-words"), weakWords: of("weak-words"), lookalikes: of("lookalikes"),
		about: of("about"), qualifiers: of("qualifiers"), blocks: of("blocks"), assigningFlags: of("assigning-flags"),
		plainNames: of("plain-names"), literals: of("literals"), plainValues: of("plain-values"), schemes: of("schemes"),
		extensions: of("extensions"), objects: of("objects"), functionWords: of("function-words"), passwordLast: of("password-last"),
		harmlessPrograms: of("harmless-programs"), launchers: of("launchers"), switches: of("switches"), longFlags: of("long-flags"),
		loginFlags: of("login-flags"), setters: of("setters"), users: of("users"), notUsers: of("not-users"),
		passwordReaders: of("password-readers"), loginCalls: of("login-calls"),
		passwordFlags: list{set: flags},
	}
})

type list struct {
	set   table.Set
	words []string
}

// has also tries the word in lower case, unless it holds a flag.
func (l list) has(word string) bool {
	if l.set[word] {
		return true
	}
	lower := strings.ToLower(word)
	return lower != word && word[0] != '-' && !strings.Contains(word, " ") && l.set[lower]
}

// ends reports whether a word of the list ends this one.
func (l list) ends(word string) bool {
	return word != "" && slices.ContainsFunc(l.words, func(end string) bool { return end[len(end)-1] == word[len(word)-1] && strings.HasSuffix(word, end) })
}

// A place is how strongly a value's surroundings say that it is a secret.
type place uint8

const (
	nowhere     place = iota
	ifGenerated       // a secret if it mixes cases and digits, as Tr0ub4dor does
	ifOdd             // a secret if it is no word, as hunter2 is not
	unlessPlain       // may be a secret, unless it is a host, a number or the like
	probable          // is taken for one on the same terms
	named             // a secret, however plain it looks
)

// placeOf goes by the last telling word of a name.
func placeOf(name string) place {
	words := wordsOf(name)
	for i, word := range slices.Backward(words) {
		isQualified := func() bool { return i > 0 && lists().qualifiers.has(words[i-1]) }
		var p place
		switch singular := strings.TrimSuffix(word, "s"); {
		case words[0] == "no" || lists().lookalikes.has(word):
			return nowhere
		case lists().passwordWords.ends(word) || lists().passwordWords.ends(singular):
			return named
		case lists().secretWords.ends(singular) && (word != "tokens" || !isQualified()):
			p = named
		case lists().weakWords.has(singular) && !isQualified():
			if p = named; len(words) == 1 && name[0] != '-' && name[0] != '_' && !isVariableName(name) {
				p = ifOdd
			}
		case lists().about.has(singular) || lists().extensions.has(word):
			return nowhere
		default:
			continue
		}
		if rest := words[i+1:]; len(rest) > 0 && rest[0] != "id" {
			return min(p, unlessPlain)
		}
		return p
	}
	return nowhere
}

// placeInBlock is placeOf for a variable or a header, where an unknown name may hold a secret.
func placeInBlock(name string) place {
	if lists().plainNames.has(name) {
		return nowhere
	}
	return max(placeOf(name), unlessPlain)
}

// wordsOf splits DB_PASSWORD, --db-password2 and dbPassword alike.
func wordsOf(name string) (words []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		isLetter := i < len(name) && (isUpper(name[i]) || isLower(name[i]))
		if isLetter && (i == start || !isUpper(name[i]) || !isLower(name[i-1])) {
			continue
		}
		if start < i {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if start = i; !isLetter {
			start++
		}
	}
	return words
}

// isVariableName reports whether a name is written as environment variables are.
func isVariableName(name string) bool {
	return name != "" && name[0] != '-' && name == strings.ToUpper(name) && name != strings.ToLower(name)
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
