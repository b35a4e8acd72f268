package packages

import (
	_ "embed"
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
	// options are listed by tool and by tool:action.
	options map[string][]optionRow
}

type optionRow struct {
	meaning string
	valued  bool
	names   []string
}

var grammar = sync.OnceValue(func() *commandGrammar {
	t := table.Parse(commandsText)
	g := &commandGrammar{programs: map[string][]string{}, verbs: map[string]map[string]Action{}, options: map[string][]optionRow{}}
	for _, row := range append(t.Rows("programs"), clients.All().Rows("installer")...) {
		g.programs[row[0]] = row[1:]
		g.verbs[row[1]] = map[string]Action{}
	}
	for _, row := range t.Rows("verbs") {
		for tool := range strings.SplitSeq(row[0], ",") {
			for _, verb := range row[2:] {
				g.verbs[tool][verb] = Action(row[1])
				for i, r := range verb {
					if r == '.' {
						g.verbs[tool][verb[:i]] = unfinished
					}
				}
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
	for _, fits := range []func(row optionRow, listed string) bool{
		func(_ optionRow, listed string) bool { return listed == name },
		func(row optionRow, listed string) bool {
			return abbreviates && row.valued && strings.HasPrefix(listed, name)
		},
		func(row optionRow, listed string) bool { return listed == "*" && (isLong || !row.valued) },
	} {
		for _, owner := range []string{p.Tool + ":" + string(p.Action), p.Tool + ":" + p.Verb, p.Tool} {
			for _, row := range grammar().options[owner] {
				if slices.ContainsFunc(row.names, func(listed string) bool { return fits(row, listed) }) {
					return row.meaning, row.valued, true
				}
			}
		}
	}
	return "", false, false
}
