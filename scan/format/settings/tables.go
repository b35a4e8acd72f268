package settings

import (
	"cmp"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

var wordBreak = text.Lazy(`([a-z0-9])([A-Z])`)

// Kebab spells minimumReleaseAge as minimum-release-age.
func Kebab(key string) string {
	return strings.ToLower(wordBreak().ReplaceAllString(key, "$1-$2"))
}

// Table reads a table. A list is an entry for each item, and a table within it one for each KEY=VALUE.
func Table(table *document.Value) []Entry {
	var entries []Entry
	for member := range table.Members() {
		values := member.Children
		if member.Is(document.Scalar) {
			values = []*document.Value{member}
		}
		for _, v := range values {
			value := v.Snippet()
			if member.Is(document.Map) {
				value.Text = v.Key + "=" + v.Text
			}
			entries = append(entries, Entry{Key: Kebab(member.Key), Value: value})
		}
	}
	return entries
}

// Flattened reads nested tables, whose keys it joins with hyphens.
func Flattened(prefix string, table *document.Value) []Entry {
	var entries []Entry
	for member := range table.Members() {
		entries = append(entries, Flattened(prefix+member.Key+"-", member)...)
		for _, value := range member.Strings() {
			entries = append(entries, Entry{Key: prefix + member.Key, Value: fact.Snippet{Text: value, At: member.At}})
		}
	}
	return entries
}

// RegistryKey is npm's key for the registry of a scope, or with none for the general one.
func RegistryKey(scope string) string {
	if scope == "" {
		return "registry"
	}
	return "@" + strings.TrimPrefix(scope, "@") + ":registry"
}

// registryTables say where in a file of settings the general registry is, where the scopes are, and each one's address.
var registryTables = map[string]struct{ general, scopes, address string }{
	"pnpm-workspace.yaml": {"registry", "registries", "url"},
	".yarnrc.yml":         {"npmRegistryServer", "npmScopes", "npmRegistryServer"},
	"bunfig.toml":         {"install.registry", "install.scopes", "url"},
}

// Registries reads the registries that pnpm's, yarn's or bun's own file names, under npm's keys.
func Registries(name string, root *document.Value) (entries []Entry) {
	where := registryTables[name]
	add := func(scope string, v *document.Value) {
		entries = append(entries, Entry{RegistryKey(scope), cmp.Or(v.Get(where.address), v).Snippet()})
	}
	add("", root.Get(strings.Split(where.general, ".")...))
	for scope := range root.Get(strings.Split(where.scopes, ".")...).Members() {
		if name == "pnpm-workspace.yaml" && scope.Key == "default" {
			add("", scope)
		} else {
			add(scope.Key, scope)
		}
	}
	return entries
}
