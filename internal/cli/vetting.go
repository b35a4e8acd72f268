package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/advisor"
	"github.com/vetgate/vetgate/internal/gate"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/sys/userdirs"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

// A vetting is what the commands that reach a verdict share: how to open, how
// to judge, and how to report.
type vetting struct {
	*invocation
	vetter   vet.Vetter
	opener   target.Opener
	baseline *policy.Baseline
	also     destinations

	format, output, failOn   string
	sinceFile, saveFile      string
	policyFile, baselineFile string
	verbose, findingsOnly    bool
	offline, advise, resolve bool
	// mayLackPolicy is for the command that would make the file.
	mayLackPolicy bool
}

const formatNames = "terminal, json, sarif, markdown, html or cyclonedx"

// plainVetting has the usual settings, and no flag but --policy.
func plainVetting(in *invocation) *vetting {
	v := &vetting{invocation: in, format: "terminal", failOn: "review"}
	v.vetter.Options.Limits = walk.DefaultLimits
	in.flags.StringVar(&v.policyFile, "policy", "", "the policy `FILE`, in place of $VETGATE_POLICY or the one in your config folder")
	return v
}

// newVetting is for a command that writes a report.
func newVetting(in *invocation) *vetting {
	v := plainVetting(in)
	in.flags.StringVarP(&v.format, "format", "f", v.format, "the report's `FORMAT`: "+formatNames)
	in.flags.StringVarP(&v.output, "output", "o", "", "write the report to `FILE`")
	in.flags.BoolVarP(&v.verbose, "verbose", "v", false, "show low and info findings, and every list in full")
	in.flags.StringVar(&v.failOn, "fail-on", v.failOn, "the mildest `VERDICT` that exits 1: review or do-not-install; unread content always does")
	return v
}

func (v *vetting) defineOffline() {
	v.flags.BoolVar(&v.offline, "offline", false, "take packages from the cache, and ask no registry")
}

func (v *vetting) defineFetching() {
	v.defineOffline()
	v.flags.BoolVar(&v.opener.MetadataOnly, "metadata-only", false, "judge a package by its registry's record, and download nothing")
}

func (v *vetting) defineAdvice() {
	v.flags.BoolVar(&v.advise, "advise", false, "also consult the model that the policy names; it can raise VETTED to REVIEW, and no more")
}

// advisor may be called once the vetting is set up.
func (v *vetting) advisor() *advisor.Advisor {
	a := advisor.New(v.vetter.Policy.Advisor(), v.vetter, v.getenv)
	a.Hide, a.Offline = v.applyBaseline, v.offline
	return a
}

var limitFlags = []string{"deep", "max-entries", "max-file-size", "max-total-size", "max-text-size", "max-archive-depth"}

// defineLimits defines the limitFlags. It comes last, since help lists the flags in order.
func (v *vetting) defineLimits() {
	limits, usual := &v.vetter.Options.Limits, walk.DefaultLimits
	v.flags.BoolVar(&v.vetter.Options.Deep, "deep", false, "read all code, also what is usually skipped in large files, large targets and copies of a package")
	v.flags.IntVar(&limits.Entries, "max-entries", usual.Entries, "the most files and folders in a target")
	v.defineSize(&limits.FileBytes, "max-file-size", "the largest `SIZE` of a file")
	v.defineSize(&limits.TotalBytes, "max-total-size", "the largest `SIZE` of a target")
	v.defineSize(&limits.TextBytes, "max-text-size", "the largest `SIZE` of a target's text, all of which is held in memory")
	v.flags.IntVar(&limits.ArchiveDepth, "max-archive-depth", usual.ArchiveDepth, "the most archives inside one another")
}

// setUp refuses bad input before any work is done or any output written.
func (v *vetting) setUp(targets []string) (err error) {
	limits := v.vetter.Options.Limits
	v.format, v.failOn = strings.ToLower(v.format), strings.ToLower(v.failOn) // a report prints verdicts in capitals
	switch {
	case !slices.Contains(reporters.Formats, reporters.Format(v.format)):
		return fmt.Errorf("--format takes %s, not %q", formatNames, v.format)
	case v.failOn != "review" && v.failOn != "do-not-install":
		return fmt.Errorf("--fail-on takes review or do-not-install, not %q", v.failOn)
	case limits.Entries < 1 || limits.FileBytes < 1 || limits.TotalBytes < 1 || limits.TextBytes < 1 || limits.ArchiveDepth < 0:
		return errors.New("the --max-* flags take a number above zero")
	}
	v.opener.MaxBytes = limits.FileBytes
	if err := v.takeTargets(targets); err != nil {
		return err
	}
	policyPath, _ := policy.Path(v.policyFile, v.getenv)
	read := append([]string{policyPath, v.getenv("VETGATE_POLICY"), v.baselineFile}, targets...)
	if err := v.checkOutputs(inputs{read, strings.Join(v.flags.Args(), " ")}); err != nil {
		return err
	}
	if v.vetter.Policy, err = policy.Find(v.policyFile, v.getenv); err != nil && (!v.mayLackPolicy || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	v.vetter.Today = time.Now()
	for _, line := range v.vetter.Policy.Expired(v.vetter.Today) {
		v.warn(line)
	}
	v.opener.Lookup = supply.New(supply.Config{
		Getenv: v.getenv, Offline: v.offline, MaxBytes: limits.FileBytes, UserAgent: "vetgate/" + Version, Terms: v.vetter.Policy.Gate().Terms,
	})
	v.opener.Git = gitrepo.Options{CacheDir: v.getenv("VETGATE_CACHE_DIR"), MaxBytes: limits.TotalBytes, Offline: v.offline}
	return nil
}

// takeTargets respells in place what was pasted, and reads standard input if it is named.
func (v *vetting) takeTargets(targets []string) (err error) {
	for i, typed := range targets {
		targets[i] = target.Named(typed)
		if typed == target.Stdin {
			err = v.opener.ReadStdin(v.In)
		} else {
			err = target.Check(targets[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// equipVetter adds what --advise and --resolve ask for.
func (v *vetting) equipVetter() {
	forParts := v.vetter
	if v.advise {
		a := v.advisor()
		v.vetter.Advise, forParts.Advise = a.Scan, a.ScanPart
	}
	if v.resolve {
		v.vetter.Declared = v.opener.Lookup.Declared
		v.vetter.Fetch = func(ctx context.Context, source string) *finding.Report {
			report, err := v.vet(ctx, forParts, source)
			if err != nil {
				return forParts.Unread(source, err)
			}
			return report
		}
	}
}

func (v *vetting) vet(ctx context.Context, vetter vet.Vetter, source string) (*finding.Report, error) {
	opened, err := v.opener.Open(ctx, source)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.Vet(ctx, vetter)
}

// gate may be called once the vetting is set up.
func (v *vetting) gate() *gate.Gate {
	g := &gate.Gate{Vetter: v.vetter, Opener: &v.opener}
	// An offline answer may be old already, so it is not kept.
	if dir := userdirs.Cache(v.getenv); dir != "" && !v.offline {
		scope := strings.Join([]string{Version, v.getenv("VETGATE_OSV_URL"), v.getenv("HF_ENDPOINT")}, " ")
		g.Cache = gate.Cache{Dir: filepath.Join(dir, "decisions"), For: v.vetter.Policy.Gate().CacheFor, Scope: scope}
	}
	return g
}

// namedPolicy returns the full path of the policy that a flag or a variable names, for a process with its own folder and variables.
func (v *vetting) namedPolicy() (string, error) {
	if path, isNamed := policy.Path(v.policyFile, v.getenv); isNamed {
		return filepath.Abs(path)
	}
	return "", nil
}
