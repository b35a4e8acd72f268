package installed

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// maxBytes is the most of a file that is searched for the names of others.
const maxBytes = 8 << 20

// pathsInSettings returns the paths that a key holds, in the files that match a pattern.
func (f *finder) pathsInSettings(key, pattern string) (paths []string) {
	key, condition, _ := strings.Cut(key, "?")
	onlyIf, equals, _ := strings.Cut(condition, "=")
	for _, l := range f.locationsOf(Item{}, pattern) {
		f.visit(l, l.base, l.pattern, func(file string, _ os.FileInfo) {
			root := f.settings(file)
			if onlyIf != "" && root.Get(onlyIf).String() != equals {
				return
			}
			for _, setting := range root.Select(key) {
				written := setting.Strings()
				for member := range setting.Members() {
					if member.Text == "true" {
						written = append(written, member.Key)
					}
				}
				for _, path := range written {
					paths = append(paths, f.pathsNamed(path, file)...)
				}
			}
		})
	}
	return paths
}

// pathsNamed returns what a setting's value may stand for. Clients differ on where a relative path starts.
func (f *finder) pathsNamed(written, file string) (paths []string) {
	if address, err := url.Parse(written); err == nil && address.Scheme == "file" {
		written = strings.TrimPrefix(address.Path, map[string]string{"windows": "/"}[f.System])
	} else if strings.HasPrefix(written, "https://") || strings.HasPrefix(written, "http://") {
		f.report(file, fmt.Errorf("it has a client load %s, which is not fetched", secret.Mask(written)))
		return nil
	}
	if written = f.withVariables(written); written == "" {
		return nil
	}
	starts := []string{""}
	if !filepath.IsAbs(written) {
		starts = append([]string{filepath.Dir(file)}, f.LookUp("@project")...)
	}
	for _, start := range starts {
		if !strings.Contains(written, "*") {
			paths = append(paths, filepath.Join(start, written))
			continue
		}
		base, glob := doublestar.SplitPattern(filepath.ToSlash(written))
		base = filepath.Join(start, base)
		matches, err := doublestar.Glob(os.DirFS(base), glob, doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
		if err != nil {
			f.report(base, err)
		}
		for _, match := range matches {
			paths = append(paths, filepath.Join(base, match))
		}
	}
	return paths
}

var variable = text.Lazy(`\$?\{(?:env:)?(\w+)\}|\$(\w+)|%(\w+)%`)

// withVariables fills in a path as a shell or a client would.
func (f *finder) withVariables(path string) string {
	return f.FromHome(variable().ReplaceAllStringFunc(path, func(reference string) string {
		name := strings.Join(variable().FindStringSubmatch(reference)[1:], "")
		return cmp.Or(client.Variable(name), f.getenv(name), reference)
	}))
}

// settings parses a file once. It is nil for one that is empty, or a problem.
func (f *finder) settings(file string) *document.Value {
	root, isParsed := f.parsed[file]
	if isParsed {
		return root
	}
	var err error
	if content := f.read(file); strings.TrimSpace(content) != "" {
		whole := fact.SnippetOf(content)
		if language := languageOf(file); language == fact.TOML || language == fact.YAML {
			root, err = document.Parse(language, whole)
		} else if root, err = document.Parse(fact.JSON, whole); err != nil {
			root, err = document.ParseJSON5(whole)
		}
	}
	// A config's own report says that it does not parse.
	if err != nil && !f.isListed(file) {
		f.report(file, errors.New(secret.Mask(err.Error())))
	}
	f.parsed[file] = root
	return root
}

// read returns the text of a file, or "" and reports why not.
func (f *finder) read(name string) string {
	data, err := smallfile.Read(name, maxBytes)
	if errors.Is(err, smallfile.ErrTooLarge) {
		data, err = nil, fmt.Errorf("it is over %d MiB, so the files that it names were not looked for", maxBytes>>20)
	}
	if err != nil {
		f.report(name, err)
	}
	return text.Decode(data)
}

func languageOf(file string) fact.Language {
	return walk.LanguageOfFile(strings.ToLower(filepath.Base(file)))
}

func isScript(file string) bool {
	head, _ := smallfile.Read(file, 2)
	return languageOf(file).IsCode() || string(head) == "#!"
}

// instructions is the alias of a text that a model is given as it is.
const instructions = "AGENTS.md"

// aliasOf gives a file a name by which the scan knows what it is, wherever a variable or a setting has put it.
func aliasOf(item Item) string {
	switch {
	case item.Kind == Config:
		return client.Alias(item.Path, client.Settings)
	case languageOf(item.Path) == fact.PlainText && !isScript(item.Path):
		return instructions
	}
	return filepath.Base(item.Path)
}
