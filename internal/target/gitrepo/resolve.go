package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

var objectID = text.Lazy(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)

// A revision is what to fetch: ref is a full name or an object ID.
type revision struct{ ref, id, subfolder string }

// pinned gives the revision of an address that names a commit. A full ID wins over a branch that is named like one.
func pinned(a Address) (revision, bool) {
	first := readingsOf(a)[0]
	id := strings.ToLower(first.ref)
	return revision{id, id, first.subfolder}, objectID().MatchString(id)
}

// resolve asks the repository which of its refs a names.
func resolve(ctx context.Context, g git, a Address) (revision, error) {
	readings := readingsOf(a)
	args := []string{"ls-remote", "--", a.URL}
	for _, r := range readings {
		for _, name := range fullNames(r.ref) {
			args = append(args, name, name+"^{}")
		}
	}
	out, err := g.run(ctx, args...)
	if err != nil {
		return revision{}, err
	}
	ids := map[string]string{}
	for line := range strings.SplitSeq(out, "\n") {
		if id, name, _ := strings.Cut(line, "\t"); objectID().MatchString(id) {
			ids[name] = id
		}
	}
	return choose(a, readings, ids)
}

// choose refuses a name with two meanings: git clone prefers the branch and git
// fetch the tag, so one could be vetted and the other installed.
func choose(a Address, readings []revision, ids map[string]string) (revision, error) {
	var chosen revision
	for _, r := range readings {
		for _, name := range fullNames(r.ref) {
			found := revision{name, cmp.Or(ids[name+"^{}"], ids[name]), r.subfolder}
			switch {
			case found.id == "":
			case chosen.id == "":
				chosen = found
			case chosen.id != found.id || chosen.subfolder != found.subfolder:
				return revision{}, fmt.Errorf("both %q and %q match, and they differ; write the one you mean after #", chosen.ref, found.ref)
			}
		}
	}
	switch {
	case chosen.id != "":
		return chosen, nil
	case a.Ref == "":
		return revision{}, errors.New("the repository is empty or has no default branch; name one with #REF")
	}
	return revision{}, notFound("no branch or tag matches %q; a commit needs its full ID", a.Ref)
}

// readingsOf lists the ways to split a into a ref and a subfolder, shortest ref first.
func readingsOf(a Address) []revision {
	if !a.browsed {
		return []revision{{ref: cmp.Or(a.Ref, "HEAD"), subfolder: a.Subfolder}}
	}
	var readings []revision
	parts := strings.Split(a.Ref, "/")
	for i := range parts {
		if ref := strings.Join(parts[:i+1], "/"); !badRef().MatchString(ref) {
			readings = append(readings, revision{ref: ref, subfolder: strings.Join(parts[i+1:], "/")})
		}
	}
	return readings
}

func fullNames(ref string) []string {
	if ref == "HEAD" || strings.HasPrefix(ref, "refs/") {
		return []string{ref}
	}
	return []string{"refs/heads/" + ref, "refs/tags/" + ref}
}
