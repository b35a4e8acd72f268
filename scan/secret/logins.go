package secret

import (
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

var (
	// hostAhead matches a host that could be nothing else, and what ends it.
	hostAhead = text.Lazy(`^(?:(?:[\w-]+\.)+[A-Za-z]{2,}|localhost|\d+(?:\.\d+){3}|\[[[:xdigit:]:]+\]|[\w-]+:\d{2,5}|\$\{?\w+\}?)(?:$|[^\w@.-]|\.(?:\s|$))`)
	// driverAhead matches what follows the login of a DSN that has no scheme.
	driverAhead = text.Lazy(`^(?:(?:tcp[46]?|unix)\(|/)`)
	portAhead   = text.Lazy(`^(?:\d{1,5}|\$\{?\w+\}?|\{\w*\})(?:$|[^\w@])`)
)

// logins finds the passwords in addresses. People do not escape them, so one may hold any of / @ : # ? or a space.
func (f *finder) logins() {
	for i := 0; i < len(f.s); i++ {
		switch {
		case strings.HasPrefix(f.s[i:], "://"):
			if f.isCommand {
				f.pathTokens(i + len("://"))
			}
			i = max(i, f.urlLogin(strings.Contains(strings.ToLower(f.s[max(i-len("https"), 0):i]), "http"), i+len("://"))-1)
		case f.s[i] == '@':
			f.bareLogin(i)
		}
	}
}

var pathPart = text.Lazy(`[/:]([\w-]{12,})`)

// pathTokens finds what was generated in the path of an address, as a webhook's key is. A commit or a UUID has one case, and stays.
func (f *finder) pathTokens(host int) {
	const ends = " \t\n\"'`\x00?#"
	start := f.until(host, ends+"/")
	for _, m := range pathPart().FindAllStringSubmatchIndex(f.s[start:f.until(start, ends)], -1) {
		if part := f.s[start+m[2] : start+m[3]]; isScrambled(part) {
			f.add(start+m[2], start+m[3], false)
		}
	}
}

// urlLogin reads the authority that opens at start, and returns where its host starts.
func (f *finder) urlLogin(isWeb bool, start int) int {
	const wordEnds = " \t\n\"`\x00"
	colon := f.until(start, wordEnds+":/?#[")
	if strings.HasPrefix(f.s[start:], "${") {
		colon = f.until(f.until(start, wordEnds+"}"), wordEnds+":/?#[")
	}
	user := f.s[start:colon]
	if f.at(colon) != ':' || strings.Contains(user, "@") && portAhead().MatchString(f.s[colon+1:]) {
		// A login with no password is a token, unless it is there to pass for the host.
		name := user[:max(strings.LastIndexByte(user, '@'), 0)]
		if !strings.Contains(name, `\`) && text.Host(name) == "" && (isWeb || isOdd(name)) {
			f.addLiteral(text.Range{Start: start, End: start + len(name)}, true)
		}
		return start + min(len(name)+1, len(user))
	}
	hasPort, end := portAhead().MatchString(f.s[colon+1:]) && f.s[colon+1] != '$', f.until(colon, wordEnds)
	if hasPort && isWeb && text.Host(user) != "" || strings.Contains(user, `\`) && isWeb {
		return start
	}
	at := f.endOfLogin(colon, end, isWeb)
	const mostSpaces = 5
	for n := 0; (at < 0 || f.until(at, "/") >= end && !hostAhead().MatchString(f.s[at+1:end])) && n < mostSpaces && f.at(end) == ' ' && (!hasPort || n == 0 && !isWeb && text.Host(user) == ""); n++ {
		from := end
		if end = f.until(end+1, wordEnds); text.ContainsAny(f.s[from:end], "://", " -", " |", " &&") {
			break
		}
		at = max(at, f.endOfLogin(from, end, isWeb))
	}
	if cut := f.until(colon, wordEnds+"…"); at < 0 && (!hasPort || !isWeb && text.Host(user) == "") && strings.HasPrefix(f.s[cut:], "…") {
		at = cut
	}
	if at < 0 {
		return start
	}
	if isOpaque(user) {
		f.add(start, colon, true)
	}
	if password := (text.Range{Start: colon + 1, End: at}); !substitution().MatchString(password.Of(f.s)) {
		f.addLiteral(password, true)
	}
	return at + 1
}

// endOfLogin picks the @ that the host follows, or gives -1. On the web a path often holds a later one.
func (f *finder) endOfLogin(from, to int, isWeb bool) int {
	last, isHost := -1, false
	for i := from; i < to; i++ {
		switch {
		case isHost && (f.s[i] == '?' || f.s[i] == '/' && isWeb), last >= 0 && strings.HasPrefix(f.s[i:], "://"):
			return last
		case f.s[i] == '@':
			last, isHost = i, hostAhead().MatchString(f.s[i+1:to])
		}
	}
	return last
}

// bareLogin finds the password before the @ of app:PASSWORD@tcp(db), app:PASSWORD@db.example and app/PASSWORD@db:1521.
func (f *finder) bareLogin(at int) {
	const longest = 200
	ahead := f.s[at+1 : min(at+longest, len(f.s))]
	behind := f.s[max(at-longest, 0):at]
	word := behind[strings.LastIndexAny(behind, " \t\n\"'`\x00")+1:]
	isDriver := strings.ContainsAny(ahead, "(/") && driverAhead().MatchString(ahead)
	if isDriver && !strings.Contains(word, ":") { // the password has spaces
		word = behind[strings.LastIndexAny(behind, "\n\"'`\x00")+1:]
		word = word[strings.LastIndexByte(word[:strings.LastIndexByte(word, ':')+1], ' ')+1:]
	}
	if !strings.ContainsAny(word, ":/") || strings.Contains(word, "://") {
		return
	}
	if _, rest, ok := strings.Cut(word, "thin:"); ok { // Oracle's JDBC prefix
		word, isDriver = rest, true
	}
	separator := strings.IndexByte(word, ':')
	if separator < 0 {
		// Without a port, a/b@c.example is a path, unless b looks like a password.
		host, _, _ := strings.Cut(ahead, "/")
		_, port, _ := strings.Cut(host, ":")
		if separator = strings.IndexByte(word, '/'); !isDriver && !portAhead().MatchString(port) && (!isGenerated(word[separator+1:]) || !hostAhead().MatchString(ahead)) {
			return
		}
	}
	user := word[:max(separator, 0)]
	user = user[strings.LastIndexAny(user, "=(,")+1:]
	hasHost := hostAhead().MatchString(ahead) && ahead[0] != '$' || ahead != "" && isLower(ahead[0]) && !strings.HasPrefix(ahead, "sha")
	if user != "" && !lists().notUsers.has(user) && !strings.ContainsAny(user, "/@$") && (isDriver || hasHost) {
		f.addLiteral(text.Range{Start: at - len(word) + separator + 1, End: at}, true)
	}
}

var (
	segment    = text.Lazy(`/([^/?#\s"']+)`)
	queryValue = text.Lazy(`[?&#][\w.%\[\]-]+=([^&#\s"']+)|://[^\s?]*\?([^=&#\s"']+)(?:$|[&#\s"'])`)
)

// unnamed finds what may be a secret in one argument: all of it, a part of a URL's path, or a value in a query.
func (f *finder) unnamed() {
	if isOpaque(f.s) && len(f.found) == 0 && f.s[0] != '-' {
		f.add(0, len(f.s), false)
	}
	if !strings.Contains(f.s, "://") {
		return
	}
	for _, m := range segment().FindAllStringSubmatchIndex(f.s, -1) {
		if part := f.s[m[2]:m[3]]; isOpaque(part) && !strings.Contains(part, ".") {
			f.add(m[2], m[3], false)
		}
	}
	for _, m := range queryValue().FindAllStringSubmatchIndex(f.s, -1) {
		f.addLiteral(text.Range{Start: max(m[2], m[4]), End: max(m[3], m[5])}, false)
	}
}
