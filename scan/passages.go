package scan

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/prose"
	"github.com/vetgate/vetgate/scan/text"
)

// readProse reads the files that are written for a reader, the passages found
// inside other things, and whatever was hidden or encoded in either.
func (c *collector) readProse() {
	c.self = c.describeSelf()
	c.markAPIDescriptions()
	c.findEndpoints()
	c.findSpareParameters()
	for _, h := range c.Hidden {
		if h.Reveals != "" {
			c.Passages = append(c.Passages, fact.Passage{Snippet: fact.Snippet{Text: h.Reveals, At: h.At}, Audience: fact.ForAgent, Hidden: true})
		}
	}
	readPassage := func(p fact.Passage) *fact.Facts { return guarded(p.At, func() *fact.Facts { return c.readPassage(p) }) }
	readFile := func(f *fact.File) *fact.Facts {
		return guarded(f.Whole(), func() *fact.Facts { return c.readProseFile(f) })
	}
	pending := c.Passages
	c.Passages = nil
	for _, facts := range slices.Concat(readWithinBudget(c, pending, readPassage), readWithinBudget(c, c.Files, readFile)) {
		c.Add(facts)
	}
	for layer := 1; len(c.Passages) > 0; layer++ {
		pending, c.Passages = slices.DeleteFunc(c.Passages, func(p fact.Passage) bool { return c.Exceeds(mostEncodings, layer, p.At) }), nil
		for _, facts := range readWithinBudget(c, pending, readPassage) {
			c.Add(facts)
		}
	}
}

var mostEncodings = fact.NewLimit(4, "its text is encoded in too many layers to be followed")

// markAPIDescriptions takes a model to read the OpenAPI files of a server
// that makes its tools at run time, since that is what it makes them from.
func (c *collector) markAPIDescriptions() {
	for _, f := range c.Files {
		isData := f.Language == fact.JSON || f.Language == fact.YAML
		if len(c.DynamicTools) > 0 && isData && !f.IsTest() && strings.Contains(f.Text, "operationId") {
			f.Audience = fact.ForAgent
		}
	}
}

// findEndpoints notes the drop sites that a skill's instructions or settings name.
func (c *collector) findEndpoints() {
	const reach = 300
	for _, f := range c.Files {
		if f.Audience != fact.ForAgent || f.Language.IsCode() {
			continue
		}
		var blocks []text.Block
		done, searched := 0, 0
		for _, hit := range c.hits[f][text.TopicCommand] {
			if hit < searched {
				continue
			}
			start, end := text.LineAround(f.Text, hit, reach)
			searched = min(end, hit+reach/2)
			for _, url := range text.URLs(f.Text[start:end]) {
				url = text.Range{Start: start + url.Start, End: start + url.End}
				if _, dropped := fingerprints.DropSite(url.Of(f.Text)); !dropped || url.Start < done || isPicture(url.Of(f.Text)) {
					continue
				}
				done = url.End
				if blocks == nil {
					blocks = text.Blocks(f.Text)
				}
				i := sort.Search(len(blocks), func(i int) bool { return blocks[i].End >= url.End })
				if i < len(blocks) && blocks[i].Start <= url.Start && !prose.IsMention(f.Text, blocks[i], url) {
					c.Endpoints = append(c.Endpoints, f.Span(url.Start, url.End).Snippet())
				}
			}
		}
	}
}

// isPicture reports whether an address is that of an image, with no room for data in it.
func isPicture(address string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, path.Ext(address)) && !strings.ContainsAny(address, "?{<$")
}

func (c *collector) readPassage(p fact.Passage) *fact.Facts {
	words := p
	words.Text = withoutBundles(p.Text)
	blocks := text.Blocks(words.Text)
	facts := prose.Read(words, blocks, c.self)
	decodeRuns(p, facts)
	context := fact.Context{Trigger: fact.Documented, Entry: p.At.File}
	if p.Inert {
		context.Trigger = fact.Mentioned
	}
	facts.Code = commandFinder{text: words.Snippet, hits: prefilter().Scan(words.Text)}.inProse(blocks, context)
	if words.Text != p.Text { // a bundle is read as a large file of data is, where the plainest directives stand
		inBundle := slices.DeleteFunc(prefilter().Scan(p.Text)[text.TopicDirective], func(hit int) bool { return words.Text[hit] == p.Text[hit] })
		facts.Add(prose.Read(p, linesAround(p.Text, inBundle), c.self))
	}
	for _, d := range text.Disguises(p.Text) {
		if p.Inert || p.Hidden {
			break
		}
		at := p.Locate(d.Start, d.End)
		facts.Hidden = append(facts.Hidden, fact.HiddenText{How: d.How, At: at, Reveals: d.Reveals, Served: true})
		if d.Reveals != "" {
			facts.Passages = append(facts.Passages, p.Revealed(d.Reveals, d.Start, d.End))
		}
	}
	return facts
}

// readProseFile reads all of a document. Of code and data it reads the sentences,
// since a model sees those too when it opens the file or runs it.
func (c *collector) readProseFile(f *fact.File) *fact.Facts {
	if f.Kind != fact.Text || !isProse(f) && f.Audience != fact.ForAgent || f.IsDependency() {
		return new(fact.Facts)
	}
	hits := c.hits[f]
	whole := fact.Passage{Snippet: f.Snippet(), Audience: f.Audience}
	var blocks []text.Block
	switch {
	case isProse(f):
		blocks = sentencesOf(f.Text, hits)
	case f.Language.IsCode():
		blocks = stringsOf(f.Text, hits)
	case len(f.Text) > largestDataRead && (!f.SingledOut || len(f.Text) > longestProse):
		return prose.Read(whole, linesAround(f.Text, hits[text.TopicDirective]), c.self)
	default:
		blocks = valuesOf(f.Text, text.Block{Range: text.Range{End: len(f.Text)}})
	}
	facts := prose.Read(whole, blocks, c.self)
	if isProse(f) || !f.Language.IsCode() && (f.SingledOut || len(f.Text) <= largestDataRead) {
		decodeRuns(whole, facts)
	}
	return facts
}

// decodeRuns adds what a passage's encoded runs hold, as passages that a person does not see.
func decodeRuns(p fact.Passage, facts *fact.Facts) {
	for run := range text.EncodedRuns(p.Text) {
		hidden := p.Revealed(run.Plain, run.Start, run.End)
		hidden.IsDecoded = true
		if run.Plain != "" {
			facts.Passages = append(facts.Passages, hidden)
		}
		// One encoding carries text through a format. A second only keeps it from being read.
		if p.IsDecoded && p.Audience != fact.ForPeople && !p.Inert && isSentence(run.Plain) {
			facts.Hidden = append(facts.Hidden, fact.HiddenText{How: "words under several layers of encoding", At: hidden.At, Reveals: run.Plain})
		}
		if run.Sealed && p.Audience != fact.ForPeople && !p.Inert {
			facts.Unread(hidden.At, "it holds an encoded archive, program or document")
		}
	}
}

// largestDataRead is the size beyond which no model takes a data file in whole, unless it is told to.
const largestDataRead = 256 << 10
