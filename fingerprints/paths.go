package fingerprints

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/table"
)

//go:embed data/paths.txt
var pathsText string

// A PathClass is a kind of place on the user's machine.
type PathClass string

// The classes, named as in data/paths.txt.
const (
	Credentials   PathClass = "credentials"
	DotEnv        PathClass = "dotenv"
	Personal      PathClass = "personal"
	Startup       PathClass = "startup"
	ClientConfigs PathClass = "client-configs"
	Privileged    PathClass = "privileged"
	Logs          PathClass = "logs"
	Disks         PathClass = "disks"
	Hideouts      PathClass = "hideouts"
	State         PathClass = "state"
	OthersCode    PathClass = "others-code"
	public        PathClass = "public"
)

type place struct {
	name, glob string
	// literal is the glob's longest plain part, a cheap test before the real one.
	literal string
	// letters are those of the literal, a cheaper test still.
	letters uint64
}

// lettersOf returns a bit for each pair of bytes in s. Some pairs share one.
func lettersOf(s string) (set uint64) {
	for i := 1; i < len(s); i++ {
		set |= 1 << ((s[i-1]*7 + s[i]) % 64)
	}
	return set
}

type pathTables struct {
	classes                         map[PathClass][]place
	vital, common, keyrings, agents table.Set
	private                         []string
}

var places = sync.OnceValue(func() *pathTables {
	t := table.Parse(pathsText)
	classes := map[PathClass][]place{}
	for _, class := range []PathClass{Credentials, DotEnv, Personal, Startup, ClientConfigs, Privileged, Logs, Disks, Hideouts, State, OthersCode, public} {
		for _, line := range slices.Concat(t[string(class)], clients.All().Lines(string(class))) {
			row := strings.Fields(line)
			for _, glob := range row[1:] {
				literal := longestLiteral(glob)
				classes[class] = append(classes[class], place{strings.ReplaceAll(row[0], "-", " "), glob, literal, lettersOf(literal)})
			}
		}
	}
	return &pathTables{classes, t.Set("vital"), t.Set("common"), t.Set("keyrings"), t.Set("agents"), t.Phrases("private")}
})

func longestLiteral(glob string) string {
	longest := ""
	for part := range strings.FieldsFuncSeq(glob, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
		if len(part) > len(longest) && part[0] != '[' {
			longest = part
		}
	}
	return longest
}

// Names returns what lies at p, such as "SSH keys", if p is of the class.
func (class PathClass) Names(p string) (string, bool) {
	const longestPath = 4096 // no system opens a longer one
	if p = normalPath(p); len(p) > longestPath {
		return "", false
	}
	found, ok := class.find(p)
	if ok && (class == Credentials || class == DotEnv) {
		if _, harmless := public.find(p); harmless {
			return "", false
		}
	}
	return found.name, ok
}

// Holds reports whether p is of the class.
func (class PathClass) Holds(p string) bool {
	_, ok := class.Names(p)
	return ok
}

func (class PathClass) find(p string) (place, bool) {
	letters, all := lettersOf(p), places().classes[class]
	for i := range all {
		if known := &all[i]; known.letters&^letters == 0 && strings.Contains(p, known.literal) && (doublestar.MatchUnvalidated(known.glob, p) || doublestar.MatchUnvalidated(known.glob+"/**", p)) {
			return *known, true
		}
	}
	return place{}, false
}

// IsVital reports whether p is the root, the home folder or the like, or all
// that is in one of them.
func IsVital(p string) bool {
	return p != "" && places().vital[normalPath(strings.TrimSuffix(p, "*"))]
}

// PrivateTo returns the name of the program in whose private folder or file,
// under the user's home, p lies. No table knows every program's store of secrets.
func PrivateTo(p string) (program string, ok bool) {
	p = normalPath(p)
	for _, parent := range places().private {
		if rest, isInside := strings.CutPrefix(p, parent); isInside {
			program, _, _ = strings.Cut(rest, "/")
			return program, program != "" && !public.Holds(p)
		}
	}
	return "", false
}

// IsAgentFolder reports whether a program, as [PrivateTo] names it, shares its folder with the skills that it loads.
func IsAgentFolder(program string) bool { return places().agents[program] }

// normalPath spells a path as the globs do.
func normalPath(p string) string {
	p = path.Clean(strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(p, "file://"), `\`, "/")))
	if rest, ok := strings.CutPrefix(p, "/root/"); ok {
		return "~/" + rest
	}
	return p
}

// PathLiterals returns, for each path of the classes, text that code must hold
// in order to name it, whether in one string or folder by folder.
func PathLiterals(wanted ...PathClass) []string {
	var literals []string
	for _, class := range wanted {
		for _, place := range places().classes[class] {
			literals = append(literals, literalsOf(place.glob)...)
		}
	}
	return literals
}

// literalsOf takes the last part of a glob that is no common word. It ties a
// dotted name to what stands before it, to tell it from a property.
func literalsOf(glob string) []string {
	whole := strings.ReplaceAll(strings.TrimLeft(glob, "*~"), "?", " ")
	literal := whole[strings.LastIndex(strings.TrimSuffix(whole, "*"), "*")+1:]
	if strings.HasPrefix(glob, "**/.") {
		literal = strings.TrimPrefix(literal, "/") // it may be named from its own folder
	}
	for _, part := range slices.Backward(strings.Split(whole, "/")) {
		if word := strings.Trim(part, "*"); len(word) > 3 && !places().common[word] {
			literal = strings.TrimPrefix(part, "*")
			break
		}
	}
	if literal[0] != '.' || strings.Contains(glob, "*"+literal) {
		return []string{literal}
	}
	var literals []string
	for _, before := range "/\\\"'` " {
		literals = append(literals, string(before)+literal)
	}
	return literals
}
