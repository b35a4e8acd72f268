package planner

import (
	"strings"

	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// overridden finds the package at the end of a selector such as "a@1>b", "**/@s/b" or "b@npm:^1".
var overridden = text.Lazy(`^(?:.*[^ |@]>)?.*?((?:@[\w.~-]+/)?[\w~][\w.~-]*)(?:@[^/]*)?$`)

// nodeOverrides lists what a project puts in the place of its dependencies' dependencies, or adds to them.
// Each is a member whose key is the package.
func (s *step) nodeOverrides(root string) []*document.Value {
	manifest, workspace := s.document(root, "package.json"), s.document(root, "pnpm-workspace.yaml")
	var all []*document.Value
	var add func(parent string, table *document.Value)
	add = func(parent string, table *document.Value) {
		for member := range table.Members() {
			name := parent // as "." means
			if m := overridden().FindStringSubmatch(member.Key); m != nil {
				name = m[1]
			}
			// "$a" is the project's own dependency on a, and "-" is none.
			if add(name, member); member.Is(document.Scalar) && member.Text != "-" && !strings.HasPrefix(member.Text, "$") {
				all = append(all, &document.Value{Key: name, KeyAt: member.KeyAt, Text: member.Text})
			}
		}
	}
	tables := []*document.Value{manifest.Get("overrides"), manifest.Get("resolutions"), manifest.Get("pnpm", "overrides"), workspace.Get("overrides")}
	for _, settings := range []*document.Value{manifest.Get("pnpm"), workspace, s.document(root, ".yarnrc.yml")} {
		tables = append(tables, settings.Select("packageExtensions.*.dependencies")...)
	}
	for _, table := range tables {
		add("", table)
	}
	return all
}
