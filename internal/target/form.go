package target

import (
	"bytes"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// A form is the way that one file is read.
type form int

const (
	unknown form = iota
	packed
	config
	skill
	// prompt is a subagent, a command or a rule.
	prompt
)

var (
	configEndings = []string{".json", ".jsonc", ".json5", ".toml", ".yaml", ".yml"}
	promptFolders = []string{"agents", "commands", "rules", "prompts", "instructions", "chatmodes", "workflows", "steering"}
	promptEndings = []string{".agent.md", ".prompt.md", ".instructions.md", ".chatmode.md", ".mdc"}
	// skillName allows for the number that a browser gives a second download.
	skillName = text.Lazy(`^skill(?:[ -]?\(?\d+\)?)?\.md$`)
)

// IsStandalone reports whether a path marks a subagent, a command or a rule, which is installed as one file.
func IsStandalone(file string) bool {
	f := &fact.File{Path: file}
	switch name := f.Name(); {
	case strings.HasPrefix(name, "readme") || f.InFolder("docs"):
		return false
	case path.Ext(name) == ".toml":
		return f.InFolder("commands") && name != "pyproject.toml"
	default:
		return path.Ext(name) == ".md" && f.InFolder(promptFolders...) && !strings.Contains(file, ".github/workflows/") ||
			slices.ContainsFunc(promptEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
}

// formOf goes by a file's slash path.
func formOf(file string) form {
	switch name := strings.ToLower(path.Base(file)); {
	case walk.HasArchiveEnding(name):
		return packed
	case skillName().MatchString(name):
		return skill
	case manifest.IsClientConfig(configPath(file)):
		return config
	case IsStandalone(file), path.Ext(name) == ".md", slices.Contains(clients.All().Words("rules"), name):
		return prompt
	case slices.Contains(configEndings, path.Ext(name)) && !manifest.IsManifest(&fact.File{Path: name}):
		return config
	}
	return unknown
}

// IsText reports whether a file's name is that of a config, a skill or a prompt.
func IsText(name string) bool { return formOf(name) > packed }

// configPath keeps as much of a file's slash path as tells which client loads it.
func configPath(file string) string {
	const mostFolders = 2
	segments := strings.Split(strings.TrimPrefix(file, "/"), "/")
	for first := len(segments) - 1; first >= max(len(segments)-1-mostFolders, 0); first-- {
		if tail := path.Join(segments[first:]...); manifest.IsClientConfig(tail) {
			return tail
		}
	}
	return path.Base(file)
}

func fullPath(file string) string {
	file, _ = filepath.Abs(file)
	return filepath.ToSlash(file)
}

// NameFor gives content that has no name one under which it is read as what it is: an archive, a config or a skill.
func NameFor(data []byte) (string, error) {
	content := text.Decode(data)
	switch isText := text.HasBOM(data) || !bytes.Contains(data, []byte{0}); {
	case !isText || bytes.HasPrefix(data, []byte("BZh")) || archive.EndsAsZip(data):
		return "archive.zip", nil // its content says of which kind
	case strings.TrimSpace(content) == "":
		return "", errors.New("it is empty")
	}
	if _, isSkill := text.FrontMatter(content); isSkill {
		return "SKILL.md", nil
	}
	whole := (&fact.File{Text: content}).Snippet()
	if root, err := document.Parse(fact.JSON, whole); err == nil && root.First("permissions", "env") != nil {
		return ".claude/settings.json", nil
	} else if err == nil && root.Is(document.Map) || strings.HasPrefix(strings.TrimSpace(content), "{") {
		return "config.json", nil
	}
	if root, err := document.Parse(fact.TOML, whole); err == nil && root.First("mcp_servers", "mcpServers", "hooks") != nil {
		return ".codex/config.toml", nil
	}
	if root, err := document.Parse(fact.YAML, whole); err == nil && root.First("mcpServers", "extensions") != nil {
		return "config.yaml", nil
	}
	return "SKILL.md", nil
}
