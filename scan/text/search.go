package text

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Lazy compiles a regular expression at its first use, to keep start-up short.
func Lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// IsWordByte reports whether c is an ASCII letter, a digit or an underscore.
func IsWordByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_'
}

// ContainsAny reports whether s holds any of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// Identifiers yields the runs of ASCII word characters and hyphens in s.
func Identifiers(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return r != '-' && (r > '~' || !IsWordByte(byte(r))) })
}
