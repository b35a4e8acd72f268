package shell

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// placeholder matches a manual's <name>, and the first folder after it, or an option.
var placeholder = text.Lazy(`<([A-Za-z][\w-]*)>(?:/(\.?\w[\w.-]*)(?:/|\s|$)| --?[A-Za-z])`)

var climbsFromPlaceholder = text.Lazy(`>/[\w.-]+(?:/[\w.-]*)*?/\.\./`)

// withoutPlaceholders puts a variable, of the same length, where a document leaves a part of a command to its
// reader. A shell would take "<root>/notes" for two redirections. Where those could do harm, as in
// "<root>/etc/profile" or "<file> ~/.zshrc", or would save code to run, the text stays, since an agent might run it as it stands.
func withoutPlaceholders(script string) string {
	if !strings.Contains(script, ">/") && !strings.Contains(script, "> -") || climbsFromPlaceholder().MatchString(script) {
		return script
	}
	filled := []byte(script)
	for _, m := range placeholder().FindAllStringSubmatchIndex(script, -1) {
		_, nextTag, _ := strings.Cut(script[m[3]:], "<")
		if isMarkup := strings.HasPrefix(nextTag, "/"); !isMarkup && (m[4] < 0 || !tables().rootFolders[strings.ToLower(script[m[4]:m[5]])]) {
			copy(filled[m[0]:], "$"+strings.Repeat("_", m[3]-m[0]))
		}
	}
	if string(filled) == script || FetchesCode(fact.Snippet{Text: script, At: fact.Span{File: new(fact.File)}}) {
		return script
	}
	return string(filled)
}
