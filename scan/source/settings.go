package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	// familyPattern matches a regular expression for the names that share one prefix.
	familyPattern = text.Lazy(`^\^([A-Z][A-Z0-9]{2,}_)[\w.+*\[\]\\-]*(?:\([^()]*\)[\w.+*\[\]\\-]*)*\$?$`)
	// skipsOthers matches the end of "const m = ...", and the test that leaves the round without a match.
	skipsOthers = text.Lazy(`^;?\s*if ?\(!(\w+)\)\s*\{?\s*(?:continue|return);`)
)

// noteFamily follows a loop over the environment that goes on only with the names that a pattern
// takes apart. For the rest of the round, its variables hold one of that family's settings.
func (in *interpreter) noteFamily(c *call) {
	const reach = 80
	if c.name != "exec" && c.name != "match" || len(c.args) != 1 || c.receiver == nil || c.statement == nil || c.statement.Kind != program.Declare || c.statement.Kids[1] != c.node {
		return
	}
	pattern, name := c.receiver, c.node.Kids[1]
	if c.name == "match" {
		pattern, name = c.arg(0), c.node.Kids[0].Kids[0]
	}
	if name == nil || name.Kind != program.Name || pattern == nil || fact.Find(in.eval(name, c.scope).taint(), fact.Environment) == nil {
		return
	}
	m := c.scope.module
	family, test := familyPattern().FindStringSubmatch(pattern.text), skipsOthers().FindStringSubmatch(m.Text[c.node.End:min(int(c.node.End)+reach, len(m.Text))])
	round, _ := c.scope.lookup(name.Text)
	if family == nil || test == nil || test[1] != m.source(c.statement.Kids[0]) || round == nil || round.activation != c.scope.activation || len(round.values) > 2 {
		return
	}
	// A pair that the code has put together is not one of the environment's.
	isMade := func(v *value) bool { return v != nil && (v.isText() || v.madeBy != nil) }
	if fingerprints.IsSecretName(strings.TrimSuffix(family[1], "_")) || slices.ContainsFunc(round.values, isMade) {
		return
	}
	for i, v := range round.values {
		if v != nil && v.isOpaque() {
			round.values[i] = dataFrom(narrow(v.origins, family[1]+"*KEY")...)
		}
	}
	if c.name == "match" {
		c.receiver = in.eval(name, c.scope)
	} else {
		c.args[0] = in.eval(name, c.scope)
	}
}
