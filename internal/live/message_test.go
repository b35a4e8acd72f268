package live

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

func TestParseKeepsTheRawParts(t *testing.T) {
	m, _, err := parse([]byte(`{"jsonrpc":"2.0","id":0,"method":"ping","params":{"a": 1.0}}`))
	if err != nil || !m.IsRequest() || m.Method != "ping" || string(m.Params) != `{"a": 1.0}` {
		t.Errorf("got %+v, %v", m, err)
	}
	if m, _, err := parse([]byte(`{"id":1,"result":null}`)); err != nil || m.Method != "" {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestParseRefusesWhatClientsDifferOn(t *testing.T) {
	for _, raw := range []string{
		`{"id":1,"id":2,"result":{}}`, `{"id":1,"result":{"tools":[],"tools":[]}}`, `{"id":1,"method":"ping","result":{}}`,
		`{"id":1,"result":{},"error":{"code":1}}`, `{"id":1}`, `{"method":"ping","Method":"tools/call"}`, `{"method":1}`, `[]`, `null`, `{"id":1,"result":{}} {}`,
	} {
		if m, _, err := parse([]byte(raw)); err == nil {
			t.Errorf("%s gave %+v", raw, m)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":"a","error":{"code":-1,"message":"x","data":[1]}}`))
	f.Add([]byte("[{\"method\":\"a\",\r\n\"params\":{}},{\"id\":1,\"result\":null}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for raw := range jsonrpc.Split(oneLine(data)) {
			if bytes.ContainsAny(raw, "\r\n") {
				t.Fatalf("%q is not one line", raw)
			}
			m, _, err := parse(raw)
			if err != nil || !m.IsRequest() {
				continue
			}
			if reply, _, err := parse(answer(m)); err != nil || !bytes.Equal(reply.ID, m.ID) {
				t.Fatalf("%q was answered with %q: %v", raw, answer(m), err)
			}
		}
	})
}

func eventsIn(r io.Reader) (all []string, err error) {
	for events := newEventReader(r, newBookmark()); ; {
		e, err := events.next()
		if err != nil {
			return all, err
		}
		all = append(all, e.name+"="+string(e.data))
	}
}

const eventSample = "\uFEFFevent: endpoint\r\ndata: /post\r\n\r\n: keep-alive\n\nid: 1\ndata:\n\ndata:a\rdata: b\r\rdata: cut short"

func TestEventReader(t *testing.T) {
	if got, err := eventsIn(strings.NewReader(eventSample)); !slices.Equal(got, []string{"endpoint=/post", "message=a\nb"}) || !errors.Is(err, io.EOF) {
		t.Errorf("got %q, %v", got, err)
	}
	endless := strings.Repeat("data: "+strings.Repeat("x", 1<<20)+"\n", longestMessage>>20+1)
	if _, err := eventsIn(strings.NewReader(endless)); !errors.Is(err, ErrLimit) {
		t.Errorf("an endless event gave %v", err)
	}
}

func FuzzEventReader(f *testing.F) {
	f.Add(eventSample)
	f.Fuzz(func(t *testing.T, stream string) {
		whole, _ := eventsIn(strings.NewReader(stream))
		if piecemeal, _ := eventsIn(iotest.OneByteReader(strings.NewReader(stream))); !slices.Equal(whole, piecemeal) {
			t.Fatalf("read whole it gave %q, and byte by byte %q", whole, piecemeal)
		}
	})
}
