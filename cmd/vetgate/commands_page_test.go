package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the commands page")

const commandsOpening = `# Commands and flags

<!-- Generated from the help by: go test ./cmd/vetgate -update -->

` + "`vetgate COMMAND --help` adds examples and exit codes. A size takes a unit, as in `200MiB`, and so does a time, as in `90s`." + `
`

// flagHelp matches a flag and its description, which may be wrapped.
var flagHelp = regexp.MustCompile(`(?m)^  (?:(-\w, )|    )(--.*?)  +(.*(?:\n {8,}.*)*)`)

func help(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	cli.Run(t.Context(), append(args, "--help"), func(string) string { return "" }, cli.Streams{Out: &out, Err: &out})
	return out.String()
}

// A command is what the help says of one.
type command struct {
	name, usage, summary string
	flags                []string // each with its description, as an item of a list
}

func commands(t *testing.T) (all []command) {
	t.Helper()
	for _, line := range regexp.MustCompile(`(?m)^  (([a-z]+).*?)  +([A-Z].*)$`).FindAllStringSubmatch(help(t), -1) {
		c := command{name: line[2], usage: line[1], summary: line[3]}
		for _, f := range flagHelp.FindAllStringSubmatch(help(t, c.name), -1) {
			c.flags = append(c.flags, fmt.Sprintf("- `%s%s`: %s\n", f[1], f[2], strings.Join(strings.Fields(f[3]), " ")))
		}
		all = append(all, c)
	}
	if !slices.ContainsFunc(all, func(c command) bool { return c.name == "scan" && len(c.flags) > 0 }) {
		t.Fatalf("the help lists the commands %q", all)
	}
	return all
}

// commandsPage gives each flag once: under its command, or under the list of those that share it.
func commandsPage(all []command) string {
	takers := map[string][]string{}
	for _, c := range all {
		for _, f := range c.flags {
			takers[f] = append(takers[f], "`"+c.name+"`")
		}
	}
	var page strings.Builder
	page.WriteString(commandsOpening)
	var groups []string
	shared := map[string][]string{}
	for _, c := range all {
		fmt.Fprintf(&page, "\n## `%s`\n\n%s.\n\n", c.usage, c.summary)
		for _, f := range c.flags {
			switch group := strings.Join(takers[f], ", "); {
			case len(takers[f]) == 1:
				page.WriteString(f)
			case !slices.Contains(shared[group], f):
				if shared[group] == nil {
					groups = append(groups, group)
				}
				shared[group] = append(shared[group], f)
			}
		}
	}
	page.WriteString("\n## Shared flags\n")
	for _, group := range groups {
		fmt.Fprintf(&page, "\nFor %s:\n\n%s", group, strings.Join(shared[group], ""))
	}
	return strings.ReplaceAll(page.String(), "\n\n\n", "\n\n")
}

func TestCommandsPageIsCurrent(t *testing.T) {
	const path = repository + "/docs/commands.md"
	want := commandsPage(commands(t))
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if manual(t)[path] != want {
		t.Error("docs/commands.md is stale; run: go test ./cmd/vetgate -update")
	}
}
