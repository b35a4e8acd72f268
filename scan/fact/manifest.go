package fact

import (
	"slices"
	"strings"
)

// A Package is what a manifest says about the thing that it describes.
type Package struct {
	Format    PackageFormat
	At        Span
	Ecosystem Ecosystem
	// Name and Version have an empty Text where the manifest gives none.
	Name, Version Snippet
	// RegistryName is the name that the package claims in the MCP registry.
	RegistryName Snippet
	// Modules are the files that importing the package may run, as written.
	Modules []string
	// EntryPoints are all the files that it offers to run or import, as written.
	EntryPoints []string
	Contents    Contents
	// Bundles is set when dependencies are installed from inside the package.
	Bundles bool
	// IsServer is set when the manifest is an MCP server's.
	IsServer bool
	// Tools are the tools that it lists. None, or an open list, claims nothing.
	Tools     []Snippet
	OpenTools bool
}

// DynamicVersion stands for a version that the build works out.
const DynamicVersion = "(dynamic)"

// PackageFormat is the kind of manifest that describes a package.
type PackageFormat uint8

// The formats.
const (
	LanguageManifest PackageFormat = iota // package.json, pyproject.toml, go.mod and the like
	RegistryManifest                      // server.json
	BundleManifest                        // an MCPB manifest.json
	PluginManifest
)

// Ecosystem is where a package comes from.
type Ecosystem string

// The ecosystems.
const (
	NPM   Ecosystem = "npm"
	PyPI  Ecosystem = "pypi"
	Image Ecosystem = "image"
	// Model is a repository on the Hugging Face Hub. Its version is a revision.
	Model Ecosystem = "hf"
	// Remote is a git repository or a plain URL.
	Remote Ecosystem = "remote"
)

// A Requirement names other people's code that would be fetched.
type Requirement struct {
	Use       RequirementUse
	At        Span
	Ecosystem Ecosystem
	// Version is as written: exact, a range, a tag, or empty.
	Name, Version string
	// Pinned is set when it can only ever mean the same code.
	Pinned bool
	// ForContributors is set if no install of the package brings it, under any option.
	ForContributors bool
	Context         Context
}

// InRegistry reports whether it names a package that vetgate can fetch.
func (r Requirement) InRegistry() bool { return r.Ecosystem == NPM || r.Ecosystem == PyPI }

// RequirementUse is what is done with a requirement.
type RequirementUse uint8

// The uses.
const (
	Depended    RequirementUse = iota // listed as a dependency
	DevDepended                       // listed as a dependency of development alone
	Installed                         // named in an install command
	Launched                          // fetched and started in one step
	Published                         // a package that server.json points clients to
	Listed                            // the source of a marketplace's plugin
)

// A Server is an entry of a client config.
type Server struct {
	Name string
	At   Span
	// Argv is empty for a remote server.
	Argv     []string
	URL      Snippet
	Env      []Assignment
	Headers  []Assignment
	Disabled bool
	// Dir is the working folder, as written. Project is the folder that the
	// entry is for, in a config that has a list for each.
	Dir, Project string
	// HeadersHelper is a command that the client runs for more headers.
	HeadersHelper string
	// Guard is set if the entry is wrapped. The other fields are then those of
	// the launch inside.
	Guard *Guard
	// Loaded is set when a client reads the file as it stands; else it is an example.
	Loaded bool
}

// A Guard is a program that an entry starts as if it were "vetgate guard".
// Nothing shows that it is.
type Guard struct {
	Program Snippet
	// These are the values of its flags.
	Lock, Name, Policy, Transport string
}

// Launches reports whether the server's command line names the requirement.
func (s Server) Launches(r Requirement) bool {
	return r.Use == Launched && r.At.File == s.At.File && slices.ContainsFunc(s.Argv, func(arg string) bool { return strings.Contains(arg, r.Name) })
}

// An Assignment is a variable or a header that a config sets.
type Assignment struct {
	Name  string
	Value Snippet
	// PassedOn is set if the config only names a variable, which need not be set.
	PassedOn bool
}

// EnvFile is the name of an assignment that stands for a whole file of them.
const EnvFile = "envFile"

// A Hook is a command, or a post to a URL, that a client or an installer makes
// by itself.
type Hook struct {
	// Event says when: "postinstall", "SessionStart", "inline shell".
	Event   string
	Command Snippet
	URL     string
	Trigger Trigger
}

// A Setting is a client setting that weakens the user's protection.
type Setting struct {
	Kind       SettingKind
	At         Span
	Key, Value string
}

// SettingKind names what a setting does.
type SettingKind uint8

// The kinds of setting.
const (
	RedirectsModel SettingKind = iota
	SkipsApproval
	GrantsWildcard
	GrantsTool  // lets a skill use a tool with no prompt
	InjectsCode // makes every subprocess load or run something
)
