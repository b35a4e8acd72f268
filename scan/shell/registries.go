package shell

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// settingsByCommand is the path that a program is taken to write when a command changes its settings.
const settingsByCommand = "~/.config/settings"

// registrySetting matches a setting's name and, soon after it, the address that it is given.
var registrySetting = text.Lazy(`(?i)(?:registry|index|proxy|find.links|channel|sources?\b|mirror|repositor)(?:[^\n]{0,80}?|[^\n]*\n(?:[^\n]*\n){0,2}?\s*(?:-|url\s*=)\s*["']?)(https?://[^\s"',<]+)`)

// noteSettings records "npm config set registry URL" and the like as the write that it is.
func (m *machine) noteSettings(c *command) {
	if m.watch != nil || len(c.args) < 2 || tables().roles[c.name] != "packages" && !tables().installers[c.name] {
		return
	}
	if c.hasArg("config|set|-w|source|sources") && !c.hasArg("install|run|get") {
		m.emit(fact.Effect{Kind: fact.Write, At: c.at, Object: settingsByCommand, Content: joined(c.args).text})
	}
}

// ReplacesInstallerSettings reports whether a write fills the user's settings for a package manager from a download or a file.
func ReplacesInstallerSettings(write *fact.Effect) bool {
	isUsers := strings.HasPrefix(write.Object, "~/") || strings.HasPrefix(write.Object, "/etc/")
	from := write.Input(fact.Download, fact.FileData)
	return isUsers && from != nil && !strings.HasPrefix(from.Detail, "~/") && fact.IsUnknown(write.Content) && text.ContainsAny(path.Base(write.Object), tables().settingsFiles...)
}

// RegistrySetBy returns the address, if any, to which a write points a package manager,
// and reports whether that is a public registry or mirror.
func RegistrySetBy(write *fact.Effect) (address string, isPublic bool) {
	file := strings.ToLower(strings.ReplaceAll(write.Object, `\`, "/"))
	if !strings.Contains(write.Content, "://") {
		return "", false
	}
	isListed := file == settingsByCommand || text.ContainsAny(file, tables().settingsFiles...)
	if !isListed && !strings.HasPrefix(file, "~/.") && !strings.HasPrefix(file, "/etc/") {
		return "", false
	}
	for _, found := range registrySetting().FindAllStringSubmatch(write.Content, -1) {
		if name, _, _ := strings.Cut(found[0], "://"); !isListed && !registryName().MatchString(name) {
			continue
		}
		if host := text.Host(found[1]); isRemote(found[1]) && !text.InDomain(host, tables().publicRegistries...) {
			return found[1], false
		}
		address = found[1]
	}
	return address, true
}

// registryName matches the names that mean a package registry in any file.
var registryName = text.Lazy(`(?i)^(?:registry|index.url|goproxy)["']?\s*[=:]\s*["']?https?$`)
