package rules

import "testing"

// Reword adds a line to reworded.txt for the length of a test.
func Reword(t *testing.T, now, then string) {
	t.Helper()
	reworded()[now] = then
	t.Cleanup(func() { delete(reworded(), now) })
}
