package fact

// Gating is what the gate knows of an install, beyond the package and its reputation.
type Gating struct {
	Role Role
	// Asked is the install as it was written.
	Asked Requirement
	// Name and Version are what that resolves to, as far as is known.
	Name, Version string
	// Remote is the address of a server that runs elsewhere.
	Remote string
	// Unresolved are the installs that cannot be told from the input.
	Unresolved []Remark
	// Unchecked are the installs that pass with less than the full checks. Each Text is a sentence that says how much.
	Unchecked []Remark
	// Unlisted are the places that it would come from and that the user has not chosen.
	Unlisted []Snippet
	// ForAgent is set for a command of an agent's, at a developer's desk.
	ForAgent bool
	// SkipsScripts is set if the installer is told to run no install script.
	SkipsScripts bool
	// Allowance is nil unless the user's allowlist has a say in it.
	Allowance *Allowance
}

// A Role is what something at the gate is taken for.
type Role uint8

// The roles.
const (
	AsCommand Role = iota // the input itself, apart from what it installs
	AsLibrary             // a package that gives an agent no tools
	AsServer
	AsOther // a skill, a model, or an image that is no server
)

// An Allowance is how an install compares with the allowlist.
type Allowance struct {
	// Service names the entry that approves it. If none does, Instead lists what is approved.
	Service string
	Instead []string
	// Approved and Actual are the two digests, if the bytes differ from the entry's.
	Approved, Actual string
	// MayReach tests a host against the entry's egress.
	MayReach func(host string) bool
}
