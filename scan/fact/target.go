// Package fact is what the collectors learn about a target. Facts carry no
// severity: package rules judges them.
package fact

// A Target is every fact about one thing to vet.
type Target struct {
	// Files are sorted by path.
	Files   []*File
	Bundles []Bundle
	// Excluded are the files that the user chose to leave out. They are not among Files.
	Excluded []*File
	// Owned holds the files that a bundle contains or refers to.
	Owned map[*File]bool
	// RunUnasked holds those whose top level runs at install, at start-up or at import.
	RunUnasked map[*File]bool
	Delivery
	Facts
	// Each of these is nil unless the entry point has gathered it.
	Reputation *Reputation
	Gating     *Gating
	Served     *Served
	Pinning    *Pinning
	Advised    *Advised
}

// Delivery is how a target arrived. The zero value is a folder.
type Delivery struct {
	// Whole is set when all of it is installed together, as an archive is.
	Whole bool
	// Registry is set for a package from one, which is a target whatever it holds.
	Registry Ecosystem
	// Loose is set for files that need not make up a bundle, as a marketplace's
	// that are in no submission. Any bundle near them could hand them to a model.
	Loose bool
	// Commands is set for a folder whose documents a client loads as commands or subagents.
	Commands bool
	// Resolved is set when the packages that it launches get verdicts of their own.
	Resolved bool
	// Beyond names what belongs with it, and was not meant to be read.
	Beyond string
}

// Facts is what a collector adds to a target.
type Facts struct {
	Gaps     []Gap
	Oddities []Oddity

	Definitions []Definition
	// DynamicTools are the places where tools are made at run time.
	DynamicTools []Remark
	Skills       []Skill
	Packages     []Package
	Servers      []Server
	// Remotes are the servers that a registry entry has clients connect to.
	Remotes      []Server
	Hooks        []*Hook
	Settings     []Setting
	Requirements []Requirement

	Effects    []Effect
	Directives []Directive
	Hidden     []HiddenText
	Secrets    []Secret
	// Generators name the programs whose output is run as code.
	Generators []Snippet
	// Endpoints are the addresses that settings and instructions send an agent to.
	Endpoints []Snippet

	// References say which files run, import or point to which.
	References []Reference
	// Code and Passages are found inside one thing and read as another: a
	// hook's command, a decoded payload, a tool's description.
	Code     []Code
	Passages []Passage
}

// Add appends other to f.
func (f *Facts) Add(other *Facts) {
	f.Gaps = append(f.Gaps, other.Gaps...)
	f.Oddities = append(f.Oddities, other.Oddities...)
	f.Definitions = append(f.Definitions, other.Definitions...)
	f.DynamicTools = append(f.DynamicTools, other.DynamicTools...)
	f.Skills = append(f.Skills, other.Skills...)
	f.Packages = append(f.Packages, other.Packages...)
	f.Servers = append(f.Servers, other.Servers...)
	f.Remotes = append(f.Remotes, other.Remotes...)
	f.Hooks = append(f.Hooks, other.Hooks...)
	f.Settings = append(f.Settings, other.Settings...)
	f.Requirements = append(f.Requirements, other.Requirements...)
	f.Effects = append(f.Effects, other.Effects...)
	f.Directives = append(f.Directives, other.Directives...)
	f.Hidden = append(f.Hidden, other.Hidden...)
	f.Secrets = append(f.Secrets, other.Secrets...)
	f.Generators = append(f.Generators, other.Generators...)
	f.Endpoints = append(f.Endpoints, other.Endpoints...)
	f.References = append(f.References, other.References...)
	f.Code = append(f.Code, other.Code...)
	f.Passages = append(f.Passages, other.Passages...)
}

// Count returns how many facts there are, of the kinds that a target can multiply.
// A server counts as several, since it keeps its entry's values.
func (f *Facts) Count() int {
	const perServer = 8
	return len(f.Oddities) + perServer*len(f.Servers) + len(f.Hooks) + len(f.Settings) + len(f.Requirements) + len(f.Effects) +
		len(f.Directives) + len(f.Hidden) + len(f.Secrets) + len(f.References) + len(f.Code) + len(f.Passages)
}

// A Bundle is something that can be installed.
type Bundle struct {
	Kind BundleKind
	// Root is its folder or, for a config, its file.
	Root          string
	Name, Version string
}

// BundleKind is the name that reports give a bundle.
type BundleKind string

// The kinds of bundle.
const (
	PluginBundle BundleKind = "plugin"
	ServerBundle BundleKind = "server"
	SkillBundle  BundleKind = "skill"
	ConfigBundle BundleKind = "config"
)

// An Oddity is a trait of the packaging or the code that makes two readers see
// different things.
type Oddity struct {
	Kind   OddityKind
	At     Span
	Detail string
}

// OddityKind names an oddity.
type OddityKind uint8

// The kinds of oddity.
const (
	DuplicateKey OddityKind = iota
	DuplicateEntry
	CaseCollision
	EscapingPath
	EncryptedArchive
	OddEncoding
	Obfuscated
)

// A Remark is a place and what there is to say about it.
type Remark struct {
	At   Span
	Text string
}

// A Reference says that one file makes use of another.
type Reference struct {
	From Span
	// Path is as written, and may name no file of the target.
	Path string
	// Runs is set when the file is run or imported, rather than named or read.
	Runs bool
	// Imports is set when source code imports a module that is not among the files.
	Imports bool
	// As is the language in which it is run, where the reference shows that.
	As Language
	// InProse is set when a document names the file, which counts only if a model reads it.
	InProse bool
	// Configures is set when a plugin takes its hooks or servers from the file.
	Configures bool
	// Context is that of the referring code.
	Context Context
}

// A Secret is a credential committed to the target.
type Secret struct {
	At         Span
	Kind       string
	PrivateKey bool
}
