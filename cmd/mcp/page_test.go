package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"memtend/core/testhome"
)

// decoded calls a tool, and fails if Claude Code would not show the whole answer.
func decoded[Output any](c client, tool, arguments string) (out Output) {
	c.t.Helper()
	answer := c.call(tool, arguments)
	if err := json.Unmarshal([]byte(answer), &out); err != nil || len(answer) > 50000 {
		c.t.Fatalf("%s %s: %d bytes, %v", tool, arguments, len(answer), err)
	}
	return out
}

func TestPagesHoldEveryItemOnceWhateverTheirSize(t *testing.T) {
	items := []string{"a", strings.Repeat("长", mostBytes), "b", strings.Repeat("<", mostBytes/7), "c", "d", "e"}
	var all []string
	var lengths []int
	for offset := -1; offset != 0; {
		var shown []string
		shown, offset = page(items, offset, 3, strings.Clone)
		all, lengths = append(all, shown...), append(lengths, len(shown))
	}
	if !slices.Equal(all, items) || !slices.Equal(lengths, []int{1, 1, 3, 2}) {
		t.Errorf("pages of %v", lengths)
	}
	if shown, next := page(items, 99, 0, strings.Clone); shown == nil || len(shown)+next != 0 {
		t.Errorf("past the end: %q, %d", shown, next)
	}
}

func TestListsGoOnAtTheirNextOffset(t *testing.T) {
	project := testhome.New(t).Project("shop")
	for day, name := range []string{"third", "second", "first"} {
		project.Note(name+".md", "The "+name+" depot.\n", day+1)
		project.Note("MEMORY.md", "- [Gone](gone.md)\n- [Lost](lost.md)\n", 1)
	}
	c := connect(t, project)
	c.call("search_memories", `{"query":"depot","order":"oldest","limit":2}`, "first", "!third", `"next_offset":2`)
	c.call("search_memories", `{"query":"depot","order":"oldest","offset":2}`, "third", "!second", "!next_offset")
	latest := decoded[index](c, "timeline", `{"query":"depot","limit":2}`)
	if len(latest.Entries) != 2 || !strings.Contains(latest.Entries[1].Title, "third") || latest.Next != 2 {
		t.Errorf("%+v", latest)
	}
	c.call("timeline", `{"query":"depot","offset":2}`, "first", "!second", "!next_offset")
	first := decoded[findingsOutput](c, "list_findings", `{"limit":1}`)
	c.call("list_findings", fmt.Sprintf(`{"offset":%d}`, first.Next), `"headline"`, "!"+first.Findings[0].ID)
}

func TestALongEntryIsReadWholeInParts(t *testing.T) {
	project := testhome.New(t).Project("shop")
	text := strings.Repeat("发布之前先跑测试 a<b。", 3000)
	project.Note("long.md", text+"\n", 1)
	project.Note("short.md", "Fonts are self-hosted.\n", 2)
	c := connect(t, project)
	listed := decoded[index](c, "search_memories", `{"order":"newest"}`).Entries
	out := decoded[readOutput](c, "read_memory", fmt.Sprintf(`{"ids":[%q,%q]}`, listed[0].ID, listed[1].ID))
	if !slices.Equal(out.Cut, []string{listed[0].ID, listed[1].ID}) {
		t.Errorf("cut: %v", out.Cut)
	}
	read := out.Entries[0].Text
	for out.Next > 0 {
		out = decoded[readOutput](c, "read_memory", fmt.Sprintf(`{"ids":[%q],"offset":%d}`, listed[0].ID, out.Next))
		read += out.Entries[0].Text
	}
	if strings.TrimSpace(read) != text {
		t.Errorf("read %d bytes of %d", len(read), len(text))
	}
}

func TestAListIsAdvertisedAsAnArrayAndMayBeNull(t *testing.T) {
	c := connect(t, testhome.New(t).Project("shop"))
	listed, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var schemas []byte
	for _, tool := range listed.Tools {
		schema, _ := json.Marshal(tool.InputSchema)
		schemas = append(schemas, schema...)
	}
	if all := string(schemas); strings.Contains(all, `"type":[`) || !strings.Contains(all, `"type":"array"`) {
		t.Error(all)
	}
	c.call("store_memory", `{"content":"Fonts are self-hosted.","tags":null}`, "!ERROR")
}
