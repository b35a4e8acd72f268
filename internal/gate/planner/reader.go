package planner

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// A Reader makes plans.
type Reader struct {
	// Dir is the working folder. If it is empty no local file is read: an install
	// that needs one is unresolved, and no program counts as the project's own.
	Dir string
	// Getenv gives the user's environment. It may be nil.
	Getenv func(string) string
	// Now is when the files of a plan were retrieved.
	Now time.Time
	// Observer, if set, shares the reading of a command line.
	Observer Observer
	// Protected, if set, lists the files and folders that keep vetgate in place. A download may not bring them.
	Protected func() []string

	// places is shared by the plans of a prepared reader.
	places func() *places
}

// Prepared returns a reader that works out just once, for all its plans, where clients load files from.
// Its Dir and Getenv must not change.
func (r Reader) Prepared() Reader {
	if r.Getenv == nil {
		r.Getenv = func(string) string { return "" }
	}
	if dir, err := filepath.Abs(r.Dir); r.Dir != "" && err == nil {
		r.Dir = filepath.ToSlash(dir)
	}
	r.places = sync.OnceValue(r.clientsPlaces)
	return r
}

// An Observer is shown each command before the planner reads it, and then the
// result. That does not come if the line is read as anything but a script.
type Observer interface {
	Command(*shell.Call)
	Done(fact.Facts)
}

// MaxCommandBytes is the length past which a command is unresolved.
const MaxCommandBytes = 256 << 10

// Command reads a command line in fact.Shell, fact.PowerShell or fact.Batch. It may also
// be the opening of a Dockerfile, or one target such as hf:OWNER/NAME.
func (r Reader) Command(line string, language fact.Language) *Plan {
	p := r.planner(fact.NewRecord(".", text.Decode([]byte(line)), "the command line", r.Now))
	switch whole := p.Input.Snippet(); {
	case len(line) > MaxCommandBytes:
		p.unresolved(p.Input.Whole(), tooLong)
	case p.bareTarget(whole):
	case opensAsDockerfile(whole.Text):
		p.follow(func(s *step) { s.dockerfile(whole, p.start, nil) })
	default:
		p.follow(func(s *step) { s.run(shell.Script{Snippet: whole, Language: language}) })
		if r.Observer != nil {
			r.Observer.Done(p.facts)
		}
	}
	return p.finish()
}

// bareTarget reads a command that is only npm:NAME, pypi:NAME, image:NAME or hf:OWNER/NAME, and reports whether it is.
func (p *planner) bareTarget(line fact.Snippet) bool {
	line = line.Trimmed()
	prefix, _, _ := strings.Cut(line.Text, ":")
	ecosystem := fact.Ecosystem(strings.ToLower(prefix))
	if !slices.Contains([]fact.Ecosystem{fact.NPM, fact.PyPI, fact.Image, fact.Model}, ecosystem) || prefix == line.Text || strings.ContainsAny(line.Text, " \t\n;&|`$") {
		return false
	}
	s, spec := p.stepOf("", line.At), line.Slice(len(prefix)+1, len(line.Text))
	switch ecosystem {
	case fact.Model:
		name, revision, _ := strings.Cut(strings.TrimPrefix(spec.Text, "//"), "@")
		s.model(name, fact.Snippet{Text: revision}, spec.At)
	case fact.Image:
		s.addImage(spec, fact.Installed)
	default:
		s.request(ecosystem, spec)
	}
	return true
}

// File reads a file that an installer or a client acts on. A relative path starts at Dir.
func (r Reader) File(name string) (*Plan, error) {
	if r.Dir == "" {
		return nil, errors.New("no local file may be read here; pass the command itself")
	}
	p := r.planner(nil)
	file := p.resolve(p.start, name)
	f, err := p.read(file, maxLockfileBytes)
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", name, err)
	}
	p.Input, f.Path = f, filepath.ToSlash(name)
	folder, base := path.Dir(file), f.Name()
	switch {
	case lockfile.IsNamed(base):
		p.stepOf("", f.Whole()).lockfileAt(file)
	case f.Size > maxFileBytes && !manifest.IsClientConfig(file):
		return nil, fmt.Errorf("reading %q: it is larger than %d MiB", name, maxFileBytes>>20)
	case isDockerfile(f):
		p.follow(func(s *step) { s.dockerfile(f.Snippet(), folder, nil) })
	case base == "package.json":
		p.asCommand(folder, p.usualTool(folder, "npm", "pnpm", "yarn", "bun"), "install")
	case base == "pyproject.toml":
		p.asCommand(folder, p.usualTool(folder, "uv", "poetry", "pdm"), "sync", "--all-extras")
	case base == "pipfile":
		p.asCommand(folder, "pipenv", "install")
	case scriptLanguage(f) != fact.PlainText:
		p.follow(func(s *step) {
			s.run(shell.Script{Snippet: f.Snippet(), Language: scriptLanguage(f), Path: file})
		})
	case isRequirementsFile(f):
		p.asCommand(folder, "pip", "install", "-r", file)
	case !p.inputConfig(file, nil):
		return nil, fmt.Errorf("%q is no Dockerfile, requirements file, lockfile, package.json, pyproject.toml, client config or shell script", name)
	}
	return p.finish(), nil
}

// asCommand reads the input file as the command would that installs from it.
func (p *planner) asCommand(folder, program string, args ...string) {
	p.follow(func(s *step) {
		s.Command, s.runner, s.folder = packages.ParseCommand(program, args), program, folder
		s.install()
	})
}

// usualTool returns the one of tools whose own lockfile is in a folder, or else the first.
func (p *planner) usualTool(folder string, tools ...string) string {
	for _, tool := range tools {
		if p.exists(path.Join(folder, listedFor("lockfiles", tool)[0])) {
			return tool
		}
	}
	return tools[0]
}

// Config reads the servers that after adds to the client config at a path, or changes in it.
func (r Reader) Config(name, before, after string) *Plan {
	record := func(content string) *fact.File {
		return fact.NewRecord(filepath.ToSlash(name), text.Decode([]byte(content)), "the file as it would be written", r.Now)
	}
	p := r.planner(record(after))
	if strings.TrimSpace(p.Input.Text) != "" {
		p.inputConfig(p.Input.Path, record(before))
	}
	return p.finish()
}

// Launch reads the command that starts a server. Each of env is NAME=VALUE.
func (r Reader) Launch(name string, argv, env []string) *Plan {
	p := r.planner(fact.NewRecord(".", shell.Quote(argv), "the command line", r.Now))
	if len(p.Input.Text) > MaxCommandBytes {
		p.unresolved(p.Input.Whole(), tooLong)
	} else {
		p.follow(func(s *step) { s.serve(name, argv, p.Input.Snippet(), assignments(env)) })
	}
	return p.finish()
}
