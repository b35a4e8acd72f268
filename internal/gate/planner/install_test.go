package planner_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/scan/fact"
)

// summary writes a plan as the cases in testdata do.
func summary(p *planner.Plan) string {
	var parts []string
	for _, in := range p.Installs {
		part := in.URL + in.Program
		if in.Ecosystem != "" {
			part = strings.TrimSpace(fmt.Sprintf("%s:%s %s", in.Ecosystem, in.Name, in.Version))
		}
		if b := in.Bundle; b != nil {
			part = strings.TrimSpace("bundle:" + in.Name + " " + strings.Join(b.Skills, " ") + b.Inside)
		}
		if in.Extras != nil {
			part += fmt.Sprint(" ", in.Extras)
		}
		if in.AsServer {
			part += " as " + in.Service
		}
		for _, index := range in.Indexes {
			part += " from " + index.Text
		}
		if in.KeepsUsualIndex {
			part += " too"
		}
		parts = append(parts, part)
	}
	for _, l := range p.Lockfiles {
		var held []string
		for _, q := range l.Packages {
			held = append(held, q.Name+"@"+q.Version)
		}
		part := []string{fmt.Sprintf("%s(%s)", l.File.Path, strings.Join(held, " "))}
		for _, source := range l.Sources {
			part = append(part, source.Index.Text)
		}
		parts = append(parts, strings.Join(part, " from "))
	}
	for _, q := range p.Reported {
		parts = append(parts, "osv:"+fact.Source(q.Ecosystem, q.Name, q.Version))
	}
	if len(p.Unresolved) > 0 {
		parts = append(parts, "unresolved")
	}
	switch {
	case p.IsEmpty() && p.Unchecked != nil:
		return "unchecked"
	case p.IsEmpty():
		return "nothing"
	case parts == nil:
		return "runs fetched code"
	}
	return strings.Join(parts, ", ")
}

// checkPlaces holds a plan to what evidence needs of it.
func checkPlaces(t *testing.T, p *planner.Plan) {
	t.Helper()
	var places []fact.Span
	for _, in := range p.Installs {
		places = append(places, in.At)
		for _, index := range in.Indexes {
			places = append(places, index.At)
		}
	}
	for _, l := range p.Lockfiles {
		for _, q := range l.Packages {
			places = append(places, q.At)
		}
	}
	for _, remark := range p.Unresolved {
		places = append(places, remark.At)
	}
	for _, at := range places {
		if at.File == nil || at.File.Source == "" || at.File.Retrieved.IsZero() || at.Start < 0 || at.Start > at.End || at.End > len(at.File.Text) {
			t.Errorf("a place of the plan is not one that evidence can cite: %+v", at)
		}
	}
}

func project(t *testing.T, files ...txtar.File) planner.Reader {
	t.Helper()
	fsys, err := txtar.FS(&txtar.Archive{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	return planner.Reader{Dir: dir, Now: time.Unix(1, 0)}
}

// Each line of an archive's comment is a command, " => " and its plan, with "⏎" for a
// line end. It may open with "powershell: ", "batch: ", "file: " or "user NAME=VALUE: ".
func TestCases(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			r := project(t, archive.Files...)
			for line := range strings.Lines(string(archive.Comment)) {
				if input, want, ok := strings.Cut(strings.TrimSpace(line), " => "); ok {
					p := planOf(t, r, strings.ReplaceAll(input, "⏎", "\n"))
					if checkPlaces(t, p); summary(p) != want {
						t.Errorf("%s\n got: %s\nwant: %s\n%v", input, summary(p), want, reasons(p))
					}
				}
			}
		})
	}
}

func reasons(p *planner.Plan) (all []string) {
	for _, remark := range p.Unresolved {
		all = append(all, remark.Text)
	}
	return all
}

func planOf(t *testing.T, r planner.Reader, input string) *planner.Plan {
	t.Helper()
	switch prefix, rest, _ := strings.Cut(input, ": "); {
	case prefix == "powershell" || prefix == "batch":
		return r.Command(rest, fact.Language(prefix))
	case prefix == "file":
		p, err := r.File(rest)
		if err != nil {
			t.Fatal(err)
		}
		return p
	case strings.HasPrefix(prefix, "user "):
		name, value, _ := strings.Cut(prefix[len("user "):], "=")
		r.Getenv = func(asked string) string { return map[string]string{name: value}[asked] }
		input = rest
	}
	return r.Command(input, fact.Shell)
}

var noFiles = planner.Reader{Now: time.Unix(1, 0)}

func TestInstallsArePlacedAtTheirWord(t *testing.T) {
	for _, command := range []string{
		"pip install «pip»",
		"sudo -u x npm i -D '«x»' && ls",
		"npx --package=«a@1» a",
		"uvx --from «a» a",
		"docker run --name nginx «nginx»",
		`sh -c "cd a; pip install '«a[b]>=1»'"`,
		"claude mcp add a -e K='v w' -- npx -y «a»",
		"bash <<EOF\nnpm i «left»\nEOF",
		"P=le; «npm i ${P}ft»",
		"«npm create vite»",
		"FROM --platform=linux/amd64 «php:8» AS a",
		"hf:«a/b@main»",
	} {
		start, end := strings.Index(command, "«"), strings.Index(command, "»")-len("«")
		p := noFiles.Command(strings.NewReplacer("«", "", "»", "").Replace(command), fact.Shell)
		if len(p.Installs) != 1 || p.Installs[0].At != p.Input.Span(start, end) {
			t.Errorf("%s: got %+v", command, p.Installs)
		}
	}
}

func TestWithoutAFolderNoFileIsRead(t *testing.T) {
	r := project(t, txtar.File{Name: "r.txt", Data: []byte("flask\n")}, txtar.File{Name: "node_modules/.bin/tsc"})
	t.Chdir(r.Dir)
	for command, want := range map[string]string{
		"pip install -r r.txt":                              "unresolved",
		"pip install -r '" + filepath.Join(r.Dir, "r.txt'"): "unresolved",
		"npm ci":      "unresolved",
		"sh setup.sh": "unresolved",
		"npx tsc":     "npm:tsc",
		"npm test":    "nothing",
	} {
		if got := summary(noFiles.Command(command, fact.Shell)); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
	if _, err := noFiles.File("r.txt"); err == nil {
		t.Error("a file was read")
	}
}

func TestFileNamesWhatItCannotRead(t *testing.T) {
	r := project(t,
		txtar.File{Name: "notes.txt", Data: []byte("Buy some milk.\n")}, txtar.File{Name: "data.json", Data: []byte("{}")},
		txtar.File{Name: "requirements.txt", Data: []byte(strings.Repeat("a\n", 2<<20))}, txtar.File{Name: "d/yarn.lock", Data: []byte("\x00")},
	)
	for name, want := range map[string]string{
		"notes.txt": "is no Dockerfile", "data.json": "is no Dockerfile", "absent": "no such file", "d": "not an ordinary file",
		"requirements.txt": "larger than 2 MiB", "d/yarn.lock": "not text",
	} {
		if _, err := r.File(name); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	for name, text := range map[string]string{
		"Requirements.TXT": "a==1 \\\n  ; os_name == 'nt'\n", "Dockerfile": "FROM \\\n  a:1\n", "yarn.lock": "a@^1:\n  version \"1.0.0\"\n",
		"package.json": `{"dependencies": {"a": "1"}}` + "\n", "uv.lock": "[[package]]\nname = \"a\"\nversion = \"1\"\n",
	} {
		clean := summary(planOf(t, project(t, txtar.File{Name: name, Data: []byte(text)}), "file: "+name))
		saved := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		if got := summary(planOf(t, project(t, txtar.File{Name: name, Data: []byte(saved)}), "file: "+name)); got != clean || !strings.Contains(got, "1") {
			t.Errorf("%s: got %s, want %s", name, got, clean)
		}
	}
}

func TestConfig(t *testing.T) {
	const old = `"old": {"command": "npx", "args": ["kept"]}`
	servers := func(entries ...string) string { return `{"mcpServers": {` + strings.Join(entries, ",") + `}}` }
	for _, c := range []struct{ path, before, after, want string }{
		{".mcp.json", "", servers(old), "npm:kept as old"},
		{".mcp.json", servers(old), servers(old) + "\n", "nothing"},
		{".mcp.json", servers(old), "", "nothing"},
		{".mcp.json", servers(old), servers(old, `"a": {"command": "uvx a@1.0"}`, `"b": {"url": "https://b.example/mcp"}`), "pypi:a 1.0 as a, https://b.example/mcp as b"},
		{".mcp.json", servers(old), servers(`"old": {"command": "npx", "args": ["kept"], "env": {"npm_config_registry": "https://r.example"}}`), "npm:kept as old from https://r.example"},
		{".mcp.json", "", servers(`"a": {"command": "cmd", "args": ["/c", "npx", "-y", "a"]}`, `"b": {"command": "node", "args": ["b.js"]}`), "npm:a as a, node as b"},
		{".mcp.json", "", servers(`"a": {"command": "npx", "args": ["${PKG}"]}`), "unresolved"},
		{".mcp.json", "", servers(`"a": {"url": "${URL}"}`), "unresolved"},
		{".mcp.json", servers(old), `{"mcpServers": {`, "unresolved"},
		{"other.json", "", `{"a": `, "unresolved"},
		{"/home/u/.codex/config.toml", "", "[mcp_servers.a]\ncommand = \"docker\"\nargs = [\"run\", \"-i\", \"a/b:1\"]\n", "image:a/b 1 as a"},
	} {
		p := noFiles.Config(c.path, c.before, c.after)
		if checkPlaces(t, p); summary(p) != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.after, summary(p), c.want)
		}
	}
}

func TestLaunch(t *testing.T) {
	p := noFiles.Launch("notes", []string{"uvx", "--with", "helper", "notes==1.0"}, []string{"UV_INDEX_URL=https://r.example/simple"})
	if got, want := summary(p), "pypi:notes ==1.0 as notes from https://r.example/simple, pypi:helper from https://r.example/simple"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if in := p.Installs[0]; in.Runner != "uvx" || in.Use != fact.Launched || !in.Pinned || in.At.Text() != "notes==1.0" {
		t.Errorf("got %+v", in)
	}
}

// doubling is a script of functions that each call the next one twice.
func doubling(levels int) string {
	var b strings.Builder
	for i := range levels {
		fmt.Fprintf(&b, "f%d() { claude mcp add a -- a; f%d; f%[2]d; }\n", i, i+1)
	}
	return b.String() + "f0"
}

// The sizes are such that a cost much worse than linear would not finish.
func TestHostileCommandsHideNothing(t *testing.T) {
	r := project(t)
	for name, opening := range map[string]string{
		"too long": strings.Repeat("true; ", 50_000), "deep": strings.Repeat("$(", 5000) + strings.Repeat(")", 5000),
		"many packages": "npm i " + strings.Repeat("a ", 100_000), "many options": "npm i " + strings.Repeat("--no-dry-run -g ", 3000) + "a",
		"many installs": strings.Repeat("npx a\n", 1500), "doubling servers": doubling(40), "many calls": "f() { :; }\n" + strings.Repeat("f\n", 100_000),
	} {
		p := r.Command(opening+"\nnpm i last", fact.Shell)
		if len(p.Unresolved) == 0 && !slices.ContainsFunc(p.Installs, func(in planner.Install) bool { return in.Name == "last" }) {
			t.Errorf("%s hid an install", name)
		}
	}
}

func FuzzCommand(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(archive.Comment)) {
			command, _, _ := strings.Cut(line, " => ")
			f.Add(strings.ReplaceAll(command, "⏎", "\n"))
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		for _, language := range []fact.Language{fact.Shell, fact.PowerShell, fact.Batch} {
			checkPlaces(t, noFiles.Command(command, language))
		}
		checkPlaces(t, noFiles.Config(".mcp.json", "", command))
	})
}

func BenchmarkCommand(b *testing.B) {
	r := planner.Reader{Dir: b.TempDir()}
	for name, command := range map[string]string{
		"no install": `cd src && git status --short | grep -v '^??' | head -20; curl -s https://api.example.com/x | jq .`,
		"install":    "sudo npm install -g left-pad@1.3.0 && pip install requests",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r.Command(command, fact.Shell)
			}
		})
	}
}

func TestARequirementsCommentEndsWherePipEndsIt(t *testing.T) {
	for _, end := range []string{"\r", "\v", "\f", "\x1c", "\u0085", "\u2028"} {
		r := project(t, txtar.File{Name: "requirements.txt", Data: []byte("a\n# note" + end + "b\n")})
		if got := summary(r.Command("pip install -r requirements.txt", fact.Shell)); got != "pypi:a, pypi:b" {
			t.Errorf("after %q: got %s", end, got)
		}
	}
}

func TestNoVerdictIsGivenOnWhatWasNotRead(t *testing.T) {
	r := project(t, txtar.File{Name: "package.json", Data: []byte(`{"scripts": {"lint": "eslint ."}}`)})
	for line, want := range map[string]string{"sh absent.sh": "unresolved", "npm run absent": "unresolved", "npm run lint": "nothing"} {
		if p, err := r.Given(line, fact.Shell); err != nil || summary(p) != want {
			t.Errorf("%s: got %s, %v", line, summary(p), err)
		}
	}
	for _, line := range []string{"install a", `PS C:\> npm i a`} {
		if _, err := r.Given(line, fact.Shell); !errors.Is(err, planner.ErrNoCommand) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestOnlyAConfigsNewPluginsAreInstalls(t *testing.T) {
	if got := summary(noFiles.Config("opencode.json", `{"plugin": ["a"]}`, `{"plugin": ["a", "b"]}`)); got != "npm:b" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkScriptOfCopies(b *testing.B) {
	var script strings.Builder
	for i := range 9000 {
		fmt.Fprintf(&script, "cp s/%d out/d%d/\n", i, i)
	}
	r := planner.Reader{Dir: b.TempDir()}
	for b.Loop() {
		r.Command(script.String(), fact.Shell)
	}
}
