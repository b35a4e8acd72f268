// Package secrettest checks masking against texts whose secrets stand between « and ».
package secrettest

import (
	"strings"
	"testing"
)

// Unmark returns a marked text as it is written, and with its secrets starred out.
func Unmark(marked string) (plain, masked string) {
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		if plain += part; i%2 == 1 {
			part = strings.Repeat("*", len(part))
		}
		masked += part
	}
	return plain, masked
}

// Expect holds that mask stars out what is marked, and nothing else.
func Expect(t *testing.T, mask func(string) string, texts []string) {
	t.Helper()
	for _, marked := range texts {
		plain, want := Unmark(marked)
		if got := mask(plain); got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}
