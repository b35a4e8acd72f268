package planner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// clone reads "git clone" and "gh repo clone".
func (s *step) clone() {
	if len(s.Operands) == 0 || s.Ecosystem != fact.Remote {
		return
	}
	op, address := fileop.Parse(s.call.Name, s.call.Args), s.Operands[0].Text
	folder, name := s.folderOf(op), strings.TrimSuffix(path.Base(strings.ReplaceAll(address, ":", "/")), ".git")
	if len(s.Operands) > 1 && !strings.HasPrefix(s.Operands[1].Text, "-") {
		name = s.Operands[1].Text
	}
	if i := slices.Index(op.Args, "--"); i >= 0 && s.Tool == "gh" { // the rest is for git
		s.Options = append(s.Options, packages.ParseCommand("git", append([]string{"clone"}, op.Args[i+1:]...)).Options...)
	}
	source, isGit := s.repository(address, "", "")
	switch b, isShort := s.onGitHub("repo", address); {
	case s.isRedirected:
		source = unknownSource("git is told to fetch from another address than the one that is named")
	case isShort && s.Tool == "gh":
		source = b.Source
	case isGit:
	case !s.isUnsettled && isThere(s.onDisk(s.resolve(folder, address))):
		source, _ = s.repository("file://"+path.Join("/", s.onDisk(s.resolve(folder, address))), "", "")
	default:
		source = unknownSource("the repository that a client would load is not named in full")
	}
	s.arrive(s.locate(folder, cmp.Or(op.Tree, name)), source)
}

var remoteCommit = text.Lazy(`^(?:origin|upstream|refs/remotes)/|^FETCH_HEAD|@\{u`)

// updateClone notes what brings others' commits into a clone that a client loads. The user may
// go from one of their own to another.
func (s *step) updateClone(op fileop.Command) {
	s.isRedirected = s.isRedirected || strings.Contains(strings.ToLower(strings.Join(s.call.Args, " ")), ".insteadof")
	verb, folder := strings.TrimPrefix(op.Name, "git-"), s.locate(s.folderOf(op), cmp.Or(op.Tree, "."))
	switch s.hasFetched = s.hasFetched || verb == "fetch"; {
	case verb == "init":
		s.note(s.made, s.locate(folder, cmp.Or(cmp.Or(fileop.Operands(op.Args)...), ".")))
		return
	case !isListed("git-bringers", verb) && !isListed("git-movers", verb):
		return
	}
	isNew := op.Tree != "" || s.made[folder] && !isThere(folder) ||
		slices.ContainsFunc(s.arrived, func(a arrival) bool { return a.Kind == Repository && covers(a.at, folder) })
	if !isNew {
		folder = cmp.Or(s.nearest(s.resolve("", folder), ".git"), folder)
	}
	if (isNew || s.hasFetched || isListed("git-bringers", verb) || slices.ContainsFunc(op.Args, remoteCommit().MatchString)) && s.isLoaded(folder) {
		s.unresolved(s.at, "git brings other files into a folder that a client loads")
	}
}
