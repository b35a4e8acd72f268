package seen

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/vet/modelview"
)

// untold lists the paths of the bundles that the user has yet to hear of, worst first.
func (r *Register) untold(known records) (paths []string) {
	for _, item := range r.bundles {
		if known[item.Path].Untold {
			paths = append(paths, item.Path)
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(known[b].Verdict.Rank(), known[a].Verdict.Rank()) })
	return paths
}

// tell writes up the news, and marks it as told.
func (r *Register) tell(known records) string {
	const mostShown, mostRules = 8, 4
	paths := r.untold(known)
	if len(paths) == 0 {
		return ""
	}
	lines := []string{"vetgate: skills or plugins need a look. They are new, or have got worse, since the last session:"}
	for i, path := range paths {
		b, history := known[path], "is new, and"
		if b.Was == b.Verdict {
			history = "has new findings, and is still"
		} else if b.Was != "" {
			history = "was " + string(b.Was) + ", and is now"
		}
		if i < mostShown {
			lines = append(lines, fmt.Sprintf("- %s %s %s (%s)", r.shown(path), history, b.Verdict, strings.Join(b.Rules[:min(len(b.Rules), mostRules)], ", ")))
		}
		b.Untold, b.Was = false, ""
		known[path] = b
	}
	if len(paths) > mostShown {
		lines = append(lines, fmt.Sprintf("- and %d more", len(paths)-mostShown))
	}
	return strings.Join(append(lines, "The client has loaded them all the same. For the evidence, the user can run: vetgate scan --installed"), "\n")
}

// shown withholds a folder's name that reads as a sentence, since some clients hand the news to their model.
func (r *Register) shown(path string) string {
	if inHome, err := filepath.Rel(realpath.Of(r.home), path); err == nil && filepath.IsLocal(inHome) {
		path = filepath.Join("~", inHome)
	}
	names := strings.Split(filepath.ToSlash(path), "/")
	for i, name := range names {
		names[i] = modelview.Name(name)
	}
	return strings.Join(names, "/")
}
