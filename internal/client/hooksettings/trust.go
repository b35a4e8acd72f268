package hooksettings

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/text"
)

// checkTrust says so if the client skips a hook until the user trusts the working folder.
func (in *inspection) checkTrust(i *Installation, s source) {
	scope, advice, _ := strings.Cut(in.record.Value("trust"), " ")
	switch {
	case scope == "" || scope == "project" && !s.inProject:
	case in.record.Lines("trusted") == nil: // it keeps that where we cannot look
		i.Notes = append(i.Notes, "It runs only if this folder is trusted. "+advice)
	case !in.isTrusted():
		i.Obstacles = append(i.Obstacles, "It will not run here until this folder is trusted. "+advice)
	}
}

func (in *inspection) isTrusted() bool {
	for _, row := range in.record.Rows("trusts-all") {
		isSet := func(s source) bool {
			return !s.inProject && s.root.Get(strings.Split(row[0], ".")...).String() == row[1]
		}
		if name, isVariable := strings.CutPrefix(row[0], "$"); isVariable && in.getenv(name) == row[1] || slices.ContainsFunc(in.sources, isSet) {
			return true
		}
	}
	row := in.record.Words("trusted")
	folders, trust := realpath.Project(realpath.Of(in.folder)), map[string]bool{}
	if row[0] == "above" {
		folders = realpath.Upwards(folders[0])
	}
	for _, path := range in.machine.Expand(row[1]) {
		for _, entry := range readSource(path).root.Select(row[2]) {
			folder, level := entry.Key, entry.Get(row[3:]...).String()
			if folder == "" { // an item of a list
				folder, level = entry.Text, "true"
			}
			switch folder = realpath.Of(folder); level {
			case "true", "trusted", "TRUST_FOLDER":
				trust[folder] = true
			case "TRUST_PARENT":
				trust[filepath.Dir(folder)] = true
			case "untrusted", "DO_NOT_TRUST":
				trust[folder] = false
			}
		}
	}
	for _, folder := range folders {
		if isTrusted, isListed := trust[folder]; isListed {
			return isTrusted
		}
	}
	return false
}

var wordStart = text.Lazy(`\B[A-Z]`)

// isApproved reports whether the user has approved a handler as it now is, where the client wants that.
// Codex keeps a hash of each, under its file, its event and its position.
func (in *inspection) isApproved(s source, at slot) bool {
	files := in.machine.Expand(in.record.Value("approvals"))
	if in.record.Lines("approvals") == nil || s.isManaged {
		return true
	}
	event := strings.ToLower(wordStart().ReplaceAllString(at.event.Key, "_$0"))
	position := fmt.Sprintf(":%s:%d:%d", event, slices.Index(at.event.Children, at.group), at.index())
	for _, file := range files {
		for state := range readSource(file).root.Get("hooks", "state").Members() {
			if path, ok := strings.CutSuffix(state.Key, position); ok && realpath.IsSameFile(path, s.path) {
				hash := state.Get("trusted_hash").String()
				return state.Get("enabled").String() != "false" && hash != "" && hash == cmp.Or(at.hash(event), hash)
			}
		}
	}
	return false
}

func (at slot) index() int {
	return slices.Index(slices.Collect(at.group.Get("hooks").Items()), at.handler)
}

// hash is Codex's. It is "" for a handler with other keys than Install writes, of whose hash we cannot be sure.
func (at slot) hash(event string) string {
	timeout, matcher := at.handler.Get("timeout"), ""
	if len(at.handler.Children) != 3 || timeout == nil {
		return ""
	}
	if m := at.group.Get("matcher"); m.Is(document.Scalar) {
		matcher = `,"matcher":` + rawjson.Quote(m.Text)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, `{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%s,"type":"command"}]%s}`,
		event, rawjson.Quote(at.handler.Get("command").String()), timeout.Text, matcher)))
}

// TrustKeys gives, by the pattern of each file in which a client keeps them, the
// settings that say which folders the user trusts, and which hooks they have approved.
var TrustKeys = sync.OnceValue(func() map[string][]string {
	keys := map[string][]string{}
	for _, record := range clients.Each() {
		if row := record.Words("trusted"); row != nil {
			keys[row[1]] = append(keys[row[1]], strings.Join(row[2:], " "))
		}
		for _, file := range record.Lines("approvals") {
			keys[file] = append(keys[file], "hooks.state.* trusted_hash", "hooks.state.* enabled")
		}
		for _, row := range record.Rows("trusts-all") {
			for _, file := range record.Words("hook-file") {
				keys[file] = append(keys[file], row[0])
			}
		}
	}
	return keys
})

// Trust lists what a file holds under some of the [TrustKeys], in an order of its own.
func Trust(root *document.Value, keys []string) (all []string) {
	for _, key := range keys {
		words := strings.Fields(key)
		for _, entry := range root.Select(words[0]) {
			if value := entry.Get(words[1:]...).String(); value != "" {
				all = append(all, key+" "+entry.Key+"="+value)
			}
		}
	}
	slices.Sort(all)
	return all
}
