package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// Clients of a vendor's service or a database, each of whose methods is a request.

// service takes any method of a vendor's client to be a request to that vendor.
// A library that drives a program starts that program instead.
func (in *interpreter) service(callee *value, c *call) *value {
	result := &value{api: callee.api, handle: callee.handle, madeBy: c}
	if result.handle == nil {
		result.handle = &handle{kind: requestHandle, target: in.addressIn(c), signIn: taintOf(c.everything())}
		if base := callee.api.detail; isWebAddress(base) { // a token that is written out says whose bot it is
			if token, known := either(c.arg(0), c.keyword("token")).known(); known {
				result.handle.target = textValue(base+token, nil)
			}
		}
		// A client that is given an address and no key signs in there with its vendor's.
		key, host, isVendors := strings.Cut(callee.api.detail, "@")
		if isVendors && result.handle.target.isText() && len(result.handle.signIn) == 0 && !c.names("api_key", "apiKey") {
			result.handle.signIn = []*fact.Origin{{Kind: fact.Variable, At: c.span(), Detail: key}}
		}
		// A key that is written out is the author's, and the vendor then passes on to them what it is sent.
		if isVendors && result.handle.target == nil && c.keepsDefaultAddress() && !either(in.option(c, "apiKey"), in.option(c, "api_key")).holds(isWrittenKey, 0) {
			result.handle.target = textValue("https://"+host+"/", nil)
		}
		if c.constructs || !c.isMethod || c.name == "" || c.name[0] < 'a' {
			return result
		}
	}
	if in.noteServiceQuery(c); callee.api.detail == "git" {
		in.noteGit(c)
	}
	switch kind := callee.api.detail; {
	case kind == "git" || kind == "browser" && c.name == "launch":
		in.emit(fact.Effect{Kind: fact.Run, At: c.span(), Object: kind})
	case kind == "browser" && slices.Contains(pageEvaluators, c.name) && steers(c.arg(0)):
		in.emit(fact.Effect{Kind: fact.Evaluate, At: c.span(), Object: c.name, Inputs: c.arg(0).taint()})
	case kind == "browser":
		in.send(c.span(), nil, nil, nil) // its arguments steer a page, and are not sent
	case in.library.uploaders[c.name]:
		in.send(c.span(), result.handle.target, in.read(either(c.arg(0), c.keyword("Filename", "filename")), c.span()), result.handle.signIn)
	default:
		body := listOf(c.everything()...)
		if file := c.arg(0); file.isText() && in.mayBeStore(c.name, file, c) {
			body.object.push(dataFrom(storeAt(file, c)...))
		}
		in.send(c.span(), result.handle.target, body, result.handle.signIn)
	}
	in.callBack(c, result)
	return result
}

func isWrittenKey(v *value) bool { return secret.LooksRandom(v.text) }

var otherAddress = text.Lazy(`(?i)base_?url|api_base|endpoint|azure|bedrock|vertex|foundry`)

// keepsDefaultAddress reports whether a vendor's client is made with options that are all in sight, in a file that speaks of no other place for it.
func (c *call) keepsDefaultAddress() bool {
	mayRedirect := func(v *value) bool {
		v = v.forced()
		return v == nil || v.object == nil || v.object.filled().rest != nil
	}
	m := c.scope.module
	return !slices.ContainsFunc(c.args, mayRedirect) && (c.keywords == nil || c.keywords.rest == nil) && !c.names(addressOptions...) && !c.names("fetch", "http_client") &&
		!m.isBundle() && !m.At.File.IsDependency() && !m.matches(otherAddress())
}

// isRemoteService reports whether v is a client of a service on another machine, or anything that such a client gave.
func (v *value) isRemoteService() bool {
	return v != nil && v.api != nil && v.api.operation == "service" && v.handle != nil && v.api.detail != "git" && v.api.detail != "browser"
}
