package planner

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// Which Node or Python will run an installer is read from the disk. No program is started to ask.

// runsAsUser reports whether the step would find the programs that are on the user's PATH now.
func (s *step) runsAsUser() bool {
	return s.start != "" && s.image == nil && s.server == nil && !s.isDisturbed && s.variable("PATH").Text == ""
}

var (
	nodeHeader     = text.Lazy(`#define NODE_MAJOR_VERSION (\d+)\s+#define NODE_MINOR_VERSION (\d+)\s+#define NODE_PATCH_VERSION (\d+)`)
	pythonLine     = text.Lazy(`^(?:python|cpython[@-])?(3\.\d{1,2})(?:\.\d+)?$`)
	runtimeMention = text.Lazy(`(?:node[:@]|\b[nf][vn]m (?:use|install|exec) v?)(\d\d?)\b|(?:python|pip|py -)[:@= ]?(3\.\d\d?)\b`)
	otherPython    = text.Lazy(`(?i)pypy|graalpy|pyodide|freethreaded|\dt$|^(?:python)?2\b`)
)

// runtimes lists the versions of Node or Python that may run the install, or none if any that is in use may.
func (s *step) runtimes() []string {
	known := s.nodes
	if s.Ecosystem == fact.PyPI {
		known = s.pythons
	}
	if versions := known(); versions != nil {
		return versions
	}
	// A version that the command or the project speaks of counts, though few still use it.
	all := registry.InUse(s.Ecosystem)
	usual, spoken := len(all), s.Input.Text[:min(len(s.Input.Text), 16<<10)]
	if f, err := s.read(s.resolve(s.nearest(s.folder, ".python-version"), ".python-version"), 1<<10); err == nil && s.Tool == "uv" {
		if spoken += " python " + f.Text; otherPython().MatchString(strings.TrimSpace(f.Text)) {
			s.unresolved(f.Whole(), "the project asks for a Python whose wheels are not known")
		}
	}
	for _, m := range runtimeMention().FindAllStringSubmatch(spoken, 8) {
		if line := map[fact.Ecosystem]string{fact.NPM: m[1], fact.PyPI: m[2]}[s.Ecosystem]; line != "" && !slices.Contains(all, line) {
			all = append(all, line)
		}
	}
	if len(all) == usual {
		return nil
	}
	return all
}

func (s *step) nodes() []string {
	if prefix := registry.NodePrefix(s.Getenv); prefix != "" && s.Tool == "npm" && s.runsAsUser() {
		header, _ := readOrdinary(filepath.Join(prefix, "include", "node", "node_version.h"), maxFileBytes)
		if m := nodeHeader().FindStringSubmatch(string(header)); m != nil {
			return []string{strings.Join(m[1:], ".")}
		}
	}
	return nil
}

// npmKnowsAges reports whether the npm that will run is sure to have min-release-age.
func (s *step) npmKnowsAges() bool {
	cli, err := filepath.EvalSymlinks(registry.Program("npm", s.Getenv))
	if err != nil || filepath.Base(cli) != "npm-cli.js" || !s.runsAsUser() {
		return false
	}
	return packages.Fits(fact.NPM, ">=11.10.0", s.document(filepath.ToSlash(filepath.Dir(filepath.Dir(cli))), "package.json").Get("version").String())
}

func (s *step) pythons() []string {
	var named []string
	isOpen := false
	for _, set := range s.settings() {
		m := pythonLine().FindStringSubmatch(set.Value.Text)
		switch {
		case set.meaning != "python":
		case otherPython().MatchString(set.Value.Text):
			s.notFollowed(set)
		case m == nil:
			isOpen = true
		default:
			named, isOpen = append(named, m[1]), isOpen || set.origin < commandVariable || s.mayNotHold(set)
		}
	}
	switch {
	case isOpen && named != nil:
		return append(registry.InUse(fact.PyPI), named...)
	case isOpen || named != nil:
		return named
	case s.Tool == "pip" && s.runsAsUser():
		return s.pythonsOnPath()
	}
	return nil
}

// pythonsOnPath goes by names such as python3.12. It gives none if the first pip or python has no such neighbour.
func (s *step) pythonsOnPath() []string {
	in := func(folder string) (lines []string) {
		links, _ := filepath.Glob(filepath.Join(folder, "python3.*"))
		for _, link := range links {
			if m := pythonLine().FindStringSubmatch(filepath.Base(link)); m != nil {
				lines = append(lines, m[1])
			}
		}
		return lines
	}
	var all []string
	for _, name := range []string{"pip", "pip3", "python", "python3"} {
		if program := registry.Program(name, s.Getenv); program != "" {
			lines := in(filepath.Dir(program))
			if lines == nil {
				return nil
			}
			all = append(all, lines...)
		}
	}
	slices.SortFunc(all, func(a, b string) int {
		order, _ := registry.Compare(fact.PyPI, b, a)
		return order
	})
	return slices.Compact(all)
}

// platformWords gives the system and the processor that the words of --platform stand for.
var platformWords = []struct{ word, os, arch string }{
	{"macos", "darwin", "arm64"}, {"darwin", "darwin", ""}, {"linux", "linux", "amd64"}, {"win", "windows", "amd64"},
	{"x86_64", "", "amd64"}, {"amd64", "", "amd64"}, {"aarch64", "", "arm64"}, {"arm64", "", "arm64"},
}

var knownPlatform = text.Lazy(`^(linux|macos|windows)$|x86_64|amd64|aarch64|arm64`)

func (s *step) platform() registry.Platform {
	var p registry.Platform
	if s.Ecosystem != fact.PyPI {
		return p
	}
	if s.image != nil || s.inContainer {
		p = registry.Platform{OS: "linux", MayBeMusl: text.ContainsAny(s.Input.Text+s.at.File.Text, "alpine", "musl", "apk ")}
	} else if _, err := os.Stat("/etc/alpine-release"); err == nil {
		p.MayBeMusl = true
	}
	for _, set := range s.settings() {
		if set.meaning != "platform" {
			continue
		}
		named := registry.Platform{MayBeMusl: strings.Contains(set.Value.Text, "musl"), MayBeOld: true}
		for _, w := range platformWords {
			if strings.Contains(set.Value.Text, w.word) {
				named.OS, named.Arch = cmp.Or(named.OS, w.os), cmp.Or(w.arch, named.Arch)
			}
		}
		if named.OS == "" || !knownPlatform().MatchString(set.Value.Text) || p.MayBeOld && p != named {
			s.notFollowed(set)
		}
		p = named
	}
	return p
}
