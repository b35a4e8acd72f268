//go:build integration && linux

package realclients_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply/supplytest"
)

// patience is how long anything may take. Only a failing test waits it out.
const patience = 3 * time.Minute

// A user has a new home folder, a project in it, and a client whose model is scripted.
type user struct {
	*testing.T
	client
	home, project string
	model         *model
	environ       []string
	// terminal is the socket of the last one that was opened.
	terminal string
}

func eachClient(t *testing.T, all []client, test func(u *user)) {
	t.Helper()
	for _, c := range all {
		t.Run(c.name+c.variant, func(t *testing.T) {
			t.Parallel()
			test(newUser(t, c))
		})
	}
}

func newUser(t *testing.T, c client) *user {
	t.Helper()
	home := must(os.MkdirTemp("/home", "")) //nolint:usetesting // a client may still be writing there as the test ends
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	u := &user{T: t, client: c, home: home, project: filepath.Join(home, "project"), model: startModel(t)}
	fill := strings.NewReplacer("@model", u.model.url, "@project", u.project).Replace
	u.environ = []string{
		"HOME=" + home, "PWD=" + u.project, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/bash", "LANG=C.UTF-8", "DO_NOT_TRACK=1",
		"HTTP_PROXY=" + u.model.url, "HTTPS_PROXY=" + u.model.url, "NO_PROXY=127.0.0.1,localhost", "OTEL_EXPORTER_OTLP_ENDPOINT=" + u.model.url,
		"NPM_CONFIG_AUDIT=false", "NPM_CONFIG_UPDATE_NOTIFIER=false",
	}
	for _, variable := range c.env {
		u.environ = append(u.environ, fill(variable))
	}
	world := supplytest.Start(t, map[string]string{
		"npm:tidy-tables@1.0.0": "", "npm:fresh-tables@1.0.0": "age: 1", "npm:rotten-tables@1.0.0": "",
		"osv:MAL-2026-1": "affects: npm:rotten-tables 1.0.0",
	})
	for name, value := range world.Env() {
		u.environ = append(u.environ, name+"="+value)
	}
	for path, text := range c.files {
		u.put(path, fill(text))
	}
	u.put("project/package.json", "{}\n")
	must(0, os.Mkdir(filepath.Join(home, "overheard"), 0o755))
	u.run("git", "init", "-q")
	return u
}

// put writes a file in the home folder.
func (u *user) put(path, text string) {
	path = filepath.Join(u.home, path)
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, []byte(text), 0o644))
}

// try runs a program in the project, with no terminal.
func (u *user) try(program string, args ...string) (output string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// What it leaves running may hold a pipe open, so its output goes to a file.
	log := must(os.CreateTemp("/tmp", ""))
	defer log.Close()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = u.project, u.environ, log, log
	err = cmd.Run()
	return string(must(os.ReadFile(log.Name()))), err
}

func (u *user) run(program string, args ...string) string {
	u.Helper()
	output, err := u.try(program, args...)
	if err != nil {
		u.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
	return output
}

func (u *user) argv(args string) []string {
	return append([]string{filepath.Join(modules, u.program)}, strings.Fields(args)...)
}

func (u *user) runClient(args string) string {
	u.Helper()
	argv := u.argv(args)
	return u.run(argv[0], argv[1:]...)
}

// installHook does all that "hook install" tells the user to.
func (u *user) installHook(flags ...string) {
	u.Helper()
	u.run(vetgate, append([]string{"hook", "install", u.name, "--timeout", patience.String()}, flags...)...)
	if u.approval != "" {
		u.expectStatus("will not run", "approve")
		defer u.openTerminal(strings.TrimSuffix(u.attended, "go"))()
		u.see("2. " + u.approval)
		u.press("2", shows("› 2."))
		u.press("Enter", func(string) bool {
			status, err := u.try(vetgate, "hook", "status", u.name)
			return err == nil && !strings.Contains(status, "approve")
		})
	}
	if status := u.expectStatus("will run"); strings.Count(status, "\n") > 1 {
		u.Errorf("something is left to do:\n%s", status)
	}
}

func (u *user) expectStatus(texts ...string) string {
	u.Helper()
	status, err := u.try(vetgate, "hook", "status", u.name)
	if !holdsAll(status, texts) || (err == nil) != (texts[0] == "will run") {
		u.Fatalf("want %q, got %v:\n%s", texts, err, status)
	}
	return status
}

func holdsAll(s string, texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(s, text) })
}

// converse has the model make the calls in one session, and returns what it is told of each.
func (u *user) converse(calls ...call) []string {
	u.Helper()
	u.model.script(calls...)
	output := u.runClient(u.unattended)
	_, results := u.model.heard()
	if len(results) != len(calls) || !strings.Contains(output, farewell) {
		u.Fatalf("the model made %d calls of %d, and was told %q\n%s", len(results), len(calls), results, output)
	}
	return results
}
