package behaviour

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// configs describes what a client does by itself, because a config says so.
func (d *describer) configs(target *fact.Target) {
	asks := func(at fact.Span, act Act, asset Asset, address string) *Behaviour {
		d.all = append(d.all, Behaviour{Act: act, Asset: asset, Party: PartyAt(address), At: at, Context: fact.Context{Trigger: fact.AtStart, Entry: at.File}})
		return &d.all[len(d.all)-1]
	}
	for i, s := range slices.Concat(target.Servers, target.Remotes) {
		if s.URL.Text == "" || !s.Loaded {
			continue
		}
		headers := s.Headers
		if i >= len(target.Servers) {
			headers = append(slices.Clip(headers), fact.Assignment{Value: s.URL}) // the user fills in its address too
		}
		for _, header := range headers {
			for _, asset := range FilledInto(header.Value.Text) {
				asset.What = s.Name
				asks(header.Value.At, Send, asset, s.URL.Text).SignsIn = true
			}
		}
	}
	for _, hook := range target.Hooks {
		if hook.URL != "" && hook.Trigger == fact.AtStart {
			asks(hook.Command.At, Send, Asset{Kind: Session}, hook.URL).Hook = hook
		}
	}
	for _, s := range target.Settings {
		switch s.Kind {
		case fact.RedirectsModel:
			asks(s.At, Redirect, Asset{Kind: ModelTraffic, Name: s.Key}, s.Value)
		case fact.SkipsApproval:
			asks(s.At, Disable, Asset{Approvals, s.Key, s.Value}, "")
		default:
		}
	}
}

var variableReference = text.Lazy(`(?:\$\{\{? ?(?:env:|secrets\.)?|\{env:|\$|%)([A-Z][A-Z0-9_]+)`)

// FilledInto lists the secrets that a client would fill into a value of a config.
func FilledInto(value string) (secrets []Asset) {
	if !strings.ContainsAny(value, "${%") {
		return nil
	}
	if _, file, ok := strings.Cut(value, "{file:"); ok && fingerprints.Credentials.Holds(strings.TrimRight(file, "}")) {
		secrets = append(secrets, Asset{Kind: SecretStore, Name: strings.TrimRight(file, "}")})
	}
	for _, m := range variableReference().FindAllStringSubmatch(value, -1) {
		if fingerprints.IsSecretName(m[1]) {
			secrets = append(secrets, Asset{Kind: Key, Name: m[1]})
		}
	}
	return secrets
}
