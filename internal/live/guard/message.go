package guard

import (
	"bytes"
	"errors"
	"fmt"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// The JSON-RPC error codes that the guard answers with.
const (
	invalidRequest = -32600
	invalidParams  = -32602
	internalError  = -32603
)

// A message is one request, notification or reply.
type message struct {
	raw value
	// method is empty in a reply.
	method             string
	id, params, result value
	// flaw says why the message cannot be passed on. Its id may still be known.
	flaw error
}

// messagesOn yields the message on a line, or each of a batch. They share the line's bytes.
func messagesOn(line []byte) iter.Seq[message] {
	v := value(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))))
	return func(yield func(message) bool) {
		switch {
		case len(v) == 0:
		case !v.is(jsontext.KindBeginArray):
			yield(readMessage(v))
		case !jsontext.Value(v).IsValid(leniently()):
			yield(message{flaw: errBroken})
		default:
			v.items()(func(item value) bool { return yield(readMessage(item)) })
		}
	}
}

func readMessage(v value) message {
	o, err := v.pick("id", "method", "params", "result", "error")
	m := message{raw: v, method: o["method"].text(), id: o["id"], params: o["params"], result: o["result"], flaw: err}
	switch hasOddMethod := o["method"].isGiven() && !o["method"].is(jsontext.KindString); {
	case m.method != "" && (m.result.isGiven() || o["error"].isGiven()):
		m.method, m.flaw = "", errors.New("it is both a request and a reply")
	case err != nil:
	case m.method == "" && (hasOddMethod || m.result == nil && o["error"] == nil):
		m.flaw = errors.New("it is neither a request nor a reply")
	case m.id.isGiven() && !m.id.is(jsontext.KindNumber) && !m.id.is(jsontext.KindString):
		m.flaw = errors.New("its id is neither a number nor a string")
	}
	return m
}

// errorReply has the guard's own words alone, since a model may read them.
func errorReply(id value, code int, reason string) value {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, id, code, quote("vetgate guard: "+reason))
}
