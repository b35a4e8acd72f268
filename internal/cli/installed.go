package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/installed"
	"github.com/vetgate/vetgate/scan/finding"
)

// installedWork has a task for each thing that this user's clients load.
func (s *scanRun) installedWork() (work []task, err error) {
	var read inputs
	workingFolder, _ := os.Getwd() // one that is gone holds nothing
	items, problems := installed.Find(runtime.GOOS, s.getenv, workingFolder)
	for _, item := range items {
		read.paths = append(read.paths, item.Path)
		work = append(work, func(ctx context.Context) (*finding.Report, error) { return s.vetInstalled(ctx, item), ctx.Err() })
	}
	for _, problem := range problems {
		if errors.Is(problem, fs.ErrNotExist) { // a dead link, which no client can load either
			s.warn(problem.Error())
		} else {
			work = append(work, func(context.Context) (*finding.Report, error) { return s.vetter.Unread("--installed", problem), nil })
		}
	}
	if len(work) == 0 {
		s.warn("no agent client's config, skill, plugin or instructions were found for this user")
	}
	return work, s.checkOutputs(read)
}

// vetInstalled reports what cannot be read as unread, since a client loads it all the same.
func (s *scanRun) vetInstalled(ctx context.Context, item installed.Item) *finding.Report {
	opened, err := s.openInstalled(item)
	if err != nil {
		return s.vetter.Unread(item.Path, err)
	}
	defer opened.Close()
	// All of it is installed, and an editor's settings need hold nothing of an agent's.
	opened.Packaging.Whole, opened.Packaging.Loose = true, item.Kind == installed.Config
	opened.Packaging.Commands = item.Kind == installed.Commands
	opened.Packaging.Hidden = item.Hidden
	report, err := s.vetter.Vet(ctx, opened.Subject)
	if err != nil {
		return s.vetter.Unread(item.Path, err)
	}
	return report
}

func (s *scanRun) openInstalled(item installed.Item) (*target.Opened, error) {
	switch {
	case item.Text != "":
		return s.opener.OpenText(item.Path, item.Alias, []byte(item.Text)), nil
	case item.Alias != "":
		return s.opener.OpenAs(item.Path, item.Alias)
	}
	return s.opener.OpenPath(item.Path)
}
