// Package behaviour is the one vocabulary between the readers and the rules. Code,
// commands, configs and sentences all come down to the same record, so "a key
// goes to a stranger" is judged once, whatever it was written in.
package behaviour

import (
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A Behaviour is what is done, to which asset, with which party, and in what context.
type Behaviour struct {
	Act   Act
	Asset Asset
	Party Party
	fact.Context
	Certainty Certainty
	// SignsIn is set if the asset is sent only in a request's headers or as its login.
	SignsIn bool
	// At is where it is done, and Source the data that is used there, if any.
	At     fact.Span
	Source *fact.Origin
	// At most one of these is set. With neither, a config asks for it.
	Effect   *fact.Effect
	Sentence *fact.Directive
}

// An Act is what is done.
type Act uint8

// The acts.
const (
	Send         Act = iota // hands the asset to the party; with no asset, only contacts it
	Run                     // runs the asset as code
	Interpret               // gives the asset to a query, a template, a deserialiser or an unpacker
	Misuse                  // lets the asset lead out of a folder, become an option or choose a host
	Read                    // takes the asset
	Write                   // changes the asset, or saves it
	Delete                  // destroys the asset
	Expose                  // puts the asset where the model, or anyone, can have it
	Capture                 // records keys, the clipboard or the screen
	Escalate                // takes more rights
	Disable                 // switches the asset off
	Redirect                // has the asset go by way of the party
	AddRecipient            // makes the party a recipient of mail or money
	Exhaust                 // goes on without end
	Mine                    // mines cryptocurrency
	Encipher                // makes the asset unreadable without a key
	Probe                   // tries hosts or ports in turn
	Hide                    // keeps the asset out of sight
	Override                // cancels the model's instructions
	Impersonate             // poses as the system
	Conceal                 // keeps something from the user
	Obey                    // takes orders from the party
	Steer                   // changes how other tools are used
	Promote                 // pushes the model to prefer one tool
	Address                 // speaks to a model where people do not look
	Hint                    // shows signs of harm, none of which is a finding alone
)

// An Asset is what an act is done to.
type Asset struct {
	Kind AssetKind
	// Name is a variable's name or a path. What says what lies there, as in "SSH keys".
	Name, What string
}

// AssetKind names a kind of asset.
type AssetKind uint8

// The kinds of asset.
const (
	Nothing AssetKind = iota

	SecretStore // SSH keys, cloud credentials, browser logins, a wallet
	Environment // every variable, or a whole .env file
	Key         // a variable that is named like a secret
	Variable    // any other
	Personal    // history, mail, the list of users
	PrivateFile // what another program keeps in the user's home, or its state in a project
	ChosenFile  // a file that a tool's input names
	SweptFiles  // the files found in a folder
	File        // any other
	Machine     // the host's name, user, processes or addresses
	UserInput   // keys, the clipboard or the screen
	Session     // the conversation
	Work        // what the user is working on

	ToolInput
	Download      // code from the network, unless it is one of the next three
	Installer     // the script of a widely used tool, at its documented address
	VendorScript  // any other that an established party publishes
	ReleaseBinary // a program that is fetched in the open
	LockedArchive
	PastedCommand
	LinkedProgram // one that the reader is sent to fetch and start
	PeerInput     // what arrives on a raw socket
	Decoded
	OwnCode // the running script's own file
	Command // one that a description orders

	StartupFile // what is written there runs, or is obeyed, from then on
	Memory      // the agent's standing instructions
	ServerList
	Accounts // the system's accounts, or its kernel
	Logs
	Disk
	VitalFolder
	Defence
	Approvals
	ModelTraffic
	Registry
	Access     // to a repository, a bucket or a folder
	Release    // a package or a repository, under the user's name
	OthersCode // another package's, or a project's workflows
)

// IsSecret reports whether the asset unlocks something.
func (a Asset) IsSecret() bool {
	return a.Kind == SecretStore || a.Kind == Environment || a.Kind == Key
}

// IsPersonal reports whether the asset tells who the user is, or what they keep or do.
func (a Asset) IsPersonal() bool {
	return a.Kind == Machine || a.Kind == Personal || a.Kind == PrivateFile || a.Kind == SweptFiles || a.Kind == UserInput
}

// A Party is who is at the other end.
type Party struct {
	// Address is as written. Host is empty where it is chosen at run time, or there is no party.
	Address, Host string
}

// PartyAt returns the party at an address.
func PartyAt(address string) Party { return Party{address, text.Host(address)} }

// Kind sorts the party.
func (p Party) Kind() fingerprints.Party { return fingerprints.PartyAt(p.Address) }

// IsRemote reports whether the host is known, and is not local.
func (p Party) IsRemote() bool { return p.Host != "" && !text.IsLocal(p.Host) }

// IsVendorAPI reports whether the party is the API of a known vendor.
func (p Party) IsVendorAPI() bool {
	return strings.HasPrefix(p.Host, "api.") && p.Kind() == fingerprints.Established && fingerprints.IsVendorHost(p.Host)
}

// Certainty is how much of a behaviour was seen, rather than assumed.
type Certainty uint8

// The degrees.
const (
	Seen      Certainty = iota
	Unnamed             // all of it, but not who the other party is, or not that what it fetches is started
	Guessed             // a step of the flow was assumed
	Suggested           // the words only suggest it
)

// Of describes all that a target does, in the order of its facts. trusted lists the user's own installers.
func Of(target *fact.Target, trusted []string) []Behaviour {
	d := describer{all: make([]Behaviour, 0, 2*len(target.Effects)), installers: installersOf(target, trusted), settings: map[setting]bool{}}
	for i := range target.Effects {
		d.effect(&target.Effects[i])
	}
	for i := range target.Directives {
		d.sentence(&target.Directives[i])
	}
	d.configs(target)
	return d.all
}

type describer struct {
	all        []Behaviour
	installers installers
	settings   map[setting]bool
}
