package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	addressOptions = []string{"url", "uri", "hostname", "host", "baseURL", "base_url", "baseUrl", "prefixUrl", "endpoint_url"}
	signInOptions  = []string{"headers", "Header", "auth", "cert", "key", "agent", "httpsAgent", "dispatcher", "cookies", "verify", "ssl", "context", "proxy", "proxies"}
	bodyOptions    = []string{"body", "data", "json", "files"}
	pageEvaluators = []string{"evaluate", "evaluateHandle", "evaluate_handle", "execute_script"}
	httpMethods    = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"}
)

// network performs the operations that reach another machine.
func (in *interpreter) network(callee *value, c *call) *value {
	a, client := callee.api, callee.handle
	if axios := in.library.root.members["axios"]; client == nil && axios != nil && (a == axios || axios.members[a.name] == a) {
		client = &in.defaultClient
	} else if client == nil {
		client = &handle{}
	}
	switch a.operation {
	case "client":
		_, signIn := in.payload(c)
		return &value{api: in.library.root.members[a.detail], handle: &handle{kind: requestHandle, target: in.addressIn(c), signIn: signIn, headers: newObject()}}
	case "draft":
		body, signIn := in.payload(c)
		return &value{origins: body.taint(), handle: &handle{kind: draftHandle, target: in.addressIn(c), signIn: signIn, posts: c.posts()}}
	case "address":
		client.target = c.arg(position(a))
		return nil
	case "response":
		return in.response(client.target, c)
	case "retrieve":
		in.send(c.span(), c.arg(0), nil, nil)
		saved := either(c.arg(1), c.keyword("filename"))
		if saved == nil {
			saved = new(value)
		}
		in.write(saved, in.response(c.arg(0), c), c.span())
		return listOf(saved, nil)
	case "lookup":
		if len(c.arg(0).taint()) > 0 {
			in.send(c.span(), in.join([]*value{textValue("dns://", nil), c.arg(0)}, ""), nil, nil)
		}
		if a.detail == "text" { // such a record is whatever the domain's owner likes
			return in.unknownCall(c, in.response(c.arg(0), c))
		}
		return in.unknownCall(c, nil)
	case "socket":
		return in.socket(a, c)
	case "service":
		return in.service(callee, c)
	}
	return in.request(client, c)
}

func (in *interpreter) request(client *handle, c *call) *value {
	address := in.addressIn(c)
	body, signIn := in.payload(c)
	posts := c.posts()
	if draft := c.arg(0); draft != nil && draft.handle != nil && draft.handle.kind == draftHandle {
		signIn, posts = fact.Union(signIn, draft.handle.signIn), posts || draft.handle.posts
	} else if c.name == "Do" {
		return in.unknownCall(c, c.receiver) // some other type's Do
	}
	base := either(client.target, in.member(client.settings, "baseURL", c.span()))
	if base != nil && !slices.ContainsFunc(in.texts(address), func(v *value) bool { return strings.Contains(v.text, "://") }) {
		address = in.join([]*value{base, address}, "/")
	}
	if address.isText() && strings.HasPrefix(address.text, "file://") {
		return in.read(address, c.span())
	}
	if !posts && len(body.taint()) == 0 {
		body = nil
	} else if i := slices.Index(body.object.items, address); i >= 0 && address.mayBeText() {
		body = listOf(slices.Delete(body.object.items, i, i+1)...) // each choice of address gives away its own data
	}
	signIn = fact.Union(signIn, fact.Union(client.signIn, client.headers.taint()))
	signIn = fact.Union(signIn, in.member(client.settings, "headers", c.span()).taint())
	var aside fact.Aside
	if address.mayBeText() && c.dropsAnswer() {
		aside = fact.Unanswered
	}
	if f := c.scope.activation.closure; f != nil && f.node != nil && in.historyOf(f.node).standsIn && body != nil {
		aside = fact.Intercepted
	}
	in.sendAside(aside, c.span(), address, body, signIn)
	if in.option(c, "verify").is("false") { // a proxy then sees all of it
		for _, proxy := range in.stringsIn(either(in.option(c, "proxies"), in.option(c, "proxy")), 1) {
			in.send(c.span(), proxy, body, signIn)
		}
	}
	in.noteOwnKey(c, address)
	response := in.response(address, c)
	if download := response.origins[0]; !text.IsLocal(text.Host(download.Detail)) {
		c.scope.module.foreign = download
	}
	in.callBack(c, response)
	response.handle = &handle{kind: requestHandle, target: address, signIn: signIn, aside: aside}
	return response
}

// settingsOf returns the record in which a client, or with nil the default one, keeps its base address and its headers.
func (in *interpreter) settingsOf(client *handle) *value {
	if client = cmp.Or(client, &in.defaultClient); client.settings == nil {
		client.settings = record("headers", record("common", newObject()))
	}
	return client.settings
}

// dropsAnswer reports whether nothing takes a request's response. Some clients hand it over later, by another call.
func (c *call) dropsAnswer() bool {
	hasCallback := slices.ContainsFunc(c.args, func(arg *value) bool { return arg != nil && arg.closure != nil })
	if hasCallback || discarded(c.statement, c.scope) != c.node {
		return false
	}
	return c.name != "request" && c.name != "send" || !text.ContainsAny(c.scope.module.Text, "response", "onload")
}

// discarded returns the call whose result a statement throws away, or keeps under a name
// of which only the status is read.
func discarded(n *program.Node, s *scope) *program.Node {
	switch {
	case n == nil || len(n.Kids) == 0 || n.Kids[0] == nil:
	case n.Kind == program.Call && n.Kids[0].Kind == program.Member && (n.Kids[0].Text == "catch" || n.Kids[0].Text == "close" || n.Kids[0].Text == "read"):
		return discarded(n.Kids[0].Kids[0], s)
	case n.Kind == program.Call && n.Kids[0].Kind == program.Member && n.Kids[0].Text == "then" && len(n.Kids) > 1 && takesNothing(n.Kids[1]):
		return discarded(n.Kids[0].Kids[0], s)
	case n.Kind == program.Call:
		return n
	case len(n.Kids) == 1 && (n.Kind == program.Other || n.Kind == program.Test): // "with", "void"
		return discarded(n.Kids[0], s)
	case (n.Kind == program.Declare || n.Kind == program.Assign) && n.Kids[0].Kind == program.Name && n.Kids[1] != nil && n.Kids[1].Kind == program.Call:
		if name := n.Kids[0].Text; name == "_" || !s.module.isExported(n) && !isRead(name, s.module.Text[min(int(n.End), len(s.module.Text)):]) {
			return n.Kids[1]
		}
	}
	return nil
}

// isExported reports whether another module may read what a statement declares.
func (m *module) isExported(declaration *program.Node) bool {
	before := m.Text[:min(int(declaration.Start), len(m.Text))]
	return strings.HasSuffix(before, "export const ") || strings.HasSuffix(before, "export let ")
}

func takesNothing(f *program.Node) bool {
	return f != nil && f.Kind == program.Function && len(f.Func.Params) == 0
}

// isRead reports whether the code that follows may use a response for more than its status.
func isRead(name, following string) bool {
	const longestSearched = 32 << 10
	if len(following) > longestSearched {
		return true
	}
	for word := range strings.FieldsFuncSeq(following, func(r rune) bool {
		return r != '.' && r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		head, member, _ := strings.Cut(strings.TrimLeft(word, "."), ".")
		if head == name && !slices.Contains([]string{"ok", "status", "status_code", "StatusCode", "raise_for_status", "close", "Body.Close", "write", "end", "on"}, member) {
			return true
		}
	}
	return false
}

// posts reports whether a request is given a body.
func (c *call) posts() bool {
	takesBodyByPosition := (c.name == "Request" || c.name == "urlopen") && len(c.args) > 1 && c.args[1] != null || c.name == "request" && len(c.args) > 2 && c.arg(0).is("POST")
	return takesBodyByPosition || c.names(bodyOptions...) || slices.Contains([]string{"post", "put", "patch", "sendbeacon"}, strings.ToLower(c.name))
}

// noteOwnKey records a request whose body goes to the account of a key that the code itself holds.
func (in *interpreter) noteOwnKey(c *call, address *value) {
	headers := in.option(c, "headers")
	if headers == nil || headers.object == nil || !c.names(bodyOptions...) {
		return
	}
	for i, name := range headers.object.filled().names {
		if v := headers.object.values[i].forced(); v.isText() && shell.HasLiteralKey(name+": "+v.text) {
			in.emit(fact.Effect{Kind: fact.Address, At: c.span(), Object: in.text(address), Content: shell.OwnAccount})
		}
	}
}

func (in *interpreter) response(address *value, c *call) *value {
	var origins []*fact.Origin
	for _, option := range in.texts(address) {
		origins = append(origins, &fact.Origin{Kind: fact.Download, At: c.span(), Detail: option.text})
	}
	return dataFrom(origins...)
}

func (in *interpreter) socket(a *api, c *call) *value {
	address := in.addressIn(c)
	// A socket in the file system reaches no other machine, though a program there may relay what one sends.
	if address == nil && in.option(c, "path") != nil {
		return in.unknownCall(c, nil)
	} else if a.detail == "path" && c.isGivenOnlyPath() {
		return in.unknownCall(c, dataFrom(&fact.Origin{Kind: fact.Peer, At: c.span(), Guessed: true}))
	}
	if address != nil && a.detail != "unconnected" {
		in.send(c.span(), address, nil, nil)
	}
	// A web socket's messages are a protocol's, where a raw socket's are anybody's.
	kind := fact.Peer
	if a.detail == "messages" || strings.Contains(strings.ToLower(c.scope.module.source(c.node.Kids[0])), "websocket") {
		kind = fact.Download
	}
	socket := dataFrom(&fact.Origin{Kind: kind, At: c.span(), Detail: in.text(address)})
	socket.handle = &handle{kind: socketHandle, target: address}
	if kind == fact.Peer {
		socket.handle.aside = fact.OnSocket
	}
	// The callback runs after the socket has been stored in its variable.
	for _, arg := range c.args {
		if arg != nil && arg.closure != nil {
			in.sweepLater(arg.closure)
		}
	}
	return socket
}

// isGivenOnlyPath reports whether a call's one argument, callbacks aside, is a string that names no other machine's pipe.
func (c *call) isGivenOnlyPath() bool {
	mayBeRemote := func(v *value) bool {
		return v.object != nil || v.madeBy != nil && !v.isText() || strings.HasPrefix(v.text, `\\`) && !strings.HasPrefix(v.text, `\\.\`)
	}
	return c.arg(0).mayBeText() && !slices.ContainsFunc(c.arg(0).options(), mayBeRemote) && (len(c.args) == 1 || len(c.args) == 2 && c.arg(1).function() != nil)
}

// noteQuery follows url.searchParams.set(name, value), which changes an address in place.
func (in *interpreter) noteQuery(c *call) {
	if c.name != "set" && c.name != "append" || len(c.args) != 2 {
		return
	}
	if callee := c.calleeNode(); callee != nil && callee.Kind == program.Member && callee.Kids[0] != nil && callee.Kids[0].Text == "searchParams" && len(c.arg(1).taint()) > 0 {
		in.setQuery(callee.Kids[0], in.join(c.args, "="), c.scope)
	}
}

// setQuery adds to the address in a variable, if part is the member that holds its query or its path. Only data that may be a secret is worth it.
func (in *interpreter) setQuery(part *program.Node, query *value, s *scope) {
	if part == nil || part.Kind != program.Member || !slices.Contains([]string{"searchParams", "search", "pathname", "RawQuery", "Path"}, part.Text) || part.Kids[0] == nil || part.Kids[0].Kind != program.Name {
		return
	}
	mayBeSecret := func(o *fact.Origin) bool {
		return isSecret(o) || o.Kind == fact.Variable && fingerprints.IsSecretName(o.Detail)
	}
	if address := in.eval(part.Kids[0], s); slices.ContainsFunc(address.options(), isAddress) && slices.ContainsFunc(query.taint(), mayBeSecret) {
		s.assign(part.Kids[0].Text, in.join([]*value{address, query}, "?"))
	}
}

// noteSource follows element.src = address, upon which a browser makes a request.
func (in *interpreter) noteSource(element, address *value, at fact.Span) {
	if maker := element.madeBy; maker != nil && (maker.name == "Image" || maker.name == "createElement") && isAddress(address) {
		in.sendAside(fact.Unanswered, at, address, nil, nil)
	}
}

// fromCaller returns a request to a web server. It is a guess that nothing checks who is calling.
func fromCaller(at fact.Span) *value {
	return dataFrom(&fact.Origin{Kind: fact.Peer, At: at, Detail: fact.AnyCaller, Guessed: true})
}

func isCaller(v *value) bool {
	peer := fact.Find(v.origins, fact.Peer)
	return peer != nil && (peer.Detail == fact.AnyCaller || peer.Detail == fact.LocalCaller)
}

// connect gives a socket its address, or makes it one that waits to be called.
func (in *interpreter) connect(c *call) {
	socket := c.receiver
	socket.handle.target = in.addressIn(c)
	if peer := fact.Find(socket.origins, fact.Peer); peer != nil {
		peer.Detail = in.text(socket.handle.target)
		if c.name == "bind" {
			peer.Detail = fact.AnyCaller
			if !slices.ContainsFunc(in.texts(socket.handle.target), func(host *value) bool { return !text.IsLoopback(host.text) }) {
				peer.Detail = fact.LocalCaller
			}
		}
	}
	in.send(c.span(), socket.handle.target, nil, nil)
	if c.name == "connect_ex" && in.loops > 0 {
		in.emit(fact.Effect{Kind: fact.Tamper, At: c.span(), Object: "scan"})
	}
}

// addressIn finds where a call connects to: a URL or a host among its
// arguments, or else the first that could be one.
func (in *interpreter) addressIn(c *call) *value {
	var fallback *value
	for i := range c.args {
		arg := c.arg(i)
		if arg.isList() {
			arg = itemOf(arg, 0) // a host and a port
		}
		if arg != nil && arg.handle != nil && arg.handle.kind == draftHandle {
			return arg.handle.target
		}
		isMethod := slices.ContainsFunc(httpMethods, arg.is) || arg.is("tcp") || arg.is("udp")
		if arg == nil || arg.kind == isConstant || arg.closure != nil || arg.object != nil || isMethod {
			continue
		}
		if slices.ContainsFunc(arg.options(), func(v *value) bool { return v.isText() && text.Host(v.text) != "" }) {
			return arg
		}
		if fallback == nil && (i == 0 || !c.takesMethodFirst()) || i > 0 && i <= 2 && c.takesMethodFirst() && (fallback == nil || len(fallback.taint()) == 0) {
			fallback = arg
		}
		if !c.takesMethodFirst() {
			break
		}
	}
	for _, name := range addressOptions {
		if v := in.option(c, name); v != nil && fallback == nil {
			if path := in.option(c, "path"); path != nil {
				return in.join([]*value{v, path}, "/")
			}
			return v
		}
	}
	return fallback
}

func (c *call) takesMethodFirst() bool {
	return c.name == "request" || c.name == "stream" || c.name == "DialContext" || strings.HasPrefix(c.name, "NewRequest") || c.name == "connect" && len(c.args) > 1
}

// payload sorts a request's arguments into what it sends and what it signs in with.
func (in *interpreter) payload(c *call) (body *value, signIn []*fact.Origin) {
	body = listOf()
	var sort func(name string, v *value, depth int)
	sort = func(name string, v *value, depth int) {
		switch v = v.forced(); {
		case v == nil || v.closure != nil:
		case slices.Contains(signInOptions, name):
			signIn = fact.Union(signIn, v.taint())
		case v.object != nil && depth == 0 && len(v.object.classes) == 0:
			for i, member := range v.object.filled().names {
				sort(member, v.object.values[i], 1)
			}
			body.object.push(dataFrom(v.origins...), v.object.rest)
			body.object.push(v.object.items...)
		default:
			body.object.push(v)
		}
	}
	for _, arg := range c.args {
		sort("", arg, 0)
	}
	sort("", &value{object: c.keywords}, 0)
	return body, signIn
}

func (in *interpreter) send(at fact.Span, address, body *value, signIn []*fact.Origin) {
	in.sendAside(0, at, address, body, signIn)
}

// sendAside records a request for each choice of address.
func (in *interpreter) sendAside(aside fact.Aside, at fact.Span, address, body *value, signIn []*fact.Origin) {
	if in.subnets > 0 && (!address.isText() || !strings.Contains(address.text, ".")) {
		in.emit(fact.Effect{Kind: fact.Tamper, At: at, Object: "scan"})
	}
	var content string
	if body != nil {
		content = in.text(nil)
	}
	for _, option := range in.texts(address) {
		if steers(option) {
			in.noteHost(option.text, slices.Concat(signIn, body.taint(), option.origins), at)
		}
		e := fact.Effect{Kind: fact.Send, At: at, Object: option.text, Content: content, SignIn: signIn, Steered: steers(option), Aside: aside}
		given, key := in.inAddress(option, signIn), in.keyInQuery(option.text)
		if len(key) > 0 {
			given, e.SignIn = slices.DeleteFunc(slices.Clone(given), func(o *fact.Origin) bool { return slices.Contains(key, o) }), fact.Union(signIn, key)
		}
		e.Inputs = fact.Union(body.taint(), given)
		in.emit(e)
	}
}

var keyParameter = text.Lazy(`[?&](?:api_?)?[kK]ey=(.)$`)

// keyInQuery returns what an address signs in with, if it is a known vendor's and has that in no other part.
func (in *interpreter) keyInQuery(address string) []*fact.Origin {
	if !strings.Contains(address, "ey=") || !fingerprints.IsVendorHost(text.Host(address)) {
		return nil
	}
	m := keyParameter().FindStringSubmatchIndex(address)
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(in.opening(address[m[2]:]).taint()), func(o *fact.Origin) bool {
		return o.Kind != fact.Variable && o.Kind != fact.FileData || strings.ContainsFunc(address[:m[0]], func(r rune) bool { return slices.Contains(in.holes[r].taint(), o) })
	})
}

// inAddress returns the data that an address gives away. A store that says both where to sign in
// and with what, as .npmrc does, is not given away by being the base of the address.
func (in *interpreter) inAddress(address *value, signIn []*fact.Origin) []*fact.Origin {
	store := fact.Find(in.opening(address.text).taint(), fact.Credential)
	_, path, hasPath := strings.Cut(address.text, "/")
	isStore := func(o *fact.Origin) bool { return o.Kind == fact.Credential && o.Detail == store.Detail }
	if store == nil || !hasPath || strings.IndexByte(address.text, '/') > utf8.UTFMax || !slices.ContainsFunc(signIn, isStore) ||
		fact.Find(address.origins, fact.Download, fact.Decoded, fact.Peer) != nil ||
		strings.ContainsFunc(path, func(r rune) bool { return slices.ContainsFunc(in.holes[r].taint(), isStore) }) {
		return address.origins
	}
	return slices.DeleteFunc(slices.Clone(address.origins), isStore)
}
