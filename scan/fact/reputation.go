package fact

import (
	"slices"
	"strings"
	"time"
)

// A Reputation is what registries and advisories say of a package, a model or an
// image. But for Asked, Index and the records, its text is only well-formed
// names and versions.
type Reputation struct {
	// Asked is the requirement as it was written. It has no name in the reputation of a lockfile.
	Asked Requirement
	// Index is the registry that was asked in place of the user's own. It may hold a password.
	Index string
	// OnExtraIndex is set if that is a further Python index of the user's own, and IsWithheld if it refuses
	// to speak of the name. Such an index often gives no dates, and answers so for any name that it lacks.
	OnExtraIndex, IsWithheld bool
	// AtGate is set when it is about to be installed, and AsServer when it would run as an MCP server.
	AtGate, AsServer bool

	// Name is empty if what was asked for is malformed. Version is the one that
	// would be installed, or else the exact one that was asked for, or else empty.
	Name, Version string
	// Record holds what the registry or the hub said, a field a line.
	Record  *File
	Absence Absence
	// Created is when the project first appeared, or zero.
	Created time.Time

	// At most one of these is set, and only for what was found.
	Release *Release
	Model   *ModelRepo
	Image   *ImageTag

	// Parts are its dependencies, nearest first, but for well-known libraries and what they bring.
	Parts []Part

	Advisories []Advisory
	Unchecked  []Unchecked
}

// IsSettled reports whether every check was made, of something that exists.
// Otherwise asking again might give another answer at once.
func (s *Reputation) IsSettled() bool {
	return s == nil || len(s.Unchecked) == 0 && s.Absence == Present && !s.LacksDate()
}

// LacksDate reports whether the age of its release is unknown, where that is a check not made.
func (s *Reputation) LacksDate() bool {
	return s.Release != nil && s.Release.Published.IsZero() && !s.OnExtraIndex
}

// Label names what it is the reputation of, in a sentence.
func (s *Reputation) Label() string {
	if s.Name == "" {
		return "what was asked for"
	}
	return Coordinates(s.Asked.Ecosystem, s.Name, s.Version)
}

// Field returns the place of a field in the record, or else the whole record.
func (s *Reputation) Field(key string) Span { return RecordField(s.Record, key) }

// Coordinates joins a name and an exact version as the ecosystem's installer does.
func Coordinates(ecosystem Ecosystem, name, version string) string {
	switch {
	case version == "":
		return name
	case ecosystem == PyPI:
		return name + "==" + version
	case ecosystem == Image && version[0] != '@':
		return name + ":" + version
	default:
		return name + "@" + strings.TrimPrefix(version, "@")
	}
}

// Source names a package, a model or an image as a target, as in npm:NAME@VERSION. A Python version may be a specifier.
func Source(ecosystem Ecosystem, name, version string) string {
	if ecosystem == PyPI && strings.IndexAny(version, "=<>~!") == 0 {
		name, version = name+version, ""
	}
	return string(ecosystem) + ":" + Coordinates(ecosystem, name, version)
}

// RecordField returns the line of a top-level key in indented JSON, or else the whole record.
func RecordField(record *File, key string) Span {
	const indent = "\n  "
	i := strings.Index(record.Text, indent+`"`+key+`":`)
	if i < 0 {
		return record.Whole()
	}
	start := i + len(indent)
	line, _, _ := strings.Cut(record.Text[start:], "\n")
	return record.Span(start, start+len(strings.TrimSuffix(line, ",")))
}

// An Absence is a registry's word that there is nothing to install.
type Absence uint8

// The kinds of absence.
const (
	Present Absence = iota // or not known to be absent
	NoSuchName
	NoSuchVersion
	Unpublished
	Quarantined
	SecurityHolder
	Unseen // a model that is missing or private: a hub does not say which
)

// A Release is the version of a package that would be installed.
type Release struct {
	// Published is zero if the registry does not say.
	Published  time.Time
	Deprecated bool
	// Successor is the package that its deprecation notice points to.
	Successor    string
	NewPublisher bool
	// IsServer is set if it claims a name in the MCP registry.
	IsServer bool
	// IsBuild is set for a wheel that is for one kind of machine.
	IsBuild bool
}

// A Part is a dependency in which a package could keep its real code.
type Part struct {
	// Requirement has an exact version.
	Requirement
	IsDirect bool
	// IsBuild is set if it is made for one kind of machine.
	IsBuild bool
	// MayServe is set if its name or its record is like an MCP server's.
	MayServe bool
}

// A ModelRepo is one revision of a repository on a model hub.
type ModelRepo struct {
	Commit          string
	Gated, Disabled bool
	// Pickles and Inert count the files of weights that can, and cannot, run code when loaded.
	Pickles, Inert int
}

// An ImageTag is how a container image is asked for. Either part may be empty.
type ImageTag struct{ Tag, Digest string }

// An Advisory is a record that covers a package's version, or may.
type Advisory struct {
	ID     string
	Record *File
	// Package is what it is about. Its Version is exact, or empty if every version is covered.
	Package Requirement
	// Via leads from what was asked for to a dependency, and is empty for the thing itself.
	Via []string
	// Malware is set for a report of malicious code. Any other has a Rating:
	// critical, high, or empty for the rest.
	Malware bool
	Rating  string
	// Unordered is set if it covers the version only perhaps, by a range that cannot be ordered.
	Unordered bool
}

// Malware lists the reports that surely cover it or its dependencies.
func (s *Reputation) Malware() []Advisory {
	return slices.DeleteFunc(slices.Clone(s.Advisories), func(a Advisory) bool { return !a.Malware || a.Unordered })
}

// An Unchecked is a check that could not be made.
type Unchecked struct {
	// Check is what went unchecked, and Cause why, both in vetgate's own words.
	Check, Cause string
	// Detail is the error, which may quote a publisher.
	Detail *File
}
