package planner

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/table"
)

// A planner fills in a plan while it watches the shell machine.
type planner struct {
	*Plan
	Reader
	disk
	changes
	arrivals
	// markets are those that earlier steps have added, and refreshed is set once one has updated any, by client.
	markets   map[string][]Market
	refreshed map[string]bool
	// facts are what the machine has found.
	facts fact.Facts
	// server is set while the command that starts one is followed.
	server *server
	// configured holds what "npm config set" and its kin have set.
	configured map[fact.Ecosystem][]settings.Entry
	// provided holds the npm packages and programs that earlier steps put into the project.
	provided map[string]bool
	// running holds the scripts that are being followed, so that one may call itself.
	running map[string]bool
	// followed counts the bytes of the scripts that have been.
	followed int
	// built holds the images that earlier steps have made.
	built map[string]bool
	locks map[*fact.File]*lockfile.Lockfile
}

func (r Reader) planner(input *fact.File) *planner {
	if r.places == nil {
		r = r.Prepared()
	}
	return &planner{
		Plan: &Plan{Input: input}, Reader: r, provided: map[string]bool{}, running: map[string]bool{},
		built: map[string]bool{}, locks: map[*fact.File]*lockfile.Lockfile{},
		markets: map[string][]Market{}, refreshed: map[string]bool{},
		arrivals:   arrivals{linked: newPlaces(), made: map[string]bool{}, links: map[string]string{}, reals: map[string]string{}, mentions: map[*fact.File]bool{}},
		configured: map[fact.Ecosystem][]settings.Entry{},
		changes:    changes{removed: map[string]bool{}, replaced: map[string]bool{}, handed: map[string]bool{}, functions: map[*fact.File]table.Set{}},
		disk:       disk{start: r.Dir, files: map[string]*fact.File{}, documents: map[*fact.File]*document.Value{}, written: map[string]string{}},
	}
}

// follow gives start a step from which it can have the machine run code.
func (p *planner) follow(start func(*step)) {
	result := shell.Watch(p.context(), p.start, watcher{p}, func(c *shell.Call) { start(p.stepAt(c)) })
	p.facts = result.Facts
	p.noteWrites(result.Effects)
	for _, line := range result.Unparsed {
		if installerIn(line.Text) != "" {
			p.unresolved(line.At, "a line that names an installer cannot be parsed")
		}
	}
}

// context has download-and-run graded as a documented step.
func (p *planner) context() fact.Context {
	return fact.Context{Trigger: fact.Documented, Entry: p.Input}
}

// The reasons for which more than one kind of command is unresolved.
const (
	tooLong         = "the command is longer than 256 KiB"
	tooManyInstalls = "there are more than 5,000 installs"
	fromLinks       = "packages may come from a list of links, which is not followed"
	picksItself     = "the installer picks the packages and their versions by itself"
	unknownPackage  = "the package is only known when the command runs"
	unknownBundle   = "the bundle's source is only known when the command runs"
	unknownContent  = "what goes into a folder that a client loads is only known when the command runs"
)

const mostInstalls = 5000

func (p *planner) unresolved(at fact.Span, why string) { remark(&p.Unresolved, at, why) }

func (p *planner) unchecked(at fact.Span, sentence string) {
	remark(&p.Unchecked, at, fact.Show(sentence))
}

func remark(list *[]fact.Remark, at fact.Span, words string) {
	const most = 200
	if r := (fact.Remark{At: at, Text: words}); len(*list) < most && !slices.Contains(*list, r) {
		*list = append(*list, r)
	}
}

func (p *planner) finish() *Plan {
	for _, gap := range p.facts.Gaps {
		p.unresolved(gap.At, gap.Reason)
	}
	for _, code := range p.facts.Code {
		p.inlineProgram(code)
	}
	for _, l := range p.Lockfiles {
		if packages.OnlyReported(l.Ecosystem) {
			p.unchecked(l.File.Span(0, 0), onlyReported+"the packages in "+path.Base(l.File.Path))
		}
	}
	p.facts.Code = slices.DeleteFunc(p.facts.Code, cannotRunFetchedCode)
	p.Effects = scan.Follow(p.facts).Effects
	p.Installs = withoutRepeats(p.Installs)
	return p.Plan
}

// inlineProgram reads what a program that is written out in the command would install.
func (p *planner) inlineProgram(code fact.Code) {
	if holdsListed("hub-calls", code.Text) {
		p.stepOf("python", code.At).hubCalls(code.Text)
	}
	if holdsListed("starters", code.Text) && installerIn(code.Text) != "" {
		p.unresolved(code.At, "an inline program names an installer and starts commands")
	}
	if holdsListed("writers", code.Text) && p.quotesPlace(code.Text) {
		p.unresolved(code.At, unknownContent)
	}
}

// cannotRunFetchedCode spares a program its analysis, which takes milliseconds.
func cannotRunFetchedCode(code fact.Code) bool {
	comesByCode := len(code.Stdin) > 0 || holdsListed("sources", code.Text)
	return !comesByCode || !holdsListed("starters", code.Text) && !holdsListed("sinks", code.Text)
}

func withoutRepeats(installs []Install) []Install {
	choices := map[*registry.Choice][sha256.Size]byte{}
	return fact.DistinctBy(installs, func(in Install) string {
		if _, known := choices[in.Choice]; !known {
			choices[in.Choice] = sha256.Sum256(fmt.Append(nil, in.Choice))
		}
		parts := []string{string(in.Ecosystem), in.Name, in.Version, in.Service, in.URL, in.Program, in.Starts}
		for _, index := range in.Indexes {
			parts = append(parts, index.Text)
		}
		return fmt.Sprintf("%q %q %v %v %x %v", parts, in.Extras, in.RunsOtherProgram, in.KeepsUsualIndex, choices[in.Choice], in.Bundle)
	})
}

// assignments reads a list of NAME=VALUE.
func assignments(list []string) map[string]string {
	values := map[string]string{}
	for _, item := range list {
		if name, value, ok := strings.Cut(item, "="); ok {
			values[name] = value
		}
	}
	return values
}
