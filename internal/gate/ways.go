package gate

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"strings"
	"testing/fstest"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
)

// wayParts judges those of a bundle's ways that its source has.
func (g *Gate) wayParts(ctx context.Context, in planner.Install, whole *target.Opened) (parts []part) {
	for _, way := range waysIn(whole.Files, in.Bundle.Ways, in.Bundle.IsShuffled) {
		opened := &target.Opened{Subject: whole.Subject}
		if err := g.narrow(opened, way, way); err != nil {
			return g.unfetched(ctx, in, err)
		}
		if config, isFile := opened.Files.(fstest.MapFS); isFile && manifest.IsClientConfig(way) {
			if err := g.addNamed(config, way, whole); err != nil {
				return g.unfetched(ctx, in, err)
			}
		}
		parts = append(parts, g.judgeBundle(ctx, in, opened))
	}
	if parts == nil {
		return []part{g.notePart(in, "the files that no client loads")}
	}
	return parts
}

var pathWord = text.Lazy(`[\w.@+-]+(?:/[\w.@+-]+)*`)

// addNamed adds to files those of a source that one of them names, and so on: a hook's script may lie anywhere.
func (g *Gate) addNamed(files fstest.MapFS, from string, source *target.Opened) error {
	const mostFiles = 200
	for _, word := range pathWord().FindAllString(text.Decode(files[from].Data), -1) {
		_, afterVariable, _ := strings.Cut(word, "/")
		for _, name := range []string{path.Clean(word), path.Clean(afterVariable), path.Join(path.Dir(from), word)} {
			if info, err := fs.Stat(source.Files, name); err != nil || info.IsDir() || files[name] != nil {
				continue
			} else if len(files) == mostFiles {
				return errors.New("a config in it leads to more than 200 files")
			}
			named := &target.Opened{Subject: source.Subject}
			if err := g.narrow(named, name, name); err != nil {
				return err
			}
			maps.Copy(files, named.Files.(fstest.MapFS))
			if err := g.addNamed(files, name, source); err != nil {
				return err
			}
		}
	}
	return nil
}

// waysIn lists the paths of a source that may end up as one of the ways. Letter case counts for nothing, as on macOS and
// Windows. In a source that is shuffled, as by --strip-components, a way may lie at any depth.
func waysIn(files fs.FS, ways []string, isShuffled bool) (found []string) {
	if ways == nil {
		return nil
	}
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		isWay, leadsOn := false, name == "."
		for _, way := range ways {
			own, way := strings.ToLower("/"+name), strings.ToLower("/"+way)
			isWay = isWay || own == way || isShuffled && strings.HasSuffix(own, way)
			leadsOn = leadsOn || strings.HasPrefix(way, own+"/")
		}
		// What stands in place of a folder on the way may be a link to one.
		if err != nil || isWay || leadsOn && !entry.IsDir() {
			found = append(found, name)
		} else if leadsOn || isShuffled {
			return nil
		}
		if entry != nil && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found
}
