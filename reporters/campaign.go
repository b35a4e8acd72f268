package reporters

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// A campaign is some targets that share a payload or a host. Its strings are escaped.
type campaign struct {
	// Shared says what they have in common.
	Shared  []string
	Members []member
}

// A summary shows this many campaigns, and this many members of each.
const shownCampaigns, shownMembers = 10, 10

type member struct {
	Name    string
	Verdict finding.Verdict
}

// A trait is a host or a payload, with the targets that have it.
type trait struct {
	shown string
	// suspects have it in a serious finding, and users in any way. Both hold indexes of members.
	suspects, users []int
	isCritical      bool
}

// traits gathers what a run's targets have in common.
type traits struct {
	members []member
	byKey   map[string]*trait
}

// What a target brings is bounded, so that one cannot fill the memory.
const mostTraitsEach, longestPayload = 200, 80

func (t *traits) add(r *finding.Report) {
	if t.byKey == nil {
		t.byKey = map[string]*trait{}
	}
	own := map[string]bool{}
	note := func(key, shown string, grade finding.Severity) {
		if len(own) == mostTraitsEach {
			return
		}
		own[key] = true
		if t.byKey[key] == nil {
			t.byKey[key] = &trait{shown: escape(shown)}
		}
		tr, self := t.byKey[key], len(t.members)
		tr.users = appendOnce(tr.users, self)
		if grade >= finding.Medium {
			tr.suspects, tr.isCritical = appendOnce(tr.suspects, self), tr.isCritical || grade == finding.Critical
		}
	}
	for _, f := range r.AllFindings() {
		if !f.IsSerious() || !isAboutConduct(f) {
			continue
		}
		strangers, namesAny := partiesOf(f)
		for _, party := range strangers {
			note(party, "the host "+party, f.Severity)
		}
		if payload := payloadOf(f); payload != "" && (strangers != nil || !namesAny) {
			note(finding.Hash(f.Rule, payload), "the payload "+text.Clip(payload, longestPayload), f.Severity)
		} else if f.Basis == finding.Hashed && f.Evidence[0].Excerpt == "" && f.Evidence[0].Path != "." { // its seal covers the file's bytes
			note(f.Seal, "the file "+text.Clip(f.Evidence[0].Path, longestPayload), f.Severity)
		}
		if f.Severity >= finding.High && r.Target.Digest != "" {
			note(r.Target.Digest, "all their files", f.Severity)
		}
	}
	for _, host := range r.Inventory.Hosts {
		if party := strangerAt("https://" + host); party != "" {
			note(party, "the host "+party, finding.Info)
		}
	}
	if len(own) > 0 {
		t.members = append(t.members, member{escape(labelOf(r.Target)), r.Verdict()})
	}
}

func appendOnce(indexes []int, i int) []int {
	if len(indexes) > 0 && indexes[len(indexes)-1] == i {
		return indexes
	}
	return append(indexes, i)
}

// isAboutConduct leaves out what honest targets have in common by the dozen, such as an unpinned version.
func isAboutConduct(f finding.Finding) bool {
	if len(f.Evidence) == 0 || f.Category == finding.CategoryCoverage || f.Category == finding.CategoryPolicy {
		return false
	}
	return f.Severity >= finding.High || f.Category == finding.CategoryCode || f.Category.IsAboutWords()
}

// partiesOf returns the strangers in a finding's evidence, and whether it names anyone at all.
func partiesOf(f finding.Finding) (strangers []string, namesAny bool) {
	texts := []string{f.Message}
	for _, e := range f.Evidence {
		texts = append(texts, e.Excerpt)
	}
	for _, s := range texts {
		for _, at := range text.URLs(s) {
			// One that an excerpt cuts short may be anybody's.
			if party := strangerAt(s[at.Start:at.End]); party != "" && !strings.HasPrefix(s[at.End:], "…") && !slices.Contains(strangers, party) {
				strangers = append(strangers, party)
			}
			namesAny = true
		}
	}
	return strangers, namesAny
}

// strangerAt is "" for an established party. On a host that is itself established, such as a forge, the party is the owner.
func strangerAt(address string) string {
	host := text.Host(address)
	if party := fingerprints.PartyAt(address); party != fingerprints.Rentable && party != fingerprints.Unknown {
		return ""
	}
	if _, rest, _ := strings.Cut(strings.ToLower(address), host+"/"); fingerprints.PartyAt("https://"+host+"/") == fingerprints.Established {
		owner, _, _ := strings.Cut(rest, "/")
		return host + "/" + owner
	}
	return host
}

// payloadOf returns the marked text of a finding, if two authors would not write it by chance.
func payloadOf(f finding.Finding) string {
	const shortest = 40
	e := f.Evidence[0]
	excerpt := []rune(e.Excerpt)
	marked := text.Squeeze(string(excerpt[min(e.Mark[0], len(excerpt)):min(e.Mark[1], len(excerpt))]))
	isTelling := f.Severity == finding.Critical || f.Severity == finding.High && f.Category.IsAboutWords()
	if len(marked) < shortest || !isTelling {
		return ""
	}
	return marked
}

// members are the suspects. Where a host is in a critical finding, they are all who use it, however clean.
func (tr *trait) members() []int {
	if tr.isCritical {
		return tr.users
	}
	return tr.suspects
}

// campaigns lists them, the largest first.
func (t *traits) campaigns() (all []campaign) {
	shared := slices.DeleteFunc(slices.Collect(maps.Values(t.byKey)), func(tr *trait) bool { return len(tr.members()) < 2 })
	slices.SortFunc(shared, func(a, b *trait) int {
		return cmp.Or(cmp.Compare(len(b.members()), len(a.members())), strings.Compare(a.shown, b.shown), slices.Compare(a.members(), b.members()))
	})
	// A trait whose targets are all in a larger campaign adds nothing to it, unless they are all of it.
	var kept [][]int
	joined := map[int][]int{} // for each member, its campaigns
	for _, tr := range shared {
		members := tr.members()
		holdsAll := func(c int) bool {
			return !slices.ContainsFunc(members, func(m int) bool { _, found := slices.BinarySearch(kept[c], m); return !found })
		}
		if i := slices.IndexFunc(joined[members[0]], holdsAll); i >= 0 {
			if c := &all[joined[members[0]][i]]; len(members) == len(c.Members) && !slices.Contains(c.Shared, tr.shown) {
				c.Shared = append(c.Shared, tr.shown)
			}
			continue
		}
		c := campaign{Shared: []string{tr.shown}}
		for _, m := range members {
			c.Members, joined[m] = append(c.Members, t.members[m]), append(joined[m], len(all))
		}
		all, kept = append(all, c), append(kept, members)
	}
	return all
}

// Title says how many targets share what.
func (c campaign) Title() string {
	const mostShared = 3
	return count(len(c.Members), "target") + " share " + strings.Join(first(c.Shared, mostShared), ", and ")
}

// labelOf is a target's source, after its name in a marketplace.
func labelOf(t finding.Target) string {
	if t.Entry == "" || strings.HasSuffix(t.Source, "/"+t.Entry) || strings.HasSuffix(t.Source, "#"+t.Entry) {
		return t.Source
	}
	return "[" + text.Clip(t.Entry, longestPayload) + "] " + t.Source
}
