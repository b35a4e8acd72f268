// Package planner works out what a command, or a file that an installer reads,
// would bring onto the machine. It runs nothing and makes no request.
//
// Every branch of a script is taken. Settings rank as in the installer: options, variables, the
// project's files, an earlier "config set", the user's files. One of the command or the project
// that settings.txt does not list leaves the install unresolved; one of the user's own is
// passed over.
//
// A program that writes an installer's settings, without their name on its command line, is not
// noticed. A lockfile's digests are not compared with the registry's: the installer refuses a
// download that does not match, but may take bytes with that digest from its cache.
package planner

import (
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/lockfile"
)

// A Plan is all that one input would install.
type Plan struct {
	// Input is the command or the file. Every file of a plan has its Source and Retrieved set.
	Input *fact.File
	// Effects are what the commands do, as a scan sees them, with paths as written.
	Effects []fact.Effect
	// Installs are in the order of the input, without repeats.
	Installs []Install
	// Servers are the entries that would be added to a client, and Settings their variables that load code.
	Servers  []fact.Server
	Settings []fact.Setting
	// Read are the files on this machine that the plan was made from.
	Read []string
	// Lockfiles are those that would be reinstalled from.
	Lockfiles []Lockfile
	// Reported are the packages of which only OSV's reports of malware are asked. One with no version may be at any.
	Reported []fact.Requirement
	// Unchecked name the installs that pass with few checks or none. Each Text is a sentence without its stop.
	Unchecked []fact.Remark
	// Unresolved are the installs of which the input does not say what they bring in,
	// and the parts of it that went unread. Each Text is a clause that says why.
	Unresolved []fact.Remark
	// absent are the scripts that it runs and that are not there. Such a command
	// only fails, but it is no ground for a verdict on the script.
	absent []fact.Remark
}

// An Install is one package, model, image, server or bundle.
type Install struct {
	// Requirement.At is the one word that names it, where the input has that as
	// written, and else the whole command. Use is Installed or Launched.
	fact.Requirement
	// Runner is the program that fetches it: npx, pip, uvx, docker, claude.
	Runner string
	// VersionAt is where a model's revision is written, if that is a word of its own.
	VersionAt fact.Span
	// Extras are the optional parts of a Python package that are asked for.
	Extras []string
	// AsServer is set when it is added to a client, under the name in Service.
	AsServer bool
	Service  string
	// RunsOtherProgram is set if the server's command may run something besides the package, or in its place.
	RunsOtherProgram bool
	// Starts is the program that a launcher is told to run, where an option names the package.
	Starts string
	// URL is set for a remote server, and Program for one that is already on this
	// machine. Neither has an ecosystem.
	URL, Program string
	// Indexes are the registries that the command or the project names for it, in
	// the installer's order of preference. Each Text is a URL.
	Indexes []fact.Snippet
	// KeepsUsualIndex is set when the user's own registry is asked as well as those.
	KeepsUsualIndex bool
	// Choice says how the installer picks among releases. It is nil where no installer is named.
	Choice *registry.Choice
	// Bundle is set for what a client would load. The Name is then only for people.
	Bundle *Bundle
}

// A Lockfile is one that is installed from, and how its installer is set up.
type Lockfile struct {
	*lockfile.Lockfile
	Choice *registry.Choice
}

// IsEmpty reports whether there is nothing to gate: no install, and no fetched or decoded code that is run,
// made executable or put among the programs.
func (p *Plan) IsEmpty() bool {
	if len(p.Installs)+len(p.Lockfiles)+len(p.Reported)+len(p.Unresolved) > 0 {
		return false
	}
	for i := range p.Effects {
		e := &p.Effects[i]
		runs := (e.Executes() || e.MakesExecutable()) && e.Input(fact.Download, fact.Decoded, fact.Peer) != nil
		if runs || e.Kind == fact.Write && e.Input(fact.Download) != nil && strings.Contains(e.Object+"/", "/bin/") {
			return false
		}
	}
	return true
}
