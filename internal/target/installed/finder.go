package installed

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/format/document"
)

// maxFolders caps the search of one location, in which a link may lead to a whole disk.
const maxFolders = 100_000

var errTooManyFolders = fmt.Errorf("it holds over %d entries, and the rest were not searched", maxFolders)

// A folder that holds one of these names, in any case, is a skill. With only idle files, it has nothing to load.
var (
	skillFiles = []string{"skill.md", "skills.md"}
	idleFiles  = []string{".gemini-extension-install.json", ".env", ".ds_store"}
)

// pluginFiles are the names that make a folder a plugin: its manifest, or the folder that holds that.
var pluginFiles = sync.OnceValue(func() []string {
	names := []string{"plugin.json"}
	for _, glob := range clients.All().Words("manifests") {
		names = append(names, strings.Split(glob, "/")[1])
	}
	return names
})

// A finder searches the machine of one user.
type finder struct {
	*client.Machine
	getenv func(string) string

	items    []Item
	problems []error
	// listed and searched hold resolved paths; reported holds messages.
	listed, searched, reported map[string]bool
	parsed                     map[string]*document.Value
	// isResolved spares a look at each folder above a skill's, as the hook searches at every session's start.
	isResolved map[string]bool
}

func newFinder(goos string, getenv func(string) string, workingFolder string) *finder {
	f := &finder{
		Machine: client.NewMachine(getenv, projectFolders(workingFolder)...), getenv: getenv, isResolved: map[string]bool{},
		listed: map[string]bool{}, searched: map[string]bool{}, reported: map[string]bool{}, parsed: map[string]*document.Value{},
	}
	f.System, f.Setting = goos, f.pathsInSettings
	return f
}

// searchClient adds what one client loads.
func (f *finder) searchClient(record clients.Record) {
	config := Item{Client: record.Name, Kind: Config, Alias: record.Value("alias")}
	for _, item := range []Item{config, {Client: record.Name, Kind: Skill}, {Client: record.Name, Kind: Plugin}, {Client: record.Name, Kind: Commands}} {
		for _, pattern := range record.Lines(item.Kind) {
			for _, l := range f.locationsOf(item, pattern) {
				f.search(l)
			}
		}
	}
	for _, variable := range record.Words("inline") {
		if config.Path, config.Text = "$"+variable, f.getenv(variable); config.Text != "" {
			f.items = append(f.items, config)
		}
	}
}

// search adds what a location holds.
func (f *finder) search(l location) {
	f.visit(l, l.base, l.pattern, func(at string, info fs.FileInfo) {
		item := l.item
		item.Path = at
		switch {
		case item.Kind == Config && info.IsDir():
			f.report(at, smallfile.ErrNotOrdinary)
		case item.Kind == Skill && info.IsDir():
			f.findSkills(item.Client, at)
		case info.IsDir():
			isIdle := func(entry fs.DirEntry) bool { return slices.Contains(idleFiles, strings.ToLower(entry.Name())) }
			if len(slices.DeleteFunc(f.list(at), isIdle)) > 0 {
				f.add(item, info)
			}
		case item.Kind == Config || item.Kind == Commands:
			f.add(item, info)
		case item.Kind == Skill && slices.Contains(skillFiles, strings.ToLower(info.Name())):
			f.findSkills(item.Client, filepath.Dir(at))
		}
	})
}

// visit follows the rest of a location's pattern from at. Unlike
// filepath.Glob, it reports the folders that it cannot list.
func (f *finder) visit(l location, at string, pattern []string, found func(string, fs.FileInfo)) {
	info, ok := f.stat(at)
	switch {
	case !ok:
	case len(pattern) == 0:
		found(at, info)
	case !info.IsDir():
	case !strings.Contains(pattern[0], "*"):
		f.visit(l, filepath.Join(at, pattern[0]), pattern[1:], found)
	default:
		entries := f.list(at)
		// A plugin that lies higher than expected must not be vetted in pieces.
		if l.item.Kind == Plugin && holds(entries, pluginFiles()) {
			found(at, info)
			return
		}
		for _, entry := range entries {
			if matched, _ := path.Match(pattern[0], entry.Name()); matched {
				f.visit(l, filepath.Join(at, entry.Name()), pattern[1:], found)
			}
		}
	}
}

// findSkills goes level by level, and stops at each skill's own folder.
func (f *finder) findSkills(client, root string) {
	for queue, count := []string{root}, 0; len(queue) > 0; queue, count = queue[1:], count+1 {
		if count == maxFolders {
			f.report(root, errTooManyFolders)
			return
		}
		dir, ok := f.resolve(queue[0])
		if !ok || f.searched[dir] {
			continue
		}
		f.searched[dir] = true
		entries := f.list(dir)
		kind := kindOf(entries)
		if info, ok := f.stat(dir); ok && kind != "" {
			f.add(Item{Client: client, Kind: kind, Path: dir}, info)
		}
		// A stray SKILL.md at the top does not stand for the skills beside it.
		if kind == "" || count == 0 {
			queue = append(queue, f.subfolders(dir, entries)...)
		}
	}
}

func kindOf(entries []fs.DirEntry) string {
	switch {
	case holds(entries, pluginFiles()):
		return Plugin
	case holds(entries, skillFiles):
		return Skill
	}
	return ""
}

func holds(entries []fs.DirEntry, names []string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(names, strings.ToLower(entry.Name())) })
}

func (f *finder) subfolders(dir string, entries []fs.DirEntry) []string {
	var folders []string
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		name := filepath.Join(dir, entry.Name())
		if f.isResolved[name] = entry.IsDir(); entry.IsDir() {
			folders = append(folders, name)
		} else if info, ok := f.stat(name); ok && info.IsDir() {
			folders = append(folders, name)
		}
	}
	return folders
}

func (f *finder) add(item Item, info fs.FileInfo) {
	resolved, ok := f.resolve(item.Path)
	if !ok || f.listed[resolved] {
		return
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		f.report(item.Path, smallfile.ErrNotOrdinary)
		return
	}
	f.listed[resolved] = true
	file, err := os.Open(resolved)
	if err != nil {
		f.report(item.Path, err)
		return
	}
	file.Close()
	if info.IsDir() {
		item.Path = resolved
	} else {
		item.Alias = cmp.Or(item.Alias, aliasOf(item))
	}
	f.items = append(f.items, item)
}

// isListed reports whether a path leads to an item, or into one.
func (f *finder) isListed(name string) bool {
	at, err := filepath.EvalSymlinks(name)
	for ; err == nil && at != filepath.Dir(at); at = filepath.Dir(at) {
		if f.listed[at] {
			return true
		}
	}
	return false
}

// stat passes in silence only over what is simply absent.
func (f *finder) stat(name string) (fs.FileInfo, bool) {
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		if destination, err := os.Readlink(name); err == nil {
			f.report(name, fmt.Errorf("a dead link to %q: %w", destination, fs.ErrNotExist))
		}
	} else if err != nil {
		f.report(name, err)
	}
	return info, err == nil
}

func (f *finder) resolve(name string) (string, bool) {
	if f.isResolved[name] {
		return name, true
	}
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		f.report(name, err)
	}
	return resolved, err == nil
}

func (f *finder) list(dir string) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.report(dir, err)
	}
	return entries
}

// report records a problem once, however many clients share the location.
func (f *finder) report(name string, err error) {
	problem := fmt.Errorf("reading %q: %w", name, smallfile.Cause(err))
	if !f.reported[problem.Error()] {
		f.reported[problem.Error()] = true
		f.problems = append(f.problems, problem)
	}
}
