package advisor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A mention is a claim that a text asks for something to be installed.
type mention struct {
	Ecosystem fact.Ecosystem `json:"ecosystem"`
	Name      string         `json:"name"`
	Version   string         `json:"version"`
}

// A placedMention is one whose name was found in the text.
type placedMention struct {
	mention
	at fact.Span
}

// shapes are those of each ecosystem's names. Nothing that they allow means anything to a shell.
var shapes = map[fact.Ecosystem]func() *regexp.Regexp{
	fact.NPM:   text.Lazy(`^(@\w[\w.-]*/)?\w[\w.-]*$`),
	fact.PyPI:  text.Lazy(`^\w[\w.-]*$`),
	fact.Model: text.Lazy(`^\w[\w.-]*/\w[\w.-]*$`),
	fact.Image: text.Lazy(`^[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*$`),
}

var versionShape = text.Lazy(`^\w[\w.+-]{0,63}$`)

func (m mention) isWellFormed() bool {
	const longestName = 214
	shape := shapes[m.Ecosystem]
	return shape != nil && len(m.Name) <= longestName && shape().MatchString(m.Name)
}

func (m mention) source() string { return fact.Source(m.Ecosystem, m.Name, m.Version) }

func (m mention) command() string {
	if image, ok := strings.CutPrefix(m.source(), "image:"); ok {
		return "docker pull " + image
	}
	return m.source()
}

// addsTo reports whether m names anything that known does not.
func (m mention) addsTo(known []mention) bool {
	return !slices.ContainsFunc(known, func(k mention) bool {
		return k.Ecosystem == m.Ecosystem && k.Name == m.Name && (m.Version == "" || m.Version == strings.TrimLeft(k.Version, "="))
	})
}
