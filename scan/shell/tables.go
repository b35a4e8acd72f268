package shell

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/table"
)

//go:embed commands.txt
var commandsText string

type commandTables struct {
	roles, downloadOptions                                                                            map[string]string
	valued                                                                                            map[string][]string
	patterns                                                                                          map[string][]pattern
	openers, builders, addonBuilders, describers, checkers, packageEndings, buildScripts, rootFolders table.Set
	installers, inert, viewers, wrappable, verbs, naming, codeOptions, fileEndings                    table.Set
	shellSetup, registryVariables, searchPaths                                                        table.Set
	settingsFiles, publicRegistries                                                                   []string
	anchors                                                                                           []string
}

var tables = sync.OnceValue(func() *commandTables {
	t := table.Parse(commandsText)
	c := &commandTables{
		roles: t.Index("roles"), downloadOptions: t.Index("download-options"), valued: map[string][]string{},
		patterns: patternsOf(t, "misconduct", "writes", "registers", "uploads", "posts", "tokens", "reads", "acts-as"),
		openers:  t.Set("openers"), builders: t.Set("builders"), addonBuilders: t.Set("addon-builders"),
		describers: t.Set("describers"), checkers: t.Set("checkers"), packageEndings: t.Set("package-endings"), rootFolders: t.Set("root-folders"),
		buildScripts: t.Set("build-scripts"),
		inert:        t.Set("inert"), viewers: t.Set("viewers"), wrappable: t.Set("wrappable"), verbs: t.Set("also-verbs"),
		naming: t.Set("naming-verbs"), codeOptions: t.Set("code-options"), fileEndings: t.Set("file-endings"),
		installers: t.Set("other-installers"), shellSetup: t.Set("shell-setup"), registryVariables: t.Set("registry-variables"), searchPaths: t.Set("search-paths"),
		settingsFiles: t.Words("installer-settings"), publicRegistries: t.Words("public-registries"),
		anchors: slices.Concat(t.Words("anchors"), t.Phrases("anchor-phrases")),
	}
	for _, row := range t.Rows("valued") {
		c.valued[row[0]] = row[1:]
	}
	return c
})

// Literals lists the words that make a piece of text worth reading as commands.
func Literals() []string { return tables().anchors }

// A pattern is a row of a section: a result, a program, and words that must all be
// among its arguments. A bar separates alternatives.
type pattern struct {
	section, result string
	words           []string
}

// patternsOf indexes the rows by program. "*" holds those for any program.
func patternsOf(t table.Table, sections ...string) map[string][]pattern {
	byProgram := map[string][]pattern{}
	for _, section := range sections {
		for _, row := range t.Rows(section) {
			for program := range strings.SplitSeq(row[1], "|") {
				byProgram[program] = append(byProgram[program], pattern{section, row[0], row[2:]})
			}
		}
	}
	return byProgram
}

// patterns returns those that a command fits. A program such as mkfs.ext4 is listed by its stem.
func (c *command) patterns() (fitting []pattern) {
	stem, _, _ := strings.Cut(c.name, ".")
	for _, p := range tables().patterns[stem] {
		if !slices.ContainsFunc(p.words, func(wanted string) bool { return !c.hasArg(wanted) }) {
			fitting = append(fitting, p)
		}
	}
	for _, p := range tables().patterns["*"] { // every command comes here, so it takes plain text and no glob
		if slices.ContainsFunc(c.args, func(arg data) bool { return strings.Contains(arg.text, p.words[0]) }) {
			fitting = append(fitting, p)
		}
	}
	return fitting
}

func (c *command) hasArg(pattern string) bool {
	return slices.ContainsFunc(c.args, func(arg data) bool { return matches(pattern, strings.ToLower(arg.text)) })
}

// flatten hides slashes and backslashes from [path.Match], so that a "*" crosses them.
var flatten = strings.NewReplacer("/", "\x00", `\`, "\x00").Replace

// matches reports whether a word fits any of the globs that bars separate in pattern.
func matches(pattern, word string) bool {
	for alternative := range strings.SplitSeq(pattern, "|") {
		if !strings.ContainsAny(alternative, "*?") {
			if alternative == word {
				return true
			}
		} else if !strings.Contains(word, firstLiteral(alternative)) {
			continue
		} else if ok, _ := path.Match(flatten(alternative), flatten(word)); ok {
			return true
		}
	}
	return false
}

// firstLiteral returns the plain text near a glob's start, which any match must hold.
func firstLiteral(glob string) string {
	return strings.Trim(glob[:strings.IndexAny(glob[1:]+"*", "*?[")+1], "*?")
}
