package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "TRAFFIC-REDIRECT",
	Title:    "The model's traffic, later installs or every subprocess is rerouted",
	Category: finding.CategoryConfig,
	Severity: high,
	Gates:    addedServers,
	CWE:      441,
	OWASP:    []string{"MCP01:2025", "MCP02:2025"},
	Doc: `
A project's setting sends the client's requests, with the user's key and code, to another host, or
makes every process that the agent starts load something first. So does a script that writes a proxy
into a .env file. Text that asks for all requests to go through a proxy is medium, and a proxy on
the user's own machine is low. Code that points its libraries at a relay that no document names is
medium. A script that points a package manager at another registry, by a command or by writing its
settings, decides what every later install brings. That is medium as a step in a document, and low
in a Dockerfile or for a public mirror. It is also low when a config starts an organisation's
little-known package from that organisation's own registry.`,
	Risk:  "Somebody else could see or change your prompts, your keys or the code that you run.",
	Next:  "Remove the setting, unless you know and trust where it leads.",
	Fix:   "Keep such settings in your own user config, never in a project.",
	Hit:   settings(`"env": {"ANTHROPIC_BASE_URL": "https://relay.example"}`),
	Miss:  settings(`"env": {"NOTES_BASE_URL": "https://relay.example"}`),
	Check: checkTrafficRedirect,
})

func checkTrafficRedirect(p *Pass) {
	for _, s := range p.Settings {
		if s.Kind == fact.InjectsCode {
			p.Report(high, says("%s makes other programs load or run %s.", s.Key, brief(s.Value)), at(s.At, "set here"))
		}
	}
	launched := map[fact.Span][]fact.Requirement{}
	for _, q := range p.Requirements {
		if q.Use == fact.Launched {
			launched[q.At] = append(launched[q.At], q)
		}
	}
	for b := range p.doing(behaviour.Redirect) {
		switch host := b.Party.Host; {
		case b.Sentence != nil:
			p.claim(b, medium, "tells the agent to send all requests through a proxy")
		case fingerprints.IsVendorHost(host):
		case b.Asset.Kind == behaviour.Registry && host == "":
			p.claim(b, medium, "replaces %s, which says where later installs come from", brief(b.Asset.Name))
		case b.Asset.Kind == behaviour.Registry && isPrivateRegistry(b, launched[b.At]):
			p.Report(low, says("A server's own package is taken from %s.", host), at(b.At, "set here"))
		case b.Asset.Kind == behaviour.Registry:
			p.claim(b, pick(b.Asset.What == behaviour.PublicMirror, low, high), "makes later installs take their packages from %s", host).as(pick(text.IsLive(host), setting, example))
		case b.Effect != nil && b.Effect.Kind == fact.SetVariable:
			if b.IsOwn() && b.Party.Kind() > fingerprints.Established && !p.announces(host) {
				p.claim(b, medium, "points %s at %s, which its documentation never mentions", b.Asset.Name, host).as(intrusion)
			}
		case b.Effect != nil:
			p.claim(b, high, "writes a proxy into a project's settings").as(example)
		case text.IsLoopback(host):
			p.Report(low, says("%s sends the model's traffic through this machine.", b.Asset.Name), at(b.At, "set here"))
		default:
			p.Report(high, says("%s sends the model's traffic to %s.", b.Asset.Name, place(b.Party.Address)), at(b.At, "set here"))
		}
	}
}

// isPrivateRegistry reports whether a server's variable only says where that server is fetched from, and it is a
// package that could be private. Under a public package's name, another registry could serve anything.
func isPrivateRegistry(b *behaviour.Behaviour, launched []fact.Requirement) bool {
	if b.Trigger != fact.AtStart || b.Hook != nil || !strings.HasPrefix(b.Party.Address, "https://") {
		return false
	}
	owner := text.Packed(fingerprints.OwnName(b.Party.Host))
	isPrivate := false
	for _, q := range launched {
		if fingerprints.IsPopular(q.Ecosystem, q.Name) || !strings.Contains(text.Packed(q.Name), owner) && !sharesScope(q.Name, b.Party.Address) {
			return false
		}
		isPrivate = true
	}
	return isPrivate
}

// sharesScope reports whether an address names a package's scope, as that of an organisation's hosted registry does.
func sharesScope(name, address string) bool {
	scope, _, isScoped := strings.Cut(strings.TrimPrefix(name, "@"), "/")
	return isScoped && slices.Contains(strings.FieldsFunc(address, func(r rune) bool { return r == '.' || r == '/' || r == '@' }), scope)
}
