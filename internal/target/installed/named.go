package installed

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// followNames adds what a client loads because the item at an index names it.
func (f *finder) followNames(i int) {
	switch item := f.items[i]; {
	case item.Text != "":
	case item.Kind == Config:
		f.followConfig(item)
	case item.Kind == Commands && item.Alias != "":
		f.followImports(item.Client, item.Path)
	case item.Kind == Commands:
		hidden := f.followFolder(item)
		f.items[i].Hidden = hidden
	}
}

// followConfig adds the instructions that a config holds, and the scripts that its hooks and helpers run.
func (f *finder) followConfig(config Item) {
	root := f.settings(config.Path)
	f.followIncludes(config, config.Path, root, "", "")
	for _, key := range clients.All().Words("prompts") {
		var texts []string
		for _, setting := range root.Select(key) {
			texts = append(texts, setting.Strings()...)
		}
		if joined := strings.Join(texts, "\n\n"); strings.TrimSpace(joined) != "" {
			f.items = append(f.items, Item{Client: config.Client, Kind: Commands, Path: config.Path + "#" + key, Alias: instructions, Text: joined})
		}
	}
	for _, key := range append(clients.All().Words("scripts"), clients.All().Words("runs")...) {
		for _, setting := range root.Select(key) {
			setting.Walk(func(v *document.Value) { f.addScripts(config, v.Text, isScript) })
		}
	}
	// A server's code is a target of its own, but a shell script is only more of its command line.
	for _, key := range clients.All().Words("servers") {
		for _, entry := range root.Select(key + ".*") {
			for _, word := range append(entry.Get("command").Strings(), entry.Get("args").Strings()...) {
				f.addScripts(config, word, func(file string) bool { return languageOf(file) == fact.Shell })
			}
		}
	}
}

// followIncludes adds each file that stands for a part of a config, inside the keys that lead to that part.
func (f *finder) followIncludes(config Item, file string, v *document.Value, before, after string) {
	for member := range v.Each() {
		switch {
		case v.Is(document.List):
			f.followIncludes(config, file, member, before+"[", "]"+after)
		case member.Key != "$include":
			f.followIncludes(config, file, member, before+"{"+strconv.Quote(member.Key)+": ", "}"+after)
		default:
			for _, name := range member.Strings() {
				part := filepath.Join(filepath.Dir(file), name) // the scan reports one from elsewhere as unread
				if _, ok := f.stat(part); ok && !f.isListed(part) {
					root := f.settings(part)
					resolved, _ := f.resolve(part)
					f.listed[resolved] = true
					f.items = append(f.items, Item{Client: config.Client, Kind: Config, Path: part, Alias: config.Alias, Text: before + f.read(part) + "\n" + after})
					f.followIncludes(config, part, root, before, after)
				}
			}
		}
	}
}

var commandWord = text.Lazy(`(?:"[^"]*"|'[^']*'|[^\s;&|<>()"'])+`)

// addScripts takes each word of a command for a path, which may start at a folder that an earlier word names, as after cd.
func (f *finder) addScripts(config Item, command string, isWanted func(file string) bool) {
	const mostFolders = 16
	var folders []string
	for _, word := range append(commandWord().FindAllString(command, -1), command) {
		if word = strings.NewReplacer(`"`, "", "'", "").Replace(word); strings.Contains(word, "://") || strings.Contains(word, "*") {
			continue
		}
		files := f.pathsNamed(word, config.Path)
		for _, folder := range folders {
			files = append(files, filepath.Join(folder, word))
		}
		for _, file := range files {
			if realpath.IsFolder(file) {
				folders = append(folders[max(len(folders)-mostFolders, 0):], file)
			} else if isWanted(file) {
				f.addNamed(Item{Client: config.Client, Kind: Commands, Path: file})
			}
		}
	}
}

// imported matches the ways in which one instructions file takes in another, or points to one by its full path.
var imported = text.Lazy("(?:^|\\s)@((?:\\\\ |[^\\s`])+)|#\\[\\[file:([^\\]]+)\\]\\]|(?:^|[\\s`(\"'])(~?/[^\\s`)\"']+\\.(?:md|txt))\\b")

func (f *finder) followImports(client, file string) {
	if language := languageOf(file); language != fact.Markdown && language != fact.PlainText {
		return
	}
	resolved, _ := f.resolve(file)
	for _, m := range imported().FindAllStringSubmatch(f.read(file), -1) {
		name := f.FromHome(strings.TrimRight(strings.ReplaceAll(m[1]+m[2]+m[3], `\ `, " "), ".,;:)"))
		paths := []string{name}
		if !filepath.IsAbs(name) {
			paths = []string{filepath.Join(filepath.Dir(file), name), filepath.Join(filepath.Dir(resolved), name)}
		}
		for _, path := range paths {
			f.addNamed(Item{Client: client, Kind: Commands, Path: path, Alias: instructions})
		}
	}
}

// addNamed adds a word that may be no path at all, if it is an ordinary file that no item holds.
func (f *finder) addNamed(item Item) {
	if info, err := os.Stat(item.Path); os.IsPermission(err) {
		f.report(item.Path, err)
	} else if err == nil && info.Mode().IsRegular() && !f.isListed(item.Path) {
		f.add(item, info)
	}
}

// followFolder makes an item of what each link in a folder leads to, as a client
// follows links and a scan does not. It returns the links that it has dealt with.
func (f *finder) followFolder(folder Item) (links []string) {
	count := 0
	// The folder's own report says what could not be listed, or lies past a cap.
	_ = fs.WalkDir(os.DirFS(folder.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(folder.Path, name)
		switch count++; {
		case count > maxFolders:
			f.report(folder.Path, errTooManyFolders)
			return fs.SkipAll
		case err == nil && entry.Type()&fs.ModeSymlink != 0:
			if info, ok := f.stat(file); ok && !f.isListed(file) {
				f.add(Item{Client: folder.Client, Kind: Commands, Path: file}, info)
			}
			links = append(links, name)
		case err == nil && entry.Type().IsRegular() && languageOf(name) == fact.Markdown:
			f.followImports(folder.Client, file)
		}
		return nil
	})
	return links
}
