package packages

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
)

//go:embed commands.txt
var commandsText string

// unfinished marks the opening words of a longer verb.
const unfinished Action = "..."

type commandGrammar struct {
	programs map[string][]string
	verbs    map[string]map[string]Action
	// options are listed by tool, by tool:action and by tool:verb, and forms by tool:verb.
	options map[string][]optionRow
	forms   map[string][]string
}

type optionRow struct {
	meaning string
	valued  bool
	names   []string
}

// AnyClient is the program that stands for an agent's client which has no record.
const AnyClient = "*"

var grammar = sync.OnceValue(func() *commandGrammar {
	t := table.Parse(commandsText)
	g := &commandGrammar{programs: map[string][]string{}, verbs: map[string]map[string]Action{}, options: map[string][]optionRow{}, forms: map[string][]string{}}
	for _, row := range append(t.Rows("programs"), []string{AnyClient, "client", string(fact.Remote)}) {
		for program := range strings.SplitSeq(row[0], ",") {
			g.programs[program] = row[1:]
		}
		g.verbs[row[1]] = map[string]Action{}
	}
	for _, row := range t.Rows("verbs") {
		for tool := range strings.SplitSeq(row[0], ",") {
			g.addVerbs(tool, Action(row[1]), row[2:])
		}
	}
	for _, row := range t.Rows("adders") {
		g.addAdder(row[0], row[1:])
	}
	for _, record := range clients.Each() {
		if tool := record.Value("installer"); tool != "" {
			g.programs[tool], g.verbs[tool] = []string{tool, string(fact.Remote)}, maps.Clone(g.verbs["client"])
			for _, row := range record.Rows("adds") {
				g.addAdder(tool, row)
			}
		}
	}
	for _, section := range []string{"valued", "switches"} {
		for _, row := range t.Rows(section) {
			for owner := range strings.SplitSeq(row[0], ",") {
				g.options[owner] = append(g.options[owner], optionRow{row[1], section == "valued", row[2:]})
			}
		}
	}
	return g
})

func (g *commandGrammar) addVerbs(tool string, action Action, verbs []string) {
	for _, verb := range verbs {
		g.verbs[tool][verb] = action
		for i, r := range verb {
			if r == '.' {
				g.verbs[tool][verb[:i]] = unfinished
			}
		}
	}
}

func (g *commandGrammar) addAdder(tool string, row []string) {
	verbs := table.ExpandBraces(row[1])
	g.addVerbs(tool, Action(row[0]), verbs)
	for _, verb := range verbs {
		g.forms[tool+":"+verb] = row[2:]
	}
}

// IsClient reports whether a tool is an agent's client.
func IsClient(tool string) bool { return grammar().verbs[tool]["mcp.add"] == Serve }

// IsInstaller reports whether a program's job is to fetch packages or images.
func IsInstaller(program string) bool {
	row := grammar().programs[program]
	return row != nil && slices.Contains([]fact.Ecosystem{fact.NPM, fact.PyPI, fact.Image, fact.Model}, fact.Ecosystem(row[1]))
}

// lookUp finds an option by its name, then by what pip would take it to be short for, then under "*".
func (p *parser) lookUp(name string) (meaning string, valued, listed bool) {
	if p.Ecosystem == fact.NPM && strings.HasPrefix(name, "--@") && strings.HasSuffix(name, ":registry") {
		return "scope-registry", true, true
	}
	if p.Tool == "pnpm" {
		name = strings.Replace(name, "--config.", "--", 1)
	}
	isLong := strings.HasPrefix(name, "--")
	abbreviates := p.Tool == "pip" && isLong
	owners := []string{p.Tool + ":" + string(p.Action), p.Tool + ":" + p.Verb, p.Tool}
	if IsClient(p.Tool) {
		owners = append(owners, "client:"+string(p.Action), "client")
	}
	for _, fits := range []func(row optionRow, listed string) bool{
		func(_ optionRow, listed string) bool { return listed == name },
		func(row optionRow, listed string) bool {
			return abbreviates && row.valued && strings.HasPrefix(listed, name)
		},
		func(row optionRow, listed string) bool { return listed == "*" && (isLong || !row.valued) },
	} {
		for _, owner := range owners {
			for _, row := range grammar().options[owner] {
				if slices.ContainsFunc(row.names, func(listed string) bool { return fits(row, listed) }) {
					return row.meaning, row.valued, true
				}
			}
		}
	}
	return "", false, false
}
