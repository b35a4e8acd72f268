package scan

import (
	"slices"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/source"
	"github.com/vetgate/vetgate/scan/text"
)

// readCode reads the code that has been found so far, and the code found inside
// that, layer by layer: a payload may be wrapped many times.
func (c *collector) readCode() {
	for layer := 1; len(c.Code) > 0; layer++ {
		pending := c.admit(c.Code)
		c.Code = nil
		pending = slices.DeleteFunc(pending, func(code fact.Code) bool { return c.Exceeds(mostLayers, layer, code.At) })
		for _, facts := range readWithinBudget(c, pending, func(code fact.Code) *fact.Facts {
			return guarded(code.At, func() *fact.Facts { return c.analyze(code) })
		}) {
			c.Add(facts)
		}
	}
}

// mostPerFile is as many pieces of code as the longest manual has, several times over.
const mostPerFile = 20_000

var (
	mostPieces = fact.NewLimit(mostPerFile, "it holds more than 20,000 commands")
	mostLayers = fact.NewLimit(12, "its code is wrapped in too many layers to be followed")
)

// admit keeps so many pieces of code from each file.
func (c *collector) admit(pieces []fact.Code) []fact.Code {
	counts := map[*fact.File]int{}
	return slices.DeleteFunc(pieces, func(code fact.Code) bool {
		counts[code.At.File]++
		return c.Exceeds(mostPieces, counts[code.At.File], code.At)
	})
}

// readDisguisedCode reads a file in the language of whatever runs it, where its
// name says otherwise, as in "sh notes.txt" or "python run.sh".
func (c *collector) readDisguisedCode() {
	type reading struct {
		file *fact.File
		as   fact.Language
	}
	done := map[reading]bool{}
	// What is read may run a further such file.
	for i := 0; i < len(c.References); i++ { //nolint:intrange // the list grows
		r := c.References[i]
		if !r.Runs || r.As == "" || r.Context.Trigger == fact.Mentioned {
			continue
		}
		f := c.index.Resolve(r.From.File, r.Path)
		if f == nil || f.Kind != fact.Text || f.Language == r.As || f.Language.IsScript() && r.As.IsScript() || f.Language == fact.JSON && r.As.IsScript() || done[reading{f, r.As}] {
			continue
		}
		done[reading{f, r.As}] = true
		c.Code = append(c.Code, fact.Code{Snippet: f.Snippet(), Language: r.As, Context: fact.Context{Trigger: fact.AtImport, Entry: f}})
		c.readCode()
	}
}

func (c *collector) analyze(code fact.Code) *fact.Facts {
	switch {
	case code.Language.IsCommands():
		return &shell.Analyze(code).Facts
	case code.Language.IsSource():
		return source.Analyze([]source.Unit{{Code: code, Hits: prefilter().Scan(code.Text), Embedded: true}}, c.index, true)
	case code.Language == fact.Foreign, code.Language == fact.PlainText:
		return analyzeForeign(code)
	}
	return manifest.ReadExample(code)
}

// analyzeForeign gives the text rules to a setting's value, or to a one-liner in Perl, Ruby, PHP or the like.
func analyzeForeign(code fact.Code) *fact.Facts {
	return &fact.Facts{Code: commandFinder{text: code.Snippet, hits: prefilter().Scan(code.Text)}.inLines(code.Context), Effects: guessEffects(code)}
}

var (
	wholeEnvironment = text.Lazy(`ENV\.(to_h|to_a|map|each|inspect)|%ENV|env::vars(_os)?\(|getenv\(\)|\(\$_ENV\)|GetEnvironmentVariables\(|Sys\.getenv\(\)`)
	evaluatesFetch   = text.Lazy(`\b(eval|instance_eval|loadstring)\b[ (]+[\w:.]*(get|open|fetch|download)\w*[ (]`)
)

// guessEffects goes by what a short program in a language that we do not parse must
// name: a socket and a shell, or a stranger's address near the environment or an eval.
func guessEffects(code fact.Code) (effects []fact.Effect) {
	const near = 1000
	if (!code.Loose || len(code.Text) < near) && text.ContainsAny(code.Text, "socket(", "Socket", "fsockopen") && text.ContainsAny(code.Text, "/bin/sh", "/bin/bash", "sh -i") {
		return []fact.Effect{{Kind: fact.Run, At: code.At, Context: code.Context, Object: "sh", Inputs: []*fact.Origin{{Kind: fact.Peer, At: code.At}}}}
	}
	if !text.ContainsAny(code.Text, "ENV", "env", "Environment", "eval", "loadstring") {
		return nil
	}
	code.Context.Guessed = true
	done := 0
	for _, url := range text.URLs(code.Text) {
		if party := fingerprints.PartyAt(url.Of(code.Text)); party != fingerprints.Unknown && party != fingerprints.Rentable {
			continue
		}
		start, end := max(url.Start-near, done), min(url.End+near, len(code.Text))
		e := fact.Effect{At: code.Locate(url.Start, url.End), Context: code.Context}
		switch done = end; {
		case wholeEnvironment().MatchString(code.Text[start:end]):
			e.Kind, e.Object, e.Inputs = fact.Send, url.Of(code.Text), []*fact.Origin{{Kind: fact.Environment, At: e.At}}
		case evaluatesFetch().MatchString(code.Text[start:end]):
			e.Kind, e.Inputs = fact.Evaluate, []*fact.Origin{{Kind: fact.Download, At: e.At, Detail: url.Of(code.Text)}}
		default:
			continue
		}
		effects = append(effects, e)
	}
	return effects
}
