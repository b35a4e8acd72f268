package serverlist

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
)

// Resolve fills in an entry's variables. It fails if one has no value, rather
// than start something other than what the client would.
func (c *Config) Resolve(e manifest.Entry, getenv func(string) string) (live.Server, error) {
	x := c.expander(e.Server, getenv)
	l := live.Server{URL: x.expand(e.URL.Text), Dir: x.path(x.expand(e.Dir)), Header: http.Header{}}
	argv := e.Argv
	if e.IsLine() {
		argv = append(strings.Fields(argv[0]), argv[1:]...)
	}
	for _, word := range argv {
		l.Argv = append(l.Argv, x.expand(word))
	}
	if len(l.Argv) > 0 {
		l.URL = ""
	}
	variables, err := c.Variables(e.Server, getenv)
	for _, variable := range variables {
		if value, isSet := x.assign(variable); isSet {
			l.Env = append(l.Env, variable.Name+"="+value)
		}
	}
	for _, header := range e.Headers {
		if value, isSet := x.assign(header); isSet {
			l.Header.Add(header.Name, value)
		}
	}
	return l, cmp.Or(err, x.err)
}

// Variables lists what an entry puts into its server's environment. What its
// envFile sets comes first, so that the entry's own values count.
func (c *Config) Variables(s fact.Server, getenv func(string) string) ([]fact.Assignment, error) {
	var fromFile, own []fact.Assignment
	for _, variable := range s.Env {
		if variable.Name != fact.EnvFile {
			own = append(own, variable)
			continue
		}
		x := c.expander(s, getenv)
		name := strings.TrimSuffix(strings.TrimPrefix(variable.Value.Text, "${file:"), "}")
		file, err := Open(x.path(x.expand(name)))
		if err != nil || x.err != nil {
			return nil, cmp.Or(x.err, fmt.Errorf("its envFile %q is missing, or is no readable file", name))
		}
		for _, m := range dotenvLine().FindAllStringSubmatch(text.Decode(file.Data), -1) {
			value := strings.ReplaceAll(m[2], `\n`, "\n") + m[3] + strings.TrimSpace(m[4])
			fromFile = append(fromFile, fact.Assignment{Name: m[1], Value: fact.Snippet{Text: value, At: variable.Value.At}})
		}
	}
	return append(fromFile, own...), nil
}

var dotenvLine = text.Lazy(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^#\n]*))`)

// An expander fills in the references of one entry, and keeps the first that it cannot.
type expander struct {
	fact.Server
	root   string
	getenv func(string) string
	// bare is set for a client that also expands $NAME.
	bare bool
	err  error
}

func (c *Config) expander(s fact.Server, getenv func(string) string) *expander {
	absolute, _ := filepath.Abs(c.Path)
	bare := slices.ContainsFunc(clients.Each(), func(r clients.Record) bool {
		return r.Value("folder") == filepath.Base(filepath.Dir(absolute)) && r.Value("expands") != ""
	})
	return &expander{Server: s, root: c.root(s), getenv: getenv, bare: bare}
}

var reference = text.Lazy(`\$\{\{ ?(secrets|inputs)\.([\w-]+) ?\}\}|\$?\{(env|input|file):([^{}]+)\}|\$\{(\w+|/)(:-[^{}]*)?\}|\$([A-Za-z_]\w*)`)

func (x *expander) expand(s string) string {
	return reference().ReplaceAllStringFunc(s, func(written string) string {
		m := reference().FindStringSubmatch(written)
		source, name, fallback := m[1]+m[3], m[2]+m[4]+m[5]+m[7], m[6]
		if strings.HasPrefix(source, "input") {
			name = strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		}
		switch value := x.lookUp(name); {
		case m[7] != "" && !x.bare:
		case source == "file":
			x.err = cmp.Or(x.err, errors.New("it takes a value from a file, which vetgate does not read for it; use a variable"))
		case value != "":
			return value
		case fallback != "":
			return strings.TrimPrefix(fallback, ":-")
		case x.sets(name): // for the server itself to fill in
		default:
			x.err = cmp.Or(x.err, fmt.Errorf("it uses %s; set the variable %s", written, name))
		}
		return written
	})
}

func (x *expander) sets(name string) bool {
	return slices.ContainsFunc(x.Env, func(a fact.Assignment) bool { return a.Name == name && !strings.Contains(a.Value.Text, name) })
}

func (x *expander) lookUp(name string) string {
	switch {
	case client.Variable(name) == ".":
		return x.root
	case client.Variable(name) == "~":
		return cmp.Or(x.getenv("HOME"), x.getenv("USERPROFILE"))
	case name == "workspaceFolderBasename":
		return filepath.Base(x.root)
	case name == "pathSeparator" || name == "/":
		return string(os.PathSeparator)
	}
	return x.getenv(name)
}

func (x *expander) assign(a fact.Assignment) (value string, isSet bool) {
	if a.PassedOn {
		value = os.Expand(a.Value.Text, x.getenv)
		return value, value != ""
	}
	return x.expand(a.Value.Text), a.Name != "*"
}

func (x *expander) path(name string) string {
	if rest, ok := strings.CutPrefix(name+"/", "~/"); ok {
		return filepath.Join(x.lookUp("userHome"), rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(x.root, name)
}
