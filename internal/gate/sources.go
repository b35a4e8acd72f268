package gate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// currentSources asks GitHub or ClawHub, as the client would, which bytes a name stands for now.
func (g *Gate) currentSources(ctx context.Context, s planner.Source) ([]planner.Source, error) {
	service := strings.TrimSuffix(s.Service, "/")
	switch {
	case s.Release != planner.NoRelease:
		return g.released(ctx, s, service+"/repos/"+planner.GitHubName(s.Address)+"/releases")
	case s.Kind == planner.HubSkill:
		query := url.Values{"slug": {path.Base(s.Address)}}
		if owner, _, ok := strings.Cut(strings.TrimPrefix(s.Address, "@"), "/"); ok {
			query.Set("ownerHandle", owner)
		}
		if s.Version != "" {
			query.Set("version", s.Version)
		}
		s.Address = service + "/api/v1/download?" + query.Encode()
	case s.Kind == planner.HubPlugin:
		record := service + "/api/v1/packages/" + url.PathEscape(s.Address)
		answer, err := g.ask(ctx, record)
		if err != nil {
			return nil, err
		}
		version := cmp.Or(answer.Get("package", "tags", s.Version).String(), s.Version, answer.Get("package", "latestVersion").String())
		s.Address = record + "/versions/" + url.PathEscape(version) + "/artifact/download"
	}
	return []planner.Source{s}, nil
}

func (g *Gate) ask(ctx context.Context, address string) (*document.Value, error) {
	reply, err := g.Opener.Download(ctx, address)
	if err != nil {
		return nil, err
	}
	return document.Parse(fact.JSON, fact.SnippetOf(text.Decode(reply)))
}

// released finds what a client takes of a repository's releases, which need not be what its branch holds.
func (g *Gate) released(ctx context.Context, s planner.Source, releases string) ([]planner.Source, error) {
	address, ref, _ := strings.Cut(s.Address, "#")
	questions := map[planner.Release][]string{
		planner.ReleaseTag: {"/latest"}, planner.ReleaseAssets: {"/latest", "?per_page=1"}, planner.NewestAssets: {"?per_page=1"},
	}[s.Release]
	if ref != "" {
		questions = []string{"/tags/" + url.PathEscape(ref)}
	}
	for _, question := range questions {
		release, err := g.ask(ctx, releases+question)
		if err != nil && !errors.Is(err, target.ErrNotFound) {
			return nil, err
		}
		if release.Is(document.List) && len(release.Children) > 0 {
			release = release.Children[0]
		}
		if tag := release.Get("tag_name").String(); tag != "" {
			if assets := assetsOf(release); assets != nil && s.Release != planner.ReleaseTag {
				return assets, nil
			}
			s.Address = address + "#refs/tags/" + tag
			break
		}
	}
	return []planner.Source{s}, nil
}

// assetsOf lists the files of a release that are for this system, or else its only one.
func assetsOf(release *document.Value) (sources []planner.Source) {
	system, assets := strings.Replace(runtime.GOOS, "windows", "win32", 1), release.Select("assets.*")
	for _, asset := range assets {
		name := strings.ToLower(asset.Get("name").String())
		if strings.HasPrefix(name, system+".") || len(assets) == 1 && !text.ContainsAny(name, "darwin", "linux", "win32") {
			sources = append(sources, planner.Source{Kind: planner.Download, Address: asset.Get("browser_download_url").String()})
		}
	}
	return sources
}

// openSource fetches a source. One that is a plain file is read under the name as; with none, it must be an archive.
func (g *Gate) openSource(ctx context.Context, s planner.Source, as string) (opened *target.Opened, err error) {
	var data []byte
	switch {
	case s.Kind == planner.Unknown:
		return nil, errors.New(s.Address)
	case s.Kind == planner.Repository:
		cloning() <- struct{}{}
		opened, err = g.Opener.OpenClone(ctx, s.Address)
		<-cloning()
	case s.Kind == planner.Local && realpath.IsFolder(s.Address):
		opened, err = g.Opener.OpenPath(s.Address)
	case s.Kind == planner.Local:
		data, err = smallfile.Read(s.Address, g.Opener.MaxBytes)
	default:
		data, err = g.Opener.Download(ctx, s.Address)
	}
	switch shown := secret.MaskCommand(s.Address); {
	case err != nil:
		return nil, err
	case opened != nil:
	case s.Inside != "":
		opened, err = g.unpacked(shown, data)
	case as == "" || isPacked(data):
		return target.OpenArchive(shown, data), nil
	default:
		return openFile(shown, as, data), nil
	}
	if err == nil && s.Inside != "" {
		if err = g.narrow(opened, s.Inside, as); err != nil {
			_ = opened.Close()
		}
	}
	return opened, err
}

// isPacked goes by the opening bytes. Text that only ends as a zip is still what a client reads.
func isPacked(data []byte) bool {
	const tarMagicAt = 257
	opensWith := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	return slices.ContainsFunc([]string{"PK\x03\x04", "\x1f\x8b", "BZh9"}, opensWith) || bytes.HasPrefix(data[min(len(data), tarMagicAt):], []byte("ustar")) && bytes.IndexByte(data[:tarMagicAt], 0) >= 0
}

func openFile(source, name string, data []byte) *target.Opened {
	s := vet.Subject{Known: finding.Target{Source: source}, Files: fstest.MapFS{name: {Data: data}}}
	s.Packaging.Beyond = "any file that it names"
	return &target.Opened{Subject: s}
}

// unpacked holds an archive's members under the paths that unpacking gives them.
func (g *Gate) unpacked(source string, data []byte) (*target.Opened, error) {
	limits := cmp.Or(g.Vetter.Options.Limits, walk.DefaultLimits)
	files, room := fstest.MapFS{}, min(limits.TotalBytes, 256<<20)
	opened := &target.Opened{Subject: vet.Subject{Known: finding.Target{Source: source}, Files: files}}
	opened.Packaging.Omitted = map[string]string{}
	for member, err := range archive.Members(source, data, room) {
		switch {
		case err != nil:
			return nil, err
		case member.Escape != "" || member.Encrypted || files[member.Name] != nil || len(files) >= limits.Entries:
			return nil, errors.New("the archive has too many members, or one that is locked, repeated or leads out of it")
		case member.Link != "":
			files[member.Name], opened.Packaging.Omitted[member.Name] = new(fstest.MapFile), "it is a link in an archive, which is not followed"
		case member.Content != nil:
			content, err := smallfile.ReadAll(member.Content, room)
			if err != nil {
				return nil, err
			}
			files[member.Name], room = &fstest.MapFile{Data: content}, room-int64(len(content))
		}
	}
	return opened, nil
}

// narrow leaves of a source only one folder, or one file under the name as.
func (g *Gate) narrow(opened *target.Opened, inside, as string) error {
	if inside = path.Clean(inside); inside == "." {
		return nil
	}
	for omitted, why := range opened.Packaging.Omitted {
		if strings.HasPrefix(inside+"/", omitted+"/") {
			return errors.New(why)
		}
	}
	info, err := fs.Stat(opened.Files, inside)
	if err != nil {
		return fmt.Errorf("%q in it: %w", inside, smallfile.Cause(err))
	}
	opened.Known.Source += ":" + inside
	if !info.IsDir() {
		data, err := g.Opener.ReadIn(opened.Files, inside)
		opened.Files, opened.Packaging = fstest.MapFS{cmp.Or(as, path.Base(inside)): {Data: data}}, openFile("", "", nil).Packaging
		return err
	}
	omitted := map[string]string{}
	for name, why := range opened.Packaging.Omitted {
		if rest, ok := strings.CutPrefix(name, inside+"/"); ok {
			omitted[rest] = why
		}
	}
	opened.Packaging.Omitted = omitted
	opened.Files, err = fs.Sub(opened.Files, inside)
	return err
}

// skillsIn returns each skill of a source that a name may stand for, by its folder or its own
// word. Unless all the names are found, it returns the whole source.
func (g *Gate) skillsIn(whole *target.Opened, names []string) (skills []*target.Opened) {
	const mostEntries = 50_000
	if len(names) == 0 || whole.Packaging.Archive != "" {
		return []*target.Opened{whole}
	}
	found, entries := map[string]bool{}, 0
	err := fs.WalkDir(whole.Files, ".", func(file string, entry fs.DirEntry, err error) error {
		if entries++; err != nil || entries > mostEntries {
			return cmp.Or(err, smallfile.ErrTooLarge)
		}
		folder := path.Dir(file)
		if entry.Type()&fs.ModeSymlink != 0 && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, entry.Name()) }) {
			return fs.ErrInvalid
		} else if !strings.EqualFold(entry.Name(), "skill.md") {
			return nil
		}
		content, err := g.Opener.ReadIn(whole.Files, file)
		own, isChosen := skillName(text.Decode(content)), false
		for _, name := range names {
			if strings.EqualFold(path.Base(name), own) || strings.EqualFold(path.Base(name), path.Base(folder)) {
				found[name], isChosen = true, true
			}
		}
		if isChosen {
			skill := &target.Opened{Subject: whole.Subject}
			skills, err = append(skills, skill), cmp.Or(err, g.narrow(skill, folder, ""))
		}
		return err
	})
	if err != nil || slices.ContainsFunc(names, func(name string) bool { return !found[name] }) {
		return []*target.Opened{whole}
	}
	return skills
}

func skillName(skill string) string {
	matter, _ := text.FrontMatter(skill)
	root, _, _ := document.ParseFrontMatter(fact.SnippetOf(skill[matter.Start:matter.End]))
	return strings.TrimSpace(root.Get("name").String())
}
