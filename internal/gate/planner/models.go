package planner

import (
	"net/url"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	modelName  = text.Lazy(`^\w[\w.-]*(/\w[\w.-]*)?$`)
	commitHash = text.Lazy(`^[0-9a-f]{40}$`)
)

const notAModel = "the repository on the Hub is not a model"

// model adds a repository of the Hugging Face Hub.
func (s *step) model(name string, revision fact.Snippet, at fact.Span) {
	switch kind, _, _ := strings.Cut(name, "/"); {
	case fact.HasHole(name + revision.Text):
		s.unresolved(at, "the model is only known when the command runs")
	case kind == "datasets" || kind == "spaces":
		s.unresolved(at, notAModel)
	case !modelName().MatchString(name):
		s.unresolved(at, "a word is no name of a model")
	default:
		q := fact.Requirement{Use: fact.Installed, At: at, Ecosystem: fact.Model, Name: name, Version: revision.Text, Pinned: commitHash().MatchString(revision.Text)}
		s.add(Install{Requirement: q, VersionAt: revision.At, Indexes: s.indexes(s.firstVariable(listedFor("registry-variables", s.Tool)))})
	}
}

// hubPull reads "hf download" and "git clone".
func (s *step) hubPull() {
	if len(s.Operands) == 0 {
		return
	}
	var revision fact.Snippet
	if word, ok := s.Last("revision"); ok {
		revision = s.word(word)
	}
	switch kind, _ := s.Last("kind"); {
	case s.Tool == "git":
		if name, isOnHub := hubPath(s.Operands[0].Text); isOnHub {
			s.model(strings.TrimSuffix(name, ".git"), revision, s.word(s.Operands[0]).At)
		}
	case kind.Text != "" && kind.Text != "model":
		s.unresolved(s.at, notAModel)
	default:
		word := s.word(s.Operands[0])
		s.model(strings.TrimPrefix(word.Text, "hf://"), revision, word.At)
	}
}

// hubDownload reads a download of a repository's file. The Hub's pages and API install nothing.
func (s *step) hubDownload() {
	for i, arg := range s.call.Args {
		file, _ := hubPath(strings.TrimPrefix(arg, "--url="))
		parts := strings.Split(file, "/")
		if n := slices.IndexFunc(parts, func(part string) bool { return part == "resolve" || part == "raw" }); n > 0 && n+1 < len(parts) && parts[0] != "api" {
			revision, _ := url.PathUnescape(parts[n+1])
			s.model(strings.Join(parts[:n], "/"), fact.Snippet{Text: revision}, s.word(packages.Word{Text: arg, Index: i}).At)
		}
	}
}

var (
	hubCall      = text.Lazy(`\b(?:snapshot_download|hf_hub_download|from_pretrained)\(\s*(?:repo_id\s*=\s*)?["']([\w.-]+/[\w.-]+)["']([^)]*)`)
	hubCallValue = text.Lazy(`\b(revision|repo_type)\s*=\s*["']([^"']*)`)
)

// hubCalls reads the downloads that an inline Python program names.
func (s *step) hubCalls(program string) {
	for _, call := range hubCall().FindAllStringSubmatch(program, -1) {
		given := map[string]string{"repo_type": "model"}
		for _, m := range hubCallValue().FindAllStringSubmatch(call[2], -1) {
			given[m[1]] = m[2]
		}
		if given["repo_type"] != "model" {
			s.unresolved(s.at, notAModel)
		} else if !strings.HasPrefix(call[1], ".") && !s.exists(s.resolve(s.folder, call[1])) {
			s.model(call[1], fact.Snippet{Text: given["revision"]}, s.onlyPlace(call[1]))
		}
	}
}

var hubAddress = text.Lazy(`(?i)^(?:\w+://)?(?:[^/@]+@)?(?:(?:www\.)?huggingface|hf)\.co(?::443)?[:/]+([^?#]*)`)

// hubPath returns the path of an address on the Hub.
func hubPath(address string) (string, bool) {
	if strings.Contains(strings.ToLower(address), ".co") {
		if m := hubAddress().FindStringSubmatch(address); m != nil {
			return strings.TrimSuffix(m[1], "/"), true
		}
	}
	return "", false
}
