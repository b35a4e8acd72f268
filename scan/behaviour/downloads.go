package behaviour

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// installers tells the runs of known installers from other downloads.
type installers struct {
	trusted []string
	// redirects holds the offsets in each file, in order, at which a variable redirects them.
	redirects map[*fact.File][]int
}

func installersOf(target *fact.Target, trusted []string) installers {
	redirects := map[*fact.File][]int{}
	for i := range target.Effects {
		set := &target.Effects[i]
		if set.Kind != fact.SetVariable {
			continue
		}
		name := strings.ToUpper(set.Object)
		holdsAddress := isAddress(set.Content) || fact.HasHole(set.Content) && text.ContainsAny(name, "URL", "MIRROR", "PROXY")
		if holdsAddress && text.ContainsAny(name, redirectWords...) {
			redirects[set.At.File] = append(redirects[set.At.File], set.At.Start)
		}
	}
	for _, offsets := range redirects {
		slices.Sort(offsets)
	}
	return installers{trusted, redirects}
}

// sort says what kind of program a download is.
func (in installers) sort(e *fact.Effect, download *fact.Origin) Asset {
	script := in.scriptAt(download.Detail)
	switch isPlain := in.isPlain(e, download); {
	case isPlain && script.Kind == Installer:
		return script
	case isReleaseBinary(e, download), isPlain && !e.Trigger.Unasked() && !fact.HasHole(download.Detail) && fingerprints.AddsRepository(download.Detail):
		return Asset{Kind: ReleaseBinary}
	case isPlain:
		return script
	}
	return Asset{Kind: Download}
}

// scriptAt says whose script lies at an address.
func (in installers) scriptAt(address string) Asset {
	if tool, known := fingerprints.Installer(address, in.trusted...); known {
		return Asset{Kind: Installer, What: tool}
	}
	if fingerprints.IsPublishedByEstablished(address) && !fact.HasHole(address) {
		return Asset{Kind: VendorScript}
	}
	return Asset{Kind: Download}
}

// isPlain reports whether a download is run in the open, and is not told to fetch from somewhere else.
func (in installers) isPlain(e *fact.Effect, download *fact.Origin) bool {
	const near = 2000
	if e.Decoded != nil || e.Kind == fact.Run && download.Via == nil && slices.ContainsFunc(e.Args, isAddress) {
		return false
	}
	offsets := in.redirects[e.At.File]
	if e.At.File.Language == fact.Markdown { // a document's distant parts are no one script
		first, _ := slices.BinarySearch(offsets, e.At.Start-near)
		end, _ := slices.BinarySearch(offsets, e.At.End+near)
		offsets = offsets[first:end]
	}
	return len(offsets) == 0
}

// redirectWords are in the names of the variables that tell installers where to fetch from.
var redirectWords = []string{"DOWNLOAD", "MIRROR", "INSTALLER", "DIST_", "UPDATE_ROOT", "REMOTE", "SOURCE", "PROXY", "GITHUB", "REPO", "REGISTRY", "INDEX"}

func isAddress(s string) bool { return strings.Contains(s, "://") }

// isReleaseBinary reports whether a download is an openly fetched program
// rather than a script.
func isReleaseBinary(e *fact.Effect, download *fact.Origin) bool {
	address := strings.ToLower(download.Detail)
	_, dropped := fingerprints.DropSite(address)
	if !strings.HasPrefix(address, "https://") || dropped || e.Decoded != nil || e.Trigger.Unasked() {
		return false
	}
	ending := path.Ext(address)
	isPackage := slices.Contains([]string{".deb", ".rpm", ".pkg", ".msi", ".dmg", ".appimage"}, ending)
	isArchive := slices.Contains([]string{".zip", ".tgz", ".gz", ".xz", ".bz2"}, ending)
	isScript := isScriptName(address) || shell.IsInterpreter(e.Object) && e.Kind == fact.Run || e.Kind == fact.Evaluate
	if file := e.Input(fact.FileData); file != nil {
		isScript = isScript || isScriptName(file.Detail)
	}
	isRelease := text.ContainsAny(address, "release", "download", "linux", "darwin", "amd64", "x86_64", "arm64")
	if isScript {
		return isArchive && (isRelease || versionNumber().MatchString(address)) && download.Via != nil // a release may bring its own set-up script
	}
	return isPackage || download.Via != nil && (isRelease || atCommit().MatchString(address) || e.Trigger <= fact.Documented)
}

var (
	versionNumber = text.Lazy(`://[^/]+/.*\d\.\d`)
	// atCommit matches a file that anyone can read, and that cannot change.
	atCommit = text.Lazy(`^https://raw\.githubusercontent\.com/[\w.-]+/[\w.-]+/[0-9a-f]{40}(?:/\w[\w.-]*)+$`)
)

func isScriptName(name string) bool {
	return slices.Contains([]string{".sh", ".bash", ".py", ".js", ".ps1", ".bat", ".cmd", ".vbs", ".pl", ".rb"}, path.Ext(name))
}
