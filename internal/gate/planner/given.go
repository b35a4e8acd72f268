package planner

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
)

// ErrNoCommand means that a text is something else than a command, so that to
// find no install in it says nothing of it.
var ErrNoCommand = errors.New("this is not a command, so nothing was checked")

// Given reads what someone hands over for a verdict: what [Reader.Command] takes,
// or a client's config. With ErrNoCommand, the plan is the empty one of a command.
func (r Reader) Given(input string, language fact.Language) (*Plan, error) {
	plan := r.Command(input, language)
	whole := plan.Input.Snippet()
	if opensAsDockerfile(whole.Text) || r.planner(plan.Input).bareTarget(whole) {
		return plan, nil
	}
	look := looksOf(whole.Text, language)
	if look == likeCommand {
		plan.Unresolved = append(plan.Unresolved, plan.absent...)
		return plan, nil
	}
	for _, name := range []string{"mcp.json", "config.toml", "config.yaml"} {
		p := r.planner(fact.NewRecord(name, whole.Text, "the text that was given", r.Now))
		if p.config(name, nil); len(p.Servers) > 0 {
			return r.withOtherCommands(p.finish(), name), nil
		}
	}
	if plan.IsEmpty() {
		return plan, ErrNoCommand
	}
	if look == likeData {
		plan.Unresolved = append(plan.Unresolved, fact.Remark{At: plan.Input.Whole(), Text: "the text is no command, and only what looks like one in it was read"})
	}
	return plan, nil
}

// GivenFile is [Reader.File] for a verdict on the whole file. It also reads a
// config's hooks and plugins, and refuses a manifest of which it would read nothing.
func (r Reader) GivenFile(name string) (*Plan, error) {
	plan, err := r.File(name)
	if err != nil {
		return nil, err
	}
	p := r.planner(plan.Input)
	file, base := p.resolve(p.start, name), strings.ToLower(filepath.Base(name))
	switch {
	case manifest.IsClientConfig(file), len(plan.Servers) > 0 && plan.Input.Language != fact.PlainText:
		return r.withOtherCommands(plan, file), nil
	case plan.IsEmpty() && plan.Input.Language != fact.PlainText && base != "package.json" && base != "pyproject.toml":
		return nil, fmt.Errorf("%q lists no install or server that the gate reads; vet its folder with vetgate scan", name)
	}
	return plan, nil
}

// withOtherCommands adds to a config's plan what it would run or fetch besides its servers.
func (r Reader) withOtherCommands(plan *Plan, file string) *Plan {
	shown := plan.Input.Path
	plan.Input.Path = file // the manifest reader goes by the path
	config := manifest.Read(plan.Input)
	plan.Input.Path = shown
	p := r.planner(plan.Input)
	p.follow(func(s *step) {
		for _, code := range config.Code {
			if code.Context.Hook != nil {
				s.run(shell.Script{Snippet: code.Snippet, Language: code.Language})
			}
		}
		for _, plugin := range config.Requirements {
			if plugin.InRegistry() {
				s.add(Install{Requirement: plugin})
			}
		}
	})
	more := p.finish()
	plan.Effects, plan.Installs = append(plan.Effects, more.Effects...), withoutRepeats(append(plan.Installs, more.Installs...))
	plan.Read = append(plan.Read, more.Read...)
	plan.Lockfiles, plan.Unresolved = append(plan.Lockfiles, more.Lockfiles...), append(plan.Unresolved, more.Unresolved...)
	return plan
}
