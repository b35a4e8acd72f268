package planner

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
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
		if p.inputConfig(name, nil); len(p.Servers) > 0 {
			return p.finish(), nil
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

// GivenFile is [Reader.File] for a verdict on the whole file. It
// refuses a manifest of which it would read nothing.
func (r Reader) GivenFile(name string) (*Plan, error) {
	plan, err := r.File(name)
	if err != nil {
		return nil, err
	}
	p := r.planner(plan.Input)
	isRead := manifest.IsClientConfig(p.resolve(p.start, name)) || slices.Contains([]string{"package.json", "pyproject.toml", "pipfile"}, plan.Input.Name())
	if plan.IsEmpty() && plan.Input.Language != fact.PlainText && len(plan.Servers) == 0 && !isRead {
		return nil, fmt.Errorf("%q lists no install or server that the gate reads; vet its folder with vetgate scan", name)
	}
	return plan, nil
}
