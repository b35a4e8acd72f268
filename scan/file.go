package scan

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// A reading is what one file gives by itself.
type reading struct {
	manifest.Result
	file *fact.File
	hits *text.Hits
}

// Count weighs the hits too, of which so many take the room of one fact.
func (r *reading) Count() int {
	const hitsPerFact = 32
	count := r.Facts.Count()
	for _, offsets := range r.hits {
		count += len(offsets) / hitsPerFact
	}
	return count
}

func (c *collector) readFile(f *fact.File) *reading {
	r := &reading{Result: *manifest.Read(f), file: f, hits: prefilter().Scan(f.Text)}
	if f.Kind != fact.Text {
		return r
	}
	r.findSecrets()
	r.findDisguises()
	whole := f.Snippet()
	// AtImport stands for the top level of a file until it is known what runs it.
	topLevel := fact.Context{Trigger: fact.AtImport, Entry: f}
	finder := commandFinder{text: whole, hits: r.hits, declared: r.Code, deep: c.Deep, isSource: f.Language.IsSource()}
	switch {
	case f.Language.IsCommands():
		r.Code = append(r.Code, fact.Code{Snippet: whole, Language: f.Language, Context: topLevel})
	case f.Language == fact.Foreign:
		r.findObfuscation()
		r.Code = append(r.Code, finder.inLines(topLevel)...)
		r.Effects = guessEffects(fact.Code{Snippet: whole, Context: topLevel, Loose: true})
	case f.Language.IsSource():
		r.findObfuscation()
		r.Code = append(r.Code, finder.inLines(fact.Context{Trigger: fact.Mentioned, Entry: f})...)
	case isProse(f):
		r.findNamedFiles(c.index)
		blocks, step := text.Blocks(f.Text), fact.Context{Trigger: fact.Documented, Entry: f}
		r.Code = append(append(r.Code, finder.inProse(blocks, step)...), unfencedScripts(f, blocks, step)...)
	case r.Understood || f.IsTest() || isSourceMap(f):
		r.Code = append(r.Code, finder.inLines(fact.Context{Trigger: fact.Mentioned, Entry: f})...)
	default:
		r.Code = append(r.Code, finder.inData(fact.Context{Trigger: fact.Documented, Entry: f})...)
	}
	if f.Language == fact.PlainText && strings.HasSuffix(f.Name(), "file") { // a build tool's, such as a Rakefile
		r.Effects = guessEffects(fact.Code{Snippet: whole, Context: topLevel, Loose: true})
	}
	// A name does not say what loads a file, so what reads as code is read as code.
	if f.Language == fact.PlainText && len(r.hits[text.TopicSink]) > 0 && !f.IsDependency() {
		if language := sourceLanguageOf(f.Text); language != "" && (language != fact.Python || !strings.HasPrefix(f.Text, "//")) {
			r.Code = append(r.Code, fact.Code{Snippet: whole, Language: language, Context: topLevel})
		}
	}
	return r
}

// isSourceMap reports whether a file is a copy of the source that only a debugger reads.
func isSourceMap(f *fact.File) bool {
	return strings.HasSuffix(f.Name(), ".map") && strings.HasPrefix(f.Text, "{") && strings.Contains(f.Text, `"mappings"`)
}

const longestProse = 8 << 20

// isProse reports whether a file is read sentence by sentence. To bound the
// memory that this takes, a very long document is read as data is.
func isProse(f *fact.File) bool {
	const mostLines = 500_000
	return isDocument(f) && (len(f.Text) <= mostLines || len(f.Text) <= longestProse && strings.Count(f.Text, "\n") <= mostLines)
}

// isDocument reports whether a file is written for a reader, rather than a program.
func isDocument(f *fact.File) bool {
	return f.Language == fact.Markdown || f.Kind == fact.Text && f.Language == fact.PlainText && slices.Contains(plainEndings(), path.Ext(f.Name()))
}

// plainEndings takes in the clients' files of rules, such as .cursorrules, whose whole name is an ending.
var plainEndings = sync.OnceValue(func() []string { return append(clients.All().Words("rules"), "", ".txt", ".rst", ".adoc") })

func (r *reading) findSecrets() {
	for _, start := range r.hits[text.TopicSecret] {
		if kind, length := secret.At(r.file.Text[start:]); length > 0 {
			r.Secrets = append(r.Secrets, fact.Secret{
				At: r.file.Span(start, start+length), Kind: kind, PrivateKey: kind == "private key",
			})
		}
	}
}

// findDisguises looks for hidden text. Code has honest uses for most odd
// characters, in tables and patterns, so there only a message counts, and the
// overrides that make code read differently from how it runs.
func (r *reading) findDisguises() {
	f, inProse := r.file, isProse(r.file)
	for _, d := range text.Disguises(f.Text) {
		at := f.Span(d.Start, d.End)
		inCode := strings.Contains(d.Reveals, " ") || len(d.Reveals) > 32 || d.How == text.BidiControls && isShortLine(at)
		if inProse || inCode {
			r.Hidden = append(r.Hidden, fact.HiddenText{How: d.How, At: at, Reveals: d.Reveals})
		}
	}
}

func isShortLine(at fact.Span) bool {
	const longest = 200
	start, end := text.LineAround(at.File.Text, at.Start, longest)
	return end-start < longest
}
