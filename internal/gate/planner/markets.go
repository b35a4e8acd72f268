package planner

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/catalog"
	"github.com/vetgate/vetgate/scan/format/document"
)

// listedPlugin reads NAME or NAME@MARKETPLACE. Which of the markets has it is only known once they are opened.
func (s *step) listedPlugin(word string) (Bundle, bool) {
	m := entryName().FindStringSubmatch(word)
	if m == nil {
		return Bundle{}, false
	}
	b := Bundle{Source: Source{Kind: Listed}, Plugin: m[1], Market: m[2]}
	if option, ok := s.Last("market"); ok && entryName().MatchString(option.Text) {
		b.Market = option.Text
	} else if ok {
		for _, named := range s.bundlesNamed(option.Text, []string{"path", "dot-git", "url", "repo"}) {
			b.Markets = append(b.Markets, Market{Source: named.Source, IsAdded: true})
		}
		return b, true
	}
	for _, in := range s.Installs {
		if in.Bundle != nil && in.Bundle.Kind == Marketplace && in.Runner == s.runner && b.Market != "" {
			in.Bundle.Drawn = append(in.Bundle.Drawn, b.Market)
		}
	}
	b.Markets = slices.DeleteFunc(append(s.knownMarkets(b.Market), s.markets[s.Tool]...), func(m Market) bool {
		return m.Name != "" && b.Market != "" && m.Name != b.Market
	})
	return b, true
}

// knownMarkets reads the client's own records. A client may bring its copy of a marketplace up to
// date before it installs, or fall back on the copy, so both count.
func (s *step) knownMarkets(wanted string) (all []Market) {
	if s.start == "" || s.image != nil {
		return nil
	}
	record, machine := recordOf(s.Tool), client.NewMachine(func(name string) string { return s.setting(name) }, cmp.Or(s.nearest(s.folder, ".git"), s.folder), s.folder)
	for _, row := range record.Rows("market") {
		for _, file := range machine.Expand(row[1]) {
			folder, name := path.Split(filepath.ToSlash(file))
			for _, entry := range s.document(folder, name).Select(row[0]) {
				if !slices.ContainsFunc(all, func(m Market) bool { return m.Name == entry.Key }) && (wanted == "" || entry.Key == wanted) {
					all = append(all, s.recordedMarket(entry, wanted != "")...)
				}
			}
		}
	}
	for _, pattern := range record.Lines("market-root") {
		for _, glob := range machine.Expand(pattern) {
			roots, _ := filepath.Glob(glob)
			for _, root := range roots {
				if root = filepath.ToSlash(root); slices.ContainsFunc(catalog.Paths, func(name string) bool { return s.exists(path.Join(root, name)) }) {
					all = append(all, s.localMarket("", root)...)
				}
			}
		}
	}
	for _, row := range record.Rows("market-default") {
		if row[0] == wanted && !slices.ContainsFunc(all, func(m Market) bool { return m.Name == wanted }) {
			all = append(all, Market{Name: row[0], Source: Source{Kind: Repository, Address: "https://github.com/" + row[1], MayBeAbsent: !s.refreshed[s.Tool]}})
		}
	}
	return all
}

// recordedMarket reads an entry of a client's list. Codex has the source's fields in the entry itself.
func (s *step) recordedMarket(entry *document.Value, isNamed bool) (all []Market) {
	source, origin := entry.Get("source"), Market{Name: entry.Key}
	folder := entry.Get("installLocation").String()
	if source.First("repo", "url") == nil {
		folder = cmp.Or(source.Get("path").String(), source.String(), folder)
	}
	if local := s.resolve(s.folder, folder); folder != "" && s.exists(local) {
		all = s.localMarket(entry.Key, local)
	}
	switch found := catalog.PluginSource(source, ""); {
	case source.Get("source").String() == "url":
		origin.Source = Source{Kind: Download, Address: source.Get("url").String()}
	case found.Kind == catalog.Repository && entry.Get("ref") != nil:
		origin.Source = Source{Kind: Repository, Address: found.Address + "#" + entry.Get("ref").String()}
	case found.Kind == catalog.Repository:
		address, _, _ := strings.Cut(found.Address, "#") // a path there names the marketplace's file, and no folder
		origin.Source = Source{Kind: Repository, Address: strings.TrimSuffix(address+"#"+source.Get("ref").String(), "#")}
	default:
		return all
	}
	if origin.MayBeAbsent = !s.refreshed[s.Tool]; all == nil || isNamed || !origin.MayBeAbsent {
		all = append(all, origin)
	}
	return all
}

func (s *step) localMarket(name, folder string) (all []Market) {
	for _, source := range s.sourcesOf(folder) {
		all = append(all, Market{Name: name, Source: source.Source})
	}
	return all
}

// enabledPlugins adds the plugins that a client's settings turn on, and that it will therefore fetch by itself.
func (s *step) enabledPlugins(file string, f, before *fact.File) {
	const key = "enabledPlugins"
	if !strings.Contains(f.Text, key) {
		return
	}
	old, _ := document.Parse(fact.JSON, before.Snippet())
	settings, _ := document.Parse(fact.JSON, f.Snippet())
	if s.Tool = "claude"; strings.Contains(file, "copilot/") {
		s.Tool = "copilot"
	}
	for entry := range settings.Get("extraKnownMarketplaces").Members() {
		s.markets[s.Tool] = append(s.markets[s.Tool], s.recordedMarket(entry, true)...)
	}
	for entry := range settings.Get(key).Members() {
		if b, ok := s.listedPlugin(entry.Key); ok && entry.String() != "false" && cmp.Or(old.Get(key, entry.Key).String(), "false") == "false" {
			s.addBundle(b, entry.KeyAt)
		}
	}
}
