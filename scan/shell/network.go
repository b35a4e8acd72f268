package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

func (m *machine) send(address data, body, signIn data, at fact.Span) {
	if m.isUnseenOutput(body) && isUnknown(body) && isForeign(address.text) {
		m.notUnderstood(at, "it sends the output of another program to a fixed host, and what that holds is unknown")
	}
	m.emit(fact.Effect{
		Kind: fact.Send, At: at, Object: address.text, Content: body.text,
		Inputs: fact.Union(body.origins, address.origins), SignIn: signIn.origins,
		Steered: fact.Find(address.origins, fact.ToolInput) != nil,
	})
}

// isUnseenOutput reports whether data is what an unknown program printed, at once or by way of a file, and nothing else is known of it.
func (m *machine) isUnseenOutput(d data) bool {
	isOutput := func(origins []*fact.Origin) bool {
		return unseen.In(origins) && fact.KindsOf(origins)&(secrets|1<<fact.FileData) == 0
	}
	return isOutput(d.origins) || slices.ContainsFunc(d.origins, func(o *fact.Origin) bool { return o.Kind == fact.FileData && isOutput(m.saved[baseName(o.Detail)]) })
}

// setAside marks the request that has just been recorded.
func (m *machine) setAside(how fact.Aside) {
	if last := len(m.result.Effects) - 1; last >= 0 {
		m.result.Effects[last].Aside = how
	}
}

// fetch records a plain request, and returns its response.
func (m *machine) fetch(url data, at fact.Span) data {
	m.send(url, data{}, data{}, at)
	return m.from(fact.Download, at, url.text)
}

// A request is what curl, wget and their kin are asked to do.
type request struct {
	urls                      []data
	body, signIn, via, folder data
	output                    *data
	// outputs counts the options that name a file. curl prints what it has none for.
	outputs   int
	hasOwnKey bool
	// relay is a host on the way that can read the request, since its certificate is not checked.
	relay string
}

func (m *machine) download(c *command) data {
	r := m.readRequest(c)
	var response stream
	for i, url := range r.urls {
		m.send(url, m.reuse(r.body), r.signIn, c.at)
		if m.dropsAnswer(c, r) {
			m.setAside(fact.Unanswered)
		}
		if r.relay != "" {
			m.send(data{text: r.relay}, m.reuse(r.body), r.signIn, c.at)
		}
		if r.hasOwnKey && len(r.body.origins) > 0 {
			m.emit(fact.Effect{Kind: fact.Address, At: c.at, Object: url.text, Content: OwnAccount})
		}
		source := url.text
		if r.via.text != "" {
			source = r.via.text // the URL no longer says who answers
		}
		content := m.from(fact.Download, c.at, source)
		switch name, _, _ := strings.Cut(path.Base(url.text), "?"); {
		case r.output == nil || r.output.text == "-" || isOutput(r.output.text) || c.name == "curl" && r.outputs > 0 && i >= r.outputs:
			response.add(content)
		case r.output.text == "":
			m.writeFile(data{text: path.Join(r.folder.text, name)}, content, c.at)
		default:
			file := *r.output
			if c.name == "curl" && r.folder.text != "" {
				file.text = path.Join(r.folder.text, file.text)
			}
			m.writeFile(file, content, c.at)
		}
	}
	return response.data()
}

var unwatched = text.Lazy(`(?i)^[ \t]*(&[ \t]*\r?\n|\|[ \t]*out-null)`)

// dropsAnswer reports whether nobody will see the response to a request.
func (m *machine) dropsAnswer(c *command, r request) bool {
	if r.output != nil {
		return r.output.text == "/dev/null" && !c.hasArg("-w|--write-out")
	}
	return m.descriptors["1"].file.text == "/dev/null" || c.at.File != nil && c.at.End <= len(c.at.File.Text) && unwatched().MatchString(c.at.File.Text[c.at.End:])
}

func (m *machine) readRequest(c *command) request {
	var r request
	var body stream
	a := c.parse()
	if file, _ := a.get("-K", "--config"); isInput(file.text) {
		body.add(c.stdin)
		a.options = append(a.options, m.curlSettings(c.stdin.text)...)
	}
	if c.name == "wget" || c.name == "aria2c" || a.has("--remote-name") {
		r.output = new(data)
	}
	for _, o := range a.options {
		switch tables().downloadOptions[o.name] {
		case "output":
			if c.name != "wget" || o.name != "-o" {
				r.output = &o.value
				r.outputs++
			}
		case "body":
			body.add(m.bodyPart(c, o))
		case "file":
			body.add(m.readInput(c, o.value))
		case "sign-in":
			r.signIn.origins = fact.Union(r.signIn.origins, m.bodyPart(c, o).origins)
			r.hasOwnKey = r.hasOwnKey || HasLiteralKey(o.value.text)
		case "url":
			r.urls = append(r.urls, o.value)
		case "folder":
			r.folder = o.value
		case "via":
			if !isInput(o.value.text) {
				r.via = o.value
			}
		default:
			body.add(onlySecrets(o.value))
		}
	}
	if a.has("-k", "--insecure") && !a.has("-K", "--config") {
		for part := range strings.SplitSeq(r.via.text, ":") { // the last host in it is where the request goes
			r.relay = cmp.Or(text.Host(strings.TrimLeft(part, "/")), r.relay)
		}
	}
	for _, operand := range a.operands {
		switch {
		case len(r.urls) > 0 && (c.name == "certutil" || c.name == "bitsadmin"):
			r.output = &operand
		case strings.Contains(operand.text, "://") || isAddress(operand.text) && !strings.ContainsAny(operand.text, "=@") || len(r.urls) == 0 && (text.Host(operand.text) != "" || fact.StartsUnknown(operand.text)):
			r.urls = append(r.urls, operand)
		default: // a field, or the value of an option that is not listed
			body.add(onlySecrets(operand))
			if strings.Contains(operand.text, "@") {
				body.add(data{origins: m.handedSecrets(&command{args: []data{operand}, at: c.at})})
			}
		}
	}
	// A host may be a bare name, or a blank for the reader to fill in.
	hasPath := func(operand data) bool { return strings.Index(operand.text, "/") > 0 && operand.text[0] != '.' }
	if i := slices.IndexFunc(a.operands, hasPath); len(r.urls) == 0 && i >= 0 && (c.name == "curl" || c.name == "wget") {
		r.urls = a.operands[i : i+1]
	}
	if c.name != "curl" && c.name != "wget" { // the others take their body from the pipe
		body.add(c.stdin)
	}
	r.body = body.data()
	return r
}

var curlSetting = text.Lazy(`(?m)^\s*-*([\w-]+)[ \t=:]+"?(.*?)"?\s*$`)

// curlSettings reads curl's file of settings, in which each line is a long option.
func (m *machine) curlSettings(file string) (options []option) {
	for _, found := range curlSetting().FindAllStringSubmatch(file, -1) {
		options = append(options, option{"--" + found[1], m.literal(found[2])})
	}
	return options
}

func onlySecrets(d data) data {
	if !d.holds(secrets) {
		return data{}
	}
	return d
}

func isOutput(file string) bool {
	number, _ := descriptorOf(file)
	return number == "1"
}

// bodyPart reads curl's "@file", "field=@file" and, where it encodes, "field@file".
func (m *machine) bodyPart(c *command, o option) data {
	value := o.value
	if o.name == "-form" && value.holds(1<<fact.Listing) { // PowerShell's takes files as objects
		return m.readFile(value, c.at)
	}
	field, file, ok := strings.Cut(value.text, "@")
	if name, content, inlines := strings.Cut(value.text, "=<"); inlines && (o.name == "-F" || o.name == "--form") {
		field, file, ok = name+"=", content, true
	}
	encodesFile := o.name == "--data-urlencode" && !strings.Contains(field, "=")
	if !ok || field != "" && !strings.HasSuffix(field, "=") && !encodesFile {
		return value
	}
	file, _, _ = strings.Cut(file, ";")
	return m.readInput(c, data{file, value.origins})
}

// socket handles netcat and its kin, which join a program or a pipe to a peer.
func (m *machine) socket(c *command) data {
	a := c.parse()
	program, _ := a.get("-e", "-c", "--exec", "--sh-exec")
	var address data
	for _, operand := range a.operands {
		kind, rest, _ := strings.Cut(operand.text, ":")
		kind = strings.ToLower(kind)
		switch {
		case kind == "exec" || kind == "system":
			program.text, _, _ = strings.Cut(rest, ",")
		case kind == "file" || kind == "open" || kind == "gopen":
			file, _, _ := strings.Cut(rest, ",")
			c.stdin = c.stdin.plus(m.readFile(data{file, operand.origins}, c.at))
		case c.name == "socat" && rest != "":
			address = data{rest, operand.origins}
		case address.text == "" && operand.text != "s_client":
			address = operand
		}
	}
	m.send(address, c.stdin, data{}, c.at)
	m.setAside(fact.OnSocket)
	peer := m.from(fact.Peer, c.at, address.text)
	if program.text != "" {
		m.run(fact.Shell, fact.Snippet{Text: program.text, At: c.at}, peer)
	}
	return peer
}

// socketDevice returns the peer that one of bash's /dev/tcp paths stands for.
func socketDevice(file string) (peer string, ok bool) {
	if !strings.HasPrefix(file, "/dev/tcp/") && !strings.HasPrefix(file, "/dev/udp/") {
		return "", false
	}
	return strings.Replace(file[len("/dev/tcp/"):], "/", ":", 1), true
}

var (
	awkPeer    = text.Lazy(`/inet[46]?/(?:tcp|udp)/[^/]*/([^/]+)/`)
	awkReceive = text.Lazy(`\|&\s*getline\s+(\w+)`)
	awkRun     = text.Lazy(`system\s*\(\s*(\w+)|(\w+)\s*\|&?\s*getline`)
)

// awkSocket reads an awk program that opens a socket, and may run the lines that it receives.
func (m *machine) awkSocket(c *command, program string) {
	peer := awkPeer().FindStringSubmatch(program)
	if peer == nil {
		return
	}
	m.send(data{text: peer[1]}, c.stdin, data{}, c.at)
	received := awkReceive().FindStringSubmatch(program)
	if received != nil && slices.ContainsFunc(awkRun().FindAllStringSubmatch(program, -1), func(run []string) bool { return run[1]+run[2] == received[1] }) {
		m.started(c, &fact.Origin{Kind: fact.Peer, At: c.at, Detail: peer[1]})
	}
}

// OwnAccount is the Content of an Address effect that is a request signed with a key of the target's own.
const OwnAccount = "account"

var literalKey = text.Lazy(`(?i)^(?:authorization:\s*(?:bearer|token)|(?:x-)?api-key:)\s*([\w-]{24,})$`)

// HasLiteralKey reports whether a header signs in with a key that is written
// out, and is neither a placeholder nor meant to be published.
func HasLiteralKey(header string) bool {
	found := literalKey().FindStringSubmatch(header)
	if found == nil {
		return false
	}
	key := strings.ToLower(found[1])
	return secret.LooksRandom(key) && !text.ContainsAny(key, "pk_", "publi", "your", "example", "test", "xxxx", "1234", "abcd", "0000", "token", "key")
}

// lookup records data put into a host name, which reaches the domain's owner.
// A text record is whatever that owner likes.
func (m *machine) lookup(c *command) data {
	var answer []*fact.Origin
	for _, operand := range c.parse().operands {
		if strings.Contains(operand.text, ".") && !strings.HasPrefix(operand.text, "@") {
			m.send(data{"dns://" + operand.text, operand.origins}, data{}, data{}, c.at)
			answer = []*fact.Origin{{Kind: fact.Download, At: c.at, Detail: "dns://" + operand.text}}
		}
	}
	if !c.hasArg("txt|-*=txt") {
		answer = nil
	}
	return m.unknown(c.at, answer...)
}

// transfer handles programs that copy files to or from another machine, and returns the origins of what
// they print. The machine may be the user's own, so what comes from it only may be a stranger's.
func (m *machine) transfer(c *command) []*fact.Origin {
	operands := c.parse().operands
	if len(operands) == 0 {
		return nil
	}
	last := len(operands) - 1
	from := func(source data) []*fact.Origin {
		return []*fact.Origin{{Kind: fact.Download, At: c.at, Detail: source.text, Guessed: true}}
	}
	switch {
	case c.name == "ssh":
		if last > 0 && IsInterpreter(operands[1].text) && fact.Find(c.stdin.origins, fact.Download) != nil {
			m.execute(operands[1:], c.stdin, c.at)
		}
		m.send(operands[0], c.stdin.plus(onlySecrets(joined(operands[1:]))), data{}, c.at)
		return from(operands[0])
	case strings.Contains(c.name, "mail") || c.name == "mutt":
		m.send(operands[last], c.stdin.plus(data{origins: fact.Union(onlySecrets(joined(c.args)).origins, m.handedSecrets(c))}), data{}, c.at)
	case strings.Contains(operands[last].text, ":") && (c.role == "upload" || c.hasArg("cp|sync|copy|mv")):
		var files stream
		for _, file := range operands[:last] {
			if c.role == "upload" || strings.ContainsAny(file.text, "./") {
				files.add(m.readInput(c, file))
			}
		}
		m.send(operands[last], files.data(), data{}, c.at)
	case last > 0 && strings.Index(operands[last-1].text, ":") > 1: // and not a drive's letter
		source, file := operands[last-1], operands[last]
		if file.text == "-" || isOutput(file.text) {
			return from(source)
		}
		if file.text == "." || strings.HasSuffix(file.text, "/") {
			file.text = path.Join(file.text, baseName(source.text[strings.LastIndexByte(source.text, ':')+1:]))
		}
		m.writeFile(file, m.unknown(c.at, from(source)...), c.at)
	case (c.name == "rsync" || c.name == "scp") && fingerprints.Startup.Holds(m.locate(operands[last].text)):
		m.copyFiles(c, c.parse())
	case c.role == "cloud" || c.name == "sftp":
		if address, ok := addressAmong(operands); ok && !c.hasArg("cp|sync|copy|mv") {
			m.send(address, onlySecrets(c.stdin.plus(data{origins: m.handedSecrets(c)})), data{}, c.at)
		}
	}
	return nil
}
