package shell

import "github.com/vetgate/vetgate/scan/fact"

const tooMuch = "its commands are too many, too long or too deeply nested to be followed"

// The bounds on a script. Passing one leaves a gap.
var (
	depthLimit     = fact.NewLimit(64, tooMuch)
	statementLimit = fact.NewLimit(longestStatement, tooMuch)
	wordLimit      = fact.NewLimit(mostWords, tooMuch)
	textLimit      = fact.NewLimit(maxText-1, tooMuch)
	cloneLimit     = fact.NewLimit(1024, tooMuch)
)

// bytesPerStep is how much of a script can be parsed for one unit of fuel.
const bytesPerStep = 8

// fuelFor lets a script go through its loops and functions many times over. A
// huge one gets no more, beyond what parsing it takes.
func fuelFor(script string) int {
	const least, perByte, mostBeyondParsing = 2000, 32, 1 << 20
	return least + min(perByte*len(script), mostBeyondParsing+len(script)/bytesPerStep)
}

// within gives up on the script unless a size is within its limit.
func (m *machine) within(size int, limit fact.Limit) bool {
	if m.result.Exceeds(limit, size, m.whole) {
		m.fuel = -1
		return false
	}
	return true
}

// reuse charges for text that is handled again, so that a large value cannot be
// used any number of times.
func (m *machine) reuse(d data) data {
	const bytesPerUnit = 256
	m.fuel -= len(d.text) / bytesPerUnit
	m.result.Exceeds(textLimit, len(d.text), m.whole) // a decoder has stopped there
	return d
}

// enter spends fuel on a step that may nest. If it reports true, call leave.
func (m *machine) enter() bool {
	if m.fuel--; !m.within(m.depth+1, depthLimit) || m.fuel < 0 {
		return false
	}
	m.depth++
	return true
}

func (m *machine) leave() { m.depth-- }

// notUnderstood leaves a gap for code that could run. What is only mentioned cannot.
func (m *machine) notUnderstood(at fact.Span, reason string) {
	if m.scene.IsLive() {
		m.result.Unread(at, reason)
	}
}

// finish is the only way to a result, so that running out of fuel is always a gap.
func (m *machine) finish() *Result {
	if m.fuel < 0 {
		m.result.Unread(m.whole, tooMuch)
	}
	return m.result
}
