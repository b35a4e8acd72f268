package policy

import (
	"cmp"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// An origin is where a source says that a target comes from, however it is spelled.
// A waiver's glob has one too, so nothing here checks that a name is valid.
type origin struct {
	// home is a repository or a package. It is empty for a path, which is then the folder.
	home string
	// version is a ref or a release, and folder lies within it. Either may be empty.
	version, folder string
}

const anyVersion = "*"

var (
	npmSource  = text.Lazy(`^npm:(@?[^@]+)(?:@(.*))?$`)
	pypiSource = text.Lazy(`^pypi:([\w.-]+)(?:(?:==|@)(.*))?$`)
	gitSource  = text.Lazy(`^(?:([a-z]+)://(?:[^/@]*@)?([^/#]*)|[\w.-]+@([^/:]+):)([^#]*)(?:#([^:]*):?(.*))?$`)
	forgePage  = text.Lazy(`^(?:([^/]+/[^/]+)|(.+?)/-)/(?:tree|blob|raw|blame|commit)/([^/]+)/?(.*)$`)
)

func originOf(source string) origin {
	if m := npmSource().FindStringSubmatch(source); m != nil {
		return origin{home: "npm:" + m[1], version: m[2]}
	}
	if m := pypiSource().FindStringSubmatch(source); m != nil {
		return origin{home: "pypi:" + fingerprints.NormalName(fact.PyPI, m[1]), version: m[2]}
	}
	m := gitSource().FindStringSubmatch(source)
	if m == nil {
		return origin{folder: path.Clean(source)}
	}
	scheme, host, repository, o := m[1], strings.ToLower(m[2]+m[3]), strings.Trim(path.Clean(m[4]), "/"), origin{version: m[5], folder: m[6]}
	if page := forgePage().FindStringSubmatch(repository); page != nil && strings.HasPrefix(scheme, "http") {
		repository, o.version, o.folder = page[1]+page[2], page[3], page[4]
	}
	if scheme == "" || scheme == "ssh" { // it proves the host, as https does
		scheme = "https"
	}
	if reach.IsForge(host) {
		repository = strings.ToLower(repository)
	}
	o.home = scheme + "://" + host + "/" + strings.TrimSuffix(repository, ".git")
	return o
}

// String is a source with this origin.
func (o origin) String() string {
	switch {
	case o.home == "":
		return o.folder
	case strings.HasPrefix(o.home, "npm:"):
		return o.home + "@" + o.version
	case strings.HasPrefix(o.home, "pypi:"):
		return o.home + "==" + o.version
	}
	return strings.TrimSuffix(o.home+"#"+o.version+":"+o.folder, ":")
}

// asOnPage runs the ref and the folder together, as a page's address does. Where a ref has a slash, only that can be compared.
func (o origin) asOnPage() string { return path.Join(cmp.Or(o.version, "HEAD"), o.folder) }

// covers takes o for a glob, and reports whether it matches a repository's folder or a package.
func (o origin) covers(other origin) bool {
	return o.home != "" && other.home != "" && doublestar.MatchUnvalidated(o.home, other.home) &&
		(o.version == anyVersion && doublestar.MatchUnvalidated(o.folder, other.folder) || doublestar.MatchUnvalidated(o.asOnPage(), other.asOnPage()))
}

// find returns where in o another origin lies, at any version. That is "." for o itself.
func (o origin) find(other origin) (within string, found bool) {
	if o.home != other.home {
		return "", false
	}
	outer, inner := o.folder, other.folder
	if o.home == "" {
		outer, inner = absolute(outer), absolute(inner)
	}
	if outer == inner || o.home != "" && o.asOnPage() == other.asOnPage() {
		return ".", true
	}
	if outer == "" {
		return inner, true
	}
	return strings.CutPrefix(inner, outer+"/")
}
