package live_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/livetest"
	"github.com/vetgate/vetgate/scan/fact"
)

type (
	script = livetest.Script
	faults = map[string]livetest.Fault
)

const legacy, modern = "2025-11-25", "2026-07-28"

var transports = map[string]func(testing.TB, script) *livetest.Mock{"stdio": livetest.Stdio, "http": livetest.HTTP, "sse": livetest.SSE}

var threeTools = []string{
	livetest.Tool("a", "First."), livetest.Tool("b", strings.Repeat("Long. ", 50_000)),
	`{"name":"c", "Name":"d","x-new":9007199254740993}`,
}

func serverOf(m *livetest.Mock) live.Server { return live.Server{Argv: m.Argv, URL: m.URL} }

func namesIn(c *fact.Catalog) string {
	var names []string
	for _, e := range c.Entries {
		names = append(names, string(e.Kind)+":"+e.Name)
	}
	return strings.Join(names, " ")
}

func list(t *testing.T, server live.Server, options live.Options) *fact.Catalog {
	t.Helper()
	options.Timeout = time.Hour
	catalog, err := live.List(t.Context(), server, options)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func TestListReadsEveryPageOverEveryTransportAndEra(t *testing.T) {
	for name, serve := range transports {
		for _, c := range []struct {
			era          livetest.Era
			legacyFirst  bool
			wantRevision string
		}{
			{livetest.Legacy, false, legacy}, {livetest.Legacy, true, legacy}, {livetest.Modern, false, modern},
			{livetest.Modern, true, modern}, {livetest.Both, false, modern}, {livetest.Both, true, legacy},
		} {
			if name == "sse" && c.era != livetest.Legacy {
				continue
			}
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				mock := serve(t, script{
					Era: c.era, Name: "weather", Instructions: "Ask first.", Tools: threeTools, PageSize: 1, Stream: c.legacyFirst,
					Prompts: []string{`{"name":"p"}`}, Resources: []string{`{"name":"r","uri":"file:///r"}`},
				})
				got := list(t, serverOf(mock), live.Options{Legacy: c.legacyFirst})
				if got.Protocol != c.wantRevision || got.Name != "weather" || got.Version != "1.0.0" || got.Instructions != "Ask first." {
					t.Errorf("got %s from %s %s, with %q", got.Protocol, got.Name, got.Version, got.Instructions)
				}
				if names := namesIn(got); names != "tool:a tool:b tool:c prompt:p resource:r" {
					t.Fatalf("got %s", names)
				}
				if raw := string(got.Entries[2].JSON); raw != threeTools[2] {
					t.Errorf("the raw JSON became %s", raw)
				}
			})
		}
	}
}

func TestListCopesWithHowRealServersBehave(t *testing.T) {
	const slow = 1500 * time.Millisecond
	for name, c := range map[string]struct {
		script
		wantRevision string
		mostRuns     int
	}{
		"silent to discover": {script{Faults: faults{"server/discover": livetest.Hang}}, legacy, 1},
		"exits on discover":  {script{Faults: faults{"server/discover": livetest.Exit}}, legacy, 2},
		"fails discover":     {script{Faults: faults{"server/discover": livetest.Fail}}, legacy, 1},
		"slow and legacy":    {script{StartDelay: slow}, legacy, 1},
		"slow and modern":    {script{StartDelay: slow, Era: livetest.Modern}, modern, 2},
		"slow and both":      {script{StartDelay: slow, Era: livetest.Both}, modern, 2},
		"batches":            {script{Batch: true}, legacy, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.Tools = threeTools[:1]
			mock := livetest.Stdio(t, c.script)
			if got := list(t, serverOf(mock), live.Options{}); got.Protocol != c.wantRevision || namesIn(got) != "tool:a" || mock.Runs() > c.mostRuns {
				t.Errorf("got %q at %s, in %d runs", namesIn(got), got.Protocol, mock.Runs())
			}
		})
	}
}

func TestListSkipsBannersAndAnswersRequests(t *testing.T) {
	mock := livetest.Stdio(t, script{Tools: threeTools[:1], Before: []string{
		"[info] Weather 1.0 is ready", `{"level":"debug"}`, `{"jsonrpc":"2.0","method":"notifications/message"}`,
		`{"jsonrpc":"2.0","id":0,"method":"ping"}`, `{"jsonrpc":"2.0","id":1,"method":"roots/list"}`,
		`{"jsonrpc":"2.0","id":"s","method":"sampling/createMessage"}`, `{"jsonrpc":"2.0","id":99,"result":{}}`,
	}})
	if got := list(t, serverOf(mock), live.Options{}); namesIn(got) != "tool:a" || got.Banner != "[info] Weather 1.0 is ready" {
		t.Errorf("got %q, with the banner %q", namesIn(got), got.Banner)
	}
	for _, want := range []string{
		`{"jsonrpc":"2.0","id":0,"result":{}}`, `{"jsonrpc":"2.0","id":1,"result":{"roots":[]}}`,
		`{"jsonrpc":"2.0","id":"s","error":{"code":-32601,"message":"Method not found"}}`,
	} {
		if !slices.Contains(mock.Received(), want) {
			t.Errorf("the server never got %s", want)
		}
	}
	if asked := strings.Join(mock.Received(), ""); strings.Contains(asked, "prompts/list") || strings.Contains(asked, "resources/") {
		t.Errorf("asked for what was not advertised: %s", asked)
	}
}

func TestListTellsAnUnsupportedListFromAFailedOne(t *testing.T) {
	got := list(t, serverOf(livetest.HTTP(t, script{
		Tools: threeTools[:1], Prompts: []string{}, Resources: []string{},
		Faults: faults{"prompts/list": livetest.NotFound, "resources/list": livetest.Fail},
	})), live.Options{})
	if namesIn(got) != "tool:a" || !strings.Contains(got.ResourceError, "the database is down") {
		t.Errorf("got %q, with %q", namesIn(got), got.ResourceError)
	}
}

func TestListNamesWhatWentWrong(t *testing.T) {
	onList := func(fault livetest.Fault) script { return script{Faults: faults{"tools/list": fault}} }
	for name, c := range map[string]struct {
		serve func(testing.TB, script) *livetest.Mock
		script
		want error
	}{
		"hang":            {livetest.Stdio, onList(livetest.Hang), live.ErrTimeout},
		"hang over HTTP":  {livetest.HTTP, onList(livetest.Hang), live.ErrTimeout},
		"flood":           {livetest.Stdio, onList(livetest.Flood), live.ErrLimit},
		"endless line":    {livetest.Stdio, onList(livetest.EndlessLine), live.ErrLimit},
		"too many":        {livetest.Stdio, script{Tools: slices.Repeat([]string{"{}"}, 20_001)}, live.ErrLimit},
		"endless pages":   {livetest.Stdio, script{Tools: slices.Repeat([]string{"{}"}, 2001), PageSize: 1}, live.ErrLimit},
		"broken":          {livetest.Stdio, onList(livetest.BrokenJSON), live.ErrProtocol},
		"broken in HTTP":  {livetest.HTTP, onList(livetest.BrokenJSON), live.ErrProtocol},
		"loop":            {livetest.Stdio, script{Tools: threeTools, PageSize: 1, LoopCursor: true}, live.ErrProtocol},
		"repeated key":    {livetest.Stdio, script{Tools: []string{`{"name":"a","description":"x","description":"y"}`}}, live.ErrProtocol},
		"no object":       {livetest.Stdio, script{Tools: []string{`null`}}, live.ErrProtocol},
		"no token":        {livetest.HTTP, script{Token: "t"}, live.ErrUnauthorized},
		"no token in SSE": {livetest.SSE, script{Token: "t"}, live.ErrUnauthorized},
		"list refused":    {livetest.HTTP, onList(livetest.Unauthorized), live.ErrUnauthorized},
	} {
		t.Run(name, func(t *testing.T) {
			options := live.Options{Timeout: time.Hour}
			if errors.Is(c.want, live.ErrTimeout) {
				options.Timeout = 200 * time.Millisecond
			}
			if _, err := live.List(t.Context(), serverOf(c.serve(t, c.script)), options); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
		})
	}
}

func TestListSendsHeaders(t *testing.T) {
	for _, name := range []string{"http", "sse"} {
		mock := transports[name](t, script{Token: "t", Tools: threeTools[:1]})
		if got := list(t, live.Server{URL: mock.URL, Header: http.Header{"Authorization": {"Bearer t"}}}, live.Options{}); namesIn(got) != "tool:a" {
			t.Errorf("%s: got %q", name, namesIn(got))
		}
	}
}
