package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/internal/advisor"
	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
)

var gateCommand = command{
	name: "gate", usage: `gate "COMMAND"`, summary: "Vet what a command or a Dockerfile would install, without running it",
	examples: `
Examples:
  vetgate gate "npx -y @modelcontextprotocol/server-memory@2026.8.31"
  vetgate gate "pip install requests && npm ci"
  vetgate gate image:php:8.3.36
  vetgate gate --file Dockerfile
  vetgate gate - < setup.sh
  vetgate gate --advise --file README.md

Exit codes:
  0 VETTED    1 REVIEW or DO-NOT-INSTALL    2 usage or set-up
`,
	prepare: func(in *invocation) action {
		g := &gateRun{vetting: newVetting(in)}
		in.flags.StringVar(&g.file, "file", "", "vet a Dockerfile, a requirements `FILE`, a lockfile, a manifest, a client's config or a shell script")
		in.flags.StringVar(&g.dir, "dir", ".", "the `FOLDER` that the command would run in")
		in.flags.StringVar(&g.shell, "shell", "sh", "the command's `LANGUAGE`: sh, powershell or cmd")
		in.flags.BoolVar(&g.detached, "detached", false, "read no project, and contact no host that only the command names")
		g.defineAdvice()
		g.defineFetching()
		g.defineLimits()
		return g.run
	},
}

type gateRun struct {
	*vetting
	file, dir, shell string
	detached         bool
	reader           planner.Reader
}

func (g *gateRun) run(ctx context.Context, args []string) (int, error) {
	if err := g.setUp(nil); err != nil {
		return 0, err
	}
	plan, err := g.plan(args)
	if err != nil {
		return 0, err
	}
	if err := g.destinations().check(inputs{append(plan.Read, g.file), plan.Input.Text}); err != nil {
		return 0, err
	}
	checker := g.gate()
	checker.Detached = g.detached
	report := checker.Check(ctx, plan)
	if g.advise {
		if g.file == "" && g.shell == "sh" {
			plan.Input.Language = fact.Shell // so that a sentence can be told from a command
		}
		g.advisor().Gate(ctx, plan, report, func(ctx context.Context, command string) *finding.Report {
			return checker.Check(ctx, g.reader.Command(command, fact.Shell))
		})
	}
	return g.reportOne(ctx, report)
}

func (g *gateRun) plan(args []string) (*planner.Plan, error) {
	language, isKnown := map[string]fact.Language{"sh": fact.Shell, "powershell": fact.PowerShell, "cmd": fact.Batch}[g.shell]
	g.reader = planner.Reader{Getenv: g.getenv, Now: g.vetter.Today}
	if !g.detached {
		if !realpath.IsFolder(g.dir) {
			return nil, fmt.Errorf("--dir takes a folder, and %q is not one", g.dir)
		}
		g.reader.Dir, _ = filepath.Abs(g.dir)
	}
	switch {
	case !isKnown:
		return nil, fmt.Errorf("--shell takes sh, powershell or cmd, not %q", g.shell)
	case g.file != "" && (len(args) > 0 || g.detached):
		return nil, errors.New("--file cannot be combined with a command or with --detached")
	case g.advise && advisor.IsDocument(g.file):
		return advisor.ReadDocument(g.reader, g.file)
	case advisor.IsDocument(g.file):
		return nil, fmt.Errorf("%q is a document, which the gate reads only with --advise", g.file)
	case g.file != "":
		return g.reader.GivenFile(g.file)
	}
	line, err := g.commandIn(args)
	if err != nil {
		return nil, err
	}
	plan, err := g.reader.Given(line, language)
	word := strings.TrimSpace(plan.Input.Text)
	isOneWord := !strings.ContainsAny(word, " \t\n")
	if plan.IsEmpty() && isOneWord {
		if asFile, err := g.reader.GivenFile(word); err == nil {
			return asFile, nil
		}
	}
	if err != nil && (isOneWord || !g.advise) { // a model can read a sentence
		return nil, fmt.Errorf("%w; write a package as npm:NAME or pypi:NAME and an image as image:NAME:TAG, "+
			"pass a lockfile or a manifest with vetgate gate --file, and vet a folder, an archive or a repository with vetgate scan", err)
	}
	return plan, nil
}

// commandIn takes one argument as a command line, and several as its words.
func (g *gateRun) commandIn(args []string) (string, error) {
	const longest = 1 << 20
	line := shell.Quote(args)
	if len(args) == 1 {
		line = args[0]
	}
	if line == "-" {
		piped, err := io.ReadAll(io.LimitReader(g.In, longest+1))
		if err != nil {
			return "", fmt.Errorf("reading the command: %w", err)
		}
		line = string(piped)
	}
	switch {
	case len(line) > longest:
		return "", errors.New("the command is over 1 MiB")
	case strings.TrimSpace(line) == "":
		return "", errors.New(`name a command, as in: vetgate gate "npm install zod"`)
	}
	return line, nil
}
