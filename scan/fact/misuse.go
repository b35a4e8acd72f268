package fact

// A Misuse is a way in which a tool's argument can do more than its author meant. It is the Object
// of a [Misused] effect, whose Content names the argument and whose Args name the program or the credential.
type Misuse string

// The ways.
const (
	OptionInjection Misuse = "option"    // it can be an option of the program
	Traversal       Misuse = "traversal" // it can lead out of the folder
	BarePrefix      Misuse = "prefix"    // the same, past the test that the effect is at
	RequestForgery  Misuse = "forgery"   // it chooses who gets the credential
)
