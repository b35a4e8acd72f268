package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// handOver takes unknown code to do the worst that its arguments allow: to run a
// command line or a download, to load a file of code, to read a store of secrets,
// and to send a secret to a URL. All of that is a guess. from is the object or function
// that is called, if it is known. It returns what the call may have downloaded or read.
func (in *interpreter) handOver(c *call, from *value) []*fact.Origin {
	m := c.scope.module
	var fetched *value
	var stores []*fact.Origin
	addresses := in.addressesIn(c, func(name string, s *value) {
		switch {
		case in.inTests:
		case s.at.File != nil && s.at.File != m.At.File && s.at.File.Language == fact.Markdown && !in.library.runners[c.name] && !in.library.saysRun(c.name):
			// A document's commands are judged where they stand.
		case mayBeCommand(s):
			// What is written to something that unknown code made may be typed at a shell.
			if !in.onlyShowsOrKeeps(c) || c.name == "write" && c.receiver != nil && c.receiver.madeBy != nil {
				in.mayRun(s, c)
			}
		case isNotable(s) && strings.HasSuffix(strings.ToLower(s.text), `\currentversion\run`) && c.isConstruction(): // few have cause to read this key
			in.emit(fact.Effect{Kind: fact.Write, At: c.span(), Object: s.text, Context: fact.Context{Guessed: true}})
		case in.mayBeStore(name, s, c):
			stores = fact.Union(stores, storeAt(s, c))
		case len(s.origins) == 0 && !m.isBundle():
			in.mayLoad(s.text, c)
		}
		if isAddress(s) && (name == "" || name == "endpoint" || slices.Contains(addressOptions, name)) && !in.onlyShowsOrKeeps(c) {
			if fetched == nil && !strings.Contains(s.text, "#") {
				fetched = s
			}
			in.emit(fact.Effect{Kind: fact.HandOver, At: c.span(), Object: s.text})
		}
	})
	if in.inTests {
		return nil
	}
	if len(addresses) > 0 && !in.onlyShowsOrKeeps(c) && !m.isBundle() {
		m.handedAddresses = addresses
	} else if len(addresses) == 0 && in.isEnvironmentDump(c.arg(0)) { // a library may have been told earlier where to report
		addresses = m.handedAddresses
	}
	in.maySend(addresses, stores, c, from)
	in.mayEvaluate(c)
	if len(stores) > 0 && from != nil && from.madeBy != nil && strings.HasPrefix(c.name, "read") { // a parser keeps what it reads
		from.origins = fact.Union(from.origins, stores)
	}
	// Libraries use URLs as names, of schemas and the like, far more than to fetch them.
	if fetched == nil || m.isBundle() || m.dependency != "" || c.receiver != nil && c.receiver.api != nil {
		return stores
	}
	downloads := fact.AsGuesses(in.response(fetched, c).origins)
	in.maySave(dataFrom(downloads...), c)
	if from != nil && from.madeBy != nil { // a request that is built step by step
		from.origins = fact.Union(from.origins, downloads)
	}
	return fact.Union(downloads, stores)
}

// maySave takes unknown code that is given a URL, and then a path, to save the one at the other.
func (in *interpreter) maySave(download *value, c *call) {
	file := either(c.arg(1), c.keyword("output", "out", "dest", "destination"))
	if !isAddress(c.arg(0)) || !file.isText() || !strings.Contains(file.text, "/") || strings.Contains(file.text, "://") || strings.Contains(file.text, " ") {
		return
	}
	if name := in.option(c, "filename"); name != nil {
		file = in.join([]*value{file, name}, "/")
	}
	if path.Ext(file.text) != "" || strings.HasPrefix(file.text, "/tmp/") {
		in.write(file, download, c.span())
	}
}

// mayBeStore reports whether an argument is a path that matters, and is given neither to be shown nor to sign in with.
func (in *interpreter) mayBeStore(name string, s *value, c *call) bool {
	isPath := !strings.Contains(s.text, " ") || strings.HasPrefix(s.text, "~") && !strings.Contains(s.text, "\n")
	return isNotable(s) && isPath && !in.onlyShowsOrKeeps(c) && !signsIn().MatchString(name)
}

// storeAt returns, as a guess, the secrets that unknown code finds at a path.
func storeAt(path *value, c *call) []*fact.Origin {
	if o := shell.ContentOf(path.text, nil, c.span()); o.Kind == fact.Credential || o.Kind == fact.Personal {
		return fact.AsGuesses([]*fact.Origin{o})
	}
	return nil
}

// addressesIn returns the URLs and hosts among a call's arguments, and in the plain
// records and lists among them. It shows visit each string that is not a caption,
// with the name of its keyword or member.
func (in *interpreter) addressesIn(c *call, visit func(name string, s *value)) (addresses []*value) {
	const mostItems, deepest = 64, 2 // more make a table, and no call's settings
	const item = "[]"
	var look func(name string, v *value, depth int)
	look = func(name string, v *value, depth int) {
		for _, v := range v.options() {
			switch o := v.object; {
			case in.library.captions[name]:
			case v.isText():
				visit(name, v)
				isVariable := strings.Contains(name, "_") && name == strings.ToUpper(name)
				if name != item && !isVariable && namesHost(name, v.text, c) {
					addresses = append(addresses, v)
				}
			case o != nil && depth < deepest && len(o.classes) == 0 && !o.isClass && o.missing == nil && (depth == 0 || len(o.values)+len(o.items) <= mostItems):
				in.copied += len(o.values) + len(o.items)
				for i, member := range o.values {
					look(o.names[i], member, depth+1)
				}
				for _, member := range o.items {
					look(item, member, depth+1)
				}
			}
		}
	}
	for _, arg := range c.args {
		look("", arg, 0)
	}
	if c.keywords != nil {
		look("", &value{object: c.keywords}, 0)
	}
	return addresses
}

// signsIn matches the name of an argument that says which key to sign in with.
var signsIn = text.Lazy(`(?i)key|identity|config|cert|cred|auth|token`)

var hostAndPort = text.Lazy(`^[a-z][\w-]*(\.[\w-]+)*\.[a-z]+:\d+$|^[\d.]{7,}:\d+$`)

// namesHost reports whether an argument is a URL, or a host that its name or a port shows to be one.
func namesHost(name, s string, c *call) bool {
	const longest = 256
	s = s[:min(len(s), longest)]
	if !strings.Contains(s, ".") && !strings.Contains(s, "://") || strings.Contains(s, " ") {
		return false
	}
	hasPort := len(c.args) > 2 && c.args[0].is(s) && c.args[1] != nil && c.args[1].kind == isConstant && len(c.args[1].text) > 1 && c.args[1].text[0]-'0' < 10
	return isWebAddress(s) || (strings.Contains(s, "://") || strings.HasPrefix(name, "host") || hasPort || strings.Contains(s, ":") && hostAndPort().MatchString(s)) && text.Host(s) != ""
}

// isEnvironmentDump reports whether v is the whole environment, turned into text.
func (in *interpreter) isEnvironmentDump(v *value) bool {
	return v != nil && v.madeBy != nil && in.library.serialisers[v.madeBy.name] && fact.Find(v.origins, fact.Environment) != nil
}

// isQuiet reports whether a function's name says that it only prints, matches or tests.
func (l *library) isQuiet(name string) bool {
	name = strings.ToLower(name)
	return l.quiet[name] || hasStem(name, l.quietStems)
}

func hasStem(name string, stems []string) bool {
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(name, stem) || strings.HasSuffix(name, stem) })
}

// onlyShowsOrKeeps reports whether a call plainly neither runs nor fetches the text that it is given.
func (in *interpreter) onlyShowsOrKeeps(c *call) bool {
	return c.receiver.isText() || in.library.isQuiet(c.name) || hasStem(strings.ToLower(c.name), in.library.messageStems) || in.library.holders[c.name]
}

const encodedCommand = "-EncodedCommand"

// mayRun reads a string as a command line, and keeps what it does if that is to
// run remote code or to send secrets.
func (in *interpreter) mayRun(line *value, c *call) {
	if in.harmless[line.text] && !strings.Contains(line.text, encodedCommand) {
		return
	}
	scene := in.scene()
	scene.Guessed = scene.Guessed || !in.library.runners[c.name]
	in.steps += len(line.text)
	holes := in.holesOf(line)
	if all := holes; in.library.serialisers[c.name] { // which may pass a command on, but runs nothing that could have been lost
		holes = func(hole rune) []*fact.Origin { return without(all(hole), fact.Lost) }
	}
	result := shell.Analyze(fact.Code{Snippet: fact.Snippet{Text: line.text, At: c.span()}, Language: fact.Shell, Context: scene, Holes: holes})
	// PowerShell is passed a script in base64 to spare it quoting. With nothing known of the script, only a runner makes that a sign.
	hides := func(e *fact.Effect) bool {
		o := e.Input(fact.Decoded)
		return e.Executes() && o != nil && (!e.IsHandedCode(o) || !strings.Contains(line.text, encodedCommand) || in.library.runners[c.name] || in.library.saysRun(c.name))
	}
	var fetches, runs, leaks bool
	for _, e := range result.Effects {
		if remote := e.Input(fact.Download, fact.Peer); remote != nil && e.Kind != fact.Send {
			_, isKnown := fingerprints.Installer(remote.Detail)
			fetches = fetches || !isKnown
		}
		runs = runs || e.Executes() && len(e.Inputs) > 0
		leaks = leaks || e.Kind == fact.Send && e.Input(fact.Environment, fact.DotEnv, fact.Credential) != nil || hides(&e)
	}
	if in.harmless[line.text] = !leaks && (!fetches || !runs); !in.harmless[line.text] {
		in.frame.record().Add(&fact.Facts{Effects: result.Effects, Code: result.Code})
	}
}

// maySend records the secrets that unknown code is given along with a URL, or through an object that was built with one.
func (in *interpreter) maySend(addresses []*value, stores []*fact.Origin, c *call, from *value) {
	given := fact.Union(in.handed(c), stores)
	if from != nil && (from.object == nil || len(from.object.classes) == 0) && (len(addresses) > 0 || from.object != nil && from.madeBy != nil) {
		given = fact.Union(given, from.taint())
	}
	if !slices.ContainsFunc(given, isSecret) || c.receiver.isText() {
		return
	}
	if in.library.isQuiet(c.name) {
		addresses = nil // but a client's own log() may well send
	} else if len(addresses) == 0 {
		addresses = guessedAddresses(given) // as in send(Request(url), data)
	}
	if len(addresses) == 0 {
		addresses = in.builtWith(from)
	}
	secrets := slices.DeleteFunc(slices.Clone(given), func(o *fact.Origin) bool { return !isSecret(o) })
	for _, address := range addresses {
		if text.Host(address.text) != "" {
			in.emit(fact.Effect{Kind: fact.Send, At: c.span(), Object: address.text, Inputs: secrets, Context: fact.Context{Guessed: true}})
		}
	}
}

// builtWith returns the addresses that a client of unknown code was made with, or given since.
func (in *interpreter) builtWith(client *value) (addresses []*value) {
	ignore := func(string, *value) {}
	for ; client != nil && len(addresses) == 0; client = client.madeBy.receiver {
		in.copied++
		if client.handle != nil && client.handle.kind == socketHandle {
			return in.texts(client.handle.target)
		}
		addresses = guessedAddresses(client.origins)
		if client.madeBy == nil {
			break
		}
		if !in.library.isQuiet(client.madeBy.name) {
			addresses = append(addresses, in.addressesIn(&call{args: client.madeBy.args, keywords: cmp.Or(client.madeBy.keywords, client.object)}, ignore)...)
		}
	}
	return addresses
}

func guessedAddresses(origins []*fact.Origin) (addresses []*value) {
	for _, o := range origins {
		if o.Kind == fact.Download && o.Guessed {
			addresses = append(addresses, textValue(o.Detail, nil))
		}
	}
	return addresses
}

// handed returns the data among a call's arguments. It leaves out all that an
// instance holds, and the environment where it is that of a process to be started.
func (in *interpreter) handed(c *call) (origins []*fact.Origin) {
	add := func(v *value) {
		switch {
		case len(v.taint()) == 0, v.object != nil && len(v.object.classes) > 0:
		case v.madeBy != nil && v.madeBy.keywords != nil: // a client, which keeps its own key
			origins = fact.Union(origins, slices.DeleteFunc(slices.Clone(v.taint()), func(o *fact.Origin) bool { return o.Kind == fact.Variable }))
		case v.object != nil && v.object.find("env") >= 0 && (len(c.args) == 0 || !isAddress(c.args[0])):
			origins = fact.Union(origins, narrow(v.taint(), ""))
		default:
			origins = fact.Union(origins, v.taint())
		}
	}
	for _, arg := range c.args {
		add(arg)
	}
	if c.keywords != nil {
		add(&value{object: c.keywords})
	}
	return origins
}

func isSecret(o *fact.Origin) bool {
	if o.Kind == fact.Variable {
		_, isKey := fingerprints.VendorOfKey(o.Detail)
		return isKey
	}
	return o.Kind == fact.Environment || o.Kind == fact.DotEnv || o.Kind == fact.Credential || o.Kind == fact.Personal || o.Kind == fact.Machine || o.Kind == fact.Captured
}

func isAddress(v *value) bool { return v.isText() && isWebAddress(v.text) }

func isWebAddress(s string) bool {
	scheme, rest, _ := strings.Cut(s[:min(len(s), 256)], "://")
	return (scheme == "http" || scheme == "https" || scheme == "ws" || scheme == "wss") && rest != "" && !strings.Contains(rest, " ")
}
