package registry

import (
	"cmp"
	"context"
	"time"

	"github.com/vetgate/vetgate/internal/supply/remote"
)

// A Choice is all that decides which release an installer takes, besides the version
// that is asked for. The zero value is a scan's, which is about one release and no install.
type Choice struct {
	// Installer is npm, pnpm, yarn, bun, deno, pip, pipx, uv or poetry.
	Installer string
	// Runtimes are the versions of Node or Python that may run it, each whole or a
	// release line such as "22" or "3.12". With none, any that is in use may.
	Runtimes []string
	// NamesTarget is set if pip installs for a Python other than its own. Before 24.2, a release must suit both.
	NamesTarget bool
	Platform    Platform
	// Cutoffs are the times after which a release may not count. The zero time is no cutoff.
	Cutoffs []time.Time
	// Lowest reverses the order of versions, and LowestBelow does so for dependencies.
	Lowest, LowestBelow bool
	// Tag takes the place of npm's "latest".
	Tag          string
	MayIgnoreTag bool
	// Registries are those that the command or the project names for npm's scopes, and under "" for all others.
	Registries map[string]string

	Prerelease, PreferBinary, IgnoresPython bool
	// NoBinary and OnlyBinary hold normal names, ":all:" and ":none:".
	NoBinary, OnlyBinary []string
	// Limits are further specifiers that Python packages must meet, by normal name.
	Limits map[string]string
}

// Below returns the choice among the releases of a dependency.
func (c Choice) Below() Choice {
	c.Lowest = c.LowestBelow
	return c
}

func (c Choice) cutoffs() []time.Time {
	if len(c.Cutoffs) == 0 {
		return []time.Time{{}}
	}
	return c.Cutoffs
}

// With returns a Client whose projects choose as an installer would.
func (c Client) With(choice Choice) *Client {
	c.choice = choice
	return &c
}

// mostPicks caps the releases and files that one requirement may lead to.
const mostPicks = 24

var errTooOpen = remote.Fail(remote.ErrTooLarge, "the installer could take any of over %d releases or files; ask for an exact version", mostPicks)

// Picks returns every release that the installer could take for a version, range or tag,
// the likeliest first. An index need not say which Pythons a file is for, so the file is asked: by
// its metadata or, if mayDownload is set and there is no other way, by its contents.
func (c *Client) Picks(ctx context.Context, p *Project, wanted string, mayDownload bool) ([]*Release, error) {
	for range mostPicks {
		picks, err := p.picks(wanted)
		if err != nil || p.choice.Installer == "" {
			return picks[:min(1, len(picks))], err
		}
		settled := true
		for _, rel := range picks {
			// What fails here fails again for the caller that wants the description.
			if c.Describe(ctx, rel) == nil && rel.ManifestPartial && mayDownload {
				_ = c.Unpack(ctx, rel)
			}
			settled = !p.learn(rel) && settled
		}
		if settled {
			return picks, nil
		}
	}
	return nil, errTooOpen
}

// direction is 1 if the higher of two versions is the better, and else -1.
func (c Choice) direction() int {
	if c.Lowest {
		return -1
	}
	return 1
}

func (c Choice) tag() string { return cmp.Or(c.Tag, "latest") }
