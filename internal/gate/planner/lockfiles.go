package planner

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
)

// lockfileIn adds the lockfile that the step's tool would use in a folder, if there is one.
func (s *step) lockfileIn(folder string) lockfile.Lockfile {
	for _, name := range listedFor("lockfiles", s.Tool) {
		file := s.resolve(folder, name)
		if s.relyOn(file); !s.exists(file) {
			continue
		}
		l := s.lockfileAt(file)
		if s.isWritten(file) || s.removedUnknown || s.mayBeRemoved(file) || s.ignoresLock(l) {
			return lockfile.Lockfile{File: l.File} // it may be used or not, so it answers for nothing
		}
		return l
	}
	return lockfile.Lockfile{}
}

// lockfileAt adds a lockfile to the plan, with what it fetches from outside the registries.
func (s *step) lockfileAt(file string) lockfile.Lockfile {
	f := s.need(file, "the lockfile", maxLockfileBytes)
	if f == nil {
		return lockfile.Lockfile{}
	}
	if s.locks[f] == nil {
		s.locks[f] = s.readLock(f, file)
	}
	s.addLockfile(s.locks[f])
	return *s.locks[f]
}

func (s *step) readLock(f *fact.File, file string) *lockfile.Lockfile {
	project := lockfile.Project{Overridden: map[string]bool{}, InstallsPeers: s.Tool == "npm" && s.Action != packages.Sync && !s.isOn("no-peers")}
	if path.Ext(file) != ".toml" && s.Ecosystem != fact.PyPI {
		for _, override := range s.nodeOverrides(path.Dir(file)) {
			project.Overridden[override.Key] = true
		}
	}
	l, err := lockfile.Read(f, path.Base(file), project)
	if err != nil {
		s.unresolved(f.Whole(), "the lockfile cannot be parsed: "+err.Error())
	}
	for _, program := range l.Programs {
		s.provided[program] = true
	}
	for _, word := range l.Unlocked {
		s.request(l.Ecosystem, word)
	}
	return l
}

func (s *step) addLockfile(l *lockfile.Lockfile) {
	i := slices.IndexFunc(s.Lockfiles, func(known Lockfile) bool { return known.File == l.File })
	if i < 0 {
		i, s.Lockfiles = len(s.Lockfiles), append(s.Lockfiles, Lockfile{Lockfile: l})
	}
	s.locked = append(s.locked, i)
}

// ignoresLock reports whether the settings have the installer resolve afresh, though there is a lockfile.
func (s *step) ignoresLock(l lockfile.Lockfile) bool {
	if set, ok := s.last("lock"); ok && !set.isOn() {
		return true
	}
	if s.Tool != "uv" || s.isOn("frozen") {
		return (s.Tool == "pnpm" || s.Tool == "pipenv") && s.isOn("relock")
	}
	// uv notes in the lockfile the settings that made it, and drops it if they have changed.
	resolution, _ := s.last("resolution")
	prerelease, _ := s.last("prerelease")
	date, isDated := s.last("date", "dates")
	_, isPre := s.last("pre")
	return s.isOn("relock") || isPre || strings.TrimPrefix(resolution.Value.Text, "highest") != settings.Last(l.Settings, "resolution-mode").Text ||
		prerelease.Value.Text != settings.Last(l.Settings, "prerelease-mode").Text || isDated && (date.origin > projectFile || len(l.Settings) == 0)
}
