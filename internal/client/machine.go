// Package client applies the records of fingerprints/clients to a user's machine.
package client

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/table"
)

// A Machine turns the paths of the records into real ones. It is not safe for concurrent use.
type Machine struct {
	// System is a GOOS.
	System string
	// Setting, if set, returns the paths that a key holds in the files that match a pattern.
	Setting func(key, pattern string) []string

	getenv func(string) string
	roots  map[string][]string
}

// NewMachine is for the user whose variables getenv returns. @project stands for each of projects.
func NewMachine(getenv func(string) string, projects ...string) *Machine {
	return &Machine{System: runtime.GOOS, getenv: getenv, roots: map[string][]string{"@project": projects}}
}

// Expand gives each choice of a {a,b}, from each path of its root. It leaves a * as it is.
func (m *Machine) Expand(pattern string) (paths []string) {
	for _, path := range table.ExpandBraces(pattern) {
		first, rest, _ := strings.Cut(path, "/")
		if first == "" && rest != "" {
			paths = append(paths, path)
		}
		for _, base := range m.LookUp(first) {
			paths = append(paths, filepath.Join(base, rest))
		}
	}
	return paths
}

// LookUp returns the paths of a $VARIABLE, a $LIST..., or a @root.
func (m *Machine) LookUp(name string) []string {
	if variable, ok := strings.CutPrefix(name, "$"); ok {
		return m.pathsIn(variable)
	}
	if _, isKnown := m.roots[name]; !isKnown {
		m.roots[name] = m.root(strings.TrimPrefix(name, "@"))
	}
	return m.roots[name]
}

var (
	rootRows    = sync.OnceValue(func() [][]string { return clients.All().Rows("root") })
	settingRows = sync.OnceValue(func() [][]string { return clients.All().Rows("setting") })
)

func (m *Machine) root(name string) (paths []string) {
	if projects := m.roots["@project"]; name == "above" && len(projects) > 0 {
		return realpath.Upwards(projects[0])
	}
	if i := slices.IndexFunc(rootRows(), func(row []string) bool { return row[0] == name && (row[1] == m.System || row[1] == "any") }); i >= 0 {
		for choice := range strings.SplitSeq(strings.Join(rootRows()[i][2:], " "), " | ") {
			if paths == nil {
				paths = m.Expand(choice)
			}
		}
	}
	if m.Setting == nil {
		return paths
	}
	for _, row := range settingRows() {
		if row[0] == name {
			paths = append(paths, m.Setting(row[1], strings.Join(row[2:], " "))...)
		}
	}
	return paths
}

func (m *Machine) pathsIn(variable string) (paths []string) {
	variable, isList := strings.CutSuffix(variable, "...")
	values := strings.FieldsFunc(m.getenv(variable), func(r rune) bool { return isList && (r == ',' || r == os.PathListSeparator) })
	if variable == "HOME" || variable == "USERPROFILE" {
		return values
	}
	for _, value := range values {
		paths = append(paths, m.FromHome(strings.TrimSpace(value)))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Home returns the user's home folder, or "" if it is not set.
func (m *Machine) Home() string { return strings.Join(m.LookUp("@home"), "") }

// FromHome expands a leading tilde.
func (m *Machine) FromHome(path string) string {
	if (path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)) && m.Home() != "" {
		return filepath.Join(m.Home(), path[1:])
	}
	return path
}

// Variable returns "~" or "." for a client's own name for the home folder or the project, and else "".
func Variable(name string) string {
	for _, row := range clients.All().Rows("variable") {
		if row[0] == name {
			return row[1]
		}
	}
	return ""
}
