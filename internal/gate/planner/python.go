package planner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
	"github.com/vetgate/vetgate/scan/text"
)

// python reads a command of pip, pipx, uv, poetry, pipenv or pdm.
func (s *step) python() {
	use := fact.Installed
	switch hasOperands := len(s.Operands) > 0; {
	case s.Action == packages.Add && s.Has("package"):
		s.addPython(s.Values("package"), use)
	case s.Action == packages.Update && !hasOperands && (s.Tool == "pipx" || s.Tool == "uv"):
		s.unresolved(s.at, picksItself)
	case s.Action == packages.Sync && s.Has("inline"):
	case s.Tool == "pipenv" && !hasOperands && s.Action != packages.Remove && !s.Has("list", "editable"):
		s.pipfile()
	case s.Action == packages.Sync || s.Action == packages.Update && !hasOperands:
		s.syncPython()
	case s.Action == packages.Add || s.Action == packages.Update:
		s.addPython(s.Operands, use)
		if s.Tool == "uv" && s.Verb == "add" && !s.Has("inline") && !s.isOn("frozen") {
			s.syncIfMissing()
		}
	case s.Action == packages.Remove && s.Tool == "uv" && !s.isOn("frozen"):
		s.syncIfMissing()
	case s.Action == packages.Inject && hasOperands:
		s.addPython(s.Operands[1:], use)
	case s.Action == packages.Match:
		for _, file := range s.Operands {
			s.requirementsFile(s.folder, file.Text)
		}
	case s.Action == packages.Launch:
		use = fact.Launched
		s.launchPython()
	case s.Action == packages.Run && s.Tool == "uv":
		use = fact.Launched
		s.uvRun()
	default:
		return
	}
	s.pythonOptions(s.Command, s.folder, use)
	s.pythonLimits()
	s.pythonIndexes()
}

func (s *step) addPython(words []packages.Word, use fact.RequirementUse) {
	for _, word := range s.words(words) {
		sp := parseSpec(fact.PyPI, word.Text)
		if s.Tool == "poetry" || s.Verb == "add" {
			sp.Extras = append(sp.Extras, s.selection().extras...)
		}
		s.named(sp, word.At, use)
	}
}

var interpreterRequest = text.Lazy(`^(python|pypy)[\d.]*(@|$)`)

func (s *step) launchPython() {
	switch words := s.launched(); {
	case len(words) == 0 || s.Tool == "uv" && interpreterRequest().MatchString(words[0].Text):
	case s.Tool == "pipx" && path.Ext(words[0].Text) == ".py" && !packages.IsRemote(words[0].Text):
		s.inlineDependencies(words[0].Text)
	default:
		s.addPython(words, fact.Launched)
	}
}

// uvRun reads what "uv run" would install first: a script's own dependencies, or a missing environment.
func (s *step) uvRun() {
	if len(s.Operands) > 0 && (path.Ext(s.Operands[0].Text) == ".py" || s.Has("script")) && s.inlineDependencies(s.Operands[0].Text) {
		return
	}
	s.syncIfMissing()
}

// syncIfMissing reads the install of a project whose environment is not there yet, or is to be made anew.
func (s *step) syncIfMissing() {
	s.isIncidental = true
	project := s.nearest(s.folder, "pyproject.toml")
	environment := cmp.Or(s.setting("UV_PROJECT_ENVIRONMENT"), ".venv")
	root := cmp.Or(s.nearest(project, "uv.lock"), project)
	folder, lockfile, manifest := s.resolve(root, environment), s.resolve(root, "uv.lock"), s.resolve(project, "pyproject.toml")
	isChanged := s.isWritten(manifest) || s.mayBeRemoved(folder) || s.mayBeRemoved(lockfile) || s.mayBeRewritten(lockfile) || s.mayBeRewritten(manifest)
	isReady := s.image == nil && s.exists(folder) && !isChanged && !s.refreshesAll() && !s.isGiven("resolution", "prerelease", "date")
	if project != "" && !isReady && !s.Has("offline") && s.document(project, "pyproject.toml").Get("project") != nil {
		s.syncPython()
	}
}

// refreshesAll reports whether an option such as --upgrade is given for no package in particular.
func (s *step) refreshesAll() bool { return slices.Contains(textsOf(s.Values("refresh")), "") }

// pythonOptions reads the options that bring in packages. Its files are named from folder.
func (s *step) pythonOptions(line *packages.Command, folder string, use fact.RequirementUse) {
	for _, o := range line.Options {
		switch o.Meaning {
		case "with", "refresh":
			s.with(o, use)
		case "editable":
			if o.Value.Text != "" {
				s.editable(s.word(o.Value))
			}
		case "list":
			s.overrides = s.overrides || strings.HasPrefix(o.Name, "--override")
			s.requirementsFile(folder, o.Value.Text)
		case "limits":
			s.constraintsFile(folder, o.Value.Text)
		case "inline":
			if s.Verb != "add" {
				s.inlineDependencies(o.Value.Text)
			}
		case "group":
			if s.Tool == "pip" || s.Verb == "pip.install" {
				s.pythonProject(folder, selection{onlyGroups: true})
			}
		case "pip-args":
			s.pipOptions(fact.Snippet{Text: o.Value.Text, At: s.at}, folder)
		}
	}
}

var nextPackage = text.Lazy(`,\s*[A-Za-z][\w.-]*\s*([\[<>=!~@,]|$)`)

// with reads --with, whose value may list several packages.
func (s *step) with(o packages.Option, use fact.RequirementUse) {
	if o.Value.Text == "" {
		return
	}
	for rest := s.word(o.Value); rest.Text != ""; {
		word, extrasEnd := rest, 0
		if open := strings.IndexByte(rest.Text, '['); open >= 0 && !strings.Contains(rest.Text[:open], ",") {
			extrasEnd = strings.IndexByte(rest.Text, ']') + 1
		}
		if m := nextPackage().FindStringIndex(rest.Text[extrasEnd:]); m != nil {
			word, rest = rest.Slice(0, extrasEnd+m[0]), rest.Slice(extrasEnd+m[0]+1, len(rest.Text))
		} else {
			rest.Text = ""
		}
		// In "uv run --with x x", the package is what runs.
		sp := parseSpec(fact.PyPI, word.Text)
		if s.Action == packages.Run && slices.ContainsFunc(s.Operands, func(w packages.Word) bool { return samePython(w.Text, sp.Name) }) {
			sp.install = s.served(sp.install)
		}
		s.addSpec(fact.PyPI, sp, word.At, use)
	}
}

func normalPython(name string) string { return fingerprints.NormalName(fact.PyPI, name) }

func samePython(a, b string) bool { return normalPython(a) == normalPython(b) }

var inlineMetadata = text.Lazy(`(?m)^# /// script\s*\n((?:#(?: .*)?\n)*?)# ///\s*$`)

// inlineDependencies reads the block in which a script lists its dependencies, and reports whether it has one.
func (s *step) inlineDependencies(script string) bool {
	f, err := s.read(s.resolve(s.folder, script), maxFileBytes)
	if err != nil {
		return false
	}
	m := inlineMetadata().FindStringSubmatchIndex(f.Text)
	if m == nil {
		return false
	}
	block := f.Snippet().Slice(m[2], m[3])
	block.Text = strings.ReplaceAll("\n"+block.Text, "\n#", "\n ")[1:]
	metadata, err := document.Parse(fact.TOML, block)
	if err != nil {
		s.unresolved(block.At, "a script's list of dependencies cannot be parsed: "+err.Error())
	}
	s.listed.AddUV(metadata.Get("tool", "uv"))
	if s.Tool == "uv" {
		s.inLists = append(s.inLists, s.understood(listOption, settings.Table(metadata.Get("tool", "uv")))...)
		if file := s.resolve(s.folder, script+".lock"); path.Ext(script) == ".py" && s.exists(file) {
			s.lockfileAt(file)
		}
	}
	for dependency := range metadata.Get("dependencies").Items() {
		s.declared(metadata, dependency.Snippet(), lockfile.Lockfile{})
	}
	return true
}

// editable adds what -e names, which is a repository or a folder, and never a name in the index.
func (s *step) editable(word fact.Snippet) {
	sp := parseSpec(fact.PyPI, word.Text)
	if sp.InRegistry() {
		sp = spec{Spec: packages.Local(word.Text)}
	}
	s.addSpec(fact.PyPI, sp, word.At, fact.Installed)
}
