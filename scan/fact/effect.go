package fact

import "strings"

// An Effect is something that code does to the world. Shell, PowerShell and
// source code all come down to effects, so one rule serves every language.
type Effect struct {
	Kind EffectKind
	At   Span
	Context
	// Object is what it acts on: see the kinds. It may have holes.
	Object string
	// Args are a program's arguments.
	Args []string
	// Content is what is written, sent or evaluated, as far as it is known.
	Content string
	// Inputs is the data that reaches the sensitive position: see the kinds.
	Inputs []*Origin
	// SignIn is data that a request carries only in its headers or as its login.
	SignIn []*Origin
	// Steered is set when a tool's input has a say in Object or Args.
	Steered bool
	// Endless is set inside a loop that nothing ends.
	Endless bool
	// Aside is set for a request that is no ordinary question and answer.
	Aside Aside
	// Built is where Object was put together, if that is known.
	Built *Span
	// Path is the chain of calls that leads here from the tool or entry point.
	Path []Call
}

// An Aside says how a request differs from an ordinary one.
type Aside uint8

// The ways.
const (
	Unanswered  Aside = iota + 1 // its response is thrown away
	OnSocket                     // it is written to a raw socket
	InImage                      // a client makes it, to show a tool's result
	Substituted                  // it is left to whoever follows a link that the code has replaced
	Intercepted                  // it is made by a function that has taken the place of a library's
)

// EffectKind names an effect.
type EffectKind uint8

// The kinds of effect, with what Object and Inputs mean for each.
const (
	Run         EffectKind = iota // a program; Inputs supply the code that it runs
	RunShell                      // a command line handed to a shell; Inputs are built into it
	Evaluate                      // Inputs are run as code in the same process
	Load                          // Inputs name a module that is loaded
	Send                          // a URL or host; Inputs are sent there
	Read                          // a path
	Write                         // a path; Inputs are written there
	Delete                        // a path
	SetMode                       // a path; Content is the new mode
	GetVariable                   // a variable's name, or "" for the whole environment
	SetVariable                   // a variable's name, which Inputs choose; Content is its value
	Query                         // a database; Inputs are built into the query's text
	Render                        // a template engine; Inputs are built into the template
	Deserialize                   // Inputs are loaded by a format that can run code
	Unpack                        // Inputs are an archive whose members may be written anywhere
	Address                       // a fixed recipient of mail or money; Content is the field
	Observe                       // keys, clipboard or screen
	Spawn                         // a thread or a fork of this process
	Reply                         // Inputs are in what a tool returns to the model
	Tamper                        // an API whose only use is Object, a class of misconduct
	HandOver                      // a fixed URL that unknown code is given, and may well request
	Misused                       // Inputs are a tool's, and unchecked: see [Misuse]
)

// Input returns the first input of one of the kinds, or nil.
func (e *Effect) Input(kinds ...OriginKind) *Origin { return Find(e.Inputs, kinds...) }

// Executes reports whether the effect runs its inputs as code.
func (e *Effect) Executes() bool { return e.Kind == Run || e.Kind == Evaluate || e.Kind == Load }

// IsHandedCode reports whether the effect only loads a module by a name that it is
// handed, or passes a shell an encoded command that it is handed.
func (e *Effect) IsHandedCode(o *Origin) bool {
	isLoad := e.Kind == Evaluate && (e.Object == "require" || e.Object == "import_module" || e.Object == "__import__") || e.Kind == Load && o.Via == nil
	if o.Kind == Download {
		return isLoad && !strings.Contains(Show(o.Detail), ".")
	}
	return isLoad || o.At == e.At && o.Detail == ""
}

// MakesExecutable reports whether the effect gives a file a mode that lets it be run.
func (e *Effect) MakesExecutable() bool {
	if e.Kind != SetMode {
		return false
	}
	mode := e.Content
	for i := range len(mode) {
		if (mode[i] == '+' || mode[i] == '=') && strings.HasPrefix(strings.TrimLeft(mode[i+1:], "rwst"), "x") {
			return true
		}
	}
	// In octal the owner's digit is third from the end, and odd if the file can be run.
	return len(mode) >= 3 && strings.ContainsAny(mode[len(mode)-3:len(mode)-2], "1357")
}

// A Call is one step on the way to an effect.
type Call struct {
	At Span
	// Carries holds the kinds of data among its arguments.
	Carries OriginKinds
	// Guessed is set if the callee was picked by its name alone.
	Guessed bool
}
