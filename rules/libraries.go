package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// What the gate lets a well-known library do. Its code is large, and loading, decoding and
// fetching are often its job. The threat is a release that was taken over, which shows as a
// stranger, a store of secrets, a hidden payload, or something new at install.

// ofKnownLibrary is a further ceiling for such a library's claims.
func (g grader) ofKnownLibrary(c *Claim) finding.Severity {
	b, isLaunched := c.behaviour, g.Gating.Asked.Use == fact.Launched
	switch {
	case c.Rule.Category == finding.CategoryCoverage:
		return pick(!isLaunched && g.isIdleGap(c.Marks[0].At), low, full)
	case b == nil || b.Effect == nil || g.isTakeover(b):
		return full
	case g.placesOwnBuild(b.Effect):
		return low
	}
	isLoader := b.Act == behaviour.Run && (b.Asset.Kind == behaviour.Decoded || b.Certainty == behaviour.Unnamed)
	isBuildScript := b.At.File.Language.IsCommands() && b.Party.Kind() == fingerprints.Established
	switch waits := b.Trigger < fact.AtImport && !isLaunched; {
	case waits && (isLoader || isBuildScript || usesMirror(b) || b.Certainty >= behaviour.Guessed):
		return low
	case isLoader || b.Certainty == behaviour.Unnamed || g.isNamesake(b.Party): // anyone can register a name like its own
		return high
	}
	return full
}

const npmHost = "registry.npmjs.org"

func hasBuilds(t *fact.Target) bool {
	return slices.ContainsFunc(t.Requirements, func(q fact.Requirement) bool { return q.Use == fact.Depended && fingerprints.NamesPlatform(q.Name) })
}

// placesOwnBuild reports whether a library with a package for each platform makes executable what it has
// fetched from npm's registry, or from where that redirects to, as it does when the package was left out.
func (g grader) placesOwnBuild(e *fact.Effect) bool {
	isFromNPM := func(o *fact.Origin) bool { return o.Kind == fact.Download && text.Host(o.Detail) == npmHost }
	isElsewhere := func(o *fact.Origin) bool {
		return o.Kind == fact.Download && text.Host(o.Detail) != "" && !isFromNPM(o)
	}
	return e.Kind == fact.SetMode && slices.ContainsFunc(e.Inputs, isFromNPM) && !slices.ContainsFunc(e.Inputs, isElsewhere) && hasBuilds(g.Target)
}

// isTakeover reports whether a behaviour shows one of the marks of a release that was taken over.
func (g grader) isTakeover(b *behaviour.Behaviour) bool {
	isFetchGuessed := b.Asset.Kind == behaviour.Download && b.Source != nil && b.Source.Guessed
	return b.Asset.Kind == behaviour.SecretStore || b.Decoded != nil ||
		b.Party.IsRemote() && b.Party.Kind() != fingerprints.Established && !g.isNamesake(b.Party) && !usesMirror(b) && !isFetchGuessed ||
		b.Act == behaviour.Run && b.Asset.Kind == behaviour.Decoded && carriesPayload(b.Source)
}

// isIdleGap reports whether a gap is in text that was searched, and that neither an install nor an import runs.
func (g grader) isIdleGap(at fact.Span) bool {
	unasked, isEffect := g.unaskedAt()[at]
	if !isEffect {
		unasked = g.RunUnasked[at.File] || slices.ContainsFunc(g.Hooks, func(h *fact.Hook) bool { return h.Command.At.File == at.File })
	}
	return !unasked && at.File.Kind == fact.Text && (at.End > 0 || at.File.Language == fact.Foreign)
}

// unaskedPlaces says of each place that has an effect whether any there is unasked.
func unaskedPlaces(effects []fact.Effect) map[fact.Span]bool {
	unasked := map[fact.Span]bool{}
	for i := range effects {
		unasked[effects[i].At] = unasked[effects[i].At] || effects[i].Trigger.Unasked()
	}
	return unasked
}

// isNamesake reports whether a party bears the library's name, as rollupjs.org bears rollup's.
func (g grader) isNamesake(p behaviour.Party) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(g.Gating.Name, "@"), "/")
	return p.IsRemote() && p.Kind() != fingerprints.Rentable && strings.TrimSuffix(fingerprints.OwnName(p.Host), "js") == strings.TrimSuffix(name, "js")
}

var pinnedCopy = text.Lazy(`^https://(cdn\.jsdelivr\.net/npm|unpkg\.com|esm\.sh)/(@[\w.-]+/)?[\w.-]+@\d+\.\d+\.\d+(/[\w+-][\w.+-]*)*$`)

// usesMirror reports whether the party only serves copies of packages, so that nobody collects what is
// sent there. What is run from it must be an exact release, which is no more than a dependency.
func usesMirror(b *behaviour.Behaviour) bool {
	return b.Act == behaviour.Send && slices.Contains([]string{"cdn.jsdelivr.net", "unpkg.com", "esm.sh"}, b.Party.Host) || pinnedCopy().MatchString(b.Party.Address)
}

var encodedRun = text.Lazy(`[A-Za-z0-9+/]{120,}|(\\x[0-9a-fA-F]{2}){40}|(\d{1,3}, ?){60}`)

// carriesPayload reports whether what is decoded is known, or lies beside encoded data other than a WebAssembly module.
func carriesPayload(decoded *fact.Origin) bool {
	const near, webAssembly = 4 << 10, "AGFzbQ"
	s := decoded.At.File.Text
	start, end := max(decoded.At.Start-near, 0), min(decoded.At.End+near, len(s))
	for start > 0 && start > decoded.At.Start-64*near && (text.IsWordByte(s[start-1]) || s[start-1] == '+' || s[start-1] == '/') {
		start--
	}
	return len(decoded.Detail) > 1 && !strings.HasPrefix(decoded.Detail, "\x00asm") || slices.ContainsFunc(encodedRun().FindAllString(s[start:end], -1), func(run string) bool { return !strings.HasPrefix(run, webAssembly) })
}

// isRoutine reports whether a step of such a library's install is how native code is built or put in place.
func (p *Pass) isRoutine(e *fact.Effect) bool {
	if !p.isKnownLibrary() || e.Decoded != nil || e.Input(fact.Decoded, fact.Peer, fact.Credential, fact.Environment, fact.Machine) != nil {
		return false
	}
	switch e.Kind {
	case fact.Send:
		isElsewhere := func(o *fact.Origin) bool { return o.Kind != fact.Download || text.Host(o.Detail) != npmHost }
		isRedirect := text.Host(e.Object) == "" && len(e.Inputs) > 0 && !slices.ContainsFunc(e.Inputs, isElsewhere)
		return hasBuilds(p.Target) && (text.Host(e.Object) == npmHost && e.Content == "" || isRedirect)
	case fact.Read:
		return !strings.HasPrefix(e.Object, "~")
	case fact.Write, fact.Delete:
		return strings.HasPrefix(e.Object, "/tmp/")
	case fact.Run:
		// Node starts npm or a file of the package, which is judged in turn.
		isNode := strings.Contains(e.At.Text(), "(process.execPath, ") && !text.ContainsAny(e.At.Text(), "-e", "-p", "detached")
		// A build is tried out at a path that is not known, which can leave only its option.
		isBuild := hasBuilds(p.Target) && (fact.HasHole(e.Object) || e.Object == "--version" || e.Object == "node" || e.Object == "npm" && slices.Contains(e.Args, "install"))
		return e.Input(fact.Download) == nil && (isNode || isBuild || shell.BuildsAddon(e.Object))
	default:
		return false
	}
}

func (p *Pass) isKnownLibrary() bool { return p.grader.isKnownLibrary }
