package policy

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// OnReview is what the hook does about an install whose verdict is REVIEW.
type OnReview string

// The choices.
const (
	Warn OnReview = "warn"
	Ask  OnReview = "ask"
	Deny OnReview = "deny"
)

func (r *reader) hook(n *yaml.Node) OnReview {
	choice := r.fields(n, "hook", "on_review")["on_review"]
	if isNull(choice) {
		return ""
	}
	return OnReview(r.choice(choice, "on_review", string(Ask), string(Deny), string(Warn)))
}

// FindOnReview returns the strictest choice that any policy states: the one that flag names, the one that
// VETGATE_POLICY names, or the one in the user's config folder. A project's settings can supply the
// first two, and must not undo what the user chose. A policy that cannot be read counts as Ask.
func FindOnReview(flag string, getenv func(string) string) OnReview {
	unnamed := func(name string) string {
		if name == "VETGATE_POLICY" {
			return ""
		}
		return getenv(name)
	}
	var stated []OnReview
	for _, named := range slices.Compact([]string{flag, getenv("VETGATE_POLICY"), ""}) {
		p, err := Find(named, unnamed)
		if err != nil {
			stated = append(stated, Ask)
		} else if p != nil {
			stated = append(stated, p.onReview)
		}
	}
	for _, choice := range []OnReview{Deny, Ask, Warn} {
		if slices.Contains(stated, choice) {
			return choice
		}
	}
	return Ask
}
