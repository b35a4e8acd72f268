package policy

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/text"
)

// Gate holds the gate's settings.
type Gate struct {
	rules.Terms
	// Registries are the URLs that a project or a command may take packages from.
	Registries []string
	// CacheFor is how long a decision is reused with no new look-up.
	CacheFor time.Duration
}

// Lists reports whether a registry is at, or below, one of those listed.
func (g Gate) Lists(registry string) bool {
	named, err := url.Parse(registry)
	return err == nil && slices.ContainsFunc(g.Registries, func(address string) bool {
		listed, _ := url.Parse(address) // Parse has checked it
		folder := func(u *url.URL) string { return strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/" }
		return listed.Scheme == named.Scheme && strings.EqualFold(listed.Host, named.Host) && strings.HasPrefix(folder(named), folder(listed))
	})
}

const usualCacheMinutes = 10

var threePartVersion = text.Lazy(`^\d+\.\d+\.\d+$`)

func (r *reader) gate(n *yaml.Node) Gate {
	fields := r.fields(n, "gate", "min_release_days", "lookalike_days", "image_floors", "registries", "cache_minutes")
	days := r.fields(fields["min_release_days"], "min_release_days", "popular", "other")
	usual := rules.DefaultTerms
	g := Gate{
		Terms: rules.Terms{
			PopularDays:   r.whole(days["popular"], "popular", usual.PopularDays),
			OtherDays:     r.whole(days["other"], "other", usual.OtherDays),
			LookalikeDays: r.whole(fields["lookalike_days"], "lookalike_days", usual.LookalikeDays),
			ImageFloors:   map[string][]string{},
		},
		CacheFor: time.Duration(r.whole(fields["cache_minutes"], "cache_minutes", usualCacheMinutes)) * time.Minute,
	}
	for _, p := range r.pairs(fields["image_floors"], "image_floors") {
		image := r.text(p.key, "an image")
		for _, item := range r.filledList(p.value, "the floors of "+image) {
			floor := r.text(item, "a floor")
			if !threePartVersion().MatchString(floor) {
				r.failf(item, "floor %q must be a version of three numbers, such as 8.3.36", floor)
			}
			g.ImageFloors[image] = append(g.ImageFloors[image], floor)
		}
	}
	g.Registries = each(r.list(fields["registries"], "registries"), func(n *yaml.Node) string { return r.address(n, "a registry") })
	return g
}
