package planner

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// The package managers whose packages the gate does not fetch.

const (
	onlyReported = "Only OSV's malware reports were checked, and neither code nor dependencies, for "
	otherSource  = "packages may come from a tap, a channel, a repository or a URL for which no registry answers"
)

// notChecked names what a step installs with no check at all.
func (s *step) notChecked(names []string) {
	s.unchecked(s.at, fmt.Sprintf("Not checked: what %s installs%s", s.call.Name, inBrackets(names)))
}

func inBrackets(names []string) string {
	const most = 8
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
	} else if len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(names, ", ") + ")"
}

var (
	packageAndVersion = text.Lazy(`^(\w[\w.~/-]*)(?:(?:@|::?|=| )\s*(.*))?$`)
	// versionAsked is an operator, a version, and the rest of a range.
	versionAsked = text.Lazy(`^(=|[~^>]=?|~>)?\s*v?(\d+(?:\.\d+)*(?:[-+.]?[A-Za-z0-9][\w.+-]*)?)(.*)$`)
	packageFile  = text.Lazy(`(?i)\.(gem|crate|nupkg|deb|rpm|apk|rb|snap|flatpakref|msi|conda|zst|xz|bz2)$`)
)

// reportedPackages reads a command of cargo, go, gem, bundler, composer or dotnet.
func (s *step) reportedPackages() {
	names := s.reportedNames()
	isAddress := func(w packages.Word) bool { return !isListed("public-registries", strings.TrimSuffix(w.Text, "/")) }
	switch {
	case slices.ContainsFunc(s.Values("address"), isAddress), s.Action != packages.Configure && s.movesRegistry(),
		s.Action == packages.Configure && slices.ContainsFunc(s.call.Args, packages.IsRemote) && !slices.Contains(s.call.Args, "--remove"):
		s.unresolved(s.at, otherSource)
		return
	case s.Action == packages.Configure || s.Action == "":
		return
	case s.Action == packages.Sync:
		s.reportedProject()
		return
	}
	var listed []string
	for _, word := range names {
		m := packageAndVersion().FindStringSubmatch(word.Text)
		switch {
		case fact.HasHole(word.Text):
			s.unresolved(word.At, unknownPackage)
		case packages.IsRemote(word.Text) || packageFile().MatchString(word.Text) && s.Ecosystem != packages.GoModule:
			s.unresolved(word.At, otherSource)
		case m != nil && (s.Ecosystem != packages.GoModule || isModulePath(m[1])):
			option, _ := s.Last("revision")
			s.report(m[1], cmp.Or(m[2], option.Text), word.At)
			listed = append(listed, m[1])
		}
	}
	if listed != nil {
		s.unchecked(s.at, onlyReported+"what "+s.call.Name+" installs"+inBrackets(listed))
	}
}

func (s *step) movesRegistry() bool {
	value := s.firstVariable(listedFor("opaque-variables", s.Tool)).Text
	isSource := func(o packages.Option) bool {
		return s.Tool == "cargo" && o.Name == "--config" && text.ContainsAny(o.Value.Text, "source.", "registry.", "registries.", "patch.")
	}
	return slices.ContainsFunc(s.Options, isSource) || slices.ContainsFunc(packages.Names(strings.ReplaceAll(value, "|", ",")), func(address string) bool { return !isListed("public-registries", address) })
}

// reportedNames returns the operands that name packages, each with any version that follows it.
func (s *step) reportedNames() (names []fact.Snippet) {
	operands := s.Operands
	switch {
	case s.Tool == "dotnet" && s.Verb == "add": // [PROJECT] package NAME
		i := slices.IndexFunc(operands, func(w packages.Word) bool { return w.Text == "package" })
		if i < 0 {
			return nil
		}
		operands = operands[i+1:]
	case s.Has("package"):
		operands = s.Values("package")
	case s.Has("local"):
		return nil
	case s.Action == packages.Launch || s.Action == packages.Start:
		operands = operands[:min(1, len(operands))]
	}
	for _, word := range s.words(operands) {
		if last := len(names) - 1; last >= 0 && s.Tool == "composer" && !strings.Contains(word.Text, "/") && !fact.HasHole(word.Text) {
			names[last].Text += " " + word.Text
		} else if s.Action != packages.Start || strings.Contains(word.Text, "@") {
			names = append(names, word)
		}
	}
	return names
}

func isModulePath(name string) bool {
	host, _, _ := strings.Cut(name, "/")
	return strings.Contains(host, ".") && !strings.HasSuffix(name, ".go")
}

// report has a package looked up at the version that is written and, unless that is the only one it can be, at any.
func (s *step) report(name, asked string, at fact.Span) {
	versions := []string{""}
	if m := versionAsked().FindStringSubmatch(asked); m != nil {
		isExact := m[3] == "" && (m[1] == "=" || m[1] == "" && strings.Count(m[2], ".") > 1 && (s.Tool != "cargo" || s.Verb != "add"))
		if versions = []string{m[2]}; !isExact {
			versions = append(versions, "")
		}
	}
	if s.Ecosystem == packages.Packagist {
		name = strings.ToLower(name)
	}
	// A Go package's module may be any start of its path.
	for name = strings.TrimSuffix(name, "/..."); len(s.Reported) < mostInstalls; name = path.Dir(name) {
		for _, version := range versions {
			s.Reported = append(s.Reported, fact.Requirement{Use: fact.Installed, At: at, Ecosystem: s.Ecosystem, Name: name, Version: version})
		}
		if s.Ecosystem != packages.GoModule || strings.Count(name, "/") < 2 {
			return
		}
	}
	s.unresolved(s.at, tooManyInstalls)
}

// reportedProject reads an install of what a project lists.
func (s *step) reportedProject() {
	name := listedFor("lockfiles", s.Tool)[0]
	if folder := s.nearest(s.folder, name); folder != "" && !strings.HasPrefix(s.Verb, "u") { // an update goes by no lockfile
		s.lockfileAt(path.Join(folder, name))
	} else {
		s.notChecked(nil)
	}
}

// systemPackages reads a command of apt, brew, conda or their kin. What the distribution itself publishes passes.
func (s *step) systemPackages() {
	names := textsOf(s.Operands)
	isAsked := func(option packages.Option) bool { return installsByOption().MatchString(option.Name) }
	switch {
	case s.Action == "" || s.Verb == "" && s.Action == packages.Add && !slices.ContainsFunc(s.Options, isAsked):
	case s.Action == packages.Trust && s.Tool == "conda":
		if i := slices.Index(names, "channels"); i >= 0 && slices.ContainsFunc(names[i+1:], isOtherChannel) && !slices.Contains(s.call.Args, "--remove") {
			s.unresolved(s.at, otherSource)
		}
	case s.Action == packages.Trust:
		if slices.ContainsFunc(s.call.Args, func(arg string) bool {
			return strings.ContainsAny(arg, "/:") && !strings.HasPrefix(arg, "homebrew/") || fact.HasHole(arg)
		}) {
			s.unresolved(s.at, otherSource)
		}
	case slices.ContainsFunc(s.call.Args, packages.IsRemote), slices.ContainsFunc(names, s.isFromElsewhere), slices.ContainsFunc(textsOf(s.Values("channel")), isOtherChannel):
		s.unresolved(s.at, otherSource)
	default:
		s.notChecked(names)
	}
}

// installsByOption matches what tells pacman, dpkg, rpm or nix-env to install.
var installsByOption = text.Lazy(`^(-[SUi]|--(install|sync|upgrade))$`)

func isOtherChannel(name string) bool { return !isListed("channels", name) }

func (s *step) isFromElsewhere(name string) bool {
	if channel, _, hasChannel := strings.Cut(name, "::"); hasChannel && s.Tool == "conda" {
		return isOtherChannel(channel)
	}
	isTapped := s.Tool == "brew" && strings.Contains(name, "/") && !strings.HasPrefix(strings.ToLower(name), "homebrew/")
	return isTapped || packageFile().MatchString(name) && (strings.Contains(name, "/") || s.Verb == "" || s.exists(s.resolve(s.folder, name)))
}

// unknownInstaller reads a program that no table knows, and that is told to install.
func (s *step) unknownInstaller() {
	c := s.call
	i := slices.Index(c.Args, "install")
	if i < 0 || fact.HasHole(c.Name) {
		return
	}
	before, names := fileop.Operands(c.Args[:i]), fileop.Operands(c.Args[i+1:])
	isToolchain := isListed("toolchains", c.Name)
	switch {
	case len(before) > 1 || len(before) == 1 && !isListed("install-nouns", before[0]):
	case isToolchain && !slices.ContainsFunc(names, packages.IsRemote):
		s.notChecked(names)
	case !isToolchain && (takesText(c) || isListed("no-installers", c.Name) || shell.IsInterpreter(c.Name) || strings.HasPrefix(c.Program, ".") || s.isFollowed()):
	case len(names) == 0:
		s.notChecked(nil)
	default:
		s.unresolved(s.at, "the gate does not know this installer")
	}
}

// noteOddWrite notes a new source of a distribution's packages, and a pasted prompt whose ">" swallows the installer.
func (p *planner) noteOddWrite(e *fact.Effect) {
	switch {
	case holdsListed("source-lists", e.Object) && (strings.Contains(e.Content, "://") || e.Input(fact.Download) != nil):
		p.unresolved(e.At, otherSource)
	case packages.IsInstaller(e.Object) && strings.HasPrefix(e.At.Text(), ">"):
		p.unresolved(e.At, "an installer's name follows \">\", and so is a file to write; leave out any prompt")
	}
}
