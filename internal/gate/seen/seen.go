// Package seen remembers the verdict on each installed skill and plugin. They update
// themselves, with no command to gate, so a session's start looks for those that have changed.
package seen

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/internal/sys/userdirs"
	"github.com/vetgate/vetgate/internal/target/installed"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
)

// Folder is where the verdicts are kept. It is "" if the user has no state folder.
func Folder(getenv func(string) string) string {
	if dir := userdirs.State(getenv); dir != "" {
		return filepath.Join(dir, "bundles")
	}
	return ""
}

// A Register holds some bundles against their records.
type Register struct {
	folder, home string
	bundles      []installed.Item
	// scope is what else a verdict depends on.
	scope string
}

// NewRegister is for the skills and plugins among items. With another release of vetgate, or another policy, all count as changed.
func NewRegister(getenv func(string) string, items []installed.Item, release, policyFile string) *Register {
	policy, _ := os.ReadFile(policyFile)
	return &Register{
		folder: Folder(getenv), home: client.NewMachine(getenv).Home(), scope: finding.Hash(release, string(policy)),
		bundles: slices.DeleteFunc(items, func(item installed.Item) bool { return item.Kind != installed.Skill && item.Kind != installed.Plugin }),
	}
}

// A change is a bundle whose files are not as its record has them.
type change struct {
	installed.Item
	stamp
}

func (r *Register) changes(known records) []change {
	all := parallel.Map(r.bundles, func(item installed.Item) change { return change{item, stampOf(item.Path, r.scope)} })
	return slices.DeleteFunc(all, func(c change) bool { return c.digest == known[c.Path].Stamp })
}

// takeTurn waits for any other update to end.
func (r *Register) takeTurn(ctx context.Context) (end func(), err error) {
	turn := filepath.Join(r.folder, "checking")
	if err := os.MkdirAll(turn, 0o700); err != nil {
		return nil, err
	}
	return atomicfile.LockFolder(ctx, turn)
}

// News tells, until it is heard, of the bundles that got worse. If any has changed, it first waits for an update that
// is under way, and calls update to have one made. With an error, it still tells what is known.
func (r *Register) News(ctx context.Context, isHeard func() bool, update func() error) (string, error) {
	if len(r.bundles) == 0 {
		return "", nil
	}
	if r.folder == "" {
		return "", errors.New("there is no state folder to keep their verdicts in; set HOME")
	}
	known, err := r.load()
	if err != nil {
		return "", err
	}
	if len(r.changes(known)) > 0 {
		var end func()
		if end, err = r.takeTurn(ctx); err == nil {
			end()
			err = update()
		}
	} else if len(r.untold(known)) == 0 {
		return "", nil
	}
	var news string
	err = errors.Join(err, r.edit(func(known records) {
		if !isHeard() {
			known = maps.Clone(known)
		}
		news = r.tell(known)
	}))
	return news, err
}

// Update vets the bundles that have changed, some at once, and records each verdict.
func (r *Register) Update(ctx context.Context, atOnce int, vet func(context.Context, installed.Item) (*finding.Report, error)) error {
	end, err := r.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer end()
	known, err := r.load()
	if err != nil {
		return err
	}
	fresh, saved := records{}, time.Now()
	save := func() error {
		defer clear(fresh)
		saved = time.Now()
		return r.edit(func(known records) { known.take(fresh) })
	}
	type outcome struct {
		path string
		record
	}
	err = parallel.InOrder(ctx, atOnce, r.changes(known), func(ctx context.Context, c change) (outcome, error) {
		c.settle()
		report, err := vet(ctx, c.Item)
		if err != nil {
			return outcome{}, err
		}
		return outcome{c.Path, recordOf(report, c.digest).after(known.earlier(c.Path, report.Target.Name))}, nil
	}, func(o outcome) error {
		// Whoever is waiting may give up at any moment, and then tells what has been saved.
		if fresh[o.path] = o.record; o.Untold && o.Verdict == finding.DoNotInstall || time.Since(saved) > time.Second {
			return save()
		}
		return nil
	})
	return errors.Join(err, save())
}
