package secret

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/vetgate/vetgate/scan/text"
)

var (
	// reference matches what a shell, a client or a template fills in. Its group is a fallback.
	reference = text.Lazy(`\$?\{\{[^{}]*\}\}|\$\{\w+:?-([^{}]*)\}|\$\{[^{}]*\}|\{(?:env|file):[^{}]*\}|\B\$(?:env:\w+|[A-Z_][A-Z\d_]*\b)|` +
		`^(?:\$[a-z_][A-Za-z_]*|\$[\d@]|%\w+%|%[sdv]|\{[\w.]*\}|<[\w -]+>|\[secret\]|\[sha256:\w+\]|\[argon2id:\w+\])$`)
	substitution = text.Lazy("^\\$\\(|\\$\\(.+\\)|`.+`")
	filePath     = text.Lazy(`^@?(?:(?:~|\.\.?|\$\w+|\$\{\w+\})[/\\]|[A-Za-z]:[/\\]|/(?:[a-z]+|[A-Z][a-z]+)/)`)
	version      = text.Lazy(`^[v^~]?\d+(?:\.\d+)+(?:-[\w.]+)?$`)
	// commandWord matches what gives several words away as a command.
	commandWord = text.Lazy(`(?:^|\s)(?:\|\|?|&&|>>?|--[A-Za-z][\w-]*|-[A-Za-z]{1,2}|(?:[~.]*|\$\w+)/[\w.]\S*)(?:\s|$)|\s\w+://`)
	// plainThing matches a number or a port, a short path, a package or an image, a date and a flag.
	plainThing = text.Lazy(`^(?:(?:[\d.]+:)?\d{1,5}(?::\d*)*(?:/\w+)?|/[a-z]+|[a-z\d-]+:\d{2,5}|` +
		`@?[a-z][a-z\d._-]*(?:/[a-z\d._-]+)+(?:[@:][\w.-]+)?|[a-z][\w.-]*(?:@|[=<>~]=)(?:\d+\.[\w.]*|latest)|\d{4}-\d\d-\d\d|--?[A-Za-z][A-Za-z-]*(?:=.*)?|\.+)$`)
	// address matches a host, with any user, port and path. Its group is the last label.
	address   = text.Lazy(`^(?:[a-z\d.+_-]+@)?(?:[a-z\d-]+\.)+([a-z]{2,})(?::\d+)?(?:/\S*)?$`)
	plainWord = text.Lazy(`^\pL?[\p{Ll}\p{Lo}']{0,16}\pP?$`)
	// opaque matches a whole word that only a generator would make.
	opaque = text.Lazy(`^(?:[\w+=.-]*[A-Za-z0-9]{16}[\w+=.-]*|[A-Za-z0-9+][A-Za-z0-9+/]{38,}=*|[\w-]*[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})$`)
)

// offer takes a value for a secret if it looks enough like one for its place.
func (f *finder) offer(r text.Range, p place) {
	if p != nowhere && f.isAfterString(r) {
		f.offerInCode(r, p)
	} else {
		f.offerValue(r, p)
	}
}

func (f *finder) offerValue(r text.Range, p place) {
	if p == nowhere || r.Start >= r.End {
		return
	}
	if scheme, _, ok := strings.Cut(r.Of(f.s), " "); ok && lists().schemes.has(scheme) {
		r.Start += len(scheme) + 1
	}
	switch value := r.Of(f.s); {
	case p == probable && plainThing().MatchString(value) && isLower(value[0]) && strings.Count(value, "/") == 1 && !isFile(value):
		f.add(r.Start, r.End, false) // a path, or a password with a slash
	case !fits(value, p) || isEvidence(value):
	case isSentence(value):
		at := r.Start
		for word := range strings.SplitSeq(value, " ") {
			if isOdd(word) && !isEvidence(word) && !isPlain(word) {
				f.add(at, at+len(word), false)
			}
			at += len(word) + 1
		}
	default:
		f.addLiteral(r, p >= probable)
	}
}

// addLiteral adds a value, less the names of the variables that it refers to.
func (f *finder) addLiteral(r text.Range, sure bool) {
	value, done := r.Of(f.s), 0
	isLiteral := f.at(r.Start-1) == '\'' && strings.HasPrefix(value, "$") && plainWord().MatchString(value[1:])
	if strings.ContainsAny(value, "${%<[") && !isLiteral {
		for _, m := range reference().FindAllStringSubmatchIndex(value, -1) {
			if strings.Trim(value[done:m[0]], " :/-") != "" {
				f.add(r.Start+done, r.Start+m[0], sure)
			}
			if done = m[1]; m[2] >= 0 && !lists().literals.has(value[m[2]:m[3]]) {
				f.add(r.Start+m[2], r.Start+m[3], sure)
			}
		}
	}
	f.add(r.Start+done, r.End, sure)
}

func fits(value string, p place) bool {
	switch p {
	case ifGenerated:
		return isGenerated(value) && !isPlain(value)
	case ifOdd:
		return isOdd(value) && !isPlain(value)
	case unlessPlain, probable:
		return !isPlain(value)
	default:
		return p == named
	}
}

// isEvidence reports whether a value says where a secret is, or what is run, and so is none itself.
func isEvidence(value string) bool {
	scheme, _, isURL := strings.Cut(value, "://")
	return strings.Trim(value, "*…. ") == "" || lists().literals.has(value) || isURL && !strings.Contains(scheme, " ") ||
		strings.HasPrefix(value, "--") || strings.HasPrefix(value, "[-") || strings.HasPrefix(value, "{+") || // a flag, or a diff of masked texts
		isFile(value) || version().MatchString(value) ||
		strings.ContainsAny(value, "(`") && substitution().MatchString(value) ||
		strings.Contains(value, " ") && commandWord().MatchString(value)
}

// isCut reports whether a message has cut a text short, and with it whatever would have shown a value to be a secret.
func isCut(s string) bool { return strings.Contains(s, "…") }

func isFile(value string) bool {
	return filePath().MatchString(value) || lists().extensions.has(strings.TrimPrefix(path.Ext(value), "."))
}

func isPlain(value string) bool {
	return len(value) < 3 || lists().plainValues.has(value) || text.IsIP(value) || isHost(value) || plainThing().MatchString(value)
}

// isHost tells db.example.com from correct.battery by its top-level domain.
func isHost(value string) bool {
	m := address().FindStringSubmatch(value)
	if m == nil {
		return false
	}
	_, isRegistered := publicsuffix.PublicSuffix(m[1])
	return isRegistered || !text.IsLive(m[1]) || text.InDomain(m[1], "invalid") || strings.ContainsAny(value, ":/")
}

// isSentence tells a passphrase from words that are dressed as a secret, to keep them from a reader or a model.
func isSentence(value string) bool {
	const mostWords, mostCapitalised, mostIdeographs = 5, 8, 10
	words, ideographs := strings.Fields(value), 0
	for _, r := range value {
		if unicode.Is(unicode.Lo, r) {
			ideographs++
		}
	}
	return ideographs > mostIdeographs || len(words) > mostCapitalised && value != strings.ToLower(value) ||
		len(words) > mostWords && slices.ContainsFunc(words, func(word string) bool { return lists().functionWords.has(word) })
}

// isOdd reports whether a word runs letters and digits or signs together, as names seldom do.
func isOdd(word string) bool {
	const shortest = 6
	if strings.ContainsAny(word, " ([{") {
		return false
	}
	return isOpaque(word) || slices.ContainsFunc(strings.FieldsFunc(word, isJoiner), func(part string) bool {
		part = strings.TrimRight(part, "!?*")
		return len(part) >= shortest && strings.ContainsFunc(part, unicode.IsLetter) && strings.ContainsAny(part, "0123456789!#%^+")
	})
}

func isJoiner(r rune) bool { return strings.ContainsRune("-_.,:", r) }

// isGenerated is stricter than isOdd. What is longer than a password is likelier an encoded payload.
func isGenerated(word string) bool {
	const shortest, longest = 8, 40
	return len(word) >= shortest && len(word) <= longest && !strings.ContainsAny(word, "/=") && !hostAhead().MatchString(word[strings.LastIndexByte(word, '@')+1:]) &&
		strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) && isOdd(word) && tokensIn(word) == nil
}

// isScrambled tells Zq7vK2mXw9Lp4 from a name such as Qwen2Instruct by how often the case turns upward or a digit comes.
func isScrambled(word string) bool {
	const longestRun = 4
	runs := len(wordsOf(word)) - strings.Count(word, "-") - strings.Count(word, "_")
	return strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) && len(word) <= longestRun*runs && isOdd(word)
}

func isOpaque(word string) bool {
	const shortest = 16
	return len(word) >= shortest && LooksRandom(strings.ReplaceAll(word, "/", "")) && opaque().MatchString(word) && !isFile(word)
}

// LooksRandom tells a generated value from a word or a variable's name. Stored hashes depend on it: see package frozen.
func LooksRandom(s string) bool {
	return strings.ContainsFunc(s, unicode.IsDigit) && strings.ContainsFunc(s, unicode.IsLetter) &&
		strings.Count(s, ".")+strings.Count(s, "/") <= len(s)/16
}

var encodedRun = text.Lazy(`[A-Za-z0-9+/]{40,}`)

// Encoded finds the long runs of base64 in s. A report shows them, as they may be the payload.
func Encoded(s string) (found []Match) {
	for _, m := range encodedRun().FindAllStringIndex(s, -1) {
		if run := s[m[0]:m[1]]; strings.ContainsFunc(run, unicode.IsUpper) && strings.ContainsFunc(run, unicode.IsDigit) {
			found = append(found, Match{Range: text.Range{Start: m[0], End: m[1]}})
		}
	}
	return found
}
