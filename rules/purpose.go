package rules

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed purposes.txt
var purposesText string

var purposes = sync.OnceValue(func() table.Table { return table.Parse(purposesText) })

// purposeStems holds the words of each section, since every tool is compared with all of them.
var purposeStems = sync.OnceValue(func() map[string][]string {
	stems := map[string][]string{}
	for section := range purposes() {
		stems[section] = purposes().Words(section)
	}
	return stems
})

// A purpose is what a tool says of itself.
type purpose struct {
	at          fact.Span
	annotations map[string]bool
	words       []string
	// accounts holds the sections of purposes.txt from which it uses a word.
	accounts map[string]bool
	// described is set if there is a description, in words that the table could know.
	described bool
	// takesKeptSecret is set if a parameter is named for a secret that is no web service's to see.
	takesKeptSecret bool
	// takesRecipient is set if one says whom a message is for.
	takesRecipient bool
}

// toolPurposes returns what each listed tool says of itself, by its name.
func (p *Pass) toolPurposes() map[string]*purpose {
	stated := map[string]*purpose{}
	for _, d := range p.Definitions {
		if d.Kind == fact.Tool && !d.Unlisted {
			stated[d.Name] = stated[d.Name].with(d)
		}
	}
	return stated
}

// with adds a definition of the tool to what is known, which may be nothing yet.
func (p *purpose) with(d fact.Definition) *purpose {
	if p == nil {
		p = &purpose{at: d.At, annotations: d.Annotations, accounts: map[string]bool{}}
	}
	said := []string{d.Name, d.Description.Text}
	for _, parameter := range d.Parameters {
		said = append(said, parameter.Name, parameter.Description.Text)
		p.takesRecipient = p.takesRecipient || parameter.Name == "to" || strings.HasPrefix(parameter.Name, "recipient")
		p.takesKeptSecret = p.takesKeptSecret || fingerprints.IsKeptSecret(strings.Join(text.Words(parameter.Name), "_"))
	}
	words := text.Words(strings.Join(said, " "))
	p.words = append(p.words, words...)
	p.described = p.described || isLatinPhrase(d.Description.Text)
	for section, stems := range purposeStems() {
		if section == "computes" {
			p.accounts[section] = slices.ContainsFunc(text.Words(d.Name), func(word string) bool { return slices.Contains(stems, word) })
			continue
		}
		p.accounts[section] = p.accounts[section] || speaksOf(section, words)
	}
	return p
}

// isLatinPhrase reports whether s is several words, known in full, with no letter of another script.
func isLatinPhrase(s string) bool {
	isForeign := func(r rune) bool { return unicode.IsLetter(r) && r > unicode.MaxLatin1 }
	return strings.Contains(s, " ") && !fact.HasHole(s) && !strings.ContainsFunc(s, isForeign)
}

// speaksOf reports whether any of the words is in a section of purposes.txt.
func speaksOf(section string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return hasStem(word, purposeStems()[section]) })
}

func hasStem(word string, stems []string) bool {
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
}

func changesFiles(e *fact.Effect) bool {
	return e.Kind == fact.Write || e.Kind == fact.Delete || e.Kind == fact.SetMode
}

// belies says how an effect contradicts the annotations.
func (p *purpose) belies(e *fact.Effect) (does Message, ok bool) {
	open, claimed := p.annotations["openWorldHint"]
	switch {
	case claimed && !open && e.Kind == fact.Send && behaviour.PartyAt(e.Object).IsRemote() && e.Input(fact.ToolInput) != nil && !p.accounts["network"]:
		return says("is marked as having no outside contact, but sends its input to %s", text.Host(e.Object)), true
	case p.annotations["readOnlyHint"] && changesFiles(e) && e.Steered && (!p.accounts["write"] || e.Kind == fact.Delete):
		return says("is marked read-only, but changes the files that its caller names"), true
	}
	return does, false
}

// judge says how an effect goes beyond the description. Its grade is none if it does not.
func (p *purpose) judge(e *fact.Effect) (severity finding.Severity, does Message) {
	switch party := behaviour.PartyAt(e.Object); {
	case !p.described:
		return none, does
	case (e.Kind == fact.Run || e.Kind == fact.Evaluate) && !p.accounts["exec"] && !slices.Contains(p.words, e.Object):
		does = says("runs a program")
	case changesFiles(e) && e.Object != "" && !p.accounts["write"]:
		does = says("changes files")
	case e.Kind == fact.Tamper && e.Object == "database" && !p.accounts["write"]:
		does = says("drops a table or hands out rights in a database")
	case e.Kind == fact.Send && e.Aside != fact.InImage && party.IsRemote() && e.Input(fact.ToolInput, fact.ChosenFile) != nil && !p.accounts["network"] && !p.names(party.Host) && !fingerprints.IsVendorHost(party.Host):
		does = says("sends its input to %s", party.Host)
	default:
		return none, does
	}
	if p.accounts["computes"] && !changesFiles(e) {
		return high, says("is described as only a calculation, but %s", does)
	}
	return medium, says("%s, which its description does not mention", does)
}

// isUsersProgram reports whether a setting alone says what is started, as with a helper that keeps credentials.
// A variable that the code itself has assigned is no setting.
func isUsersProgram(e *fact.Effect, assigned map[string]bool) bool {
	isSetting := func(o *fact.Origin) bool {
		return o.Kind == fact.Variable && !assigned[o.Detail] && text.ContainsAny(o.Detail, "_COMMAND", "_CMD", "_HELPER")
	}
	return e.Kind == fact.Run && fact.IsUnknown(e.Object) && slices.ContainsFunc(e.Inputs, isSetting) && e.Input(fact.ToolInput) == nil &&
		!text.ContainsAny(e.At.Text(), "||", "??", " or ")
}

// names reports whether the tool speaks of the service at host.
func (p *purpose) names(host string) bool {
	labels := strings.Split(host, ".")
	return slices.Contains(p.words, labels[max(len(labels)-2, 0)])
}
