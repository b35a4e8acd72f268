package reporters

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
)

// Every width here is in terminal columns: not bytes, and not code points.

const ellipsis = "…"

// wrap breaks text at spaces, and inside a word only if it is wider than a line.
// Unlike ansi.Wrap it does not break at hyphens, which would split a flag or an ID.
func wrap(text string, width int) []string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		words = append(words, chop(word, width)...)
	}
	return pack(words, " ", width)
}

// chop breaks s wherever a line is full.
func chop(s string, width int) []string {
	return strings.Split(ansi.Hardwrap(s, width, true), "\n")
}

// pack fills lines with whole items, leaving out those that are empty.
func pack(items []string, separator string, width int) []string {
	var lines []string
	for _, item := range items {
		switch last := len(lines) - 1; {
		case lipgloss.Width(item) == 0:
		case last >= 0 && lipgloss.Width(lines[last]+separator+item) <= width:
			lines[last] += separator + item
		default:
			lines = append(lines, clip(item, width))
		}
	}
	return lines
}

// clip keeps the start of s. Unlike text.Clip it does not bound the size, since some characters have no width.
func clip(s string, width int) string { return ansi.Truncate(s, width, ellipsis) }

// mapped is what change makes of each item.
func mapped[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// those are the items that pass a test.
func those[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// first is at most n of the items.
func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// clipLeft keeps the end of s.
func clipLeft(s string, width int) string {
	// A cut through a wide character keeps it whole, so it may take a second try.
	clipped := s
	for excess := lipgloss.Width(s) - width; lipgloss.Width(clipped) > width; excess++ {
		clipped = ansi.TruncateLeft(s, excess+1, ellipsis)
	}
	return clipped
}

// pad fills s out to width.
func pad(s string, width int) string { return s + spaces(width-lipgloss.Width(s)) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func expandTabs(s string) string { return strings.ReplaceAll(s, "\t", "    ") }

// count gives "1 file" or "1,200 files".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}
