package lockfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
)

const forecast = `{"name":"forecast","description":"Get the <forecast>.\u200b\udb40\udc41 天气","inputSchema":{"type":"object"},"x-vendor":{"tier":12345678901234567890}}`

func tool(raw string) fact.Entry { return fact.Entry{Kind: fact.Tool, JSON: []byte(raw)} }

func assign(name, value string) []fact.Assignment {
	return []fact.Assignment{{Name: name, Value: fact.Snippet{Text: value}}}
}

func record(t *testing.T, secrets Secrets, c fact.Catalog) *Server {
	t.Helper()
	s, err := secrets.Record(&c)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func sample(t *testing.T) string {
	t.Helper()
	return sampleOf(t, "version1")
}

func sampleOf(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".lock")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func load(t *testing.T, content string) (*Lock, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

// Users have committed locks like the sample, so it is never to be changed.
func TestVersion1StillOpens(t *testing.T) {
	for _, content := range []string{sample(t), "\ufeff" + strings.ReplaceAll(sample(t), "\n", "\r\n")} {
		l, err := load(t, content)
		if err != nil {
			t.Fatal(err)
		}
		s := l.Pin(ID{Name: "weather", Config: ".mcp.json"})
		if s.Compare(tool(forecast)) != Same || !s.HasInstructions("Ask for a city.") || !s.Launches([]string{"node", "/p/weather.js", "--api-key", "other"}, "") {
			t.Errorf("the pin no longer matches: %+v", s)
		}
	}
}

func TestTheSamePinsGiveTheSameBytes(t *testing.T) {
	weather := record(t, Secrets{}, fact.Catalog{Instructions: "Ask for a city.", Entries: []fact.Entry{
		tool(forecast), tool(`{ "name": "alerts" }`), tool(forecast),
		{Kind: fact.Prompt, JSON: []byte(`{"name":"brief"}`)}, {Kind: fact.Resource, JSON: []byte(`{"name":"map"}`)},
	}})
	weather.ID, weather.Launch = ID{Name: "weather", Config: ".mcp.json"}, LaunchOf(fact.Server{
		Argv: []string{"node", "${workspaceFolder}/weather.js", "--api-key", "k3y"}, Dir: "tools",
		Env: append(assign("WEATHER_TOKEN", "t0ken"), assign("UNITS", "metric")...),
	})
	wiki := record(t, Secrets{}, fact.Catalog{})
	wiki.ID, wiki.Launch = ID{Name: "wiki", Config: ".claude.json", Project: "/p"}, LaunchOf(fact.Server{
		URL: fact.Snippet{Text: "https://wiki.example/mcp?space=eng"}, Headers: assign("Authorization", "Bearer ${WIKI_TOKEN}"),
	})
	l := Empty()
	l.Put(wiki)
	l.Put(weather)
	l.Put(weather)
	path := filepath.Join(t.TempDir(), FileName)
	if _, err := Update(path, func(saved *Lock) { *saved = *l }); err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(path); string(written) != sampleOf(t, "version2") {
		t.Errorf("got:\n%s", written)
	}
}

func TestDamagedLocks(t *testing.T) {
	changed := func(from, to string) string { return strings.Replace(sample(t), from, to, 1) }
	for content, want := range map[string]string{
		"":                               "it is empty",
		"[]":                             "cannot be a JSON array",
		"{}":                             "no version",
		sample(t)[:200]:                  "is not JSON",
		`{"version":1,"servers":[null]}`: "null",
		`{"version":3,"servers":{}}`:     "newer vetgate (version 3",
		changed(`  "servers"`, "<<<<<<< HEAD\n  \"servers\""): "merge conflict",
		changed("Get the", "Set the"):                         `"forecast" does not match`,
		changed(`"name": "alerts"`, `"name": "alarms"`):       `"alarms" does not match`,
		changed(`"cwd"`, `"cwd": "x", "cwd"`):                 "duplicate",
		changed(`"cwd"`, `"CWD": "x", "cwd"`):                 "CWD",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Load(filepath.Join(t.TempDir(), FileName)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing lock gives %v", err)
	}
}

func TestCompare(t *testing.T) {
	s := record(t, Secrets{}, fact.Catalog{Entries: []fact.Entry{tool(`{"name":"a","description":"One."}`)}})
	for raw, want := range map[string]Status{
		"{\n \"description\": \"\\u004fne.\", \"name\": \"a\"}":  Same,
		`{"name":"a","description":"One. "}`:                     Changed,
		`{"name":"a","description":"One.","x":null}`:             Changed,
		`{"name":"b","description":"One."}`:                      New,
		`{"name":"a","description":"Two.","description":"One."}`: New,
	} {
		if got := s.Compare(tool(raw)); got != want {
			t.Errorf("%s is %d, want %d", raw, got, want)
		}
	}
	if s.Compare(fact.Entry{Kind: fact.Prompt, JSON: s.Tools[0].JSON}) != New {
		t.Error("a prompt passes for a tool")
	}
}

// FuzzParse holds that a lock which opens can be written, and then stays the same.
func FuzzParse(f *testing.F) {
	data, err := os.ReadFile("testdata/version1.lock")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Add([]byte(`{"version":1,"servers":[{"name":"a","config":"","url":"${A}","tools":[],"prompts":null}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := parse(data)
		if err != nil {
			return
		}
		for _, s := range l.Servers {
			s.Launches(s.Command, s.URL)
		}
		written, _ := l.encode()
		if l, err = parse(written); err != nil {
			t.Fatalf("%s does not open: %v", written, err)
		}
		if again, _ := l.encode(); string(again) != string(written) {
			t.Fatalf("%s becomes %s", written, again)
		}
	})
}
