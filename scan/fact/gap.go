package fact

// A Gap is content that was not examined, or not in full.
type Gap struct {
	Kind   GapKind
	At     Span
	Reason string
	// Outside is set if what went unread lies beyond the target's edge.
	Outside bool
	// Confined is set if no other file can have gone unread with it.
	Confined bool
}

// GapKind says whether, and why, a gap matters.
type GapKind uint8

// The kinds of gap.
const (
	Harmless            GapKind = iota // it can neither run nor reach a model
	NotRead                            // over a cap, unreadable, or in a closed format
	NotAnalysed                        // code that runs, and got only the text rules
	UnreadableManifest                 // a manifest that could not be read
	UnparseableManifest                // a manifest that could not be understood
)

// A Limit bounds a reader's work. Its size is private, so the only way to learn
// that it has been passed is Facts.Exceeds, which leaves a gap.
type Limit struct {
	most   int
	reason string
}

// NewLimit makes a limit. reason completes "This was not read, because".
func NewLimit(most int, reason string) Limit { return Limit{most, reason} }

// Exceeds reports whether n is past the limit, and if so records that at went unread.
func (f *Facts) Exceeds(limit Limit, n int, at Span) bool {
	if n > limit.most {
		f.Unread(at, limit.reason)
	}
	return n > limit.most
}

// UnreadOutside records that the target relies on something beyond its edge.
func (f *Facts) UnreadOutside(at Span, reason string) {
	f.Gaps = append(f.Gaps, Gap{Kind: NotRead, At: at, Reason: reason, Outside: true})
}

// Unread records that a reader gave up at a place. Giving up again and again
// in one file, for one reason, is one gap.
func (f *Facts) Unread(at Span, reason string) { f.giveUp(Gap{Kind: NotRead, At: at, Reason: reason}) }

// Unparsed is Unread for a stretch that the parser stepped over, and after which it went on.
func (f *Facts) Unparsed(at Span, reason string) {
	f.giveUp(Gap{Kind: NotRead, At: at, Reason: reason, Confined: true})
}

func (f *Facts) giveUp(gap Gap) {
	const remembered = 16
	for _, g := range f.Gaps[max(len(f.Gaps)-remembered, 0):] {
		if g.At.File == gap.At.File && g.Reason == gap.Reason {
			return
		}
	}
	f.Gaps = append(f.Gaps, gap)
}
