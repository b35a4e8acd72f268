package planner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	looksLocal = text.Lazy(`^(\.\.?([/\\]|$)|[/\\~]|[A-Za-z]:[/\\])|^[^:]*\.(?i:zip|tgz|tar|tar\.gz|skill)$`)
	// shortRepository is OWNER/NAME, a folder, a ref after "#", and a ref or a skill after "@".
	shortRepository = text.Lazy(`^(?:github\.com/)?(\w[\w-]*/[\w.-]+)(?:[/:]([^@#]+))?(?:#([^@]+))?(?:@(.+))?$`)
	refAfterURL     = text.Lazy(`^((?:\w+://[^/]*/|[\w.-]+@[^:/]+:)[^@#]+)@([^@#]+)$`)
	surelyGit       = text.Lazy(`^(?:ssh://|[\w.-]+@)|^https://github\.com/[^/]+/[^/]+/?(#|$)|\.git(#|$)|/_git/`)
	entryName       = text.Lazy(`^(\w[\w.-]*)(?:@(\w[\w.-]*))?$`)
	hubName         = text.Lazy(`^((?:@?[\w.-]+/)?\w[\w.-]*)(?:@([\w.+-]+))?$`)
	gitHubAddress   = text.Lazy(`(?i)^(?:[a-z+]+://(?:[^/@]*@)?(?:www\.)?github\.com/|git@github\.com:|github:)([^/]+/[^/#]+?)(?:\.git)?/?(?:#|$)`)
)

// GitHubName returns the OWNER/NAME of a repository's address, or "" for one that is elsewhere.
func GitHubName(address string) string {
	if m := gitHubAddress().FindStringSubmatch(address); m != nil {
		return m[1]
	}
	return ""
}

// addNamedBundle reads "claude plugin install", "gh skill install" and their kin.
func (s *step) addNamedBundle() {
	if s.Has("settings") || len(s.Operands) == 0 || s.Forms == nil {
		s.unresolved(s.at, "it adds or updates skills or plugins from a source that the command does not name")
		return
	}
	operands, forms := s.Operands, s.Forms
	if s.choosesSkills() {
		operands = operands[:1]
	}
	if s.Has("local") {
		forms = []string{"any-path"}
	}
	for _, word := range s.words(operands) {
		for _, b := range s.bundlesNamed(word.Text, forms) {
			if s.Action == packages.Market && b.Kind != Unknown {
				market := Market{Source: b.Source, IsAdded: true}
				s.markets[s.Tool] = append(s.markets[s.Tool], market)
				b = Bundle{Source: Source{Kind: Marketplace, Address: b.Address}, Markets: []Market{market}}
			}
			s.addBundle(b, word.At)
		}
	}
}

// choosesSkills reports whether the operands after the first pick skills from it.
func (s *step) choosesSkills() bool { return s.Tool == "gh" || s.Has("skill") }

// bundlesNamed reads a word in the first of the forms that fits. A form is [PREFIX>]NAME[+RELEASE].
func (s *step) bundlesNamed(word string, forms []string) []Bundle {
	if fact.HasHole(word) {
		return []Bundle{{Source: unknownSource(unknownBundle)}}
	}
	for _, form := range forms {
		split := strings.IndexByte(form, '>')
		name, release, _ := strings.Cut(form[split+1:], "+")
		rest, hasPrefix := strings.CutPrefix(word, form[:max(split, 0)])
		if !hasPrefix {
			continue
		}
		if name == "any-path" || name == "path" && looksLocal().MatchString(rest) {
			return s.localBundles(rest)
		}
		if b, fits := s.bundleAs(name, rest); fits {
			s.followReleases(&b.Source, release)
			b.Skills = append(b.Skills, s.chosenSkills()...)
			return []Bundle{b}
		}
	}
	return []Bundle{{Source: unknownSource("the bundle's source is in no form that the gate can fetch")}}
}

func (s *step) bundleAs(form, word string) (b Bundle, fits bool) {
	switch form {
	case "none":
		return Bundle{Source: unknownSource("the client supplies the bundle itself")}, true
	case "git", "dot-git":
		b.Source, fits = s.repository(word, "", "")
		return b, fits && (form == "git" || surelyGit().MatchString(word))
	case "repo", "repo-skill", "skills-repo":
		return s.onGitHub(form, word)
	case "url":
		return Bundle{Source: Source{Kind: Download, Address: word}}, isWebAddress(word)
	case "skill-url":
		return Bundle{Source: Source{Kind: Download, Address: word}, As: "SKILL.md"}, isWebAddress(word)
	case "npm":
		return Bundle{Source: Source{Kind: Package, Address: word}}, true
	case "hub-skill":
		return s.onHub(HubSkill, word)
	case "hub-plugin":
		return s.onHub(HubPlugin, word)
	case "entry", "known-entry":
		b, fits = s.listedPlugin(word)
		return b, fits && (form == "entry" || s.Has("market") || b.Market != "" && len(b.Markets) > 0)
	}
	return b, false
}

func (s *step) localBundles(word string) (all []Bundle) {
	file := s.locate(s.here(), strings.TrimPrefix(word, "file://"))
	for _, source := range s.sourcesOf(file) {
		all = append(all, Bundle{Source: source.Source, Skills: s.chosenSkills(), As: path.Base(file + source.below)})
	}
	return all
}

// repository reads a git address. The command's options have the last word on the ref and the folder.
func (s *step) repository(address, ref, folder string) (Source, bool) {
	if m := refAfterURL().FindStringSubmatch(address); m != nil {
		address, ref = m[1], m[2]
	}
	if _, isGit, _ := gitrepo.Parse(address); !isGit {
		return Source{}, false
	}
	if _, version, ok := strings.Cut(strings.Join(textsOf(s.Operands[min(1, len(s.Operands)):]), ""), "@"); ok && s.Action == packages.Plugin && s.choosesSkills() {
		ref = version // as in SKILL@v1
	}
	if option, ok := s.Last("revision"); ok {
		ref = option.Text
	}
	if option, ok := s.Last("inside"); ok {
		folder = option.Text
	}
	if ref != "" {
		address, _, _ = strings.Cut(address, "#")
		address += "#" + ref
	}
	return Source{Kind: Repository, Address: address, Inside: strings.Trim(folder, "/")}, true
}

func (s *step) onGitHub(form, word string) (b Bundle, fits bool) {
	m := shortRepository().FindStringSubmatch(word)
	if m == nil {
		return b, false
	}
	name, folder, ref := m[1], m[2], cmp.Or(m[3], m[4])
	switch {
	case form == "repo-skill" && folder != "":
		b.Skills, folder = []string{folder}, ""
	case form == "skills-repo" && m[4] != "":
		b.Skills, ref = []string{m[4]}, m[3]
	}
	host := "github.com"
	if s.Tool == "gh" {
		host = cmp.Or(s.setting("GH_HOST"), host)
	}
	b.Source, fits = s.repository("https://"+host+"/"+name, ref, folder)
	return b, fits
}

// chosenSkills lists the skills that the command picks from a source.
func (s *step) chosenSkills() (names []string) {
	if !s.choosesSkills() || slices.Contains(s.call.Args, "--all") {
		return nil
	}
	for _, word := range append(s.Values("skill"), s.Operands[1:]...) {
		name, _, _ := strings.Cut(word.Text, "@")
		names = append(names, strings.TrimSuffix(name, "/SKILL.md"))
	}
	return names
}

func (s *step) followReleases(source *Source, way string) {
	switch {
	case GitHubName(source.Address) == "" || way == "" || way == "release" && strings.Contains(source.Address, "#"):
		return
	case way == "release":
		source.Release = ReleaseTag
	case s.Has("pre"):
		source.Release = NewestAssets
	default:
		source.Release = ReleaseAssets
	}
	source.Service = cmp.Or(s.Getenv("GITHUB_API_URL"), "https://api.github.com")
}

func (s *step) onHub(kind SourceKind, word string) (Bundle, bool) {
	m := hubName().FindStringSubmatch(word)
	if m == nil {
		return Bundle{}, false
	}
	variables := recordOf(s.Tool).Words("hub")
	if s.Tool == "clawhub" {
		variables = []string{"CLAWHUB_REGISTRY", "CLAWDHUB_REGISTRY"}
	}
	registry, _ := s.Last("registry")
	version, _ := s.Last("revision")
	hub := cmp.Or(registry.Text, s.setting(variables...))
	if hub == "" && s.setting("CLAWHUB_SITE", "CLAWDHUB_SITE") != "" {
		return Bundle{Source: unknownSource("another site has the say on which hub is asked")}, true
	}
	return Bundle{Source: Source{Kind: kind, Address: m[1], Version: cmp.Or(version.Text, m[2]), Service: cmp.Or(hub, "https://clawhub.ai")}}, true
}
