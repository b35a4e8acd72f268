package lockfile

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/secret/frozen"
	"github.com/vetgate/vetgate/scan/text"
)

// How version 1 wrote a pin. A hash cannot be converted, so an old pin is checked
// by writing the entry in the old way again. This must never change, and what
// it gives is only compared: it lets passwords through.

var (
	// place matches a file or an address, which says where a secret is or what is run.
	place = text.Lazy(`^(?:[/~]|\.\.?[/\\]|[A-Za-z]:[/\\]|\w+://)|\.(?:[cm]?[jt]s|py|sh|json|pem)$`)
	// inert matches what can steer neither a shell nor the reading of an address.
	inert = text.Lazy(`^[\w.~+/=:@%*!^,$ -]*$`)
	// opaque matches a whole word that only a generator would make.
	opaque = text.Lazy(`^(?:[\w+=.-]*[A-Za-z0-9]{16}[\w+=.-]*|[A-Za-z0-9+][A-Za-z0-9+/]{38,}=*|[\w-]*[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})$`)
	// credentialName matches API_KEY, and not KEY_HELPER, which only has to do with one.
	credentialName = text.Lazy(`(?i)(?:key|token|secret|passw(?:or)?d|passphrase|credentials?|mnemonic|(?:admin|db|root|user)(?:pass|pwd?)|(?:^|[_.-])(?:auth|authorization|bearer|cookie|jwt|pass|pat|pwd?|sig|signature))(?:[_-]?(?:id|\d+))?$`)

	secretWord   = text.Lazy(`KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL|MNEMONIC`)
	aboutASecret = text.Lazy(`PUBLIC|TOKENS|_URL|_URI|_PATH|_FILE`)

	login = text.Lazy(`://([^/\s]+)@`)
	// oddLogin matches the password in me:PW@tcp(db), me/PW@db:1521, and a URL where it has a slash.
	oddLogin = text.Lazy(`^\w+[:/]([^/@\s][^@\s]*)@(?:(?:tcp|unix)\(|[\w.-]+:\d{2,5}\b)|://[^/:@\s]+:([^\d/@\s][^@\s]*/[^@\s]*)@`)
	// portOrPackage matches what else a -p commonly gives.
	portOrPackage = text.Lazy(`^(?:[\d.]{1,15}(?::\d*)*(?:/\w+)?$|@[\w.-]+/|[\w.-]+@\d)`)
	query         = text.Lazy(`[?&#]([\w.%\[\]-]+)=([^&#\s"']+)|://[^\s?]*\?([^=&#\s"']+)(?:$|[&#\s"'])`)
	segment       = text.Lazy(`/([^/?#\s"']+)`)
	label         = text.Lazy(`([\w-]+)(?:\\?["'])?(?:\s*[:=]\s*(?:\\?["'])?(?i:(?:bearer|basic|token) )?|\s+["']?)`)
	value         = text.Lazy(`^(?:\[[^\]\n]*\]|` + referencePattern + "|[^\\s\"'`;&|<>()\\\\])+")
	standIn       = text.Lazy(`\[(?:secret|sha256:\w+)\].*`)

	// pinName matches the name of what is a credential if it is a number, and else may be a version.
	pinName = text.Lazy(`(?i)(?:^|[_.-])(?:pin(?:[_-]?code)?|passcode|t?otp)$`)
	// bareLabel matches a word that names the secret after it, with no dash or sign.
	bareLabel = text.Lazy(`(?i)^(?:(?:api|access|auth|client|db)[_-]?)?(?:pass(?:w(?:or)?d|phrase|code)?|pin|secret|token|key)$`)
	// joined matches a short flag with its value, as in -phunter2, and longFlag what only looks like one.
	joined   = text.Lazy(`(?:^|\s)(-[pPk])([^\s"';&|=][^\s"';&|]{2,}|"[^"]+"|'[^']+')`)
	longFlag = text.Lazy(`^-(?:p(?:ort|ath|rofile|roject|roxy|refix|rotocol|rovider|lugin|retty|id|in|wd|ass(?:w(?:or)?d|phrase)?)|key|kubeconfig)(?:-[a-z-]+)?(?:=|$)`)
)

func isSecretName(name string) bool {
	upper := strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	return secretWord().MatchString(upper) && !aboutASecret().MatchString(upper) || strings.HasSuffix(upper, "_PAT") ||
		credentialName().MatchString(name) || pinName().MatchString(name)
}

func isOpaque(word string) bool {
	return opaque().MatchString(word) && secret.LooksRandom(strings.ReplaceAll(word, "/", "")) && !place().MatchString(word)
}

func isCredential(name, value string) bool {
	if pinName().MatchString(name) {
		return strings.Trim(value, "0123456789") == ""
	}
	return credentialName().MatchString(name) && !place().MatchString(value) && !strings.HasPrefix(value, "-") && !text.ContainsAny(value, "$(", "`")
}

// mayBePassword goes by the short flags that often stand for a password or a key, and by a bare label.
func mayBePassword(flag, value string) bool {
	isCalledOne := slices.Contains([]string{"-p", "-P", "-k"}, flag) && !portOrPackage().MatchString(value) || bareLabel().MatchString(flag)
	return isCalledOne && !strings.HasPrefix(value, "-") && !place().MatchString(value)
}

// isLaunchersOwn reports whether the words are a launcher and its flags, where -p names what is to run.
func isLaunchersOwn(words []string) bool {
	return len(words) > 0 && text.ContainsAny(filepath.Base(words[0]), "npx", "bunx", "uvx") &&
		!slices.ContainsFunc(words[1:], func(word string) bool { return !strings.HasPrefix(word, "-") })
}

// A redactor takes the secrets out of a launch, and remembers them.
type redactor struct{ found secretsV1 }

// seal returns a value's stand-in, and after it the names of the variables that it refers to.
func (r *redactor) seal(value string, isSecret bool) string {
	literal, references := splitReferences(value)
	switch {
	case literal == "":
		return references
	case isSecret:
		r.found = append(r.found, value)
		return secretMark + references
	case isOpaque(value):
		r.found = append(r.found, value)
	}
	return sha256Mark(value) + references
}

func (r *redactor) variable(name, value string) string {
	if isCredential(name, value) || isOpaque(value) {
		return r.seal(value, true)
	}
	return r.seal(r.text(value), false)
}

// header takes every header for a credential. Its last word is the one that a server would echo.
func (r *redactor) header(value string) string {
	r.found = append(r.found, value[strings.LastIndexAny(strings.TrimRight(value, "="), " =")+1:])
	return r.seal(value, true)
}

func (r *redactor) argv(argv []string) []string {
	var words []string
	for i, word := range argv {
		flag, lead, given := "", "", word
		switch name, rest, hasValue := strings.Cut(word, "="); {
		case len(name) > 3 && mayBePassword(word[:2], word[2:]) && !longFlag().MatchString(word):
			flag, lead, given = word[:2], word[:2], word[2:]
		case hasValue && strings.HasPrefix(name, "-") && !strings.Contains(name, " "):
			flag, lead, given = name, name+"=", rest
		case i > 0 && (strings.HasPrefix(argv[i-1], "-") && !strings.Contains(argv[i-1], "=") || bareLabel().MatchString(argv[i-1])):
			flag = argv[i-1]
		}
		switch name, rest, isPair := strings.Cut(given, ":"); {
		case isPair && (flag == "-H" || strings.HasPrefix(flag, "--header")) && !place().MatchString(given):
			given = name + ": " + r.header(strings.TrimSpace(rest))
		case bareLabel().MatchString(flag) && mayBePassword(flag, given): // it may be no label, so a change must show
			given = r.seal(given, false)
		case isCredential(flag, given):
			given = r.seal(given, true)
		case isPair && (flag == "-u" || flag == "--user") && !place().MatchString(given) && !portOrPackage().MatchString(given):
			given = name + ":" + r.seal(rest, false)
		case isSecretName(flag) && !strings.HasPrefix(given, "--"), mayBePassword(flag, given) && !isLaunchersOwn(argv[:i]):
			given = r.seal(given, false)
		default:
			if given = r.text(given); isOpaque(given) {
				given = r.seal(given, false)
			}
		}
		words = append(words, lead+given)
	}
	return words
}

// text redacts an address, or an argument that may hold anything up to a script.
func (r *redactor) text(s string) string {
	s = replaceGroups(login(), s, func(groups []string) (int, string) {
		if _, password, ok := strings.Cut(groups[1], ":"); ok {
			r.found = append(r.found, password)
		}
		return 1, r.seal(groups[1], inert().MatchString(reference().ReplaceAllString(groups[1], "")))
	})
	s = replaceGroups(oddLogin(), s, func(groups []string) (int, string) {
		if groups[2] != "" {
			return 2, r.seal(groups[2], false)
		}
		return 1, r.seal(groups[1], false)
	})
	s = replaceGroups(query(), s, func(groups []string) (int, string) {
		if groups[3] != "" {
			return 3, r.seal(groups[3], false)
		}
		return 2, r.seal(groups[2], isCredential(groups[1], groups[2]) && inert().MatchString(groups[2]))
	})
	s = replaceGroups(joined(), r.labelled(s), func(groups []string) (int, string) {
		if mayBePassword(groups[1], groups[2]) && !longFlag().MatchString(groups[1]+groups[2]) {
			return 2, r.seal(groups[2], false)
		}
		return 2, groups[2]
	})
	if strings.Contains(s, "://") {
		s = replaceGroups(segment(), s, func(groups []string) (int, string) {
			if word := groups[1]; isOpaque(word) && !strings.Contains(word, ".") {
				return 1, r.seal(word, false)
			}
			return 1, groups[1]
		})
	}
	return replaceTokens(s, func(token string) string { return r.seal(token, true) })
}

// labelled redacts what follows a secret's name: TOKEN=…, --api-key …, "password": "…".
func (r *redactor) labelled(s string) string {
	var b strings.Builder
	done := 0
	for _, m := range label().FindAllStringSubmatchIndex(s, -1) {
		name := s[m[2]:m[3]]
		isLabel := name[0] == '-' || strings.ContainsAny(s[m[3]:m[1]], ":=")
		isNamed := isLabel && isSecretName(name)
		if m[0] < done || !isNamed && !mayBePassword(name, "") || strings.HasPrefix(s[m[3]:], ":-") {
			continue
		}
		given := standIn().ReplaceAllString(value().FindString(s[m[1]:]), "")
		isSecret := isCredential(name, given) && !strings.ContainsAny(given, ";&|<>")
		// A value in quotes runs on to the closing one.
		if quote := s[m[1]-1 : m[1]]; quote == `"` || quote == "'" {
			if whole, _, isClosed := strings.Cut(s[m[1]:], quote); isClosed && len(strings.TrimSuffix(whole, `\`)) > len(given) {
				given = strings.TrimSuffix(whole, `\`)
				isSecret = isCredential(name, given) && inert().MatchString(given)
			}
		}
		if given != "" && !strings.HasPrefix(given, "--") && !place().MatchString(given) && (isNamed || mayBePassword(name, given)) {
			b.WriteString(s[done:m[1]] + r.seal(given, isNamed && isSecret))
			done = m[1] + len(given)
		}
	}
	return reference().ReplaceAllStringFunc(b.String()+s[done:], func(ref string) string {
		if name, fallback, ok := strings.Cut(strings.TrimSuffix(ref, "}"), ":-"); ok && isCredential(strings.TrimPrefix(name, "${"), fallback) {
			return r.seal(ref, true)
		}
		return ref
	})
}

// replaceGroups replaces one group of each match: the one whose number replace returns.
func replaceGroups(pattern *regexp.Regexp, s string, replace func(groups []string) (int, string)) string {
	return pattern.ReplaceAllStringFunc(s, func(match string) string {
		group, replacement := replace(pattern.FindStringSubmatch(match))
		at := pattern.FindStringSubmatchIndex(match)[2*group:]
		return match[:at[0]] + replacement + match[at[1]:]
	})
}

// replaceTokens replaces each secret that [frozen.Mask] knows, with the opening that it would keep.
func replaceTokens(s string, replace func(token string) string) string {
	masked := frozen.Mask(s)
	var parts []string
	end := len(s)
	for i := len(s); i > 0; i-- {
		if masked[i-1] == s[i-1] {
			continue
		}
		start := i
		for start > 0 && (masked[start-1] == '*' || text.IsWordByte(s[start-1]) || s[start-1] == '-') {
			start--
		}
		if token := s[start:i]; !strings.HasPrefix(token, "[s") && !reference().MatchString(token) {
			parts, end = append(parts, s[i:end], replace(token)), start
		}
		i = start + 1
	}
	parts = append(parts, s[:end])
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

func (r *redactor) launch(s fact.Server) Launch {
	l := Launch{
		Command: r.argv(byReference(s.Argv, s.Env, isCredential)), URL: r.text(s.URL.Text), Dir: s.Dir,
		Env: map[string]string{}, Headers: map[string]string{}, HeadersHelper: r.text(s.HeadersHelper),
	}
	for _, variable := range s.Env {
		l.Env[variable.Name] = r.variable(variable.Name, variable.Value.Text)
	}
	for _, header := range s.Headers {
		l.Headers[strings.ToLower(header.Name)] = r.header(header.Value.Text)
	}
	return l
}

// secretsV1 are the credentials that a server was handed, longest first.
type secretsV1 []string

func secretsV1Of(argv []string, address string, env []string, header map[string][]string) secretsV1 {
	var r redactor
	r.argv(argv)
	r.text(address)
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		// A server may echo any of them, so what only might be a secret counts too.
		const shortestToken = 12
		r.variable(name, value)
		if len(value) >= shortestToken && secret.LooksRandom(value) && !place().MatchString(value) {
			r.found = append(r.found, value)
		}
	}
	for _, values := range header {
		for _, value := range values {
			r.header(value)
		}
	}
	for _, value := range r.found {
		if decoded, err := url.PathUnescape(value); err == nil {
			r.found = append(r.found, decoded, url.QueryEscape(decoded))
		}
	}
	secrets := slices.DeleteFunc(r.found, secret.CouldBeAWord)
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

func (secrets secretsV1) scrub(s string) string {
	for _, value := range secrets {
		if strings.Contains(value, " ") {
			s = strings.ReplaceAll(s, value, sha256Mark(value))
		}
		s = strings.ReplaceAll(s, value, secretMark)
	}
	return replaceTokens(s, sha256Mark)
}
