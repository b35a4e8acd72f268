package lockfile

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// An installer fetches what an entry's address names, whatever name and version the entry has. A
// report of malware is about a registry's release, so any other address is checked in its own right.

// A Source is a registry, other than the public one, from which a locked package comes.
type Source struct {
	Ecosystem fact.Ecosystem
	Name      string
	// Index is its URL.
	Index fact.Snippet
}

const mostSources = 1000

// ComesFrom records a registry, once for each scope.
func (l *Lockfile) ComesFrom(ecosystem fact.Ecosystem, name string, index fact.Snippet) {
	isKnown := func(s Source) bool {
		return s.Index.Text == index.Text && packages.Scope(s.Name) == packages.Scope(name)
	}
	if !isPublic(index.Text) && len(l.Sources) <= mostSources && !slices.ContainsFunc(l.Sources, isKnown) {
		l.Sources = append(l.Sources, Source{ecosystem, name, index})
	}
}

// elsewhere records what is fetched from no registry. A folder on this machine is the project's own.
func (l *Lockfile) elsewhere(address string, at fact.Span) {
	isCommit := l.Ecosystem == fact.NPM && strings.Contains(address, "#") && packages.Read(fact.NPM, address).Ecosystem == fact.Remote
	if isCommit || packages.IsRemote(address) || packages.IsArchive(address) {
		l.Unlocked = append(l.Unlocked, fact.Snippet{Text: address, At: at})
	}
}

var tarballPath = text.Lazy(`^(.*?)/((?:@[^/]+/)?([^/]+))/-/(?:@[^/]+/)?([^/]+)\.tgz$`)

// enterTarball records where an npm entry is fetched from.
func (l *Lockfile) enterTarball(name, version, address string, at fact.Span) {
	u, err := url.Parse(address)
	if err != nil || !isWeb(u) || strings.Contains(address, `\`) {
		l.elsewhere(address, at)
		return
	}
	file, origin := path.Clean(u.Path), u.Scheme+"://"+u.Host
	switch m := tarballPath().FindStringSubmatch(file); {
	case m != nil && packages.Named(fact.NPM, m[2], strings.TrimPrefix(m[4], m[3]+"-")).Pinned:
		l.enter(m[2], strings.TrimPrefix(m[4], m[3]+"-"), at)
		l.ComesFrom(fact.NPM, m[2], fact.Snippet{Text: origin + m[1], At: at})
	case strings.HasPrefix(file, "/download/"+name+"/"+version+"/") && !isPublic(origin): // as GitHub's registry has it
		l.ComesFrom(fact.NPM, name, fact.Snippet{Text: origin, At: at})
	default:
		l.elsewhere(address, at)
	}
}

var distributionName = text.Lazy(`^(.+?)-(\d[^-]*)(?:(?:-[^-]+){3,4}\.whl|\.tar\.\w+|\.tgz|\.zip)$`)

// enterFiles records where the files of a Python entry are fetched from. index is the registry that it names.
func (l *Lockfile) enterFiles(entry *document.Value, name, index fact.Snippet) {
	if index.Text != "" {
		l.ComesFrom(fact.PyPI, name.Text, fact.Snippet{Text: index.Text, At: name.At})
	}
	for _, file := range append(entry.Select("wheels.*"), entry.Get("sdist")) {
		address := file.First("url", "path").String()
		u, err := url.Parse(address)
		if address == "" || err != nil || !isWeb(u) {
			l.elsewhere(address, name.At)
			continue
		}
		m, origin := distributionName().FindStringSubmatch(path.Base(u.Path)), u.Scheme+"://"+u.Host
		if m == nil {
			l.elsewhere(address, name.At)
			continue
		}
		if version := entry.Get("version").String(); fingerprints.NormalName(fact.PyPI, m[1]) != fingerprints.NormalName(fact.PyPI, name.Text) || m[2] != version {
			l.enter(m[1], m[2], name.At)
		}
		if !strings.HasPrefix(index.Text+"/", origin+"/") || isPublic(index.Text) {
			l.ComesFrom(fact.PyPI, name.Text, fact.Snippet{Text: origin, At: name.At})
		}
	}
}

// publicRegistries are those that reports of malware are about, and the host of PyPI's files.
var publicRegistries = []string{
	"https://registry.npmjs.org", "http://registry.npmjs.org", "https://registry.yarnpkg.com",
	"https://pypi.org/simple", "https://pypi.python.org/simple", "https://files.pythonhosted.org",
}

func isPublic(index string) bool {
	return slices.Contains(publicRegistries, strings.TrimSuffix(index, "/"))
}

func isWeb(u *url.URL) bool { return u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") }
