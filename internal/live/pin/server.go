package pin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/manifest"
)

// A server is an entry of the config, a pin, or both, and what is found out about it.
type server struct {
	*job
	id     lockfile.ID
	entry  *manifest.Entry
	pinned *lockfile.Server
	// isRepeated is set if another entry that is switched on has the same name.
	isRepeated bool

	fact.Pinning
	secrets lockfile.Secrets
	// toJudge is what the report's rules read of the server's answer.
	toJudge fact.Catalog
	// approved is the pin to write.
	approved *lockfile.Server
}

// isGone reports whether there is a pin, and nothing in the config to hold to it.
func (s *server) isGone() bool {
	return s.pinned != nil && (s.entry == nil || !hasLaunch(s.entry.Server))
}

func hasLaunch(s fact.Server) bool { return len(s.Argv) > 0 || s.URL.Text != "" }

func (s *server) place() fact.Span {
	if s.entry == nil {
		return fact.WholeTarget
	}
	return s.entry.At
}

// remark adds to a list a sentence that has the server for its subject.
func (s *server) remark(list *[]fact.Remark, format string, values ...any) {
	*list = append(*list, fact.Remark{At: s.place(), Text: fmt.Sprintf("Server %q ", s.id.Name) + s.secrets.Hide(fmt.Sprintf(format, values...))})
}

// isSkipped says so if a client would not start the server.
func (s *server) isSkipped() bool {
	switch {
	case s.entry.Disabled:
		s.remark(&s.Notes, "is disabled, and was skipped.")
	case !hasLaunch(s.entry.Server):
		s.remark(&s.Notes, "is supplied by the client itself, and was skipped.")
	}
	return len(s.Notes) > 0
}

// launch returns the entry's launch as the lock would hold it.
func (s *server) launch() (lockfile.Launch, error) {
	if s.isRepeated {
		return lockfile.Launch{}, errors.New("the config lists it twice, and clients differ on which entry counts")
	}
	s.examineGuard()
	written := s.entry.Server
	var err error
	written.Env, err = s.config.Variables(written, s.Live.Getenv)
	s.pinned = s.pinned.ForLaunch(written)
	return lockfile.LaunchOf(written), err
}

// examineGuard looks at a wrapper, which a client would run and vetgate never does.
func (s *server) examineGuard() {
	g := s.entry.Guard
	if g == nil {
		return
	}
	self, _ := os.Executable()
	onPath, _ := exec.LookPath("vetgate")
	setsPath := slices.ContainsFunc(s.entry.Env, func(a fact.Assignment) bool { return strings.EqualFold(a.Name, "PATH") })
	program := g.Program.Text
	switch isOurs := program == "vetgate" && !setsPath || filepath.IsAbs(program) && (realpath.IsSameFile(program, self) || realpath.IsSameFile(program, onPath)); {
	case !isOurs:
		s.remark(&s.Guards, "is started through %s, which is not this vetgate.", program)
	case filepath.IsAbs(g.Lock) && (filepath.Base(g.Lock) != lockfile.FileName || !realpath.IsSameFile(filepath.Dir(g.Lock), filepath.Dir(s.config.Path))):
		s.remark(&s.Guards, "is held to %s, which is not the lock beside this config.", g.Lock)
	case g.Name != "" && g.Name != s.id.Name:
		s.remark(&s.Guards, "is held to the pin of %q.", g.Name)
	}
}

// ask starts the server, unless the scan or the gate stops its launch, and records what it serves.
func (s *server) ask(ctx context.Context) (*fact.Catalog, *lockfile.Server, error) {
	l, err := s.config.Resolve(*s.entry, s.Live.Getenv)
	if err != nil {
		return nil, nil, err
	}
	s.secrets = lockfile.SecretsOf(l.Argv, l.URL, l.Env, l.Header)
	if err := s.auditLaunch(ctx, l); err != nil {
		return nil, nil, err
	}
	if _, obstacles := s.Gate.BeforeStart(ctx, s.id.Name, l, s.Live.Getenv); obstacles != nil {
		return nil, nil, fmt.Errorf("what it fetches does not pass the gate (%s), so it was not started; vetgate gate --file shows why", strings.Join(obstacles, ", "))
	}
	catalog, err := live.ListForAnyClient(ctx, l, s.Live)
	if errors.Is(err, live.ErrTimeout) {
		err = fmt.Errorf("%w; --timeout gives it longer", err)
	}
	if err != nil {
		return nil, nil, err
	}
	s.pinned = s.pinned.ForCatalog(s.secrets, catalog)
	served, err := s.secrets.Record(catalog)
	return catalog, served, err
}

func (s *server) judge(catalog *fact.Catalog, pinning *fact.Pinning) *finding.Report {
	target := s.Vetter.ServedFacts(s.id.Name, catalog)
	target.Pinning = pinning
	return s.Vetter.Judge(vet.Subject{Known: finding.Target{Source: s.config.Path, Kind: "server", Name: s.id.Name}}, target)
}

func (s *server) report() *finding.Report {
	report := s.judge(s.secrets.HideIn(&s.toJudge), &s.Pinning)
	vet.LeadWith(report, s.place(), "served by this entry")
	return report
}

// summary counts what a pin holds.
func summary(pin *lockfile.Server) string {
	count := func(kind fact.DefinitionKind) string {
		n, noun := len(formsByName(entriesOf(pin, kind))), string(kind)
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprint(n, " ", noun)
	}
	counts := count(fact.Tool) + " and " + count(fact.Prompt)
	if pin.Instructions != "" {
		return "its instructions, " + counts
	}
	return counts
}
