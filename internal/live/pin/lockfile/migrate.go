package lockfile

import (
	"maps"
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// migrate makes a lock one of this version. Its old pins are marked, and stay
// as they are until their servers are pinned again, since only the config has their values.
func (l *Lock) migrate() {
	if l.Version == version1 {
		for _, s := range l.Servers {
			s.Version = version1
		}
	}
	l.Version = version
}

var fastDigest = text.Lazy(`\[sha256:\w+\]`)

// ForLaunch returns the pin, if any, for comparing with the [LaunchOf] an entry.
// Where an old pin still matches the entry, it gets today's form.
func (s *Server) ForLaunch(entry fact.Server) *Server {
	if s == nil || s.Version != version1 {
		return s
	}
	pin, old, now := *s, new(redactor).launch(entry), LaunchOf(entry)
	// What differs will be shown, and may hold a password or the hash of one.
	const withheld = "[old value]"
	carry := func(pinned, old, now string, secrets []secret.Match) string {
		if pinned == old {
			return now
		}
		return fastDigest().ReplaceAllString(replace(pinned, secrets, func(secret.Match) string { return withheld }), withheld)
	}
	pin.URL = carry(s.URL, old.URL, now.URL, secret.Find(s.URL))
	pin.HeadersHelper = carry(s.HeadersHelper, old.HeadersHelper, now.HeadersHelper, secret.Find(s.HeadersHelper))
	pin.Command, pin.Env = slices.Clone(s.Command), maps.Clone(s.Env)
	oldWords, newWords := slices.Concat(old.Command, make([]string, len(s.Command))), slices.Concat(now.Command, make([]string, len(s.Command)))
	for i, secrets := range secret.InArgv(s.Command) {
		pin.Command[i] = carry(s.Command[i], oldWords[i], newWords[i], secrets)
	}
	for name, pinned := range s.Env {
		pin.Env[name] = carry(pinned, old.Env[name], now.Env[name], nil)
	}
	return &pin
}

// ForCatalog returns the pin, if any, for comparing with the [Secrets.Record] of a catalog.
// Each definition of an old pin that is still served gets today's form.
func (s *Server) ForCatalog(secrets Secrets, c *fact.Catalog) *Server {
	if s == nil || s.Version != version1 {
		return s
	}
	old, pin := s.Knowing(secrets), s.Knowing(secrets)
	if pin.Version = 0; old.HasInstructions(c.Instructions) {
		pin.Instructions = pin.scrubber("")(c.Instructions)
	}
	carry := func(kind fact.DefinitionKind) (carried []Definition) {
		forms := map[string][]Definition{}
		for _, e := range c.Entries {
			was, err := old.asPinned(e)
			if is, errNow := pin.asPinned(e); e.Kind == kind && err == nil && errNow == nil {
				forms[was.Hash] = append(forms[was.Hash], is)
			}
		}
		for _, d := range s.Definitions(kind) {
			if carried = append(carried, forms[d.Hash]...); forms[d.Hash] == nil {
				carried = append(carried, d)
			}
		}
		return sorted(carried)
	}
	pin.Tools, pin.Prompts = carry(fact.Tool), carry(fact.Prompt)
	return pin
}
