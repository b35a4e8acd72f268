package finding

import (
	"iter"
	"slices"
)

// A Report is everything vetgate has to say about one target.
type Report struct {
	Target Target `json:"target"`
	// Findings are sorted worst first.
	Findings  []Finding `json:"findings"`
	Inventory Inventory `json:"inventory"`
	Coverage  Coverage  `json:"coverage"`
	Parts     []Report  `json:"parts"`
	// Unlisted are the findings that the listed ones stand for.
	Unlisted []Unlisted `json:"unlisted,omitempty"`
	// Baselined counts the findings that a baseline has hidden.
	Baselined int `json:"baselined,omitempty"`
	// Diff is set when the report is about an upgrade. Findings then holds only what is new.
	Diff *Diff `json:"diff,omitempty"`
	// Suggestion is a safer form of a gated command, itself checked and never run.
	Suggestion string `json:"suggestion,omitempty"`
	// Advice is set when the advisor was asked.
	Advice *Advice `json:"advice,omitempty"`
}

// Verdict is the worst of the report's own and its parts'.
func (r *Report) Verdict() Verdict { return Decide(r.AllFindings()) }

// Score is [Score] over the report and its parts.
func (r *Report) Score() int { return Score(r.AllFindings()) }

// WithParts yields the report, and then each of its parts at any depth.
func (r *Report) WithParts() iter.Seq[*Report] {
	return func(yield func(*Report) bool) {
		if !yield(r) {
			return
		}
		for i := range r.Parts {
			for part := range r.Parts[i].WithParts() {
				if !yield(part) {
					return
				}
			}
		}
	}
}

// AllFindings lists the report's findings, then those of its parts.
func (r *Report) AllFindings() []Finding {
	all := slices.Clip(r.Findings)
	for i := range r.Parts {
		all = append(all, r.Parts[i].AllFindings()...)
	}
	return all
}

// Target says what was vetted.
type Target struct {
	// Source is the target as the user named it.
	Source string `json:"source"`
	// Kind is server, skill, plugin, config, package, model, image, command, mixed or unknown.
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Digest covers the path and the bytes of every file that was read.
	Digest string `json:"digest"`
	// Integrity is the digest of an archive, in the form that its registry gives: "sha512-…" or "sha256:…".
	Integrity string `json:"integrity,omitempty"`
	// Ecosystem is npm or pypi, for a package that came from a registry.
	Ecosystem string `json:"ecosystem,omitempty"`
	// Commit is set for a git repository.
	Commit string `json:"commit,omitempty"`
	// Permalink is not reported. It is the address under which a forge shows the target's files at that commit.
	Permalink string `json:"-"`
	// Entry is its name in a marketplace's file.
	Entry string `json:"entry,omitempty"`
	// Snapshot is set in a run over many bundles. It changes with the bundle's files, links and entry, and with nothing else.
	Snapshot string `json:"snapshot,omitempty"`
}

// Inventory lists what the target would give an agent, and what it touches.
type Inventory struct {
	Tools     []Tool   `json:"tools"`
	Resources []Item   `json:"resources"`
	Prompts   []Item   `json:"prompts"`
	Skills    []Item   `json:"skills"`
	Servers   []Server `json:"servers"`
	Hosts     []string `json:"hosts"`
	Env       []string `json:"env"`
	// Instructions are server-wide texts for the model, held in Description.
	Instructions []Item `json:"instructions"`
	// ToolsIncomplete is set when tools are also made at run time.
	ToolsIncomplete bool `json:"tools_incomplete"`
	// AtImport and AtInstall are the capabilities of code that runs unasked.
	AtImport  []Capability `json:"at_import"`
	AtInstall []Capability `json:"at_install"`
	// Scripts are the commands that run by themselves. Name says when, and Description what.
	Scripts      []Item       `json:"scripts"`
	Dependencies []Dependency `json:"dependencies"`
}

// A Dependency is other people's code that installing or starting the target would fetch.
type Dependency struct {
	// Ecosystem is npm, pypi, image, or remote for a git repository or a URL.
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
	// Version is as written: exact, a range, a tag, or empty.
	Version string `json:"version"`
	// Launched is set when a config starts it, as npx does.
	Launched bool   `json:"launched,omitempty"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
}

// An Item is a named thing and the place that defines it.
type Item struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
}

// A Tool is an MCP tool and what its handler can reach.
type Tool struct {
	Item
	Capabilities []Capability `json:"capabilities"`
	// Traced is false when the handler was not found, so that an empty list of
	// capabilities means "unknown" rather than "none".
	Traced     bool        `json:"traced"`
	Hosts      []string    `json:"hosts"`
	Env        []string    `json:"env"`
	Parameters []Parameter `json:"parameters"`
	// Annotations are the server's own claims, such as readOnlyHint.
	Annotations map[string]bool `json:"annotations"`
}

// A Parameter is one input of a tool.
type Parameter struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A Server is an entry of a client config. It has a command or a URL, unless
// the client itself supplies it.
type Server struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Command  string `json:"command,omitempty"`
	URL      string `json:"url,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// A Capability is a kind of thing that code can touch.
type Capability string

// The capabilities.
const (
	FSRead      Capability = "fs-read"
	FSWrite     Capability = "fs-write"
	Network     Capability = "network"
	Exec        Capability = "exec"
	Eval        Capability = "eval"
	Env         Capability = "env"
	Credentials Capability = "credentials"
)

// Capabilities lists them all, in the order that reports use.
var Capabilities = []Capability{FSRead, FSWrite, Network, Exec, Eval, Env, Credentials}

// Coverage says how much of the target was examined.
type Coverage struct {
	FilesRead int       `json:"files_read"`
	BytesRead int64     `json:"bytes_read"`
	Caps      Caps      `json:"caps"`
	Skipped   []Skipped `json:"skipped"`
}

// Caps are the limits that were in force.
type Caps struct {
	Entries      int   `json:"entries"`
	FileBytes    int64 `json:"file_bytes"`
	TotalBytes   int64 `json:"total_bytes"`
	ArchiveDepth int   `json:"archive_depth"`
}

// Skipped is an entry that was not examined, or not in full. One that matters
// also has a finding in the coverage category.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
