package rules

import (
	"iter"
	"slices"

	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
)

// misuses yields the first use that each tool makes of each unchecked argument, since one check would mend the rest too.
func (p *Pass) misuses(ways ...fact.Misuse) iter.Seq[*behaviour.Behaviour] {
	return func(yield func(*behaviour.Behaviour) bool) {
		type argument struct {
			tool fact.Span
			name string
		}
		seen := map[argument]bool{}
		for b := range p.doing(behaviour.Misuse) {
			if key := (argument{b.Source.At, b.Tool + " " + b.Asset.Name}); slices.Contains(ways, fact.Misuse(b.Effect.Object)) && !seen[key] {
				if seen[key] = true; !yield(b) {
					return
				}
			}
		}
	}
}
