package osv

import (
	"slices"
	"strings"
	"time"

	cvss20 "github.com/pandatix/go-cvss/20"
	cvss30 "github.com/pandatix/go-cvss/30"
	cvss31 "github.com/pandatix/go-cvss/31"
	cvss40 "github.com/pandatix/go-cvss/40"

	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/text"
)

var wellFormedID = text.Lazy(`^\w[\w.:-]{0,63}$`)

// A Record is one advisory. Its text, but for its ID, is untrusted.
type Record struct {
	ID, Summary string
	Aliases     []string
	// Malware is set for a report of malicious code.
	Malware bool
	// Rating is critical, high, or empty for the rest.
	Rating    string
	Source    string
	Retrieved time.Time

	withdrawn bool
	// entry is parsed further only when it is matched, which keeps it small.
	entry rawjson.Object
}

func newRecord(entry rawjson.Object, source string, retrieved time.Time) *Record {
	r := &Record{
		ID: entry.Text("id"), Summary: entry.Text("summary"), Aliases: rawjson.Field[[]string](entry, "aliases"), Rating: ratingOf(entry),
		Source: source, Retrieved: retrieved, withdrawn: entry.Text("withdrawn") != "", entry: entry,
	}
	r.Malware = isMalwareID(r.ID) || slices.ContainsFunc(r.Aliases, isMalwareID) || malwareTitle().MatchString(r.Summary) || hasMalwareWeakness(entry)
	return r
}

// IsMalware is for [Client.Batch], to ask for reports of malware alone.
func IsMalware(r *Record) bool { return r.Malware }

// isMalwareID reports whether an ID is from OpenSSF's database of malicious packages.
func isMalwareID(id string) bool { return strings.HasPrefix(id, "MAL-") }

// malwareTitle matches the set titles of such reports, and not a flaw that lets a malicious package in.
var malwareTitle = text.Lazy(`(?i)^(?:embedded )?(?:malware|malicious (?:code|package)) in \S+(?: \(\w+\))?$`)

// hasMalwareWeakness looks for "embedded malicious code" and its kinds, from a Trojan horse to spyware.
func hasMalwareWeakness(entry rawjson.Object) bool {
	for _, part := range append(affectedIn(entry), entry) {
		specific := part.Object("database_specific")
		ids := rawjson.Field[[]string](specific, "cwe_ids")
		for _, weakness := range rawjson.Field[[]rawjson.Object](specific, "cwes") {
			ids = append(ids, weakness.Text("cweId"))
		}
		if slices.ContainsFunc(ids, malwareWeakness().MatchString) {
			return true
		}
	}
	return false
}

var malwareWeakness = text.Lazy(`(?i)^CWE-5(?:0[6-9]|1[0-2])$`)

func affectedIn(entry rawjson.Object) []rawjson.Object {
	return rawjson.Field[[]rawjson.Object](entry, "affected")
}

// isStub reports whether an entry only names a record, as a batch's do.
func isStub(entry rawjson.Object) bool {
	return entry["affected"] == nil && entry["summary"] == nil && entry["database_specific"] == nil
}

// isTwinOf reports whether two records are about the same thing.
func (r *Record) isTwinOf(other *Record) bool {
	return slices.Contains(r.Aliases, other.ID) || slices.Contains(other.Aliases, r.ID)
}

// ratingOf takes the database's own word where it gives one, and else the worst CVSS score.
func ratingOf(entry rawjson.Object) string {
	switch word := strings.ToLower(entry.Object("database_specific").Text("severity")); word {
	case "critical", "high":
		return word
	case "moderate", "medium", "low":
		return ""
	}
	worst := 0.0
	for _, rated := range append(affectedIn(entry), entry) {
		for _, severity := range rawjson.Field[[]rawjson.Object](rated, "severity") {
			worst = max(worst, scoreOf(severity.Text("score")))
		}
	}
	switch {
	case worst >= 9:
		return "critical"
	case worst >= 7:
		return "high"
	}
	return ""
}

func scoreOf(vector string) float64 {
	if v, err := cvss40.ParseVector(vector); err == nil {
		return v.Score()
	}
	if v, err := cvss31.ParseVector(vector); err == nil {
		return v.BaseScore()
	}
	if v, err := cvss30.ParseVector(vector); err == nil {
		return v.BaseScore()
	}
	if v, err := cvss20.ParseVector(vector); err == nil {
		return v.BaseScore()
	}
	return 0
}

// A Match is a record that covers a package.
type Match struct {
	*Record
	// By is the version or the range that does, in words.
	By string
	// Unordered is set if all that might is a range which cannot be ordered.
	Unordered bool
}

// matches tries the records that have the IDs, in the order of those.
func matches(p Package, ids []string, records map[string]*Record) []Match {
	var found []Match
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if r := records[id]; r != nil && !r.withdrawn {
			if m, ok := r.match(p); ok {
				found = append(found, m)
			}
		}
	}
	return withoutTwins(found)
}

// withoutTwins leaves out what repeats one of OpenSSF's reports.
func withoutTwins(found []Match) []Match {
	reports := slices.DeleteFunc(slices.Clone(found), func(m Match) bool { return !isMalwareID(m.ID) || m.Unordered })
	return slices.DeleteFunc(found, func(m Match) bool {
		return !isMalwareID(m.ID) && slices.ContainsFunc(reports, func(report Match) bool { return m.isTwinOf(report.Record) })
	})
}
