package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/scan/fact"
)

// What one conversation may bring, banners and notifications included.
const mostBytes, mostArrivals = 16 << 20, 100_000

// A session is one conversation, in which the client asks and waits.
type session struct {
	conn         transport
	server       Server
	client       implementation
	capabilities json.RawMessage
	patience     time.Duration
	catalog      fact.Catalog
	// meta goes with every request of the modern era.
	meta            *requestMeta
	lastID          int
	bytes, arrivals int
}

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type requestMeta struct {
	Protocol     string          `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities json.RawMessage `json:"io.modelcontextprotocol/clientCapabilities"`
	Client       implementation  `json:"io.modelcontextprotocol/clientInfo"`
}

// A reply answers one of the session's requests, with a result or an error.
type reply struct {
	id     int
	result jsonrpc.Value
	err    error
}

// send leaves it to the next read to find that the server has ended, since what
// it wrote before may say why.
func (s *session) send(ctx context.Context, message jsonrpc.Value) error {
	if err := s.conn.Send(ctx, message); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *session) request(ctx context.Context, method string, params any) (id int, err error) {
	s.lastID++
	return s.lastID, s.send(ctx, jsonrpc.Request(jsonrpc.Encode(s.lastID), method, jsonrpc.Encode(params)))
}

func (s *session) call(ctx context.Context, method string, params any) (jsonrpc.Value, error) {
	id, err := s.request(ctx, method, params)
	for err == nil {
		var r reply
		if r, err = s.nextReply(ctx, false); err == nil && r.id == id {
			return r.result, r.err
		}
	}
	return nil, err
}

var errSilence = errors.New("the server is silent")

// nextReply deals with all else that arrives in the meantime. If it is impatient,
// it soon gives up with errSilence.
func (s *session) nextReply(ctx context.Context, isImpatient bool) (reply, error) {
	waiting := ctx
	if isImpatient {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeoutCause(ctx, s.patience, errSilence)
		defer cancel()
	}
	for {
		a, err := s.conn.next(waiting)
		if err != nil {
			return reply{}, err
		}
		if s.bytes, s.arrivals = s.bytes+len(a.raw), s.arrivals+1; s.bytes > mostBytes || s.arrivals > mostArrivals {
			return reply{}, fmt.Errorf("%w: over %d MiB, or %d messages and lines", ErrLimit, mostBytes>>20, mostArrivals)
		}
		if a.isBanner {
			if s.catalog.Banner == "" {
				s.catalog.Banner = s.server.quote(string(a.raw))
			}
			continue
		}
		switch m, own, err := parse(a.raw); {
		case err != nil:
			return reply{}, fmt.Errorf("%w: %w", ErrProtocol, err)
		case m.Method == "":
			return s.replyOf(m, own, a.failure), nil
		case m.IsRequest():
			if err := s.send(ctx, answer(m)); err != nil {
				return reply{}, err
			}
		}
	}
}

// parse returns a message and its error, if it has one. All of it is acted on, so
// it also refuses a repeated key at any depth, and a reply with two outcomes.
func parse(raw jsonrpc.Value) (jsonrpc.Message, *jsonrpc.Error, error) {
	var typed struct {
		Error *jsonrpc.Error `json:"error"`
	}
	m := jsonrpc.Read(raw)
	err := cmp.Or(raw.Decode(&typed), m.Flaw)
	if err == nil && m.Result.IsGiven() && m.Error.IsGiven() {
		err = errors.New("a response has both a result and an error")
	}
	return m, typed.Error, err
}

func (s *session) replyOf(m jsonrpc.Message, own *jsonrpc.Error, failure error) reply {
	r := reply{result: m.Result, err: failure}
	r.id, _ = strconv.Atoi(m.ID.Plain())
	if own != nil && failure == nil {
		own.Message = s.server.quote(own.Message)
		r.err = own
	}
	if own != nil && !m.ID.IsGiven() {
		r.id = s.lastID // the server could not read the request
	}
	return r
}

// emptyAnswers give a server nothing: no root, no sample and no input.
var emptyAnswers = map[string]string{"ping": `{}`, "roots/list": `{"roots":[]}`, "elicitation/create": `{"action":"cancel"}`}

func answer(request jsonrpc.Message) jsonrpc.Value {
	if result, ok := emptyAnswers[request.Method]; ok {
		return jsonrpc.Reply(request.ID, result)
	}
	return (&jsonrpc.Error{Code: jsonrpc.MethodNotFound, Message: "Method not found"}).Reply(request.ID)
}
