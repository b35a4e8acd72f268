package drift

import (
	"fmt"
	"slices"
	"testing"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/scan/fact"
)

func tools(all ...string) (entries []fact.Entry) {
	for _, tool := range all {
		entries = append(entries, fact.Entry{Kind: fact.Tool, Name: jsonrpc.Value(tool).Get("name").Text(), JSON: []byte(tool)})
	}
	return entries
}

func TestBetweenPairsEachFormWithTheNearest(t *testing.T) {
	before := tools(`{"name":"gone"}`, `{"name":"a","x":1,"y":1}`, `{"name":"a","x":2,"y":[2,3]}`, `{"name":"same","x":1}`)
	after := tools(`{ "x": 1, "name": "s\u0061me" }`, `{"name":"new"}`, `{"name":"a","x":2,"y":[2,4]}`)
	var got []string
	for _, c := range Between(before, after) {
		got = append(got, fmt.Sprintf("%s %s", c.Name, Leaves(Field{Before: c.Before, After: c.After})))
	}
	want := []string{`a [{y.1 3 4}]`, `new [{  {"name":"new"}}]`, `a [{ {"name":"a","x":1,"y":1} }]`, `gone [{ {"name":"gone"} }]`}
	if !slices.Equal(got, want) {
		t.Errorf(" got: %q\nwant: %q", got, want)
	}
}
