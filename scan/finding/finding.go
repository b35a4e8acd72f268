// Package finding is the model of a report: what was found, the evidence for
// it, and the verdict that follows. Its JSON names are a public contract.
//
// Strings here hold the target's text with secrets masked and nothing escaped.
// Package reporters makes them safe to show.
package finding

// A Finding is one claim about a target, with the evidence to check it.
type Finding struct {
	Rule       string     `json:"rule"`
	Category   Category   `json:"category"`
	Severity   Severity   `json:"severity"`
	Confidence Confidence `json:"confidence"`
	Message    string     `json:"message"`
	// Risk tells the person who installs what would happen to them, and Next what they can do.
	// A rule of the user's own has neither. Fix is for the author.
	Risk string `json:"risk,omitempty"`
	Next string `json:"next_step,omitempty"`
	Fix  string `json:"fix"`
	// Fingerprint identifies the finding across runs. It survives moved lines and a reworded message.
	Fingerprint string `json:"fingerprint"`
	// Seal is a narrower fingerprint. It also changes with the finding's own grade, the
	// rest of its lines, what the code there acts on, and the bytes of a file that it is about.
	Seal string `json:"seal,omitempty"`
	// Former is not reported. It has the hashes that version 0.1.0 gave the finding, if the user has stored them.
	Former []string `json:"-"`
	// Group is not reported. It is the fingerprint of the finding that this one repeats, or its own: see [Report.Fold].
	Group string `json:"-"`
	// Overflow is not reported. It marks a finding that stands for the rest of its rule's, wherever they are.
	Overflow bool `json:"-"`
	// Misplaced is not reported. It marks a finding whose words stand elsewhere than at its evidence.
	Misplaced bool `json:"-"`
	// Outside marks a finding in a file that no server, skill, plugin or config
	// owns. Nothing installs that file, so the finding cannot block.
	Outside bool `json:"outside_bundles,omitempty"`
	// Apart marks a finding about something that no install brings. Its severity already allows for that.
	Apart Apart `json:"apart,omitempty"`
	// Waiver is set when the user's policy accepts the finding, which then
	// counts toward neither the verdict nor the score.
	Waiver *Waiver `json:"waiver,omitempty"`
	// Basis is not reported. It tells whether the same finding means the same content.
	Basis Basis `json:"-"`
	// Evidence is never empty, and leads with the place to look first.
	Evidence []Evidence `json:"evidence"`
	// Also has the other lines with the same finding, up to [MostListed]. Each is among the report's unlisted findings.
	Also []Place `json:"also_at,omitempty"`
}

// A Place is a line of a file, as in [Evidence].
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Apart says why a finding is reported apart from those about what would be installed.
type Apart string

// The reasons.
const (
	InFurniture  Apart = "furniture"  // a repository's tests, CI, examples, and its contributors' scripts, documents and settings
	InDependency Apart = "dependency" // the documents and idle code of an installed dependency
)

// Basis is how much of the content that a finding is about its evidence pins down.
type Basis uint8

// The bases.
const (
	Quoted   Basis = iota // the evidence shows it
	Hashed                // the finding would read the same whatever its file held, and only the file's hash tells
	Unhashed              // the file's bytes were never had, so they can change while the target's digest does not
	Passing               // it is about this run, and says nothing of what would have been found
)

// A Waiver is the user's reason for accepting a finding.
type Waiver struct {
	Reason string `json:"reason"`
	// Expires is the last day on which it holds, as 2027-06-30, or empty.
	Expires string `json:"expires,omitempty"`
}

// An excerpt starts at most ExcerptLead bytes ahead of its mark, and has at most ExcerptBytes.
const (
	ExcerptLead  = 60
	ExcerptBytes = 200
)

// Evidence is a place in the target.
type Evidence struct {
	// ID is unique within a report: EV-1, EV-2 and so on.
	ID string `json:"id"`
	// Path is slash-separated and relative to the target, which is itself ".".
	// A member of an archive is written "outer.zip!/inner".
	Path string `json:"path"`
	// Lines and columns count from 1, columns in code points. EndColumn is one
	// past the last. Evidence about a whole file stands at 1:1.
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Label     string `json:"label"`
	// Excerpt is a short window on the first line, empty where there is no text.
	Excerpt string `json:"excerpt"`
	// Mark holds the code point offsets in Excerpt of the part that matters.
	Mark [2]int `json:"mark"`
	// Step is the position in a data flow, from 1 at its source; 0 outside one.
	Step int `json:"step,omitempty"`
	// Source, Digest and Retrieved are set for what was looked up or gated: who
	// gave the file, its sha256, and when, as in RFC 3339.
	Source    string `json:"source,omitempty"`
	Digest    string `json:"digest,omitempty"`
	Retrieved string `json:"retrieved,omitempty"`
}

// RuleDoc is what a reader is told about a rule, apart from any one finding.
type RuleDoc struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Category Category `json:"category"`
	// Severity is the rule's usual grade. Doc says when it grades otherwise.
	Severity Severity `json:"severity"`
	Doc      string   `json:"doc"`
	Risk     string   `json:"risk,omitempty"`
	Next     string   `json:"next_step,omitempty"`
	Fix      string   `json:"fix"`
	CWE      int      `json:"cwe"`
	// OWASP names entries in OWASP's top-ten lists, such as "MCP03:2025".
	OWASP []string `json:"owasp"`
}
