package planner

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/settings"
)

// The settings that one step makes for those that follow.

// configure remembers what "npm config set" and "pip config set" set. What is unset has no known value.
func (s *step) configure() {
	for i := 0; i < len(s.Operands); i++ {
		key, value, isPair := strings.Cut(s.Operands[i].Text, "=")
		if !strings.HasSuffix("."+s.Verb, ".set") && s.Verb != "config" {
			value = string(fact.Hole(0))
		} else if !isPair && i+1 < len(s.Operands) {
			i++
			value = s.Operands[i].Text
		}
		switch scope, isYarns := strings.CutSuffix(key, "npmRegistryServer"); {
		case s.Tool == "poetry" || s.Tool == "pdm":
			key = strings.ReplaceAll(key, ".", "-")
		case s.Ecosystem == fact.PyPI:
			_, key, _ = strings.Cut(strings.ReplaceAll(key, "_", "-"), ".") // its section
		case isYarns:
			key = settings.RegistryKey(strings.Trim(strings.TrimPrefix(scope, "npmScopes"), "."))
		case s.Tool != "npm" && !strings.Contains(key, ":"):
			key = settings.Kebab(key)
		}
		s.remember(s.Ecosystem, settings.Entry{Key: key, Value: fact.Snippet{Text: value, At: s.onlyPlace(value)}})
	}
}

// remember keeps settings for the steps that follow.
func (p *planner) remember(ecosystem fact.Ecosystem, entries ...settings.Entry) {
	const most = 200
	if p.configured[ecosystem] = append(p.configured[ecosystem], entries...); len(p.configured[ecosystem]) > most {
		p.unresolved(p.Input.Whole(), "the command makes more than 200 settings")
		p.configured[ecosystem] = nil
	}
}

// noteSettingsWrite takes what is written to the settings of the user or the system for "config set".
func (p *planner) noteSettingsWrite(e *fact.Effect, file string) {
	name := path.Base(e.Object)
	if settingsFile().FindString(name) != name {
		return
	}
	p.replaced[file] = p.replaced[file] || isThere(p.onDisk(file)) && !strings.Contains(e.At.Text(), ">>")
	if !p.isConfiguredBy(file) {
		return
	}
	ecosystem := fact.NPM
	if strings.HasPrefix(name, "pip.") || name == "uv.toml" {
		ecosystem = fact.PyPI
	}
	switch {
	case strings.HasPrefix(name, "pip.") && !fact.IsUnknown(e.Content):
		p.remember(ecosystem, settings.PipConf("install", fact.NewRecord(name, "[global]\n"+e.Content, writtenSource, p.Now).Snippet())...)
	case strings.HasSuffix(name, "rc"):
		p.remember(ecosystem, settings.RC(name, fact.NewRecord(name, e.Content, writtenSource, p.Now).Snippet())...)
	case name != "package.json" && name != "pyproject.toml":
		p.handed[name] = true
		p.remember(ecosystem, settings.Entry{Key: name, Value: fact.Snippet{At: e.At}})
	}
}

// isConfiguredBy reports whether a file that the command writes holds the settings of the user or the system.
func (p *planner) isConfiguredBy(file string) bool {
	folder := path.Dir(file)
	isUsers := folder == p.home() || folder == "/root" || path.Dir(folder) == "/home" || strings.Contains(file, "/.config/")
	return p.isWritten(file) && (file == "" || isUsers || strings.Contains(file, "/etc/") || strings.HasPrefix(path.Base(file), "pip."))
}
