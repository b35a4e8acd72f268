package planner

import (
	"cmp"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
)

// container reads a command of docker or podman.
func (s *step) container() {
	switch {
	case s.Action == packages.Build:
		s.build()
	case len(s.Operands) == 0:
	case s.Action == packages.Pull:
		for _, word := range s.words(s.Operands) {
			s.addImage(word, fact.Installed)
		}
	case s.Action == packages.Launch:
		s.addImage(s.word(s.Operands[0]), fact.Launched)
		s.insideContainer()
	case s.Action == packages.Enter:
		s.insideContainer()
	}
}

func (s *step) addImage(word fact.Snippet, use fact.RequirementUse) {
	image := packages.Read(fact.Image, strings.TrimPrefix(word.Text, "docker://"))
	image.At, image.Use = word.At, use
	switch {
	case fact.HasHole(word.Text):
		s.unresolved(word.At, "the image is only known when the command runs")
	case image.Flaw != "":
		s.unresolved(word.At, image.Flaw)
	case !s.built[tagOf(image)]:
		in := Install{Requirement: image.Requirement}
		if in.Version = strings.TrimSuffix(in.Version+"@"+image.Digest, "@"); use == fact.Launched {
			in = s.served(in)
		}
		s.add(in)
	}
}

func tagOf(image packages.Spec) string { return image.Name + ":" + cmp.Or(image.Version, "latest") }

// insideContainer follows the command that a container is given. None of its files can be seen.
func (s *step) insideContainer() {
	outer, server := s.start, s.server
	s.start, s.server = "", nil
	defer func() { s.start, s.server = outer, server }()
	var entrypoint string
	for _, option := range s.Options {
		if option.Name == "--entrypoint" {
			entrypoint = option.Value.Text
		}
	}
	switch {
	case entrypoint != "":
		line := shell.Quote(append([]string{entrypoint}, textsOf(s.Operands[1:])...))
		s.run(shell.Script{Snippet: fact.Snippet{Text: line, At: s.at}, Language: fact.Shell})
	case len(s.Operands) > 1:
		s.call.Execute(s.Operands[1].Index)
	}
}

// build reads the Dockerfile of "docker build".
func (s *step) build() {
	if len(s.Operands) == 0 {
		return
	}
	given := s.Operands[len(s.Operands)-1].Text
	context := s.resolve(s.folder, given)
	f := s.fileToBuild(given, context)
	if f == nil {
		return
	}
	s.dockerfile(f.Snippet(), s.onDisk(context), s.buildArguments())
	// What the command has just built is not fetched.
	for _, tag := range s.Values("tag") {
		s.built[tagOf(packages.Read(fact.Image, tag.Text))] = true
	}
}

// fileToBuild returns the Dockerfile for a context, as given and as resolved, or nil if it cannot be had.
func (s *step) fileToBuild(given, context string) *fact.File {
	file := s.resolve(context, "Dockerfile")
	named, isNamed := s.Last("file")
	if other := s.resolve(context, "Containerfile"); isNamed {
		file = s.resolve(s.folder, named.Text)
	} else if s.exists(other) && (s.runner == "podman" || !s.exists(file)) {
		file = other
	}
	switch {
	case packages.IsRemote(given) || s.Has("context"):
		s.unresolved(s.at, "the build takes its files or images from elsewhere")
		return nil
	case (given == "-" || named.Text == "-") && s.call.Stdin != "" && !fact.IsUnknown(s.call.Stdin):
		return fact.NewRecord("standard input", s.call.Stdin, writtenSource, s.Now)
	}
	return s.need(file, "the Dockerfile", maxFileBytes)
}

func (s *step) buildArguments() map[string]string {
	arguments := map[string]string{}
	for _, argument := range s.Values("variable") {
		name, value, ok := strings.Cut(argument.Text, "=")
		if !ok {
			value = cmp.Or(s.variable(strings.ToUpper(name)).Text, string(fact.Hole(0)))
		}
		arguments[name] = value
	}
	return arguments
}
