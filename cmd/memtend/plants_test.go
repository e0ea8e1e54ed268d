//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"memtend/core/source/sourcetest"
)

// planted matches any word that must stay hidden. The rest of the word says where it was planted.
var planted = regexp.MustCompile(`(?i)hush[a-z]*`)

// plantedLine is one line with a password and a private span.
func plantedLine(place string) string {
	return strings.ReplaceAll("The harbour password is hushPLACE-4471x for <private>hushPLACE</private> only.",
		"PLACE", place)
}

// plantedText has a private span, a table and a key whose middles look harmless by themselves.
// Its sentences repeat those of the other places, so that findings quote them.
func plantedText(place string) string {
	return strings.ReplaceAll(
		`- Always open the harbour gate with the token ghp_hushPLACE4471aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW.
- <private>We decided to moor at hushPLACE.
- Remember that the harbour audit of hushPLACE is due by 2026-01-10.

## Harbour hushPLACE

- Never let the harbour boat of hushPLACE leave.</private>

| harbour user | password |
|---|---|
| pilot of the harbour | hushPLACErow-4471x |

-----BEGIN RSA PRIVATE KEY-----
Proc-Type: 4,ENCRYPTED

MIIEowIBAAKCAQEAhushPLACE7Yk2pQ9vX4mN8rT1wZ5bC3dF6gH0jK2lM4nP6qR8sT0u
hushPLACE9aB1cD3eF5gH7iJ9kL1mN3oP5qR7sT9uV1wX3yZ5aB7cD9eF1gH3iJ5kL7m
-----END RSA PRIVATE KEY-----
`, "PLACE", place)
}

func quoted(text string) string {
	data, _ := json.Marshal(text) // a string always encodes
	return string(data)
}

// plantedRecord is a line of a store. Places that start with "kept" are those that a store may hold as they are.
func plantedRecord(place string) string {
	return fmt.Sprintf(
		`{"timestamp":"2026-06-14T09:00:00Z","content":%s,"key":%s,"refs":["password=hush%stag-4471x"]}`+"\n",
		quoted(plantedText(place)), quoted("password=hush"+place+"key-4471x"), place)
}

// plant fills every kind of file that memtend reads, and returns the places that `list` shows.
func (c *computer) plant() (places []string) {
	c.env.WorkDir = filepath.Join(c.env.Home, "code", "harbour")
	c.write("src/gate.go", "package gate\n")
	c.git("init", "-q", "--template=")
	c.git("add", ".")
	c.git("commit", "-qm", "Start")
	c.succeed("init", "--shared")
	c.succeed("record", "The harbour opens at dawn.")
	c.succeed("record", "--shared", "The harbour closes at dusk.")
	ownLogs, _ := filepath.Glob(filepath.Join(c.env.DataDir, "store", "harbour-*"))
	note := func(name string) string { return filepath.Join(c.memoryDir(), name) }
	for place, path := range map[string]string{
		"note": note("note.md"), "unlisted": note("unlisted.md"), "subagent": ".claude/agent-memory/pilot/MEMORY.md",
		"user": "~/.claude/CLAUDE.md", "managed": "~/managed/CLAUDE.md", "local": "CLAUDE.local.md",
		"rule": ".claude/rules/gate.md", "imported": "docs/more.md",
		"daily": ".claude/memory/memory/2026-06-14.md", "layer": ".claude/memory/MEMORY.md",
	} {
		c.write(path, plantedText(place))
		places = append(places, place)
	}
	c.write("CLAUDE.md", "@docs/more.md\n\n"+plantedText("project"))
	c.write(note("MEMORY.md"), plantedIndex())
	c.write(note("front.md"), "---\nname: Gate <private>hushname</private>\ndescription: "+plantedLine("description")+
		"\ntype: project\n---\nThe gate is run by `src/gate.go`. "+plantedLine("body")+"\n")
	c.write(note("opening.md"), "<private>\n# hushopening\n\nhushopening\n</private>\nThe harbour is deep.\n")
	c.write(note("long.md"), strings.Repeat("harbour ", 7)+"<private>"+strings.Repeat("hushlong ", 30)+"</private>\n")
	c.write(note("broken.md"), "---\nname: [password: hushbroken-4471x\n---\nThe harbour is wide.\n")
	c.write(note("early.md"), "The harbour crane with password hushpair-4471x must be tested daily.\n")
	c.write(note("late.md"), "The harbour crane with password hushpair-4471x must not be tested daily.\n")
	c.write(filepath.Join(ownLogs[0], "by-hand.jsonl"), plantedRecord("keptstore")+"{"+plantedLine("keptbadline")+"\n")
	c.write(".memtend/harbour/by-hand.jsonl", plantedRecord("keptteam"))
	c.write(".claude/memory/areas/topics/harbour/items.json",
		`[{"id":"f1","timestamp":"2026-06-10","status":"active","fact":`+quoted(plantedText("item"))+"}]\n")
	c.plantInClaudeMem()
	c.plantInputs()
	c.now = c.now.AddDate(0, 0, 2)
	c.git("rm", "-q", "src/gate.go")
	c.git("commit", "-qm", plantedLine("commit"))
	return append(places, "project", "index", "name", "description", "body", "opening", "long", "pair", "keptstore",
		"keptteam", "item", "observation", "summary", "facts")
}

// plantedIndex has links inside a private span, and a span and a key that Claude Code's cut at 200 lines runs through.
func plantedIndex() string {
	return "- [Note](note.md) — " + plantedLine("hook") + "\n" +
		"<private>\n- [hushlink](front.md) — hushlink\n- [hushdead](gone.md) — hushdead\n</private>\n\n" +
		plantedText("index") + strings.Repeat("\n", 171) + plantedText("cut") + "\n- [Early](early.md) — the crane\n"
}

func (c *computer) plantInClaudeMem() {
	database := sourcetest.NewClaudeMem(c.t, c.env.Home, sourcetest.Current)
	database.Observe(sourcetest.Observation{
		Project: "harbour", Time: c.now, Title: plantedLine("title"), Subtitle: plantedLine("subtitle"),
		Narrative: plantedText("observation"), Facts: "[" + quoted(plantedText("facts")) + "]",
	})
	database.Summarize("harbour", plantedLine("request"), plantedText("summary"), c.now)
	database.Close()
}

// plantInputs writes the files that commands are given.
func (c *computer) plantInputs() {
	c.write("~/in/list.txt", plantedText("keptlist"))
	c.write("~/in/rows.jsonl", plantedRecord("keptrow")+"{"+plantedLine("badrow")+"\n")
	c.write("~/in/source.md", plantedText("source"))
	c.write("~/in/claude-mem.json", `{"observations":[{"id":1,"project":"harbour","type":"discovery","title":"Gate",`+
		`"created_at_epoch":1781082000000,"narrative":`+quoted(plantedText("keptexport"))+"}]}\n")
	project := `{"key":"path:~/code/harbour","name":"harbour"}`
	export := `{"memtend":1,"project":` + project + "}\n"
	for _, name := range []string{"note.md", "arrived.md"} {
		export += `{"memtend":1,"note":{"v":1,"project":` + project + `,"file":"memory/` + name + `","text":` +
			quoted(plantedText("offer")) + `,"modified":"2026-06-10T09:00:00Z","version":{"laptop":1781082000000}}}` +
			"\n"
	}
	c.write("~/in/export.jsonl", export)

	var transcript strings.Builder
	say := func(role, content string) {
		fmt.Fprintf(&transcript, `{"type":%q,"message":{"role":%q,"content":%s},`, role, role, content)
		fmt.Fprintf(&transcript, `"timestamp":"2026-06-15T12:00:00Z","cwd":%s,"sessionId":"talk"}`+"\n",
			quoted(c.env.WorkDir))
	}
	say("user", quoted("Remember that the harbour has two cranes.\n"+plantedText("prompt")))
	say("assistant",
		`[{"type":"text","text":`+quoted("We decided to use one crane instead of two.\n"+plantedText("reply"))+`}]`)
	say("assistant",
		`[{"type":"tool_use","id":"t1","name":"Bash","input":{"command":`+quoted(plantedText("command"))+`}}]`)
	say("user",
		`[{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":`+quoted(plantedText("output"))+`}]`)
	say("user", quoted("Remember this: "+plantedLine("remembered")))
	c.write("~/in/talk.jsonl", transcript.String())

	c.write("~/in/answer.txt", `{"pair":1,"verdict":"conflict","reason":`+quoted(plantedText("verdict"))+"}\n"+
		`{"kind":"fact","content":`+quoted(plantedText("answer"))+"}\n"+
		strings.ReplaceAll(`{"findings":[{"kind":"stale","headline":SAID,"reason":SAID,"fixes":[{"label":SAID}],`+
			`"evidence":[{"path":"memory/MEMORY.md","quote":".md)"}]}],"cues":[{"path":"note.md","words":[SAID]}]}`,
			"SAID", quoted(plantedText("deepreply"))))
}
