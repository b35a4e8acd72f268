package rules

import (
	"strings"

	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A cause is the one thing that several claims of a rule may all show, so that a reader decides on it once.
type cause struct {
	name, host string
	source     fact.Span
}

// cause is the zero value for a claim that stands by itself.
func (c *Claim) cause() cause {
	b := c.behaviour
	switch {
	case b == nil:
	case b.Sentence != nil:
		return cause{name: b.Sentence.Words, host: b.Party.Address}
	case b.Effect == nil || b.Decoded != nil:
	case b.Act == behaviour.Run && b.Trigger == fact.Documented && b.Party.IsRemote() && !fact.HasHole(b.Party.Address):
		return cause{host: b.Party.Address}
	case b.Act == behaviour.Run && b.Source != nil && b.Source.Kind == fact.Download && b.Source.At.File != nil:
		return cause{host: b.Party.Host, source: b.Source.At}
	case b.Act == behaviour.Send && b.Source != nil && b.Source.At.File != nil:
		return cause{name: b.Asset.Name, host: b.Party.Host, source: b.Source.At}
	case b.Act == behaviour.Write && b.Asset.Kind == behaviour.ServerList && c.Severity < critical:
		return cause{name: b.Asset.What, host: b.Party.Address}
	case b.Act == behaviour.Write && b.Asset.Name != "" && c.Severity < critical && b.At.File.Language.IsSource():
		return cause{name: fact.Show(b.Asset.Name), host: b.Party.Address, source: b.At.File.Whole()}
	}
	return cause{}
}

// SharesCause reports whether two claims of a rule are about the same installer or download, the same words,
// the same data on its way to one host, one file's writes to another, or the target's edits to clients' lists of servers.
func (c *Claim) SharesCause(other *Claim) bool {
	own := c.cause()
	return own != cause{} && own == other.cause() && c.Apart == other.Apart && c.Outside == other.Outside
}

// isMisplaced reports whether a claim quotes words that were put into a text at run time, and stand elsewhere than at its mark.
func (c *Claim) isMisplaced() bool {
	const longestSearched = 64 << 10
	b := c.behaviour
	if b == nil || b.Sentence == nil || b.Sentence.Subject == "" || b.Sentence.Hidden {
		return false
	}
	marked := b.At.Text()
	return !strings.Contains(text.Packed(marked[:min(len(marked), longestSearched)]), text.Packed(b.Sentence.Words))
}
