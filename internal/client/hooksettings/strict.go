package hooksettings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	stringOrComment = text.Lazy(`"(?:\\.|[^"\\])*"|//.*|/\*(?s:.*?)\*/`)
	trailingComma   = text.Lazy(`,\s*[]}]`)
)

// refusal names what makes a client pass over a whole file of JSON, or is "".
func refusal(record clients.Record, path, content string) string {
	row := record.Words("refuses")
	if row == nil || !doublestar.MatchUnvalidated(row[0], strings.ToLower(filepath.Base(path))) {
		return ""
	}
	var hasComment bool
	bare := stringOrComment().ReplaceAllStringFunc(content, func(match string) string {
		if match[0] == '"' {
			return "s"
		}
		hasComment = true
		return ""
	})
	has := map[string]bool{"comments": hasComment, "trailing-commas": trailingComma().MatchString(bare), "a-byte-order-mark": strings.HasPrefix(content, "\ufeff")}
	if i := slices.IndexFunc(row[1:], func(flaw string) bool { return has[flaw] }); i >= 0 {
		return strings.ReplaceAll(row[1+i], "-", " ")
	}
	return ""
}

// IsRefused reports whether the client whose file has this name would pass over it, and so run no hook in it.
func IsRefused(name, content string) bool {
	isNamed := func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, strings.ToLower(filepath.ToSlash(name)))
	}
	return slices.ContainsFunc(clients.Each(), func(r clients.Record) bool {
		return slices.ContainsFunc(r.Words("hooks"), isNamed) && refusal(r, name, content) != ""
	})
}
