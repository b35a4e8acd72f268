package planner

import (
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/supply/registry/settings"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// A lock is a lockfile that is being read. The zero value holds nothing.
type lock struct {
	Lockfile
	ecosystem fact.Ecosystem
	// versions lists each name's versions. One from outside the registry is "".
	versions map[string][]string
	programs []string
	// unlocked holds what it needs and gives no registry's version of, as a command would name it.
	unlocked []fact.Snippet
	// folders gives the version in each folder, for npm, and descriptors holds each NAME@RANGE, for yarn.
	folders     map[string]string
	descriptors map[string]bool
	// overridden holds the packages whose versions the project dictates.
	overridden map[string]bool
	// installsPeers is set if the installer would add the peers that it lacks.
	installsPeers bool
	// options are the settings with which uv made it.
	options []settings.Entry
}

func (l *Lockfile) add(ecosystem fact.Ecosystem, name, version string, at fact.Span) {
	l.Packages = append(l.Packages, fact.Requirement{Use: fact.Installed, At: at, Ecosystem: ecosystem, Name: name, Version: strings.TrimLeft(version, "="), Pinned: true})
}

// enter records an entry. Any but an exact version means that it comes from outside the registry.
func (l *lock) enter(name, version string, at fact.Span) {
	if l.ecosystem == fact.NPM && !packages.Named(fact.NPM, name, version).Pinned {
		version = ""
	}
	key := fingerprints.NormalName(l.ecosystem, name)
	if name == "" || slices.Contains(l.versions[key], version) {
		return
	}
	l.versions[key] = append(l.versions[key], version)
	if version != "" {
		l.add(l.ecosystem, name, version, at)
	}
}

// holds reports whether the lockfile has a version that suits a dependency, which the manifest lists under key.
func (l lock) holds(key string, wanted spec) bool {
	if wanted.InRegistry() {
		key = wanted.Name
	}
	return slices.ContainsFunc(l.versions[fingerprints.NormalName(l.ecosystem, key)], func(version string) bool {
		if version == "" || !wanted.InRegistry() {
			return version == ""
		}
		return isTag(wanted.Version) || fits(l.ecosystem, wanted.Version, version)
	})
}

// resolves reports whether the installer would find in the lockfile what the package in a folder
// asks for. A version that suits, but is kept for another package, is not used.
func (l lock) resolves(folder, key, wanted string) bool {
	switch {
	case l.descriptors != nil:
		return l.descriptors[key+"@"+strings.TrimPrefix(wanted, "npm:")] || strings.Contains(wanted, ":")
	case l.folders == nil:
		return true
	}
	sp := parseSpec(fact.NPM, key+"@"+wanted)
	for above := range upFrom(path.Join("/", folder)) {
		if version, ok := l.folders[path.Join(above, "node_modules", key)]; ok {
			return version == "" || !sp.InRegistry() || isTag(sp.Version) || fits(fact.NPM, sp.Version, version)
		}
	}
	return false
}

func isTag(version string) bool { return !strings.ContainsAny(version, "0123456789") }

// fits reports whether a version lies in a range.
func fits(ecosystem fact.Ecosystem, within, version string) bool {
	system := semver.NPM
	if ecosystem == fact.PyPI {
		system = semver.PyPI
	}
	if strings.TrimLeft(within, "=") == version {
		return true
	}
	constraint, err := system.ParseConstraint(within)
	return err == nil && constraint.Match(version)
}

// lockReader returns the reader of a lockfile's name, or nil.
func lockReader(name string) func(*lock) error {
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json":
		return (*lock).readNPM
	case "pnpm-lock.yaml":
		return (*lock).readPNPM
	case "yarn.lock":
		return (*lock).readYarn
	case "bun.lock", "bun.lockb":
		return (*lock).readBun
	case "pipfile.lock":
		return (*lock).readPipenv
	case "uv.lock", "poetry.lock":
		return (*lock).readPython
	}
	if strings.HasPrefix(name, "pylock.") && path.Ext(name) == ".toml" || strings.HasSuffix(name, ".py.lock") {
		return (*lock).readPython
	}
	return nil
}

// lockfileIn adds the lockfile that the step's tool would use in a folder, if there is one.
func (s *step) lockfileIn(folder string) lock {
	for _, name := range listedFor("lockfiles", s.Tool) {
		file := s.resolve(folder, name)
		if s.relyOn(file); !s.exists(file) {
			continue
		}
		l := s.lockfile(file)
		_, isWritten := s.written[file]
		if isWritten || s.removedUnknown || s.mayBeRemoved(file) || s.ignoresLock(l) {
			return lock{Lockfile: l.Lockfile} // it may be used or not, so it answers for nothing
		}
		return l
	}
	return lock{}
}

func (s *step) lockfile(file string) lock {
	f := s.need(file, "the lockfile", maxLockfileBytes)
	if f == nil {
		return lock{}
	}
	return s.readLock(f, file)
}

// readLock reads the lockfile f, which stands at a path.
func (s *step) readLock(f *fact.File, file string) lock {
	if known, ok := s.locks[f]; ok {
		s.addLockfile(known.Lockfile)
		return known
	}
	l := lock{Lockfile: Lockfile{File: f}, ecosystem: fact.NPM, versions: map[string][]string{}}
	l.overridden, l.installsPeers = map[string]bool{}, s.Tool == "npm" && s.Action != packages.Sync && !s.isOn("no-peers")
	if path.Ext(file) != ".toml" && s.Ecosystem != fact.PyPI {
		for _, override := range s.nodeOverrides(path.Dir(file)) {
			l.overridden[override.Key] = true
		}
	}
	if err := lockReader(strings.ToLower(path.Base(file)))(&l); err != nil {
		s.unresolved(f.Whole(), "the lockfile cannot be parsed: "+err.Error())
	}
	for _, program := range l.programs {
		s.provided[program] = true
	}
	if len(l.Sources) > mostSources {
		s.unresolved(f.Whole(), "the lockfile names more than 1,000 registries")
	}
	for _, word := range l.unlocked {
		s.request(l.ecosystem, word, fact.Installed)
	}
	s.addLockfile(l.Lockfile)
	s.locks[f] = l
	return l
}

func (s *step) addLockfile(l Lockfile) {
	i := slices.IndexFunc(s.Lockfiles, func(known Lockfile) bool { return known.File == l.File })
	if i < 0 {
		i, s.Lockfiles = len(s.Lockfiles), append(s.Lockfiles, l)
	}
	s.locked = append(s.locked, i)
}
