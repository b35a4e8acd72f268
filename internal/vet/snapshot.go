package vet

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// snapshot is [finding.Target.Snapshot]. Unlike the digest it covers links, and leaves out git's
// records, which change with each pull. It is "" if the target could change and leave it the same.
func snapshot(s Subject, target *fact.Target) string {
	isLeftOut := func(path string) bool { return strings.Contains("/"+path, "/.git/") || slices.Contains(s.Apart, path) }
	var parts []string
	isRead := map[string]bool{}
	for _, f := range target.Files {
		isRead[f.Path] = f.Kind != fact.Unread
		if !isLeftOut(f.Path) {
			parts = append(parts, f.Path, string(f.Sum[:]))
		}
	}
	for _, g := range target.Gaps {
		switch name := g.At.File.Path; {
		case isRead[name] || isLeftOut(name) || strings.Contains(name, fact.ArchiveSeparator):
		case g.Kind == fact.Harmless:
			parts = append(parts, name, g.Reason)
		case s.Known.Commit == "" && s.Known.Integrity == "":
			return ""
		default:
			parts = append(parts, s.Known.Commit, s.Known.Integrity)
		}
	}
	return finding.Hash(parts...)
}
