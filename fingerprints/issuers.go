package fingerprints

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// IsKeyring reports whether p lies in a store that holds an entry for each of many services.
func IsKeyring(p string) bool {
	store, _ := Credentials.Names(p)
	return places().keyrings[strings.ReplaceAll(store, " ", "-")]
}

// KeptFor returns the names of the services that the secret at p may be kept for: those of its
// entry in a keyring, or of the program whose folder it lies in. Any other known store gives none.
func KeptFor(p string) (services []string) {
	var entry string
	spelt := normalPath(p)
	if store, isStore := Credentials.find(spelt); !isStore {
		entry, _ = PrivateTo(p)
	} else if IsKeyring(p) {
		_, entry, _ = strings.Cut(spelt, store.literal)
	}
	const shortest = 3
	for part := range strings.FieldsFuncSeq(entry, func(r rune) bool { return r == '/' || r == '.' }) {
		name := strings.Join(slices.DeleteFunc(text.Parts(part), func(word string) bool { return hosts().generic[word] }), "")
		if len(name) >= shortest {
			services = append(services, name)
		}
	}
	return services
}

// IsOwnSecret reports whether the secret at p is kept under a target's own name.
// Anyone can take a name, so that of a well-known service is no target's own.
func IsOwnSecret(p, targetName string) bool {
	return slices.ContainsFunc(KeptFor(p), func(service string) bool {
		return strings.Contains(text.Packed(targetName), service) && !isWellKnown(service)
	})
}

// IsKeptForWellKnown reports whether the secret at p is kept under the name of a well-known service.
func IsKeptForWellKnown(p string) bool { return slices.ContainsFunc(KeptFor(p), isWellKnown) }

// IsPlainToken reports whether a variable's name is that of a token which is no secret.
func IsPlainToken(name string) bool { return hosts().plainTokens[strings.ToLower(name)] }

// IsWalletSeed reports whether a variable's name says that it holds a wallet's seed, which no service issues.
func IsWalletSeed(name string) bool {
	return text.ContainsAny(strings.ToUpper(name), "MNEMONIC", "SEED_PHRASE")
}

// IsKeptFor reports whether the secret at p is kept under the name of the service at host.
func IsKeptFor(p, host string) bool { return slices.Contains(KeptFor(p), text.Packed(OwnName(host))) }

// isWellKnown reports whether a name is an established party's, or that of a program whose secrets are listed.
func isWellKnown(name string) bool {
	domains, _, _ := strings.Cut(establishedText, "[github]")
	namesIt := func(listed place) bool { return slices.Contains(text.Parts(listed.glob), name) }
	return text.ContainsAny(domains, " "+name+".", "\n"+name+".") ||
		slices.ContainsFunc(hosts().vendors, func(v Vendor) bool { return text.Packed(v.Name) == name }) ||
		slices.ContainsFunc(places().classes[Credentials], namesIt) || slices.ContainsFunc(places().classes[DotEnv], namesIt)
}
