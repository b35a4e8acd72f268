package mcpserver

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	wire "github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// A stdio stands between the client and the SDK. By itself the SDK ends the
// session at one bad line, and drops the calls under way when its input ends.
type stdio struct {
	// writing has a lock of its own, so that a client which sends everything before it reads is still heard.
	writing sync.Mutex
	out     io.Writer

	mu sync.Mutex
	// owed holds the requests that are yet to be answered, and settled counts them.
	owed    map[jsonrpc.ID]bool
	settled sync.WaitGroup
	// revision is the one that the client opened with, if it sent initialize.
	revision string
}

// relay copies the client's messages to the SDK, and refuses any other line.
// Once they end, it waits until each has been answered.
func (s *stdio) relay(sdk io.Writer, client io.Reader) error {
	lines := bufio.NewScanner(client)
	lines.Buffer(nil, mcp.DefaultMaxLineLength)
	for lines.Scan() {
		line := wire.Trim(lines.Bytes())
		messages, err := messagesIn(line)
		switch {
		case len(line) == 0:
			continue
		case !json.Valid(line):
			err = s.refuse(jsonrpc.CodeParseError, "the line is not JSON")
		case err != nil || messages == nil:
			err = s.refuse(jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message")
		case line[0] == '[' && s.revision != "2025-03-26" && s.revision != "2024-11-05":
			err = s.refuse(jsonrpc.CodeInvalidRequest, "this revision of the protocol has no batches; send one message a line")
		case line[0] == '[' && s.repeatsID(messages):
			err = s.refuse(jsonrpc.CodeInvalidRequest, "the batch has an id that is in use")
		default:
			s.track(messages)
			_, err = fmt.Fprintf(sdk, "%s\n", line)
		}
		if err != nil {
			return err
		}
	}
	s.settled.Wait()
	return lines.Err()
}

func (s *stdio) refuse(code int, message string) error {
	_, err := fmt.Fprintf(s, "%s\n", (&wire.Error{Code: code, Message: message}).Reply(wire.Value("null")))
	return err
}

// Write takes one whole line.
func (s *stdio) Write(line []byte) (int, error) {
	s.writing.Lock()
	n, err := s.out.Write(line)
	s.writing.Unlock()
	messages, _ := messagesIn(line)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range messages {
		if answer, ok := m.(*jsonrpc.Response); ok {
			s.settle(answer.ID)
		}
	}
	return n, err
}

// Close leaves the stream open, since it is the caller's.
func (*stdio) Close() error { return nil }

func (s *stdio) track(messages []jsonrpc.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range messages {
		switch request, ok := m.(*jsonrpc.Request); {
		case !ok, request.Method == "subscriptions/listen": // it lasts as long as the session
		case request.IsCall() && !s.owed[request.ID]:
			s.owed[request.ID] = true
			s.settled.Add(1)
			var opening mcp.InitializeParams
			if request.Method == "initialize" && s.revision == "" && json.Unmarshal(request.Params, &opening) == nil {
				s.revision = opening.ProtocolVersion
			}
		case request.Method == "notifications/cancelled":
			var cancelled mcp.CancelledParams
			_ = json.Unmarshal(request.Params, &cancelled)
			id, _ := jsonrpc.MakeID(cancelled.RequestID)
			s.settle(id)
		}
	}
}

func (s *stdio) repeatsID(batch []jsonrpc.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := map[jsonrpc.ID]bool{}
	for _, m := range batch {
		if request, ok := m.(*jsonrpc.Request); ok && request.IsCall() {
			if seen[request.ID] || s.owed[request.ID] {
				return true
			}
			seen[request.ID] = true
		}
	}
	return false
}

func (s *stdio) settle(id jsonrpc.ID) {
	if s.owed[id] {
		delete(s.owed, id)
		s.settled.Done()
	}
}

// messagesIn reads one message, or a batch as revision 2025-03-26 allows, as the SDK will.
func messagesIn(line []byte) (messages []jsonrpc.Message, err error) {
	for encoded := range wire.Split(line) {
		message, bad := jsonrpc.DecodeMessage(encoded)
		messages, err = append(messages, message), cmp.Or(err, bad)
	}
	return messages, err
}
