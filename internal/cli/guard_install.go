package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/client/serverlist"
	"github.com/vetgate/vetgate/reporters"
)

// editConfig is "guard install" and "guard uninstall".
func (g *guardRun) editConfig(verb string, args []string) (int, error) {
	if len(args) != 1 {
		return 0, fmt.Errorf("name one config, as in: vetgate guard %s .mcp.json", verb)
	}
	if slices.ContainsFunc([]string{"lock", "name", "env", "header", "transport"}, g.flags.Changed) {
		return 0, fmt.Errorf("guard %s takes no flag but --policy and --timeout; the rest come from the config", verb)
	}
	edit, changed, unchanged := g.wrap, "guarded", "already guarded"
	if verb == "uninstall" {
		edit, changed, unchanged = serverlist.Unwrap, "restored", "was not guarded"
	}
	result, err := edit(args[0])
	if err != nil {
		return 0, err
	}
	var b strings.Builder
	say := func(name, outcome string) { fmt.Fprintln(&b, reporters.Escape(name+": "+outcome)) }
	for _, name := range result.Changed {
		say(name, changed)
	}
	for _, name := range result.Unchanged {
		say(name, unchanged)
	}
	for _, skip := range result.Skipped {
		say(skip.Name, "not "+changed+": "+skip.Reason)
	}
	_, err = io.WriteString(g.Out, b.String())
	if len(result.Changed)+len(result.Unchanged) == 0 {
		return exitNotVetted, err
	}
	return exitOK, err
}

// wrap names the program and the policy in full, since a client has its own folder and variables.
func (g *guardRun) wrap(config string) (serverlist.Result, error) {
	failure := g.setUp(nil)
	self, lost := lastingPath()
	path, err := g.namedPolicy()
	if err := cmp.Or(failure, lost, err); err != nil {
		return serverlist.Result{}, err
	}
	var flags []string
	if path != "" {
		flags = append(flags, "--policy", path)
	}
	if g.flags.Changed("timeout") {
		flags = append(flags, "--timeout", g.setup.Options.Timeout.String())
	}
	return serverlist.Wrap(config, self, flags)
}
