package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/catalog"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/text"
)

// A market is an opened marketplace.
type market struct {
	planner.Market
	*target.Opened
	// catalogs has one for each client's file that it holds. Each client prefers its own, so all count.
	catalogs []*catalog.Catalog
	err      error
}

const catalogName = "marketplace.json"

func (g *Gate) openMarket(ctx context.Context, known planner.Market) (m market) {
	m.Market = known
	// A client that is given the file of a local marketplace starts the entries' paths above its hidden folder.
	if folder := path.Dir(known.Address); known.Kind == planner.Local && !realpath.IsFolder(known.Address) && slices.Contains(catalog.Paths, path.Base(folder)+"/"+path.Base(known.Address)) {
		known.Address = path.Dir(folder)
	}
	if m.Opened, m.err = g.openSource(ctx, known.Source, catalogName); m.err != nil {
		m.Opened = new(target.Opened)
		return m
	}
	for _, name := range catalog.Paths {
		switch data, err := g.Opener.ReadIn(m.Files, name); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			m.err = err
		default:
			if c, err := catalog.Parse(data); err != nil {
				m.err = fmt.Errorf("%s: %w", name, err)
			} else {
				m.catalogs = append(m.catalogs, c)
			}
		}
	}
	if m.catalogs == nil && m.err == nil {
		m.err = errors.New("it has no marketplace file")
	}
	return m
}

// isCalled reports whether the name after "@" may mean this marketplace.
func (m *market) isCalled(name string) bool {
	return name == "" || m.Name == name || m.Name == "" && slices.ContainsFunc(m.catalogs, func(c *catalog.Catalog) bool { return strings.EqualFold(c.Name, name) })
}

// entries lists those of a name, or all.
func (m *market) entries(name string) (all []catalog.Entry) {
	for _, c := range m.catalogs {
		for _, e := range c.Entries {
			if name == "" || strings.EqualFold(e.Name, name) {
				all = append(all, e)
			}
		}
	}
	return fact.DistinctBy(all, func(e catalog.Entry) string { return e.Value.At.Text() })
}

// marketParts judges the plugin that a name stands for in each marketplace that a client may take
// it from or, for a marketplace that is added, each of its plugins.
func (g *Gate) marketParts(ctx context.Context, in planner.Install) (parts []part) {
	b := in.Bundle
	markets := parallel.MapAtOnce(mostAtOnce, b.Markets, func(known planner.Market) market { return g.openMarket(ctx, known) })
	missing := errors.New("no marketplace that the client knows lists it")
	for i := range markets {
		m := &markets[i]
		defer m.Close()
		switch {
		case m.err != nil && (m.MayBeAbsent || m.Name == "" && !m.IsAdded && m.Kind == planner.Local && !m.isCalled(b.Market)):
			missing = m.err
		case m.err != nil:
			parts = append(parts, g.unfetched(ctx, in, m.err)...)
		case b.Kind == planner.Marketplace && slices.ContainsFunc(b.Drawn, m.isCalled):
			parts = append(parts, g.notePart(in, "the marketplace's plugins that the command does not install"))
		case m.isCalled(b.Market):
			parts = append(parts, g.pluginParts(ctx, in, m)...)
		}
	}
	if parts == nil && b.Kind == planner.Marketplace {
		return []part{g.notePart(in, "")}
	} else if parts == nil {
		return g.unfetched(ctx, in, missing)
	}
	// A marketplace and the client's copy of it mostly hold the same bytes.
	return fact.DistinctBy(parts, func(p part) string {
		return cmp.Or(p.report.Target.Digest, p.report.Target.Source) + fmt.Sprint(p.report.Verdict(), len(p.report.Findings))
	})
}

// pluginParts judges the entries that the install is about, and those that they depend on.
func (g *Gate) pluginParts(ctx context.Context, in planner.Install, m *market) (parts []part) {
	const mostEntries = 100
	queue, seen := m.entries(in.Bundle.Plugin), map[string]bool{in.Bundle.Plugin: true}
	for count := 0; len(queue) > 0; {
		if count += len(queue); count > mostEntries {
			return append(parts, g.unfetched(ctx, in, fmt.Errorf("there are more than %d plugins; install one by its name in the same command", mostEntries))...)
		}
		results := parallel.MapAtOnce(mostAtOnce, queue, func(e catalog.Entry) judgedEntry { return g.judgeEntry(ctx, in, m, e) })
		queue = nil
		for _, result := range results {
			parts = append(parts, result.parts...)
			for _, needed := range result.needs {
				name, other, _ := strings.Cut(cmp.Or(needed.Get("name"), needed).String(), "@")
				if entries := m.entries(name); entries == nil || !m.isCalled(cmp.Or(needed.Get("marketplace").String(), other)) {
					parts = append(parts, g.unfetched(ctx, in, errors.New("it depends on a plugin that its marketplace does not list"))...)
				} else if !seen[name] && in.Bundle.Plugin != "" {
					queue, seen[name] = append(queue, entries...), true
				}
			}
		}
	}
	return parts
}

type judgedEntry struct {
	parts []part
	// needs are the plugins that the client would install with it.
	needs []*document.Value
}

func (g *Gate) judgeEntry(ctx context.Context, in planner.Install, m *market, e catalog.Entry) (j judgedEntry) {
	const manifest = ".claude-plugin/plugin.json"
	in.Name, j.needs = fact.Show(e.Name), e.Value.Select("dependencies.*")
	// The entry may define hooks and servers in the place of the plugin's own manifest.
	if slices.ContainsFunc(e.Value.Children, definesComponent) {
		j.parts = append(j.parts, g.judgeBundle(ctx, in, openFile(m.Known.Source+":"+in.Name, manifest, []byte(e.Value.At.Text()))))
	}
	if e.Kind == catalog.Package {
		named := packages.Read(fact.NPM, e.Address).Requirement
		named.Use, named.At = fact.Installed, in.At
		in.Requirement, in.Bundle = named, &planner.Bundle{Source: planner.Source{Kind: planner.Package}}
		if e.Registry != "" {
			in.Indexes = []fact.Snippet{{Text: e.Registry, At: in.At}}
		}
		strict := *g
		strict.Detached = true // a stranger names the registry
		j.parts = append(j.parts, strict.decide(ctx, in).parts...)
		return j
	}
	opened, err := g.openEntry(ctx, m, e)
	if err != nil {
		j.parts = append(j.parts, g.unfetched(ctx, in, err)...)
		return j
	}
	defer opened.Close()
	if data, err := g.Opener.ReadIn(opened.Files, manifest); err == nil {
		own, _ := document.Parse(fact.JSON, fact.SnippetOf(text.Decode(data))) // the scan reports a fault
		j.needs = append(j.needs, own.Select("dependencies.*")...)
	}
	j.parts = append(j.parts, g.judgeBundle(ctx, in, opened))
	return j
}

// definesComponent tells a hook or a server that is written out from a path, a label or the entry's source.
func definesComponent(member *document.Value) bool {
	isWrittenOut := member.Is(document.Map) || slices.ContainsFunc(member.Children, func(item *document.Value) bool { return item.Is(document.Map) })
	return isWrittenOut && !slices.Contains([]string{"source", "author", "policy", "interface", "metadata", "dependencies"}, member.Key)
}

func (g *Gate) openEntry(ctx context.Context, m *market, e catalog.Entry) (*target.Opened, error) {
	switch e.Kind {
	case catalog.Folder:
		if m.Packaging.Beyond != "" {
			return nil, errors.New("its marketplace is one file, and has no folders")
		}
		opened := &target.Opened{Subject: m.Subject}
		return opened, g.narrow(opened, e.Address, "")
	case catalog.Repository:
		return g.forStrangers(m).openSource(ctx, planner.Source{Kind: planner.Repository, Address: e.Address}, "")
	case catalog.Archive:
		return g.forStrangers(m).openSource(ctx, planner.Source{Kind: planner.Download, Address: e.Address}, "")
	}
	return nil, errors.New(e.Problem)
}

// forStrangers returns a gate for the addresses that a marketplace gives, which must not lead into the user's
// network. The marketplace's own host may be there, and so may those that the policy lists.
func (g *Gate) forStrangers(m *market) *Gate {
	limited, opener := *g, *g.Opener
	limited.Opener, opener.Git.Reach = &opener, new(reach.Limit)
	for _, address := range append([]string{m.Address}, g.Vetter.Policy.Gate().Registries...) {
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			opener.Git.Reach.Allowed = append(opener.Git.Reach.Allowed, reach.HostAndPort(u))
		}
	}
	return &limited
}
