package vet

import (
	"slices"
	"sort"
	"strings"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret/frozen"
	"github.com/vetgate/vetgate/scan/text"
)

// Version 0.1.0 hashed a finding's message into its fingerprint, and a hash cannot be converted.
// So a finding is hashed again as that release would have, and kept if the user has that hash stored.

// recallFormer sets [finding.Finding.Former], for the rules that have anything stored.
func recallFormer(findings []finding.Finding, drafts []draft, stored []policy.Stored) {
	hashes := newFingerprinter()
	recall := func(f *finding.Finding, c rules.Claim, message string) {
		fingerprint, excerpts := hashes.fingerprint(c, message)
		for _, hash := range []string{fingerprint, policy.FormerSeal(fingerprint, excerpts)} {
			if slices.ContainsFunc(stored, func(s policy.Stored) bool { return s[f.Rule][hash] }) {
				f.Former = append(f.Former, hash)
			}
		}
	}
	var sentences []int
	for i, d := range drafts {
		if slices.ContainsFunc(stored, func(s policy.Stored) bool { return len(s[d.Rule.ID]) > 0 }) {
			recall(&findings[i], d.Claim, d.Message.Released())
			if findings[i].Former == nil && d.Rule.Category.IsAboutWords() {
				sentences = append(sentences, i)
			}
		}
	}
	// These come last, and each number is given once, so no hash stands for two findings.
	for _, i := range sentences[:min(len(sentences), finding.MostListed)] {
		c := drafts[i].Claim
		message, at := c.Message.Released(), c.Marks[0].At
		c.Marks = slices.Clone(c.Marks)
		for _, c.Marks[0].At = range stretchesNear(at) {
			recall(&findings[i], c, requoted(message, c.Marks[0].At.Text()))
		}
	}
}

var (
	// word matches a word or an address. Its group leaves out the punctuation around it.
	word = text.Lazy("[*_`\"'“‘(\\[]*(\\S+?)[*_`\"'”’)\\],;:.!?]*(?:\\s|$)")
	// namesSomething matches a part of an address, a path, a variable or a command.
	namesSomething = text.Lazy(`[\d/\\@$~|=]|\.\w|\w[:_]\w`)
)

// stretchesNear lists what version 0.1.0 may have marked of a sentence that is now marked at a place: whole words,
// from and to within a few of its ends. What it leaves out was never accepted, so that may only be plain words.
func stretchesNear(at fact.Span) (stretches []fact.Span) {
	s := at.File.Text
	starts, _ := wordEdges(s, at.Start)
	_, ends := wordEdges(s, at.End)
	for _, start := range starts {
		for _, end := range ends {
			if stretch := at.File.Span(start, end); stretch != at && start < end && overlap(stretch, at) &&
				!namesSomething().MatchString(s[at.Start:max(start, at.Start)]+" "+s[min(end, at.End):at.End]) {
				stretches = append(stretches, stretch)
			}
		}
	}
	return stretches
}

// wordEdges gives an offset, and where the words start and end that lie nearest to it on its line.
func wordEdges(s string, offset int) (starts, ends []int) {
	const reach, mostWords = 400, 8
	from, to := text.LineAround(s, offset, reach)
	words := word().FindAllStringSubmatchIndex(s[from:to], -1)
	next := sort.Search(len(words), func(i int) bool { return from+words[i][2] >= offset })
	starts, ends = []int{offset}, []int{offset}
	for _, w := range words[max(next-mostWords, 0):min(next+mostWords, len(words))] {
		starts, ends = append(starts, from+w[2]), append(ends, from+w[3])
	}
	return slices.Compact(slices.Sorted(slices.Values(starts))), slices.Compact(slices.Sorted(slices.Values(ends)))
}

// requoted puts other words in a message's quotation, cut as version 0.1.0 cut them.
func requoted(message, words string) string {
	const longest = 100
	start, end := strings.Index(message, "“"), strings.LastIndex(message, "”")
	if start < 0 || end < start {
		return message
	}
	return message[:start] + "“" + text.Clip(text.Squeeze(frozen.Mask(words[:min(len(words), 8*longest)])), longest) + message[end:]
}
