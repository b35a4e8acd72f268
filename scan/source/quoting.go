package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// An argument that has been encoded or escaped is harmless, but only between double quotes.

// encoded stands for arguments in a URL's query, where no quote, dollar or backtick is left.
const encoded = "<encoded>"

// throughEncoding follows the input into a library's encoding of a query, and out of it again.
func (in *interpreter) throughEncoding(c *call, callee, result *value) *value {
	if !in.serving || callee.function() != nil || !steers(result) {
		return result
	}
	role, origins := flawTable().encodings[c.name], result.taint()
	if c.name == "toString" && c.receiver != nil && c.receiver.madeBy != nil && c.receiver.madeBy.name == "URLSearchParams" {
		role = "encode"
	}
	switch {
	case role == "encode" && !c.names("safe", "quote_via"):
		return dataFrom(withOneInput(origins, &fact.Origin{Kind: fact.ToolInput, Detail: encoded, Guessed: true})...)
	case role == "decode" && slices.ContainsFunc(origins, isEncoded):
		return result.with([]*fact.Origin{{Kind: fact.ToolInput, Detail: "<decoded>", Guessed: true}})
	}
	return result
}

func isEncoded(o *fact.Origin) bool { return o.Kind == fact.ToolInput && o.Detail == encoded }

// escapesQuotes matches the escaping of each backslash, and then of each double quote.
var escapesQuotes = text.Lazy(`\.replace(?:All)?\((?:/\\\\/g|["']\\\\["']), *["']\\\\\\\\["']\)\s*\.replace(?:All)?\((?:/"/g|'"'), *'\\\\"'\)$`)

// runsString matches the AppleScript commands that take a string to be code or keys.
var runsString = text.Lazy(`(?i)\b(?:script|javascript|keystroke|write\s+text|execute)\b`)

// staysInQuotes reports whether all the input in some code stands between double quotes, and cannot get out.
// Escaping is enough for AppleScript, but a shell still expands what is quoted.
func (in *interpreter) staysInQuotes(code string, origins []*fact.Origin, isAppleScript bool) bool {
	enough := shellFlaw | when(isAppleScript && !runsString().MatchString(code), quoteFlaw)
	others := slices.DeleteFunc(slices.Clone(origins), isEncoded)
	if !in.serving || fact.Find(others, fact.ToolInput) != nil && !in.areCleared(others, enough) {
		return false
	}
	isQuoted, isSeen := false, false
	for i, r := range code {
		switch {
		case r == '"' && !strings.HasSuffix(code[:i], `\`):
			isQuoted = !isQuoted
		case fact.IsHole(r) && steers(in.holes[r]):
			if isSeen = true; !isQuoted {
				return false
			}
		}
	}
	return isSeen
}
