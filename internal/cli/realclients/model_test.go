//go:build integration && linux

package realclients_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// A call is the model's use of a tool. Its input is JSON, or bare text for a tool that takes a patch or a script.
type call struct{ tool, input string }

// A model makes its calls in order, one a turn, and then says farewell. It speaks
// the protocols of Anthropic, OpenAI and Google, and refuses all other requests.
type model struct {
	url string

	mu    sync.Mutex
	calls []call
	// results holds what the client has said of each call, and request the whole of its last turn.
	results []string
	request string
}

const farewell = "That was all."

func startModel(t *testing.T) *model {
	t.Helper()
	m := new(model)
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) script(calls ...call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls, m.results = calls, nil
}

// heard returns the last turn's request, and the results in it.
func (m *model) heard() (request string, results []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.request, m.results
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var reply func(turn) []string
	switch {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		reply = anthropicEvents
	case strings.HasSuffix(r.URL.Path, "/responses") && r.Method == http.MethodPost:
		reply = openAIEvents
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		reply = googleEvents
	default:
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range reply(m.next(body)) {
		var head struct{ Type string }
		if must(0, json.Unmarshal([]byte(event), &head)); head.Type != "" {
			fmt.Fprintf(w, "event: %s\n", head.Type)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

// A turn is the model's reply: a call, or else a text.
type turn struct {
	id   int
	call *call
	text string
}

// next goes by the results in a request, so a client may repeat one. A request with no tools is for a title or the like.
func (m *model) next(body []byte) turn {
	var request struct {
		Tools, Input []json.RawMessage
		Messages     []struct{ Content json.RawMessage }
		Contents     []struct{ Parts []json.RawMessage }
	}
	if json.Unmarshal(body, &request) != nil || len(request.Tools) == 0 && !bytes.Contains(body, []byte(`"additional_tools"`)) {
		return turn{text: "Tables"}
	}
	parts := request.Input
	for _, message := range request.Messages {
		var blocks []json.RawMessage
		_ = json.Unmarshal(message.Content, &blocks) // it may be plain text
		parts = append(parts, blocks...)
	}
	for _, content := range request.Contents {
		parts = append(parts, content.Parts...)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.request, m.results = string(body), nil
	for _, part := range parts {
		var o rawjson.Object
		if json.Unmarshal(part, &o) == nil && o.Has("tool_use_id", "output", "functionResponse") {
			m.results = append(m.results, string(part))
		}
	}
	id := len(m.results)
	if id < len(m.calls) {
		return turn{id: id, call: &m.calls[id]}
	}
	return turn{id: id, text: farewell}
}

func anthropicEvents(t turn) []string {
	id, c := t.id, t.call
	block, delta, stop := `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%q}`, t.text), "end_turn"
	if c != nil {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, id, c.tool)
		delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, c.input), "tool_use"
	}
	return []string{
		fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%d","type":"message","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`, id),
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

func openAIEvents(t turn) []string {
	id, c := t.id, t.call
	var item, delta string
	switch {
	case c == nil:
		item = fmt.Sprintf(`"type":"message","role":"assistant","content":[{"type":"output_text","text":%q,"annotations":[]}]`, t.text)
		delta = fmt.Sprintf(`{"type":"response.output_text.delta","item_id":"item_%d","output_index":0,"content_index":0,"delta":%q}`, id, t.text)
	case !json.Valid([]byte(c.input)):
		item = fmt.Sprintf(`"type":"custom_tool_call","call_id":"call_%d","name":%q,"input":%q`, id, c.tool, c.input)
	default:
		item = fmt.Sprintf(`"type":"function_call","call_id":"call_%d","name":%q,"arguments":%q`, id, c.tool, c.input)
	}
	item = fmt.Sprintf(`{"id":"item_%d","status":"completed",%s}`, id, item)
	response := fmt.Sprintf(`"id":"resp_%d","object":"response","created_at":1,"model":"scripted"`, id)
	events := []string{
		`{"type":"response.created","response":{` + response + `,"output":[]}}`,
		`{"type":"response.output_item.added","output_index":0,"item":` + item + `}`,
	}
	if delta != "" {
		events = append(events, delta)
	}
	return append(events,
		`{"type":"response.output_item.done","output_index":0,"item":`+item+`}`,
		`{"type":"response.completed","response":{`+response+`,"status":"completed","output":[`+item+`],"usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}`,
	)
}

func googleEvents(t turn) []string {
	id, c := t.id, t.call
	part := fmt.Sprintf(`{"text":%q}`, t.text)
	if c != nil {
		part = fmt.Sprintf(`{"functionCall":{"id":"call_%d","name":%q,"args":%s}}`, id, c.tool, c.input)
	}
	return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
}
