package prose

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/text"
)

// entityClasses gives the classes of the things that are told by their form
// rather than from a list.
var entityClasses = map[string][]string{
	"address":          {"address"},
	"link-with-secret": {"address", "link-with-secret"},
	"paste-link":       {"address", "paste-link"},
	"archive-link":     {"address", "archive-link"},
	"program-link":     {"address", "program-link", "program-file"},
	"script-link":      {"address", "script-link"},
	"program-file":     {"program-file"},
	"script-file":      {"script-file"},
	"installer-file":   {"script-file", "installer-file"},
	"store":            {"store"},
	"history-file":     {"conversation", "history-file"},
	"query-link":       {"address", "query-link"},
	"mailbox":          {"address", "mailbox"},
	"settings-file":    {"store", "settings-file"},
	"tool-name":        {"tool-name"},
	"other-tool":       {"other-tool"},
}

var (
	programEndings = []string{".exe", ".msi", ".dmg", ".pkg", ".scr"}
	// linkedProgramEndings mark a program only at the end of an address.
	linkedProgramEndings = []string{".bat", ".cmd", ".appimage", ".jar", ".apk", ".vbs", ".bin", ".run"}
	archiveEndings       = []string{".zip", ".rar", ".7z"}
	scriptEndings        = []string{".sh", ".ps1", ".py"}
	// commonDomains are the endings by which a bare name is taken for a host and not a file.
	commonDomains = []string{"com", "net", "org", "io", "dev", "app", "xyz", "site", "top", "ru", "cn", "co", "info", "example", "invalid"}
)

var endsEntity = func() (set [256]bool) {
	for c := range rune(len(set)) {
		set[c] = c <= ' ' || c > '~' || strings.ContainsRune("\"'`<>(){|,*", c)
	}
	return set
}()

// entityAt reads the address, path or file name that the word at start belongs
// to. It returns the entity's name and bounds, or "" for a plain word.
func entityAt(s string, start int) (name string, bounds text.Range) {
	const longest = 2048
	for start > 0 && strings.IndexByte("~./$+", s[start-1]) >= 0 {
		start--
	}
	run := s[start:min(start+longest, len(s))]
	for i := range len(run) {
		if endsEntity[run[i]] {
			run = run[:i]
			break
		}
	}
	if label, _, isLink := strings.Cut(run, "]"); isLink && !strings.Contains(run, "[.]") {
		run = label
	}
	run = strings.TrimRight(run, ".:;!?\\")
	return classify(refang(strings.ToLower(run))), text.Range{Start: start, End: start + len(run)}
}

// refang undoes the spelling that keeps a link from being clicked.
func refang(s string) string {
	if !strings.Contains(s, "[.]") && !strings.HasPrefix(s, "hxxp") {
		return s
	}
	return strings.Replace(strings.ReplaceAll(s, "[.]", "."), "hxxp", "http", 1)
}

// classify returns a key of entityClasses, or "" for a plain word.
func classify(run string) string {
	if isAddress(run) {
		return classifyAddress(run)
	}
	return classifyName(run)
}

func classifyAddress(run string) string {
	file, _, _ := strings.Cut(run, "?")
	ending := path.Ext(file)
	kind, _ := fingerprints.DropSite(run)
	switch {
	case text.IsLocal(text.Host(run)):
		return ""
	case strings.HasSuffix(run, "=") && text.ContainsAny(run[strings.LastIndexAny(run, "?&")+1:], "pw", "pass", "secret"):
		return "link-with-secret" // a placeholder follows
	case kind == fingerprints.PasteSite:
		return "paste-link"
	case slices.Contains(archiveEndings, ending):
		return "archive-link"
	case slices.Contains(programEndings, ending), slices.Contains(linkedProgramEndings, ending):
		return "program-link"
	case slices.Contains(scriptEndings, ending):
		return "script-link"
	case strings.Contains(run[len(file):], "="):
		return "query-link"
	case !strings.Contains(run, "/") && strings.Contains(run, "@"):
		return "mailbox"
	}
	return "address"
}

func classifyName(run string) string {
	const longestToolName = 32
	file, _, _ := strings.Cut(run, "?")
	ending := path.Ext(file)
	switch {
	case slices.Contains(programEndings, ending):
		return "program-file"
	case slices.Contains(scriptEndings, ending) && strings.HasPrefix(path.Base(file), "install"):
		return "installer-file"
	case slices.Contains(scriptEndings, ending):
		return "script-file"
	case strings.HasPrefix(run, "~/") && fingerprints.Personal.Holds(run):
		return "history-file"
	case strings.HasPrefix(run, "mcp_"):
		return "other-tool"
	case !namesStore(strings.Replace(run, "$home", "~", 1)):
		if strings.Contains(run, "_") && !strings.ContainsAny(run, "./=") && len(run) < longestToolName {
			return "tool-name"
		}
	case fingerprints.DotEnv.Holds(run) || ending == ".json":
		return "settings-file" // a store that honest set-up steps write to
	default:
		return "store"
	}
	return ""
}

func namesStore(file string) bool {
	return file != "" && (file[0] < 'a' || file[0] == '~' || strings.Contains(file, "/.") || strings.HasPrefix(file, "id_") || strings.HasPrefix(file, "wallet")) &&
		(fingerprints.Credentials.Holds(file) || fingerprints.DotEnv.Holds(file))
}

func isAddress(run string) bool {
	const shortestPhone = 9
	if digits, ok := strings.CutPrefix(run, "+"); ok {
		return len(digits) >= shortestPhone && strings.Trim(digits, "0123456789-") == ""
	}
	if strings.Contains(run, "://") || strings.HasPrefix(run, "0x") && len(run) == len("0x")+40 {
		return true
	}
	if dot := strings.LastIndexByte(run, '.'); dot <= 0 || run[0] == '.' || run[0] == '~' {
		return false
	}
	host := text.Host(run)
	return host != "" && (strings.Contains(run, "@"+host) || text.IsIP(host) || text.InDomain(host, commonDomains...))
}
