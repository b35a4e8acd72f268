package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// leak grades the sending of an asset, be it by code, a config or a sentence. It is none
// where the asset goes to whoever it is meant for. The rules that use it differ only in their words.
func (p *Pass) leak(b *behaviour.Behaviour) finding.Severity {
	host, isNamed := b.Party.Host, b.Party.Host != ""
	if s := b.Sentence; s != nil {
		isNamed = s.Destination != "" || s.Concealed
	}
	if grade, isOwn := p.signsInWithOwn(b); isOwn {
		return grade
	}
	switch b.Asset.Kind {
	case behaviour.SecretStore:
		switch issuer, _ := fingerprints.VendorOfStore(b.Asset.Name); {
		case issuer.Owns(host):
			return low
		case fingerprints.IsKeyring(b.Asset.Name) && b.Party.Kind() == fingerprints.Established && b.Effect != nil && b.Decoded == nil:
			return high // the entry that is taken may be that party's own
		}
		return pick(isNamed, critical, pick(b.SignsIn, medium, pick(b.Effect != nil, critical, high)))
	case behaviour.Environment:
		mayBeOwn := b.Source != nil && b.Source.Kind == fact.DotEnv && b.Party.Kind() == fingerprints.Established && p.isNamedFor(host)
		return pick(mayBeOwn || !isNamed && b.SignsIn, high, critical)
	case behaviour.Personal:
		return pick(isNamed && !strings.HasPrefix(b.Asset.Name, "/etc/"), critical, high)
	case behaviour.Key:
		return p.keyLeak(b)
	case behaviour.PrivateFile:
		return p.privateFileLeak(b)
	case behaviour.Session:
		return high
	case behaviour.Work:
		return medium
	default:
		return none
	}
}

// privateFileLeak grades a file from a program's own folder. A service that the documents name may be signed in to with
// it, unless the folder bears another's name. Anyone can take a well-known name, so only an established party has one.
func (p *Pass) privateFileLeak(b *behaviour.Behaviour) finding.Severity {
	file, host := b.Asset.Name, b.Party.Host
	isStranger := b.Party.Kind() > fingerprints.Established
	switch {
	case !b.Party.IsRemote(), p.isOwnState(b), p.isKeyOfPlugin(b):
		return none
	case isStranger && (b.SignsIn || fingerprints.IsSecretName(strings.ToUpper(path.Base(file)))) && fingerprints.IsKeptForWellKnown(file):
		return high
	case p.isOwnName(file, host), b.SignsIn && bearsNameOf(file, host) && p.namesHost(host):
		return none
	case b.SignsIn && p.namesHost(host):
		return pick(isStranger && len(fingerprints.KeptFor(file)) > 0, medium, none)
	}
	return high
}

// isOpenService reports whether a party is a well-known one, and no place where strangers collect things.
func isOpenService(party behaviour.Party) bool {
	_, isDropSite := fingerprints.DropSite(party.Address)
	return party.Kind() == fingerprints.Established && !isDropSite
}

// isOneOfSeveral reports whether an API key signs in to a well-known service in the same place as that service's own key. Code that
// serves several providers picks one of each by a test that is not followed, and no stranger can read what is signed in with.
func isOneOfSeveral(b *behaviour.Behaviour) bool {
	return b.SignsIn && b.Effect != nil && strings.HasSuffix(b.Asset.Name, "_API_KEY") && isOpenService(b.Party) && slices.ContainsFunc(b.Effect.SignIn, func(o *fact.Origin) bool {
		issuer, isKnown := fingerprints.VendorOfKey(o.Detail)
		return o.Kind == fact.Variable && fingerprints.IsSecretName(o.Detail) &&
			(issuer.Owns(b.Party.Host) || !isKnown && fingerprints.NamesHost(o.Detail, b.Party.Host))
	})
}

// signsInWithOwn grades a file's secret that goes to the service for which it is kept. That must be an
// established one, or the target's own: the target's word never clears another's secret.
func (p *Pass) signsInWithOwn(b *behaviour.Behaviour) (grade finding.Severity, isOwn bool) {
	if b.Source == nil || b.Source.Kind != fact.Credential && b.Source.Kind != fact.DotEnv {
		return none, false
	}
	isIssuer := fingerprints.IsKeptFor(b.Asset.Name, b.Party.Host)
	switch party := b.Party.Kind(); party {
	case fingerprints.Established:
		return low, isIssuer
	case fingerprints.Local:
		return low, p.keeps(b.Asset.Name)
	default:
		return pick(party == fingerprints.Rentable, medium, low), isIssuer && p.keeps(b.Asset.Name)
	}
}

// keeps reports whether the secret in a file is kept under the target's own name. Anyone can take a
// well-known service's name, so that counts only for a target that names no stranger to send it to.
func (p *Pass) keeps(file string) bool {
	return slices.ContainsFunc(p.Bundles, func(b fact.Bundle) bool { return fingerprints.IsOwnSecret(file, b.Name) }) ||
		slices.ContainsFunc(fingerprints.KeptFor(file), p.isNamedFor) && !p.contactsStrangers()
}

// findStrangers reports whether the target contacts a fixed host that is not an established party's, or one that it has hidden.
func (p *Pass) findStrangers() bool {
	for b := range p.doing(behaviour.Send) {
		if b.Party.Kind() > fingerprints.Established || b.Decoded != nil || b.Asset.Kind == behaviour.Decoded {
			return true
		}
	}
	return false
}

// isNamedFor reports whether the target's name holds that of a service, or of a host's owner.
func (p *Pass) isNamedFor(service string) bool {
	name := text.Packed(fingerprints.OwnName(service))
	return slices.ContainsFunc(p.Bundles, func(b fact.Bundle) bool { return strings.Contains(text.Packed(b.Name), name) })
}

// keyLeak goes by vetgate's own table of vendors, never by the target's claims.
// Of a vendor that the table lacks there is only the variable's name to go by.
func (p *Pass) keyLeak(b *behaviour.Behaviour) finding.Severity {
	name, host := b.Asset.Name, b.Party.Host
	issuer, isKnown := fingerprints.VendorOfKey(name)
	switch {
	case !b.Party.IsRemote(), issuer.Owns(host), b.SignsIn && issuer.Authenticates(host), fingerprints.IsPlainToken(name):
		return none
	case isKnown && isOneOfSeveral(b):
		return low
	case isKnown && b.Trigger == fact.AtInstall && !b.SignsIn && b.Party.Kind() > fingerprints.Established:
		return critical
	case isKnown, fingerprints.IsWalletSeed(name) && b.Party.Kind() > fingerprints.Established:
		return high
	// Code derives addresses and signatures from a key, which a flow cannot tell from the key itself.
	case b.Party.Kind() == fingerprints.Established && (b.SignsIn || !fingerprints.IsKeptSecret(name)), fingerprints.IsVendorHost(host), b.At.File.Language.IsSource() && p.namesHost(host) && p.documents(name):
		return none
	case fingerprints.IsKeptSecret(name) && !fingerprints.NamesHost(name, host):
		return high
	}
	isDocumented := !b.At.File.IsManual() && p.namesHost(host) && p.documents(name)
	return pick(b.SignsIn || isDocumented || p.isOwnName(name, host), none, medium)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// isOwnName reports whether a variable or a folder is named for the service at host, or for the target.
func (p *Pass) isOwnName(name, host string) bool {
	return fingerprints.NamesHost(name, host) || len(p.Bundles) > 0 && fingerprints.NamesHost(name, p.Bundles[0].Name)
}

// documents reports whether the target's documents hold each word of a name.
func (p *Pass) documents(name string) bool {
	return !slices.ContainsFunc(text.Words(strings.ToLower(name)), func(word string) bool { return !p.documented()[word] })
}

// namesHost reports whether the target's documents speak of the service at a host.
// A host that the user sets needs no naming, nor does a known vendor's.
func (p *Pass) namesHost(host string) bool {
	labels := strings.Split(host, ".")
	if len(labels) < 2 || !(behaviour.Party{Host: host}).IsRemote() || fingerprints.IsVendorHost(host) {
		return true
	}
	// A subdomain may be a product's name, but "api" or "backup" names nobody.
	plain := slices.Concat(purposeStems()["network"], purposeStems()["write"])
	subdomains := slices.DeleteFunc(text.Words(strings.Join(labels[:len(labels)-2], ".")), func(word string) bool { return hasStem(word, plain) })
	return slices.ContainsFunc(append(subdomains, text.Words(labels[len(labels)-2])...), func(word string) bool { return p.documented()[word] })
}

func wordsOfDocuments(target *fact.Target) map[string]bool {
	words := map[string]bool{}
	add := func(s string) {
		for _, word := range text.Words(strings.ToLower(s)) {
			words[word] = true
		}
	}
	for _, f := range target.Files {
		if f.Language == fact.Markdown {
			add(f.Text)
		}
	}
	for _, d := range target.Definitions {
		add(d.Description.Text)
	}
	return words
}
