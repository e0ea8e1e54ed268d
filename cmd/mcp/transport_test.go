package mcp

import (
	"strings"
	"testing"

	"memtend/core"
	"memtend/core/testhome"
)

func TestEveryLineIsAnsweredThoughSomeAreFaultyAndTheInputEnds(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Note("fonts.md", "Fonts are self-hosted.\n", 1)
	curator, err := core.Open(t.Context(), project.Env, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const input = "\ufeff" + `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26"}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
hello

{"jsonrpc":"2.0","id":1,"method":"pi
{"id":2}
[]
null
[{"jsonrpc":"2.0","id":"a","method":"ping"},7,{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}]
{"jsonrpc":"2.0","id":3,"method":"no/such"}` + "\r" + `
{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"search_memories","arguments":{"query":"fonts"}}}`
	var out strings.Builder
	if err := Serve(t.Context(), curator, "test", strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		"\n": 9, "serverInfo": 1, `"id":null,"error":{"code":-32700`: 2, `"id":null,"error":{"code":-32600`: 4,
		`},{"jsonrpc":"2.0","id":"a","result":{}}]`: 1, `"id":3,"error"`: 1, `"id":4,"result"`: 1, `"total":1`: 1,
	} {
		if got := strings.Count(out.String(), part); got != want {
			t.Errorf("%q stands %d times, want %d, in\n%s", part, got, want, &out)
		}
	}
}
