// Package lockfile reads the files in which package managers keep the exact versions of a project's packages.
package lockfile

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
)

// A Lockfile lists exact versions that a project has already chosen. The zero value holds nothing.
type Lockfile struct {
	File      *fact.File
	Ecosystem fact.Ecosystem
	// Packages are pinned, and each is placed at its entry in File.
	Packages []fact.Requirement
	Sources  []Source
	// Unlocked holds what it needs and gives no registry's version of, as a command would name it.
	Unlocked []fact.Snippet
	Programs []string
	// MayBePartial is set if the installer adds any dependency that it leaves out.
	MayBePartial bool
	// Settings are those with which uv made it.
	Settings []settings.Entry

	project Project
	// versions lists each name's versions. One from outside the registry is "".
	versions map[string][]string
	// folders gives the version in each folder, for npm, and descriptors holds each NAME@RANGE, for yarn.
	folders     map[string]string
	descriptors map[string]bool
}

// A Project is what decides, besides its lockfile, whether that lacks a package.
type Project struct {
	// Overridden are the packages whose versions the project dictates.
	Overridden map[string]bool
	// InstallsPeers is set if the installer would add the peers that are missing.
	InstallsPeers bool
}

type format struct {
	// names are patterns in lower case.
	names     []string
	ecosystem fact.Ecosystem
	read      func(*Lockfile) error
}

var formats = []format{
	{[]string{"package-lock.json", "npm-shrinkwrap.json"}, fact.NPM, parsed(fact.JSON, (*Lockfile).readNPM, "lockfileVersion", "packages", "dependencies")},
	{[]string{"pnpm-lock.yaml"}, fact.NPM, (*Lockfile).readPNPM},
	{[]string{"yarn.lock"}, fact.NPM, (*Lockfile).readYarn},
	{[]string{"bun.lock", "bun.lockb"}, fact.NPM, parsed(fact.JSON, (*Lockfile).readBun, "lockfileVersion", "packages")},
	{[]string{"pipfile.lock"}, fact.PyPI, parsed(fact.JSON, (*Lockfile).readPipenv, "default")},
	{[]string{"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "pylock.*.toml", "*.py.lock"}, fact.PyPI, parsed(fact.TOML, (*Lockfile).readPython, "version", "metadata", "lock-version", "package", "packages")},
	{[]string{"cargo.lock"}, packages.Crates, parsed(fact.TOML, (*Lockfile).readCargo, "version", "package")},
	{[]string{"composer.lock"}, packages.Packagist, parsed(fact.JSON, (*Lockfile).readComposer, "packages")},
	{[]string{"packages.lock.json"}, packages.NuGet, parsed(fact.JSON, (*Lockfile).readNuGet, "dependencies")},
	{[]string{"gemfile.lock"}, packages.RubyGems, (*Lockfile).readBundler},
	{[]string{"go.mod"}, packages.GoModule, (*Lockfile).readGo},
}

var errUnknownFormat = errors.New("it is in no format that is known")

// parsed makes the reader of a document, which must have one of the keys.
func parsed(language fact.Language, read func(*Lockfile, *document.Value), keys ...string) func(*Lockfile) error {
	return func(l *Lockfile) error {
		root, err := document.Parse(language, l.File.Snippet())
		if err != nil || root.First(keys...) == nil {
			return cmp.Or(err, errUnknownFormat)
		}
		read(l, root)
		return nil
	}
}

func formatOf(name string) format {
	for _, f := range formats {
		for _, pattern := range f.names {
			if ok, _ := path.Match(pattern, strings.ToLower(name)); ok {
				return f
			}
		}
	}
	return format{}
}

// IsNamed reports whether a file's name is that of a lockfile.
func IsNamed(name string) bool { return formatOf(name).read != nil }

// Read reads a file in the format of a lockfile's name. With an error, it still returns what it has read.
func Read(f *fact.File, name string, project Project) (*Lockfile, error) {
	format := formatOf(name)
	l := &Lockfile{File: f, Ecosystem: format.ecosystem, project: project, versions: map[string][]string{}}
	if format.read == nil {
		return l, errUnknownFormat
	}
	if err := format.read(l); err != nil || len(l.Sources) <= mostSources {
		return l, err
	}
	return l, errors.New("it names more than 1,000 registries")
}

// IsRead reports whether it came from [Read], and so answers for a project's dependencies.
func (l *Lockfile) IsRead() bool { return l.versions != nil }

// Add lists a package at an exact version.
func (l *Lockfile) Add(ecosystem fact.Ecosystem, name, version string, at fact.Span) {
	l.Packages = append(l.Packages, fact.Requirement{Use: fact.Installed, At: at, Ecosystem: ecosystem, Name: name, Version: strings.TrimLeft(version, "="), Pinned: true})
}

// enter records an entry. Any but an exact version means that it comes from outside the registry.
func (l *Lockfile) enter(name, version string, at fact.Span) {
	if l.Ecosystem == fact.NPM && !packages.Named(fact.NPM, name, version).Pinned {
		version = ""
	}
	key := fingerprints.NormalName(l.Ecosystem, name)
	if name == "" || slices.Contains(l.versions[key], version) {
		return
	}
	l.versions[key] = append(l.versions[key], version)
	if version != "" {
		l.Add(l.Ecosystem, name, version, at)
	}
}

// Holds reports whether the lockfile has a version that suits a dependency, which the manifest lists under key.
func (l *Lockfile) Holds(key string, wanted fact.Requirement) bool {
	if wanted.InRegistry() {
		key = wanted.Name
	}
	return slices.ContainsFunc(l.versions[fingerprints.NormalName(l.Ecosystem, key)], func(version string) bool {
		if version == "" || !wanted.InRegistry() {
			return version == ""
		}
		return packages.Suits(wanted, version)
	})
}

// Resolves reports whether the installer would find in the lockfile what the package in a folder
// asks for. A version that suits, but is kept for another package, is not used.
func (l *Lockfile) Resolves(folder, key, wanted string) bool {
	switch {
	case l.descriptors != nil:
		return l.descriptors[key+"@"+strings.TrimPrefix(wanted, "npm:")] || strings.Contains(wanted, ":")
	case l.folders == nil:
		return true
	}
	for above := path.Join("/", folder); ; above = path.Dir(above) {
		if version, ok := l.folders[path.Join(above, "node_modules", key)]; ok {
			sp := packages.Read(fact.NPM, key+"@"+wanted)
			return version == "" || sp.Flaw != "" || packages.Suits(sp.Requirement, version)
		}
		if above == "/" {
			return false
		}
	}
}
