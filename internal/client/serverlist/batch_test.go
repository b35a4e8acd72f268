package serverlist

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/client"
)

// crowds are configs of any size: a head, entries that take turns, and a tail. A # is the entry's number.
var crowds = map[string][]string{
	"mcp.json": {
		`{"mcpServers": {`, `"s#": {"command": "node", "args": ["#.js"]},`, `"s#": {"command": "s#"},`,
		`"s#": {"url": "https://s#.invalid/", "headers": {"K": "v"}},`, `"last": {"command": "last"}}}`,
	},
	"config.toml": {
		"", "[mcp_servers.s#]\ncommand = 's#'\n", "[mcp_servers.s#]\nurl = 'https://s.invalid/?key=hush'\nenv = {K = 'v'}\n",
		"[mcp_servers.s#]\nurl = 'https://s.invalid/?key=hush'\n[mcp_servers.s#.env]\nK = 'v'\n", "",
	},
	"config.yaml": {"mcpServers:\n", "  s#:\n    command: s#\n", "  s#: {command: s#}\n", "  s#: {url: 'https://s.invalid/', headers: {K: v}}\n", ""},
}

func crowd(tb testing.TB, name string, parts []string, size int) draft {
	tb.Helper()
	var b strings.Builder
	for i := range size {
		b.WriteString(strings.ReplaceAll(parts[1+i%(len(parts)-2)], "#", fmt.Sprint(i)))
	}
	d, err := (&Config{Alias: client.Alias(name, "mcp.json")}).draft(parts[0] + b.String() + parts[len(parts)-1])
	if err != nil {
		tb.Fatal(err)
	}
	return d
}

func wrapCrowd(d draft) (draft, []error) {
	errs := make([]error, len(d.entries))
	return d.wrapAll(errs, []string{program, "guard"}, "vetgate.lock"), errs
}

func TestAConfigIsReadAFewTimesWhateverItsSize(t *testing.T) {
	for name, parts := range crowds {
		plain := crowd(t, name, parts, 300)
		wrapped, _ := wrapCrowd(plain)
		again, errs := wrapCrowd(wrapped)
		restored := again.unwrapAll(errs)
		if guarded := strings.Count(wrapped.text, program); guarded < 200 || again.text != wrapped.text || restored.text != plain.text {
			t.Errorf("%s: %d are guarded, or it is not restored", name, guarded)
		}
		if reads := plain.parsed / len(wrapped.text); reads > 40 {
			t.Errorf("%s is read %d times", name, reads)
		}
	}
}

func TestOddEntriesCostABoundedAmountOfWork(t *testing.T) {
	few := crowd(t, "config.yaml", []string{"mcpServers:\n  odd: &a {command: a}\n  twin: *a\n", "  s#: {command: s#}\n", ""}, 300)
	if wrapped, _ := wrapCrowd(few); strings.Count(wrapped.text, program) != 300 {
		t.Errorf("%d are guarded", strings.Count(wrapped.text, program))
	}
	few.parsed = 1 << 30
	if wrapped, errs := wrapCrowd(few); wrapped.text != few.text || few.parsed != 1<<30 || !slices.Contains(errs, errTooManyOdd) {
		t.Error("the work goes on past its bound")
	}
}

func BenchmarkWrap(b *testing.B) {
	for _, size := range []int{500, 4000} {
		for name, parts := range crowds {
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				for b.Loop() {
					wrapCrowd(crowd(b, name, parts, size))
				}
			})
		}
	}
}
