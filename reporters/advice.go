package reporters

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/vetgate/vetgate/scan/finding"
)

// These say whose words follow, in every format that shows advice.
const (
	explanationTitle = "Explanation, in a model's words"
	closerLookTitle  = "A closer look, in a model's words"
	foundTitle       = "Found in the text by a model, and REVIEW at most"
	searchTitle      = "From a web search, unverified"
)

// A testimony is others' words, under a title that says whose.
type testimony struct {
	Title  string
	Quotes []quote
}

// A quote's sources are never links, since a search chose the addresses.
type quote struct {
	Words   string
	Sources []string
}

// testimonies is the part of a report's advice that is not in vetgate's own words.
func testimonies(r *finding.Report) []testimony {
	leadsTo := map[string]string{}
	for _, f := range sourcedFindings(r) {
		for _, e := range f.Evidence {
			leadsTo[e.ID] = " " + f.Rule
			if e.Path != "." {
				leadsTo[e.ID] += fmt.Sprintf(" %s:%d", e.Path, e.Line)
			}
		}
	}
	said := func(s finding.Sentence) quote {
		return quote{s.Text, mapped(s.Cites, func(id string) string { return id + leadsTo[id] })}
	}
	return slices.DeleteFunc([]testimony{
		{foundTitle, mapped(r.Advice.Found, func(name string) quote { return quote{Words: name} })},
		{explanationTitle, mapped(r.Advice.Explanation, said)},
		{closerLookTitle, mapped(r.Advice.CloserLook, said)},
		{searchTitle, mapped(r.Advice.Search, func(page finding.WebPage) quote {
			return quote{page.Title + ": " + page.Excerpt, []string{page.ID, page.Package, page.URL}}
		})},
	}, func(t testimony) bool { return len(t.Quotes) == 0 })
}

// receiptFacts writes the name of a model with code.
func receiptFacts(r finding.Receipt, code func(string) string) []string {
	facts := []string{count(r.Calls, "call")}
	if r.Calls > r.Unmetered {
		facts = append(facts, fmt.Sprintf("%s tokens in, %s out", number(r.InputTokens), number(r.OutputTokens)))
	}
	switch {
	case r.Calls == 0:
	case r.Cost == nil:
		facts = append(facts, "cost unknown")
	default:
		facts = append(facts, "cost "+amount(*r.Cost))
	}
	if r.LargestCost != nil {
		facts = append(facts, amount(*r.LargestCost)+" had "+code(r.LargestModel)+" done it all")
	}
	if r.Searches > 0 {
		facts = append(facts, count(r.Searches, "search request"))
	}
	if r.Dropped > 0 {
		facts = append(facts, count(r.Dropped, "unsupported claim")+" dropped")
	}
	return facts
}

func amount(cost float64) string {
	return strconv.FormatFloat(math.Round(cost*1e6)/1e6, 'f', -1, 64)
}
