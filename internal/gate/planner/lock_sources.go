package planner

import (
	"net/url"
	"path"
	"slices"
	"strings"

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

// comesFrom records a registry, once for each scope.
func (l *Lockfile) comesFrom(ecosystem fact.Ecosystem, name string, index fact.Snippet) {
	isKnown := func(s Source) bool { return s.Index.Text == index.Text && scopeOf(s.Name) == scopeOf(name) }
	if !isListed("public-registries", strings.TrimSuffix(index.Text, "/")) && len(l.Sources) <= mostSources && !slices.ContainsFunc(l.Sources, isKnown) {
		l.Sources = append(l.Sources, Source{ecosystem, name, index})
	}
}

// elsewhere records what is fetched from no registry. A folder on this machine is the project's own.
func (l *lock) elsewhere(address string, at fact.Span) {
	isCommit := l.ecosystem == fact.NPM && strings.Contains(address, "#") && packages.Read(fact.NPM, address).Ecosystem == fact.Remote
	if isCommit || packages.IsRemote(address) || packages.IsArchive(address) {
		l.unlocked = append(l.unlocked, fact.Snippet{Text: address, At: at})
	}
}

var tarballPath = text.Lazy(`^(.*?)/((?:@[^/]+/)?([^/]+))/-/(?:@[^/]+/)?([^/]+)\.tgz$`)

// enterTarball records where an npm entry is fetched from.
func (l *lock) enterTarball(name, version, address string, at fact.Span) {
	u, err := url.Parse(address)
	if err != nil || !isWebAddress(address) || strings.Contains(address, `\`) {
		l.elsewhere(address, at)
		return
	}
	file, origin := path.Clean(u.Path), u.Scheme+"://"+u.Host
	switch m := tarballPath().FindStringSubmatch(file); {
	case m != nil && packages.Named(fact.NPM, m[2], strings.TrimPrefix(m[4], m[3]+"-")).Pinned:
		l.enter(m[2], strings.TrimPrefix(m[4], m[3]+"-"), at)
		l.comesFrom(fact.NPM, m[2], fact.Snippet{Text: origin + m[1], At: at})
	case strings.HasPrefix(file, "/download/"+name+"/"+version+"/") && !isListed("public-registries", origin): // as GitHub's registry has it
		l.comesFrom(fact.NPM, name, fact.Snippet{Text: origin, At: at})
	default:
		l.elsewhere(address, at)
	}
}

var distributionName = text.Lazy(`^(.+?)-(\d[^-]*)(?:(?:-[^-]+){3,4}\.whl|\.tar\.\w+|\.tgz|\.zip)$`)

// enterFiles records where the files of a Python entry are fetched from. index is the registry that it names.
func (l *lock) enterFiles(entry *document.Value, name, index fact.Snippet) {
	if index.Text != "" {
		l.comesFrom(fact.PyPI, name.Text, fact.Snippet{Text: index.Text, At: name.At})
	}
	for _, file := range append(entry.Select("wheels.*"), entry.Get("sdist")) {
		address := file.First("url", "path").String()
		u, err := url.Parse(address)
		if address == "" || err != nil || !isWebAddress(address) {
			l.elsewhere(address, name.At)
			continue
		}
		m, origin := distributionName().FindStringSubmatch(path.Base(u.Path)), u.Scheme+"://"+u.Host
		if m == nil {
			l.elsewhere(address, name.At)
			continue
		}
		if version := entry.Get("version").String(); !samePython(m[1], name.Text) || m[2] != version {
			l.enter(m[1], m[2], name.At)
		}
		if !strings.HasPrefix(index.Text+"/", origin+"/") || isListed("public-registries", strings.TrimSuffix(index.Text, "/")) {
			l.comesFrom(fact.PyPI, name.Text, fact.Snippet{Text: origin, At: name.At})
		}
	}
}
