package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/drift"
	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// compareRuns compares two whole catalogs. The order of their entries is no change.
func compareRuns(first, second *fact.Catalog) []fact.Disparity {
	var all []fact.Disparity
	add := func(side fact.Side, kind fact.DefinitionKind, subject, diff string) {
		if diff != "" || side != fact.InBoth {
			all = append(all, disparity(side, kind, subject, diff))
		}
	}
	if first.Protocol == second.Protocol || !isUnnamed(first) && !isUnnamed(second) {
		add(fact.InBoth, "", "the server's identity", wordDiff(first.Name+" "+first.Version, second.Name+" "+second.Version))
	}
	add(fact.InBoth, fact.Instructions, "the "+string(fact.Instructions), wordDiff(first.Instructions, second.Instructions))

	for _, c := range drift.Between(first.Entries, second.Entries) {
		side := fact.InBoth
		switch {
		case c.Before == nil:
			side = fact.InSecond
		case c.After == nil:
			side = fact.InFirst
		case first.Protocol != second.Protocol:
			c.Before, c.After = dropUnknownTo(second.Protocol, c.Before, c.After)
			c.After, c.Before = dropUnknownTo(first.Protocol, c.After, c.Before)
		}
		add(side, c.Kind, subjectOf(c.Kind, c.Name), describe(c))
	}
	return all
}

func disparity(side fact.Side, kind fact.DefinitionKind, subject, diff string) fact.Disparity {
	return fact.Disparity{Side: side, Kind: kind, Subject: subject, Diff: fact.Snippet{Text: cmp.Or(diff, "(it has no text)")}}
}

// isUnnamed reports whether a server has used the modern era's leave not to name itself.
func isUnnamed(c *fact.Catalog) bool { return live.IsModern(c.Protocol) && c.Name == "" }

func subjectOf(kind fact.DefinitionKind, name string) string {
	return fmt.Sprintf("%s %.100q", kind, secret.Mask(name))
}

// wordDiff masks first, since a diff's marks would part a secret from its label.
func wordDiff(before, after string) string {
	if before == after {
		return ""
	}
	return cmp.Or(text.WordDiff(secret.Mask(before), secret.Mask(after)), "[-a secret-]{+another+}")
}

// introduced gives the first revision with each of a definition's later fields.
var introduced = map[string]string{
	"annotations": "2025-03-26", "title": "2025-06-18", "outputSchema": "2025-06-18", "_meta": "2025-06-18", "icons": "2025-11-25", "execution": "2025-11-25",
}

// dropUnknownTo drops the fields of d that other lacks because its revision has no place for them.
func dropUnknownTo(revision string, d, other jsonrpc.Value) (_, _ jsonrpc.Value) {
	for field, since := range introduced {
		if other.Get(field) == nil && (revision < since || field == "execution" && live.IsModern(revision)) {
			d = d.With(field, nil)
		}
	}
	// A legacy result must be an object, so libraries wrap the schema of any other.
	const output = "outputSchema"
	if schema := d.Get(output); schema.IsObject() && schema.Get("type").Text() != "object" && !live.IsModern(revision) {
		return d.With(output, nil), other.With(output, nil)
	}
	return d, other
}

// describe names each field that differs, with a word-level diff. The description comes first.
func describe(c drift.Change) string {
	fields := drift.Members(drift.Field{Before: c.Before, After: c.After})
	slices.SortStableFunc(fields, func(a, b drift.Field) int { return fact.FalseFirst(a.Path != "description", b.Path != "description") })
	var parts []string
	for _, f := range fields {
		// A string that spells the JSON which it replaces differs only as JSON.
		parts = append(parts, f.Path+": "+cmp.Or(wordDiff(f.Before.Plain(), f.After.Plain()), wordDiff(string(f.Before), string(f.After))))
	}
	return strings.Join(parts, "; ")
}
