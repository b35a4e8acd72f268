package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// inputs are what a run reads, and so what its report may not replace.
type inputs struct {
	// paths are files, which need not exist yet, and folders.
	paths []string
	// text is a command line. Its words, and those of the files, may name more.
	text string
}

// settingsNames match the files that installers and servers read unasked, wherever they lie.
const settingsNames = "{.*rc,.*rc.*,.env,.env.*,*.env,*.lock,*-lock.{json,yaml},npm-shrinkwrap.json,*.toml,*.ini,*.conf,*.cfg}"

// include reports whether a report written to output would take the place of
// an input. An earlier report that only lies among the inputs is not one.
func (in inputs) include(output string) bool {
	if output == "" || output == "-" || isDevice(output) {
		return false
	}
	if in.list(output) {
		return true
	}
	if isSpare(output) {
		return false
	}
	// A link is replaced itself, and is taken for the file behind it.
	return slices.ContainsFunc([]string{placeOf(output), realpath.Of(output)}, func(file string) bool {
		return isSettings(file) || in.name(file) || in.enclose(file)
	})
}

// list reports whether a file is itself one of the paths.
func (in inputs) list(file string) bool {
	return slices.ContainsFunc(in.paths, func(path string) bool { return path != "" && isSamePlace(file, path) })
}

// name looks for a file's name among the words of the text, and of each input that is a file.
func (in inputs) name(file string) bool {
	const mostBytes = 8 << 20
	isIn := func(s string) bool {
		words := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`/\\=:,;&|<>(){}[]", r) })
		return slices.Contains(words, filepath.Base(file))
	}
	return isIn(in.text) || slices.ContainsFunc(in.paths, func(path string) bool {
		data, _ := smallfile.Read(path, mostBytes)
		return isIn(text.Decode(data))
	})
}

// enclose reports whether a file lies in an input, or where a link in one leads.
func (in inputs) enclose(file string) (found bool) {
	holdsFile := func(path string) bool {
		return slices.ContainsFunc(realpath.Upwards(file), func(dir string) bool { return realpath.IsSameFile(dir, path) })
	}
	return slices.ContainsFunc(in.paths, func(path string) bool {
		if found = holdsFile(path); !found && path != "" {
			_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
				found = found || err == nil && entry.Type()&fs.ModeSymlink != 0 && holdsFile(filepath.Join(path, name))
				return nil
			})
		}
		return found
	})
}

func isSettings(file string) bool {
	return manifest.IsManifest(&fact.File{Path: strings.TrimPrefix(filepath.ToSlash(file), "/")}) ||
		doublestar.MatchUnvalidated(settingsNames, strings.ToLower(filepath.Base(file)))
}

// isSpare reports whether nothing is lost with a file: it is absent, an earlier report, or empty and no program.
func isSpare(file string) bool {
	if _, err := os.Stat(file); err != nil {
		return true
	}
	head, err := smallfile.Read(file, 4<<10)
	return reporters.IsReport(head) || err == nil && len(head) == 0 && !walk.LanguageOfFile(strings.ToLower(filepath.Base(file))).IsCode()
}

func isSamePlace(a, b string) bool { return realpath.IsSameFile(a, b) || placeOf(a) == placeOf(b) }

// placeOf resolves the links that lead to a file's folder. The file need not exist.
func placeOf(file string) string {
	dir, name := filepath.Split(file)
	return filepath.Join(realpath.Of(dir), name)
}
