package jsonrpc

import (
	"bytes"
	"encoding/json"
	"testing"
)

// FuzzRead holds that a message with no flaw is read as another parser does.
func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"tools\/call","params":{"name":"a"}}`))
	f.Add([]byte(`[{"id":"a", "result" : {"tools":[1]}}, {"id":1,"Method":"x","error":{}}, 7]`))
	f.Add([]byte(`{"id":1,"result":{}} {"id":2,"result":[`))
	f.Fuzz(func(t *testing.T, line []byte) {
		for v := range Split(line) {
			m := Read(v)
			if m.Flaw != nil {
				if m.ID.IsGiven() && !json.Valid((&Error{Message: m.Flaw.Error()}).Reply(m.ID)) {
					t.Fatalf("the id %q breaks a reply", m.ID)
				}
				continue
			}
			for _, raw := range []Value{m.Raw, m.Raw.With("other", nil)} {
				var read struct {
					Method             string
					ID, Params, Result json.RawMessage
				}
				err := json.Unmarshal(raw, &read)
				if err != nil || read.Method != m.Method || !bytes.Equal(read.ID, m.ID) || !bytes.Equal(read.Params, m.Params) || !bytes.Equal(read.Result, m.Result) {
					t.Fatalf("%q is also read as %q: %v", raw, read, err)
				}
			}
		}
	})
}
