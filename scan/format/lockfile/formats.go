package lockfile

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/settings"
	"github.com/vetgate/vetgate/scan/text"
)

// splitVersion cuts "name@version", where the name may have a scope.
func splitVersion(s string) (name, version string) {
	if i := strings.IndexByte(s[min(1, len(s)):], '@'); i >= 0 {
		return s[:i+1], s[i+2:]
	}
	return s, ""
}

// readNPM reads package-lock.json: the flat list of versions 2 and 3, or the tree of version 1.
func (l *Lockfile) readNPM(root *document.Value) {
	l.folders = map[string]string{}
	entries := map[string]*document.Value{}
	if root.Get("packages") == nil {
		l.enterTree("/", root, entries)
	}
	for entry := range root.Get("packages").Members() {
		if entry.Key != "" && !strings.HasPrefix(entry.Key, "..") {
			entries["/"+entry.Key] = entry
		}
		if strings.Contains(entry.Key, "node_modules/") {
			l.enterNPM("/"+entry.Key, entry)
		}
	}
	// npm resolves afresh what an entry needs and the lockfile lacks.
	for _, folder := range slices.Sorted(maps.Keys(entries)) {
		needs := entries[folder].Get("dependencies")
		if root.Get("packages") == nil {
			needs = entries[folder].Get("requires")
		}
		all := slices.Collect(needs.Members())
		for peer := range entries[folder].Get("peerDependencies").Members() {
			if l.project.InstallsPeers && entries[folder].Get("peerDependenciesMeta", peer.Key, "optional") == nil && !l.Resolves(folder, peer.Key, "*") {
				all = append(all, peer)
			}
		}
		for _, need := range all {
			isBundled := entries[folder].Get("inBundle") != nil || slices.Contains(entries[folder].Get("bundleDependencies").Strings(), need.Key)
			if !isBundled && !l.Resolves(folder, need.Key, need.Text) {
				l.lacks(need.Key, need.Text, need.KeyAt)
			}
		}
	}
}

// lacks records a dependency that the lockfile has no entry for.
func (l *Lockfile) lacks(name, wanted string, at fact.Span) {
	if !l.project.Overridden[name] {
		l.Unlocked = append(l.Unlocked, fact.Snippet{Text: name + "@" + wanted, At: at})
	}
}

func (l *Lockfile) enterTree(folder string, parent *document.Value, entries map[string]*document.Value) {
	for entry := range parent.Get("dependencies").Members() {
		inner := path.Join(folder, "node_modules", entry.Key)
		entries[inner] = entry
		l.enterNPM(inner, entry)
		l.enterTree(inner, entry, entries)
	}
}

func (l *Lockfile) enterNPM(folder string, entry *document.Value) {
	key := folder[strings.LastIndex(folder, "node_modules/")+len("node_modules/"):]
	name, version, address := cmp.Or(entry.Get("name").String(), key), entry.Get("version").String(), entry.Get("resolved").String()
	if aliased, ok := strings.CutPrefix(version, "npm:"); ok {
		name, version = splitVersion(aliased)
	}
	if address == "" {
		l.elsewhere(version, entry.KeyAt) // as version 1 has it
	}
	if strings.HasPrefix(address, "git") || strings.HasPrefix(address, "file:") {
		name, version = key, ""
	}
	l.folders[folder] = version
	l.enter(name, version, entry.KeyAt)
	l.enterTarball(name, version, address, entry.KeyAt)
	if version+address == "" && entry.Get("extraneous") == nil && entry.Get("optional") == nil && entry.Get("link") == nil {
		delete(l.folders, folder) // it says nothing of what is fetched
	}
	for program := range entry.Get("bin").Members() {
		l.Programs = append(l.Programs, program.Key)
	}
}

var oldPNPMKey = text.Lazy(`^/((?:@[^/]+/)?[^/@]+)/(\d[^_]*)`)

// readPNPM reads pnpm-lock.yaml, whose keys have been /name/1.0.0_peer, /name@1.0.0(peer)
// and name@1.0.0. It may be several documents.
func (l *Lockfile) readPNPM() error {
	start, isKnown := 0, false
	for part := range strings.SplitAfterSeq(l.File.Text, "\n---\n") {
		root, err := document.Parse(fact.YAML, l.File.Span(start, start+len(strings.TrimSuffix(part, "---\n"))).Snippet())
		if err != nil {
			return err
		}
		start, isKnown = start+len(part), isKnown || root.Get("lockfileVersion") != nil
		for entry := range root.Get("packages").Members() {
			key, _, _ := strings.Cut(entry.Key, "(")
			name, version := splitVersion(strings.TrimPrefix(key, "/"))
			if m := oldPNPMKey().FindStringSubmatch(key); m != nil {
				name, version = m[1], m[2]
			}
			l.enter(cmp.Or(entry.Get("name").String(), name), version, entry.KeyAt)
			from := entry.Get("resolution")
			l.enterTarball(name, version, from.Get("tarball").String(), entry.KeyAt)
			if repository := from.Get("repo"); repository != nil {
				l.elsewhere(repository.Text+"#"+from.Get("commit").String(), entry.KeyAt)
			}
		}
	}
	if !isKnown {
		return errUnknownFormat
	}
	return nil
}

// readYarn reads both of yarn's formats, which differ in little but a colon.
func (l *Lockfile) readYarn() error {
	var name, wanted, version, section string
	var at fact.Span
	var needs []settings.Entry
	l.descriptors = map[string]bool{}
	for _, indented := range l.File.Snippet().Lines() {
		line := indented.Trimmed()
		key, value, _ := strings.Cut(line.Text, " ")
		key, value = strings.Trim(key, `":,`), strings.Trim(value, `" `)
		indent := len(indented.Text) - len(strings.TrimLeft(indented.Text, " \t"))
		if indent <= 2 {
			section = key
		}
		switch {
		case line.Text[0] == '#':
		case indent > 2:
			if section == "dependencies" {
				needs = append(needs, settings.Entry{Key: key, Value: fact.Snippet{Text: value, At: line.At}})
			}
		case indent == 0 && !strings.HasSuffix(line.Text, ":"):
			return errUnknownFormat
		case indent == 0:
			for descriptor := range strings.SplitSeq(strings.TrimSuffix(line.Text, ":"), ",") {
				l.descriptors[strings.Replace(strings.Trim(descriptor, `" `), "@npm:", "@", 1)] = true
			}
			name, wanted = splitVersion(key)
			if actual, version := splitVersion(strings.TrimPrefix(wanted, "npm:")); version != "" && strings.HasPrefix(wanted, "npm:") {
				name = actual
			}
			at = line.At
		case key == "version" && (strings.HasPrefix(wanted, "npm:") || !strings.ContainsAny(wanted, ":/")) && name != "__metadata":
			version = value
			l.enter(name, value, at)
		case key == "version":
			l.enter(name, "", at)
		case key == "resolution":
			l.enterResolution(value, at)
		case key == "resolved":
			l.enterTarball(name, version, value, at)
		}
	}
	for _, need := range needs {
		if !l.Resolves("", need.Key, need.Value.Text) {
			l.lacks(need.Key, strings.TrimPrefix(need.Value.Text, "npm:"), need.Value.At)
		}
	}
	return nil
}

// enterResolution reads NAME@npm:VERSION, with any address after "::", or NAME@ADDRESS.
func (l *Lockfile) enterResolution(resolution string, at fact.Span) {
	name, reference := splitVersion(resolution)
	version, parameters, _ := strings.Cut(strings.TrimPrefix(reference, "npm:"), "::")
	l.enter(name, version, at)
	if values, _ := url.ParseQuery(parameters); values.Has("__archiveUrl") {
		l.enterTarball(name, version, values.Get("__archiveUrl"), at)
	} else if !strings.HasPrefix(version, "patch:") {
		l.elsewhere(version, at)
	}
}

// readBun reads bun.lock. The older bun.lockb is not text.
func (l *Lockfile) readBun(root *document.Value) {
	for entry := range root.Get("packages").Members() {
		if len(entry.Children) > 0 {
			l.enterResolution(entry.Children[0].Text, entry.KeyAt)
		}
		if len(entry.Children) > 1 && entry.Children[1].Text != "" {
			name, version := splitVersion(entry.Children[0].Text)
			l.enterTarball(name, version, entry.Children[1].Text, entry.KeyAt)
		}
	}
}

// readPython reads uv.lock, poetry.lock and pylock.toml.
func (l *Lockfile) readPython(root *document.Value) {
	l.Settings = settings.Table(root.Get("options"))
	for entry := range root.First("package", "packages").Items() {
		name, version, source := entry.Get("name").Snippet(), entry.Get("version").String(), entry.Get("source")
		if entry.First("vcs", "directory", "git", "path", "url") != nil || source.First("git", "editable", "virtual", "directory", "path") != nil ||
			slices.Contains([]string{"git", "directory", "file"}, source.Get("type").String()) {
			version = ""
		}
		l.enter(name.Text, version, name.At)
		if entry.Get("archive") != nil || source.Get("url") != nil && source.Get("type").String() != "legacy" {
			l.enter(name.Text, "", name.At)
		}
		switch address := cmp.Or(source.First("git", "url", "path"), entry.Get("vcs", "url"), entry.Get("archive").First("url", "path"), entry.First("git", "url")); {
		case source.Get("type").String() == "legacy":
			l.enterFiles(entry, name, address.Snippet())
		case address != nil:
			l.elsewhere(pinnedAddress(address.Text, cmp.Or(source.Get("resolved_reference"), entry.Get("vcs", "commit-id"), entry.Get("revision")).String(), source.Get("git") != nil), name.At)
		default:
			l.enterFiles(entry, name, cmp.Or(source.Get("registry"), entry.Get("index")).Snippet())
		}
	}
}

// pinnedAddress writes a repository and its commit as pip does. uv puts the commit after "#".
func pinnedAddress(address, commit string, isUVs bool) string {
	if isUVs {
		address, commit, _ = strings.Cut(address, "#")
		address, _, _ = strings.Cut(address, "?")
	}
	if commit == "" {
		return address
	}
	return "git+" + strings.TrimPrefix(address, "git+") + "@" + commit
}

// readPipenv reads Pipfile.lock, which has a table of packages for each category.
func (l *Lockfile) readPipenv(root *document.Value) {
	for _, entry := range root.Select("*.*") {
		l.enter(entry.Key, entry.Get("version").String(), entry.KeyAt)
		l.elsewhere(pinnedAddress(entry.First("git", "file", "path").String(), entry.Get("ref").String(), false), entry.KeyAt)
	}
	for _, index := range root.Select("_meta.sources.*.url") {
		l.ComesFrom(fact.PyPI, "", index.Snippet())
	}
}
