package pin

import (
	"context"
	"fmt"

	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/scan/finding"
)

// Check compares a config's servers with the lock beside it, and writes nothing.
func Check(ctx context.Context, config string, options Options) (*finding.Report, error) {
	j, err := open(config, options)
	if err != nil {
		return nil, err
	}
	if j.isFirst {
		return nil, fmt.Errorf("there is no lockfile %q; review the servers, then run: vetgate pin %s", lockfile.Beside(config), config)
	}
	parts, err := visit(ctx, j.servers(), (*server).check)
	if err != nil {
		return nil, err
	}
	return j.report(ctx, parts, nil)
}

func (s *server) check(ctx context.Context) {
	switch {
	case s.isGone():
		s.remark(&s.Launches, "is pinned, and was removed from the config.")
	case s.isSkipped():
	case s.pinned == nil:
		s.remark(&s.Launches, "was added to the config and is not pinned, so it was not started.")
	default:
		if err := s.compare(ctx); err != nil {
			s.remark(&s.Unsettled, "was not checked: %v.", err)
		}
	}
}

func (s *server) compare(ctx context.Context) error {
	launch, err := s.launch()
	if err != nil {
		return err
	}
	if change := launchChange(s.pinned.Launch, launch); change != "" {
		s.remark(&s.Launches, "has another launch than was pinned, so it was not started. %s", change)
		return nil
	}
	catalog, served, err := s.ask(ctx)
	if err != nil {
		return err
	}
	s.noteChanges(&s.Definitions, served)
	if len(s.Definitions) == 0 {
		s.remark(&s.Notes, "matches its pin: %s.", summary(served))
		return nil
	}
	// What was approved is not judged again. Resources are no part of a pin.
	pinned := s.pinned.Knowing(s.secrets)
	if !pinned.HasInstructions(catalog.Instructions) {
		s.toJudge.Instructions = catalog.Instructions
	}
	for _, e := range catalog.Entries {
		if len(served.Definitions(e.Kind)) > 0 && pinned.Compare(e) != lockfile.Same {
			s.toJudge.Entries = append(s.toJudge.Entries, e)
		}
	}
	return nil
}
