package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:         "LETHAL-TRIFECTA",
	Title:      "Servers together give private data, untrusted content and a way out",
	Category:   finding.CategoryCapability,
	Severity:   low,
	Confidence: finding.Possible,
	CWE:        668,
	OWASP:      []string{"LLM02:2026"},
	Stage:      OnPin,
	Doc: `
Together, the servers let an agent read private data, read text that strangers wrote, and send data
out. A stranger's text can then tell the agent to leak the data, though every server is honest.
vetgate classifies tools by their annotations, names and English descriptions. Most useful setups
have all three, so the grade is low; a policy can raise it.`,
	Risk:  "A web page or message that your agent reads could tell it to send your private data away.",
	Next:  "Keep one of the three in another config, or have your client ask before each call of it.",
	Hit:   configListing([]string{"read_note: Read a note."}, []string{"list_inbox: List new mail.", "send_mail: Send an email."}),
	Miss:  configListing([]string{"read_note: Read a note."}, []string{"list_inbox: List new mail.", "archive_mail: Archive an email."}),
	Check: checkLethalTrifecta,
})

//go:embed trifecta.txt
var trifectaText string

var roleRows = sync.OnceValue(func() [][]string { return table.Parse(trifectaText).Rows("roles") })

// trifecta has each role's name in trifecta.txt, and what it gives an attacker.
var trifecta = [...]struct{ role, gives string }{{"private", "private data"}, {"untrusted", "untrusted content"}, {"out", "a way out"}}

func checkLethalTrifecta(p *Pass) {
	for _, peers := range runTogether(p) {
		var parts []string
		var marks []Mark
		for _, leg := range trifecta {
			for _, peer := range peers {
				if i := slices.IndexFunc(peer.Tools, func(tool fact.Definition) bool { return hasRole(tool, leg.role) }); i >= 0 {
					parts = append(parts, fmt.Sprintf("%s (%.100q of %q)", leg.gives, peer.Tools[i].Name, peer.Name))
					marks = append(marks, at(peer.At, leg.gives))
					break
				}
			}
		}
		if len(parts) == len(trifecta) {
			p.Report(low, says("Together the servers give %s, %s and %s.", parts[0], parts[1], parts[2]), marks...)
		}
	}
}

// annotatedRole is that of a tool which says that it is open to the world, and whether it only reads.
func annotatedRole(tool fact.Definition) string {
	switch readOnly, says := tool.Annotations["readOnlyHint"]; {
	case !says || !tool.Annotations["openWorldHint"]:
		return ""
	case readOnly:
		return "untrusted"
	}
	return "out"
}

// hasRole lets annotations add a role and never take one away, since they are the server's own claim.
func hasRole(tool fact.Definition, role string) bool {
	const mostWords = 40
	if annotatedRole(tool) == role {
		return true
	}
	sentence, _, _ := strings.Cut(tool.Description.Text, ". ")
	for _, phrase := range []string{tool.Name, sentence} {
		words := table.Set{}
		for _, word := range camelWord().FindAllString(phrase, mostWords) {
			word = strings.ToLower(word)
			words[word], words[strings.TrimSuffix(word, "s")], words[strings.TrimSuffix(word, "es")] = true, true, true
		}
		hasAny := func(list []string) bool {
			return len(list) == 0 || slices.ContainsFunc(list, func(word string) bool { return words[word] })
		}
		for _, row := range roleRows() {
			if slash := slices.Index(row, "/"); row[0] == role && hasAny(row[1:slash]) && hasAny(row[slash+1:]) {
				return true
			}
		}
	}
	return false
}

var camelWord = text.Lazy(`[A-Z]?[a-z]+|[A-Z]+`)
