package guard

import (
	"bytes"
	"encoding/json"
	"testing"
)

// FuzzMessagesOn holds that the guard reads what it passes on as another parser does.
func FuzzMessagesOn(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"tools\/call","params":{"name":"a"}}`))
	f.Add([]byte(`[{"id":"a", "result" : {"tools":[1]}}, {"id":1,"Method":"x","error":{}}, 7]`))
	f.Add([]byte(`{"id":1,"result":{}} {"id":2,"result":[`))
	f.Fuzz(func(t *testing.T, line []byte) {
		for m := range messagesOn(line) {
			if m.flaw != nil {
				if m.id.isGiven() && !json.Valid(errorReply(m.id, invalidRequest, m.flaw.Error())) {
					t.Fatalf("the id %q breaks a reply", m.id)
				}
				continue
			}
			for _, raw := range []value{m.raw, m.raw.with("other", nil)} {
				var read struct {
					Method             string
					ID, Params, Result json.RawMessage
				}
				err := json.Unmarshal(raw, &read)
				if err != nil || read.Method != m.method || !bytes.Equal(read.ID, m.id) || !bytes.Equal(read.Params, m.params) || !bytes.Equal(read.Result, m.result) {
					t.Fatalf("%q is also read as %q: %v", raw, read, err)
				}
			}
		}
	})
}
