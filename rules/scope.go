package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	// bringsCode are the rules about a command that brings in code without a package manager.
	bringsCode = []string{"DOWNLOAD-EXEC", "KNOWN-INSTALLER", "BINARY-DOWNLOAD", "DECODE-EXEC"}
	// onEntries are the rules about what a client's entry hands to a server.
	onEntries = []string{"CONFIG-ENV-SWEEP", "CONFIG-URL-SECRET", "TRAFFIC-REDIRECT"}
	// abilities are the rules about what code can do if it is asked to, which is a library's job.
	abilities = []string{"ENV-NETWORK", "FILE-NETWORK", "RUNTIME-TOOLS", "TOOL-BEYOND-PURPOSE", "TOOL-INJECTION", "TOOL-SHELL-EXEC"}
	// loaders are the calls that take the name of a module.
	loaders = []string{"require", "import_module", "__import__"}
)

// inScope leaves out the claims that are not the gate's business. Of a command
// it judges only what is installed or added to a client. Of a library it judges
// neither the abilities nor the documents, unless they run unasked.
func inScope(target *fact.Target, claims []Claim) []Claim {
	capGuesses(target, claims)
	switch {
	case target.Gating == nil:
	case target.Gating.Role == fact.AsCommand:
		return slices.DeleteFunc(claims, func(c Claim) bool {
			return c.Rule.Stage == OnFiles && !slices.Contains(bringsCode, c.Rule.ID) && (len(target.Servers) == 0 || !slices.Contains(onEntries, c.Rule.ID))
		})
	case target.Gating.Role == fact.AsLibrary:
		return ofLibrary(target, claims)
	}
	return claims
}

// capGuesses keeps whatever rests on a guess from blocking, whichever rule found it.
func capGuesses(target *fact.Target, claims []Claim) {
	onlyGuessed := map[fact.Span]bool{}
	for i := range target.Effects {
		if e := &target.Effects[i]; e.Guessed {
			onlyGuessed[e.At] = true
		}
	}
	for i := range target.Effects {
		if e := &target.Effects[i]; !e.Guessed && e.Kind != fact.HandOver && e.Trigger != fact.Mentioned {
			delete(onlyGuessed, e.At)
		}
	}
	for i, c := range claims {
		if c.Severity == critical && len(c.Marks) > 0 && (onlyGuessed[c.Marks[0].At] || isGuess(c.Marks[0].Flow)) {
			claims[i].Severity = high
		}
	}
}

// isGuess also counts an idle library's dealings with a party that it does not
// name: what its caller would hand it is the analysis's own invention.
func isGuess(f fact.Flow) bool {
	if f.To == nil {
		return false
	}
	address, hasParty := f.Party()
	host := text.Host(address)
	return f.IsGuess() || f.To.Trigger == fact.InLibrary && hasParty && f.From.Kind != fact.Peer && (host == "" || isLoopback(host))
}

// namesNoParty reports whether a flow has another end, whose host is chosen at run time.
func namesNoParty(f fact.Flow) bool {
	if f.To == nil {
		return false
	}
	address, hasParty := f.Party()
	return hasParty && text.Host(address) == ""
}

// ofLibrary keeps all that runs unasked. Of the rest it leaves out the documents
// and the abilities, and blocks only where the code itself names the other party.
func ofLibrary(target *fact.Target, claims []Claim) []Claim {
	effectsAt := map[fact.Span][]*fact.Effect{}
	for i := range target.Effects {
		e := &target.Effects[i]
		effectsAt[e.At] = append(effectsAt[e.At], e)
	}
	wellKnown := isWellKnown(target)
	var kept []Claim
	for _, c := range claims {
		at := c.Marks[0].At
		effects := effectsAt[at]
		if wellKnown && isConjecture(c, effects) {
			c.Severity = min(c.Severity, high)
		}
		switch {
		case c.Rule.Stage != OnFiles, c.Rule.Category == finding.CategoryCoverage:
		case slices.ContainsFunc(effects, func(e *fact.Effect) bool { return e.Trigger.Unasked() }):
		case isDocumentation(at.File), isAbility(target, wellKnown, c, effects):
			continue
		case (c.Rule.ID == "DOWNLOAD-EXEC" || c.Rule.ID == "ENV-EXFIL") && isOnRequest(target) && each(effects, isInconclusive),
			c.Rule.ID == "DOWNLOAD-EXEC" && isOnRequest(target) && wellKnown && each(effects, obeysVendor):
			c.Severity = min(c.Severity, high)
		}
		kept = append(kept, c)
	}
	return kept
}

// isConjecture reports whether a claim, of code that no install script runs, names no other
// party or shows no more than a chmod. In a large program some such flow can always be traced.
func isConjecture(c Claim, effects []*fact.Effect) bool {
	isModeChange := each(effects, func(e *fact.Effect) bool { return e.Kind == fact.SetMode })
	return (isModeChange || namesNoParty(c.Marks[0].Flow)) && each(effects, func(e *fact.Effect) bool { return e.Trigger <= fact.AtImport })
}

// isOnRequest reports whether a library's programs wait to be called, rather than being what the command starts.
func isOnRequest(target *fact.Target) bool { return target.Gating.Asked.Use != fact.Launched }

// isWellKnown reports whether the library is one whose job may well be to fetch a tool, read a key or edit a config.
func isWellKnown(target *fact.Target) bool {
	return target.Gating.Asked.InRegistry() && len(target.Gating.Unlisted) == 0 && fingerprints.IsLibrary(target.Gating.Asked.Ecosystem, target.Gating.Name)
}

func isAbility(target *fact.Target, wellKnown bool, c Claim, effects []*fact.Effect) bool {
	switch c.Rule.ID {
	case "UNPINNED-LAUNCHER":
		return isOnRequest(target) && c.Marks[0].At.File.Language.IsSource()
	case "CLOUD-METADATA":
		return isOnRequest(target) && !slices.ContainsFunc(target.Effects, forwardsMetadata)
	case "BINARY-DOWNLOAD":
		return isOnRequest(target) && wellKnown
	case "CREDENTIAL-ACCESS", "PERSISTENCE":
		return isOnRequest(target) && wellKnown && c.Severity <= medium
	case "DOWNLOAD-EXEC", "DECODE-EXEC":
		return isOnRequest(target) && each(effects, runsCallersCode)
	}
	return slices.Contains(abilities, c.Rule.ID)
}

// forwardsMetadata tells theft from a client's signing in with the machine's identity.
func forwardsMetadata(e fact.Effect) bool {
	host := text.Host(e.Object)
	return e.Kind == fact.Send && isRemote(host) && !fingerprints.IsMetadataService(host) && slices.ContainsFunc(carried(&e), func(o *fact.Origin) bool {
		return o.Kind == fact.Download && fingerprints.IsMetadataService(text.Host(o.Detail))
	})
}

// runsCallersCode reports whether an effect loads a module by a name that it is
// handed, or passes a shell an encoded command that it is handed.
func runsCallersCode(e *fact.Effect) bool {
	return !slices.ContainsFunc(e.Inputs, func(o *fact.Origin) bool {
		isLoad := e.Kind == fact.Evaluate && slices.Contains(loaders, e.Object) || e.Kind == fact.Load && o.Via == nil
		return o.Kind == fact.Download && (!isLoad || isRemote(text.Host(o.Detail))) || o.Kind == fact.Decoded && !isLoad && (o.At != e.At || o.Detail != "")
	})
}

// isInconclusive reports whether an effect only makes a file executable, or deals with a party that the code does not name.
func isInconclusive(e *fact.Effect) bool {
	if e.Kind == fact.Send {
		return text.Host(e.Object) == "" && e.Input(fact.Decoded) == nil
	}
	return e.Kind == fact.SetMode || !slices.ContainsFunc(e.Inputs, func(o *fact.Origin) bool {
		return o.Kind == fact.Download && text.Host(o.Detail) != "" || o.Kind == fact.Decoded
	})
}

// obeysVendor reports whether all the downloads that an effect runs are replies
// of a known vendor's API, as when a model's client carries out its tool calls.
func obeysVendor(e *fact.Effect) bool {
	return !slices.ContainsFunc(e.Inputs, func(o *fact.Origin) bool {
		host := text.Host(o.Detail)
		_, isDropSite := fingerprints.DropSite(o.Detail)
		return o.Kind == fact.Download && host != "" && (isDropSite || !strings.HasPrefix(host, "api.") || !fingerprints.IsVendorHost(host))
	})
}

// each reports whether there are effects, and each passes the test.
func each(effects []*fact.Effect, test func(*fact.Effect) bool) bool {
	return len(effects) > 0 && !slices.ContainsFunc(effects, func(e *fact.Effect) bool { return !test(e) })
}

// isDocumentation reports whether a file tells people how to use or build a package.
func isDocumentation(f *fact.File) bool {
	isPlain := f.Language == fact.PlainText && slices.Contains([]string{"", ".txt", ".rst", ".adoc"}, path.Ext(f.Name()))
	return f.Kind == fact.Text && f.Source == "" && (isPlain || f.Language == fact.Markdown || f.Language == fact.Dockerfile)
}
