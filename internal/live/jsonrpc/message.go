// Package jsonrpc reads and writes JSON-RPC messages as raw JSON, so that what is
// judged is what is passed on. It refuses what two parsers could read differently.
package jsonrpc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// The error codes that vetgate gives or acts on.
const (
	InvalidRequest     = -32600
	MethodNotFound     = -32601
	InvalidParams      = -32602
	InternalError      = -32603
	UnsupportedVersion = -32022
)

// A Message is one request, notification or reply.
type Message struct {
	Raw Value
	// Method is empty in a reply.
	Method                    string
	ID, Params, Result, Error Value
	// Flaw says why the message cannot be acted on. Its ID may still be known.
	Flaw error
}

// IsRequest reports whether m awaits a reply.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID.IsGiven() }

// Trim returns a line without its byte order mark and the space around it.
func Trim(line []byte) Value { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }

// Split yields the message on a line, or each of a batch. They share the line's bytes.
func Split(line []byte) iter.Seq[Value] {
	v := Trim(line)
	if len(v) == 0 || v.IsArray() && jsontext.Value(v).IsValid(leniently()) {
		return v.Items()
	}
	return slices.Values([]Value{v})
}

// Read reads one message. It looks no deeper than its members.
func Read(v Value) Message {
	o, err := v.Pick("id", "method", "params", "result", "error")
	m := Message{Raw: v, Method: o["method"].Text(), ID: o["id"], Params: o["params"], Result: o["result"], Error: o["error"], Flaw: err}
	switch hasOddMethod := o["method"].IsGiven() && !o["method"].IsString(); {
	case m.Method != "" && (m.Result.IsGiven() || m.Error.IsGiven()):
		m.Method, m.Flaw = "", errors.New("it is both a request and a reply")
	case v.IsArray() && !jsontext.Value(v).IsValid(leniently()):
		m.Flaw = errBroken
	case err != nil:
	case m.Method == "" && (hasOddMethod || m.Result == nil && m.Error == nil):
		m.Flaw = errors.New("it is neither a request nor a reply")
	case m.ID.IsGiven() && !m.ID.is(jsontext.KindNumber) && !m.ID.IsString():
		m.Flaw = errors.New("its id is neither a number nor a string")
	}
	return m
}

// Request writes a request.
func Request(id Value, method string, params Value) Value {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":%s,"params":%s}`, id, Quote(method), params)
}

// Reply writes a reply with a result.
func Reply(id Value, result string) Value {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, result)
}

// An Error is the error of a reply.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitzero"`
}

func (e *Error) Error() string { return fmt.Sprintf("error %d: %s", e.Code, e.Message) }

// Reply writes a reply with the error.
func (e *Error) Reply(id Value) Value {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`, id, Encode(e))
}

// HasCode reports whether err is an [Error] with the code.
func HasCode(err error, code int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
