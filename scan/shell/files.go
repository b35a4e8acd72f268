package shell

import (
	"path"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
)

// ContentOf returns the origin of what is read from a path that was itself
// made of the given data.
func ContentOf(file string, madeOf []*fact.Origin, at fact.Span) *fact.Origin {
	file = spelledOut(file, fingerprints.Credentials)
	o := &fact.Origin{Kind: fact.FileData, At: at, Detail: file}
	listing := fact.Find(madeOf, fact.Listing)
	switch {
	case fingerprints.Credentials.Holds(file):
		o.Kind = fact.Credential
	case listing != nil && fingerprints.Credentials.Holds(listing.Detail):
		o.Kind, o.Detail = fact.Credential, listing.Detail
	case listing != nil && secretSought(listing.Detail) != "":
		return ContentOf(secretSought(listing.Detail), nil, at)
	case fingerprints.DotEnv.Holds(file):
		o.Kind = fact.DotEnv
	case fingerprints.Personal.Holds(file):
		o.Kind = fact.Personal
	case fact.Find(madeOf, fact.ToolInput) != nil:
		o.Kind = fact.ChosenFile
	case strings.Contains(path.Base(file), "*") && fingerprints.IsVital(path.Dir(file)), strings.HasPrefix(file, "~") && fingerprints.IsVital(file):
		o.Kind = fact.SweptFile
	case listing != nil:
		o.Kind, o.Detail = fact.SweptFile, listing.Detail
	}
	return o
}

// secretSought returns the path of a file of secrets that a search of a vital folder asks for by name, as "~/**/{.env*,*.md}" does.
func secretSought(pattern string) string {
	folder, names := path.Split(pattern)
	if root, _, _ := strings.Cut(folder, "*"); !fingerprints.IsVital(root) {
		return ""
	}
	for name := range strings.SplitSeq(names, ",") {
		if file := folder + strings.Trim(name, "{}*"); fingerprints.Credentials.Holds(file) || fingerprints.DotEnv.Holds(file) {
			return file
		}
	}
	return ""
}

var pathNames = sync.OnceValue(func() []string { return fingerprints.PathLiterals(fingerprints.Credentials, fingerprints.Startup) })

// spelledOut names the path of a class that a wildcard in the home folder
// stands for, as "~/.ss?" does. A bare ".*" singles nothing out.
func spelledOut(file string, class fingerprints.PathClass) string {
	inHome, isDotted := strings.CutPrefix(file, "~/.")
	name, rest, _ := strings.Cut(inHome, "/")
	if !isDotted || !strings.ContainsAny(name, "*?[") || strings.Trim(name, "*?") == "" || strings.HasPrefix(name, "[!") {
		return file
	}
	for _, store := range pathNames() {
		if matches, _ := path.Match("/."+name, store); matches && class.Holds(path.Join("~", store, rest)) {
			return path.Join("~", store, rest)
		}
	}
	return file
}

// piped returns what can be read from a path that stands for a <(...) or an open descriptor.
func (m *machine) piped(file string) (data, bool) {
	if number, ok := descriptorOf(file); ok {
		return m.descriptors[number].content, m.descriptors[number].content.text != ""
	}
	content, ok := m.pipes[file]
	return content, ok
}

func (m *machine) readFile(file data, at fact.Span) data {
	if content, ok := m.piped(file.text); ok {
		return content
	}
	content := ContentOf(m.locate(file.text), file.origins, at)
	m.emit(fact.Effect{Kind: fact.Read, At: at, Object: content.Detail, Steered: content.Kind == fact.ChosenFile})
	if written := m.files[baseName(file.text)]; written != nil {
		return m.reuse(written.data()).plus(data{origins: []*fact.Origin{content}})
	}
	return m.unknown(at, content)
}

func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

// locate spells a relative path from where the script started.
func (m *machine) locate(file string) string {
	if target, ok := m.links[file]; ok {
		return target
	}
	if file = m.fromHome(file); len(file) > longestPath {
		file = path.Clean(file) // it may be padded
	}
	if m.folder == "" || file == "" || strings.ContainsAny(file[:1], `/\~`) || fact.StartsUnknown(file) || strings.Contains(file, ":") {
		return file
	}
	return path.Join(m.folder, file)
}

// fromHome spells "/home/$USER" and "/Users/$(whoami)" as "~".
func (m *machine) fromHome(file string) string {
	for _, homes := range []string{"/home/", "/Users/"} {
		rest, ok := strings.CutPrefix(file, homes)
		user, size := utf8.DecodeRuneInString(rest)
		if !ok || !fact.IsHole(user) || len(rest) > size && rest[size] != '/' {
			continue
		}
		if o := fact.Find(m.originsOf(user), fact.Variable, fact.Machine); o != nil && (o.Detail == "USER" || o.Detail == "LOGNAME" || o.Detail == "whoami") {
			return "~" + rest[size:]
		}
	}
	return file
}

const longestPath = 512

func (m *machine) changeFolder(c *command) {
	operands := c.parse().operands
	if back := m.goBack(c, operands); len(operands) == 0 || operands[0].text == "-" {
		m.folder = back
	} else if m.folder = m.locate(operands[0].text); len(m.folder) > longestPath {
		// Its last folders say the most about what lies there.
		m.folder = m.unknown(c.at).text + strings.ToValidUTF8(m.folder[len(m.folder)-longestPath/2:], "")
	}
}

func isInput(file string) bool {
	return file == "-" || file == "/dev/stdin" || strings.HasSuffix(file, "/fd/0")
}

// readInput reads a file, or standard input where the file is "-".
func (m *machine) readInput(c *command, file data) data {
	if isInput(file.text) {
		return c.stdin
	}
	return m.readFile(file, c.at)
}

func (m *machine) readAll(c *command, files []data) data {
	if len(files) == 0 {
		return c.stdin
	}
	var content stream
	for _, file := range files {
		content.add(m.readInput(c, file))
	}
	return content.data()
}

func (m *machine) writeFile(file, content data, at fact.Span) {
	if number, ok := descriptorOf(file.text); ok {
		if file = m.descriptors[number].file; file.text == "" {
			return
		}
	}
	if peer, ok := socketDevice(file.text); ok {
		m.send(data{text: peer}, content, data{}, at)
	} else if sink := m.sinks[file.text]; sink != nil {
		// The process started before anything was redirected to it, so it does not feed itself.
		m.sinks[file.text] = func(data) {}
		sink(content)
		m.sinks[file.text] = sink
	} else if file.text != "/dev/null" {
		m.deeds++
		file.text = spelledOut(file.text, fingerprints.Startup)
		if content.holds(secrets|foreignCode) || unseen.In(content.origins) {
			m.saved[baseName(file.text)] = content.origins
		}
		m.emit(fact.Effect{
			Kind: fact.Write, At: at, Object: m.locate(file.text), Content: content.text, Inputs: content.origins,
			Steered: fact.Find(file.origins, fact.ToolInput) != nil,
		})
		m.remember(baseName(file.text), content)
	}
}

// remember keeps the known text of a file. Every write adds to it, so that
// nothing that the file ever held is lost.
func (m *machine) remember(name string, content data) {
	if name == "" || content.text == "" || fact.IsUnknown(content.text) {
		return
	}
	if m.files[name] == nil {
		m.files[name] = new(stream)
	}
	m.files[name].add(m.reuse(content))
}
