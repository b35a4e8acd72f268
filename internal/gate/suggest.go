package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// substitute returns what to write, and where, for an install that is not
// VETTED: the first of a closed set that passes the gate or, failing that, fares better.
func (g *Gate) substitute(ctx context.Context, d *decision, input *fact.File) (better fact.Snippet) {
	if d.verdict() == finding.Vetted || !d.isWrittenIn(input) {
		return better
	}
	for _, candidate := range g.candidates(ctx, d) {
		in := d.Install
		in.Name, in.Version, in.Pinned = candidate.Name, candidate.Version, true
		if fingerprints.NormalName(d.Ecosystem, candidate.Name) != fingerprints.NormalName(d.Ecosystem, d.Name) {
			in.Extras = nil
		}
		checked := g.decide(ctx, in)
		if checked.verdict() == finding.Vetted {
			return spell(d, checked)
		}
		if better.Text == "" && !g.ForAgent && checked.improvesOn(d) {
			better = spell(d, checked)
		}
	}
	return better
}

// candidates lists what the user has approved, or else the same release pinned, and what the registries offer.
func (g *Gate) candidates(ctx context.Context, d *decision) []fact.Requirement {
	var all []fact.Requirement
	for _, a := range g.Vetter.Policy.Allowlist().Package(d.Ecosystem, d.Name) {
		all = append(all, fact.Requirement{Ecosystem: a.Ecosystem, Name: a.Name, Version: a.Version})
	}
	first := d.parts[0]
	if t := first.report.Target; d.InRegistry() && !d.Pinned && t.Version != "" && d.has("UNPINNED-SERVER") {
		all = append(all, fact.Requirement{Ecosystem: d.Ecosystem, Name: t.Name, Version: t.Version})
	}
	if first.reputation != nil {
		offered := g.Opener.Lookup.Substitutes(ctx, first.reputation)
		if d.has("LOOKALIKE-NAME") || d.verdict() == finding.DoNotInstall && len(all) > 0 && !d.has("NOT-ALLOWED") {
			all = nil // pinning what is suspect is no help
		}
		all = append(all, offered...)
	}
	// The rest of the command is for one installer.
	all = slices.DeleteFunc(all, func(c fact.Requirement) bool {
		return c.Ecosystem != d.Ecosystem || c.Name == d.Name && c.Version == d.Version
	})
	return fact.DistinctBy(all, func(c fact.Requirement) string { return c.Name + "@" + c.Version })
}

// improvesOn counts a model's commit as better than its moving branch, though no rule says so.
func (d *decision) improvesOn(old *decision) bool {
	if d.verdict() == finding.DoNotInstall || d.has("CHECK-INCOMPLETE") {
		return false
	}
	return old.verdict() == finding.DoNotInstall || d.score() < old.score() || d.Ecosystem == fact.Model && !old.Pinned
}

// spacedRequirement matches a Python requirement that holds spaces, with its marker apart.
var spacedRequirement = text.Lazy(`^[\w.-]+ *(?:\[[\w., -]*\])?(?: *,? *[<>=!~]=* *[\w.*+!-]+)* *(;.*)?$`)

// isWrittenIn reports whether the install is one word of the input, which can be swapped.
func (d *decision) isWrittenIn(input *fact.File) bool {
	word := d.At.Text()
	isOneWord := !strings.ContainsAny(word, " \t\n$`;") || d.Ecosystem == fact.PyPI && spacedRequirement().MatchString(word)
	return d.At.File == input && d.Name != "" && d.Ecosystem != fact.Remote && isOneWord && strings.Contains(text.LowerASCII(word), text.LowerASCII(d.Name))
}

// spell writes the new install as the old one's word is written, quotes, prefix and marker included.
func spell(old, d *decision) fact.Snippet {
	word := old.At.Text()
	if d.Ecosystem == fact.Model && !strings.HasPrefix(strings.TrimSpace(old.At.File.Text), "hf:") {
		return spellRevision(old, d.Version)
	}
	lower, oldName := text.LowerASCII(word), text.LowerASCII(old.Name)
	prefix := word[:strings.LastIndex(lower, oldName)]
	if isAlias := strings.HasSuffix(prefix, "npm:"); !isAlias {
		prefix = word[:strings.Index(lower, oldName)]
	}
	closing := word[len(strings.TrimRight(word, `"'`)):]
	if _, marker, ok := strings.Cut(word, ";"); ok {
		closing = ";" + marker
	}
	name := d.Name
	if len(d.Extras) > 0 {
		name += "[" + strings.Join(d.Extras, ",") + "]"
	}
	return fact.Snippet{Text: prefix + fact.Coordinates(d.Ecosystem, name, d.Version) + closing, At: old.At}
}

// spellRevision pins a model's download, where the command has a way to say so.
func spellRevision(old *decision, commit string) fact.Snippet {
	word, isHubClient := old.At.Text(), old.Runner == "hf" || old.Runner == "huggingface-cli"
	switch inURL := "/resolve/" + old.Version + "/"; {
	case strings.Contains(word, inURL):
		return fact.Snippet{Text: strings.Replace(word, inURL, "/resolve/"+commit+"/", 1), At: old.At}
	case isHubClient && old.Version == "":
		at := old.At
		if before, after := at.File.Text[:at.Start], at.File.Text[at.End:]; strings.IndexAny(after, `"'`) == 0 && strings.HasSuffix(before, after[:1]) {
			at.End++ // past the name's own quotes
		}
		return fact.Snippet{Text: at.Text() + " --revision " + commit, At: at}
	case isHubClient && old.VersionAt.File == old.At.File && old.VersionAt.Text() == old.Version:
		return fact.Snippet{Text: commit, At: old.VersionAt}
	}
	return fact.Snippet{}
}

// rulesOutSuggestion reports whether a verdict must not remain in what is suggested.
func (g *Gate) rulesOutSuggestion(v finding.Verdict) bool {
	return v == finding.DoNotInstall || g.ForAgent && v != finding.Vetted
}

// suggestion is the command with its substitutes in place or, for a file, the
// lines that change.
func suggestion(input *fact.File, decisions []*decision) string {
	changed := slices.DeleteFunc(slices.Clone(decisions), func(d *decision) bool { return d.substitute.Text == "" })
	if len(changed) == 0 {
		return ""
	}
	slices.SortFunc(changed, func(a, b *decision) int { return cmp.Compare(a.substitute.At.Start, b.substitute.At.Start) })
	var b strings.Builder
	done := 0
	for _, d := range changed {
		at := d.substitute.At
		if at.Start < done {
			return "" // one word stands for two installs
		}
		b.WriteString(input.Text[done:at.Start] + d.substitute.Text)
		done = at.End
	}
	rewritten := b.String() + input.Text[done:]
	if !isCommand(input) {
		rewritten = changedLines(input.Text, rewritten)
	}
	return secret.MaskCommand(strings.TrimSpace(rewritten))
}

// changedLines compares texts that have the same number of lines.
func changedLines(before, after string) string {
	old := strings.Split(before, "\n")
	var changed []string
	for i, line := range strings.Split(after, "\n") {
		if line != old[i] {
			changed = append(changed, line)
		}
	}
	return strings.Join(changed, "\n")
}
