package shell

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

var testsEmptiness = text.Lazy(`^(?:\[\[?|test) +(?:! +)?-[nz] +"?\$\{?\w+(?::-)?\}?"? *\]*$`)

// lookedAt returns the data that a test turns on. Whether a variable is empty does not turn on a timestamp in it.
func lookedAt(test fact.Span, operands []*fact.Origin) []*fact.Origin {
	if fact.Find(operands, fact.Clock) == nil || !testsEmptiness().MatchString(test.Text()) {
		return operands
	}
	return slices.DeleteFunc(slices.Clone(operands), func(o *fact.Origin) bool { return o.Kind == fact.Clock })
}
