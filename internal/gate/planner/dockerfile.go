package planner

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/dockerfile"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/walk"
)

// An image is a Dockerfile that is being read.
type image struct {
	// context is the folder of this machine that it copies from, or "".
	context string
	copies  []copied
	// stages holds each stage's working folder, by its name in lower case.
	stages map[string]string
	stage  string
}

// copied is a pattern in the context, and where it is put in the image.
type copied struct{ from, to string }

// source returns the file of the context that lies at a path in the image, or "".
func (im *image) source(file string) string {
	for _, c := range slices.Backward(im.copies) {
		from := path.Join(im.context, path.Clean("/"+c.from))
		inside, isInside := strings.CutPrefix(file+"/", strings.TrimSuffix(c.to, "/")+"/")
		if im.context == "" || !isInside {
			continue
		}
		if found := path.Join(from, inside); isThere(found) {
			return found
		}
		if ok, _ := path.Match(path.Base(from), strings.TrimSuffix(inside, "/")); ok {
			if info, err := os.Stat(path.Join(path.Dir(from), inside)); err == nil && !info.IsDir() {
				return path.Join(path.Dir(from), inside)
			}
		}
	}
	return ""
}

func isDockerfile(f *fact.File) bool {
	stem, _, _ := strings.Cut(strings.ReplaceAll(f.Name(), "-", "."), ".")
	return walk.LanguageOfFile(f.Name()) == fact.Dockerfile || stem == "dockerfile" || stem == "containerfile" || opensAsDockerfile(f.Text)
}

// opensAsDockerfile reports whether a text's first instruction, after any ARG, is FROM.
func opensAsDockerfile(s string) bool {
	for in := range dockerfile.Open(fact.SnippetOf(s)).Instructions() {
		if in.Keyword != "ARG" {
			return in.Keyword == "FROM" && in.Args.Text != "" && !slices.Contains(in.Operands(), "import")
		}
	}
	return false
}

// dockerfile follows a Dockerfile, whose files come from the folder context.
func (s *step) dockerfile(file fact.Snippet, context string, arguments map[string]string) {
	if s.image != nil {
		s.unresolved(s.at, "an image is built inside the build of another")
		return
	}
	outer, server, provided := s.disk, s.server, s.provided
	s.image, s.written = &image{context: context, stages: map[string]string{}}, map[string]string{}
	s.start, s.server, s.provided = "/", nil, map[string]bool{}
	s.run(shell.Script{Snippet: file, Language: fact.Dockerfile, Env: arguments})
	s.noteWrites(s.call.Effects())
	outer.seenEffects = s.seenEffects
	s.disk, s.server, s.provided = outer, server, provided
}

// instruction reads a line that names an image or moves files.
func (s *step) instruction() {
	s.runner = "docker"
	var operands []packages.Word
	fromContext := true
	for i, arg := range s.call.Args {
		switch option, value, _ := strings.Cut(arg, "="); {
		case option == "--from":
			fromContext = false
			s.baseImage(packages.Word{Text: value, Index: i})
		case option == "--mount":
			s.mount(assignments(strings.Split(value, ",")))
		case !strings.HasPrefix(arg, "--"):
			operands = append(operands, packages.Word{Text: arg, Index: i})
		}
	}
	switch last := len(operands) - 1; {
	case last < 0:
	case s.call.Name == "FROM":
		s.baseImage(operands[0])
		s.start = cmp.Or(s.image.stages[strings.ToLower(operands[0].Text)], "/")
		s.image.stage = strings.ToLower(operands[last].Text)
		if last == 0 {
			s.image.stage = ""
		}
		s.image.stages[s.image.stage] = s.start
	case s.call.Name == "WORKDIR":
		s.start = cmp.Or(s.resolve(s.start, operands[0].Text), "/unknown")
		s.image.stages[s.image.stage] = s.start
	case fromContext:
		for _, from := range operands[:last] {
			s.copyIn(from.Text, operands[last].Text)
		}
	}
}

func (s *step) mount(options map[string]string) {
	if from := options["from"]; from != "" {
		s.baseImage(packages.Word{Text: from, Index: len(s.call.Args)})
	} else if cmp.Or(options["type"], "bind") == "bind" {
		s.copyIn(cmp.Or(options["source"], options["src"]), cmp.Or(options["target"], options["dst"], options["destination"]))
	}
}

func (s *step) copyIn(from, to string) {
	const mostCopies = 256
	if len(s.image.copies) >= mostCopies {
		s.unresolved(s.Input.Whole(), "an image copies in more than 256 files or folders")
	} else if to = s.resolve(s.start, to); to != "" {
		s.image.copies = append(s.image.copies, copied{from, to})
	}
}

// baseImage adds an image, unless it is empty or an earlier stage.
func (s *step) baseImage(word packages.Word) {
	_, isStage := s.image.stages[strings.ToLower(word.Text)]
	if _, err := strconv.Atoi(word.Text); err != nil && (!isStage || word.Text == "") && word.Text != "scratch" {
		s.addImage(s.word(word), fact.Installed)
	}
}
