package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/supply/supplytest"
)

var gateWorld = files{
	"npm:zod@3.25.76": "", "npm:left-kit@1.0.0": "", "npm:left-kit@1.0.1": "", "osv:MAL-0001-1": "affects: npm:left-kit 1.0.1",
}

func TestGateTakesACommandInEachWay(t *testing.T) {
	enter(t, files{"Dockerfile": "FROM php:8.3.30-apache\n", "test/run.sh": "echo ok\n"})
	e := env(supplytest.Start(t, gateWorld).Env())
	for _, c := range []struct {
		stdin string
		args  []string
		code  int
		shows string
	}{
		{"", []string{"git status"}, 0, "VETTED"},
		{"", []string{"npm i zod"}, 0, "VETTED"},
		{"", []string{"npm i left-kit"}, 1, "- npm i left-kit\n  + npm i left-kit@1.0.0\n"},
		{"", []string{"--", "npm", "i", "-f", "left-kit"}, 1, "KNOWN-MALWARE"},
		{"", []string{"npm i left-kit", "--format", "markdown"}, 1, "+ npm i left-kit@1.0.0"},
		{"\ufeffnpm i zod\r\nnpm i left-kit\r\n", []string{"-"}, 1, "KNOWN-MALWARE"},
		{"", []string{"--shell", "powershell", "& npm.cmd i left-kit"}, 1, "KNOWN-MALWARE"},
		{"", []string{"--file", "Dockerfile", "-f", "sarif"}, 1, `"uri": "Dockerfile"`},
		{"", []string{"--fail-on", "do-not-install", "docker pull php:8.3"}, 0, "REVIEW"},
		{"", []string{"--fail-on", "do-not-install", `npx "$PKG"`}, 1, "REVIEW"},
		{"", []string{"NPM_TOKEN=hunter2 npm i zod"}, 0, "NPM_TOKEN=***"},
		{"", []string{"image:php:8.3.30"}, 1, "+ image:php:8.3.36"},
		{"", []string{"Dockerfile"}, 1, "UNPATCHED-IMAGE"},
		{"", []string{"Dockerfile", "-o", "Dockerfile"}, 2, "would replace"},
		{"", []string{"test"}, 0, "VETTED"},
		{"", []string{"./test/run.sh"}, 0, "VETTED"},
		{"", []string{"./test"}, 2, "vetgate scan"},
		{"", []string{"https://git.example/team/skills.git"}, 2, "vetgate scan"},
		{"", []string{"npx", "-y", "zod"}, 2, `a flag of "npx", put -- before`},
		{"", []string{"--file", "README.md"}, 2, "only with --advise"},
		{"", nil, 2, "name a command"},
		{"", []string{"--file", "missing.txt"}, 2, "missing.txt"},
		{"", []string{"--file", "Dockerfile", "-o", "Dockerfile"}, 2, "would replace"},
		{"", []string{"--dir", "nowhere", "ls"}, 2, "--dir takes a folder"},
	} {
		code, stdout, stderr := e.runArgs(t, c.stdin, append([]string{"gate"}, c.args...)...)
		if code != c.code || !strings.Contains(stdout+stderr, c.shows) {
			t.Errorf("%q: exit %d, want %d and %q:\n%s%s", c.args, code, c.code, c.shows, stdout, stderr)
		}
	}
}

func TestAllowWritesOnlyWhatPassed(t *testing.T) {
	enter(t, nil)
	world := supplytest.Start(t, gateWorld)
	e := env(world.Env())
	if code, _, stderr := e.run(t, "allow --policy new/policy.yaml npm:zod"); code != 0 || !strings.Contains(stderr, `approved as "zod"`) {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	written, _ := os.ReadFile("new/policy.yaml")
	if !strings.Contains(string(written), "version: 3.25.76\n      integrity: sha512-") {
		t.Errorf("wrote:\n%s", written)
	}
	world.Add(files{"down": "osv"})
	for line, want := range map[string]int{
		"npm:made-up-kit": 1, "npm:left-kit@1.0.0": 1, "./folder": 2, "https://me:hunter2@wiki.example/mcp": 2, "https://wiki.example/mcp --egress a/b": 2,
	} {
		code, _, stderr := e.run(t, "allow --policy new/policy.yaml "+line)
		if now, _ := os.ReadFile("new/policy.yaml"); code != want || string(now) != string(written) || strings.Contains(stderr, "hunter2") {
			t.Errorf("%s: exit %d, want %d: %s", line, code, want, stderr)
		}
	}
}
