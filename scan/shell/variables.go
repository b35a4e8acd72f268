package shell

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// variable returns a variable's value. One in capitals that the script never
// set comes from the environment.
func (m *machine) variable(name string, at fact.Span) data {
	if m.loops > 0 {
		m.used[name] = true
	}
	if value, ok := m.variables[name]; ok {
		return m.reuse(value)
	}
	// $tmp is the script's own. PowerShell's $home arrives in lower case.
	if value, ok := WellKnownVariable(name); ok && (name == strings.ToUpper(name) || name == "home") {
		return data{text: value}
	}
	if name == "PWD" {
		if folder, isKnown := m.absolute("."); isKnown {
			return folder
		}
	}
	if name == "IFS" {
		return data{text: " "}
	}
	if name != strings.ToUpper(name) || name == "" || name[0] < 'A' || name == "@" {
		return m.holeFor(name, nil)
	}
	m.emit(fact.Effect{Kind: fact.GetVariable, At: at, Object: name})
	m.variables[name] = m.holeFor(name, []*fact.Origin{{Kind: fact.Variable, At: at, Detail: name}})
	return m.variables[name]
}

// WellKnownVariable returns what a variable holds on any machine, near enough
// to recognise a path or a program that is built from it.
func WellKnownVariable(name string) (string, bool) {
	switch strings.ToUpper(name) {
	case "HOME", "USERPROFILE":
		return "~", true
	case "APPDATA":
		return "~/AppData/Roaming", true
	case "LOCALAPPDATA":
		return "~/AppData/Local", true
	case "TMPDIR", "TEMP", "TMP":
		return "/tmp", true
	case "SHELL", "COMSPEC":
		return "/bin/sh", true
	}
	return "", false
}

func (m *machine) assign(name string, value data) {
	if earlier, isSet := m.variables[name]; isSet && m.scopes > 0 && m.watch == nil {
		m.replaced = append(m.replaced, binding{name, earlier})
	}
	m.noteTaint(name, value)
	m.variables[name] = value
}

// noteTaint counts a variable that a loop has read, and is about to hold a dangerous kind of data for the first time.
func (m *machine) noteTaint(name string, value data) {
	if kinds := fact.KindsOf(value.origins) & (secrets | foreignCode); kinds&^m.held[name] != 0 {
		m.held[name] |= kinds
		if m.used[name] {
			m.tainted++
		}
	}
}

// export sets a variable that other programs see.
func (m *machine) export(name string, value data, at fact.Span) {
	m.emit(fact.Effect{Kind: fact.SetVariable, At: at, Object: name, Content: value.text})
	m.assign(name, value)
	m.suspect(value, at)
	switch lower := strings.ToLower(name); {
	case name == "BASH_ENV" || name == "ENV" && m.pipes[value.text].text != "":
		m.runFile(&command{name: "sh", at: at}, value)
	case m.watch != nil:
	case tables().registryVariables[lower]:
		m.emit(fact.Effect{Kind: fact.Write, At: at, Object: settingsByCommand, Content: name + "=" + value.text})
	case tables().searchPaths[lower]:
		for folder := range strings.SplitSeq(value.text, ":") {
			if folder = m.locate(folder); strings.HasPrefix(folder, "../") {
				m.refer(folder, "", at)
			}
		}
	}
	if m.watch != nil {
		m.watch.exported[name] = true
	}
}

func (m *machine) environment(at fact.Span) data {
	m.emit(fact.Effect{Kind: fact.GetVariable, At: at})
	return m.from(fact.Environment, at, "")
}
