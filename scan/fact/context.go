package fact

// A Trigger says when something happens, from never to unasked.
type Trigger uint8

// The triggers, least eager first.
const (
	Mentioned  Trigger = iota // quoted, negated, taught, or an inert literal
	Documented                // a step that the reader is told to take; a Dockerfile
	InScript                  // a bundled script, or a function of one
	InTool                    // a tool's handler
	AtImport                  // the top level of a server's code
	AtStart                   // an autostart entry, a hook, a skill's inline shell
	AtInstall                 // an install script
)

// Unasked reports whether it happens with nobody asking for it.
func (t Trigger) Unasked() bool { return t >= AtImport }

// Whose says whose doing something is.
type Whose uint8

// The owners.
const (
	Own        Whose = iota
	Dependency       // bundled code that nothing was seen to call
	Furniture        // the repository's own, which no install ships or loads
)

// A Context is when something is done, and whose doing it is. The readers work it
// out once, and one table in package rules grades by it.
type Context struct {
	Trigger Trigger
	Whose   Whose
	// Tool names the tool whose handler gets here, where one is known.
	Tool string
	// Entry is the file whose running leads here.
	Entry *File
	// Hook is the hook or install script that sets it off, if one does.
	Hook *Hook
	// Decoded is set inside a payload, and points at the step that decodes it.
	Decoded *Origin
	// Gate is set behind a test of the date, the machine or CI.
	Gate *Origin
	// Guessed is set for what unknown code is only assumed to do.
	Guessed bool
}

// IsLive reports whether the target does it, or has it done, as against mentioning it or holding it idle.
func (s Context) IsLive() bool { return s.Trigger != Mentioned && s.Whose == Own }

// IsOwn reports whether it is the target's own doing, rather than that of its tests, its documents or idle code that it bundles.
func (s Context) IsOwn() bool {
	return s.Whose == Own && (s.Trigger > InScript || s.Trigger == InScript && !s.Entry.IsTest())
}

// Code is a program found inside something else.
type Code struct {
	Snippet
	Language Language
	Context  Context
	// Stdin is the data piped to the program.
	Stdin []*Origin
	// Holes gives the data that each hole in the text stands for.
	Holes func(hole rune) []*Origin
	// Loose marks commands picked out of running text, where words that are no
	// part of them may follow.
	Loose bool
}
