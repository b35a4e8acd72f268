package gate

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// skipsScripts reports whether a plan runs no npm package's install script. Every command of a
// package manager must say so, but for "run": a later "npm rebuild" or "npm ci" would run them after all.
func skipsScripts(plan *planner.Plan) (skips bool) {
	takesBack := func(arg string) bool {
		return arg == "false" || strings.HasPrefix(arg, "--no-i") || arg != "--ignore-scripts" && strings.Contains(arg, "-ignore-s")
	}
	for i := range plan.Effects {
		e := &plan.Effects[i]
		if e.Kind != fact.Run {
			continue
		}
		switch c := packages.ParseCommand(e.Object, e.Args); {
		case c == nil || c.Ecosystem != fact.NPM:
		case c.Action == packages.Script && (c.Tool == "npm" || c.Verb == "run"):
		case !c.Has("no-scripts") || slices.ContainsFunc(e.Args, takesBack):
			return false
		default:
			skips = true
		}
	}
	return skips
}
