package fact

import "sort"

// A Standing says how near a file comes to whoever installs the target. All but
// the first are set apart from what an install brings.
type Standing uint8

// The standings, nearest first.
const (
	Shipped            Standing = iota // an install brings it, or the user is told to run it
	IdleDependency                     // an installed dependency's code, which nothing is seen to import or run
	LoadedInClone                      // an agent or an editor loads it, once a clone is opened
	ForContributors                    // someone who works on the repository may run it, or follow it
	Idle                               // CI, data for tests, and documents that nothing points to
	DependencyDocument                 // an installed dependency's manual, test data or chores
)

// A Recipe is a part of a file that runs only when it is asked for by name: an
// npm script, or a rule of a Makefile.
type Recipe struct {
	Name     string
	At       Span
	Standing Standing
}

// Recipe returns the one that the span starts in, or nil.
func (s Span) Recipe() *Recipe {
	recipes := s.File.Recipes
	i := sort.Search(len(recipes), func(i int) bool { return recipes[i].At.End > s.Start })
	if s.End == 0 || i == len(recipes) || recipes[i].At.Start > s.Start {
		return nil
	}
	return &recipes[i]
}

// Standing is that of the span's recipe, or else of its file.
func (s Span) Standing() Standing {
	if r := s.Recipe(); r != nil {
		return r.Standing
	}
	return s.File.Standing
}

// Contents is what a manifest puts into its package, as globs from its folder.
type Contents struct {
	// Listed is packed as it is. Excepted takes from it.
	Listed, Excepted []string
	// Sources is what the package may be built from.
	Sources []string
}
