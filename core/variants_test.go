package core

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/testhome"
)

// savedAs are the ways in which editors save one text.
var savedAs = map[string]func(string) string{
	"BOM":         func(text string) string { return "\ufeff" + text },
	"CRLF":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"blank lines": func(text string) string { return "\n" + text + "\n\n" },
	"no last LF":  func(text string) string { return strings.TrimSuffix(text, "\n") },
	"UTF-16 LE": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
			strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	},
	"UTF-16 BE": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
}

// savedHome holds every kind of file that memtend reads, each saved one way.
func savedHome(t *testing.T, save func(string) string) *world {
	w := &world{Project: testhome.New(t).Project("茶 shop"), t: t}
	w.Write(w.Env.SettingsFile(), save("TTL_Days = 0\n"))
	w.Note("a.md",
		save(
			"---\nName: Tooling\ndescription: 工具\ntype: Project\n---\nShip weekly.\n\nInstall dependencies with npm.\n"),
		9)
	w.Note("b.md", save("Install dependencies with pnpm.\n"), 1)
	w.Note("MEMORY.md", save("# Index\n- [Tooling](a.md) — 工具\n- [B](b.md)\n- An inline fact\n"), 1)
	for name, text := range map[string]string{
		"CLAUDE.md": "- First rule\n- Second rule\n", "hidden/CLAUDE.md": "- x\n", "CLAUDE.local.md": "- Excluded\n",
		".claude/settings.json": "{\n\"claudeMdExcludes\": [\"**/CLAUDE.local.md\"]\n}\n",
		".claude/memory/areas/topics/db/items.json": "[\n{\"id\": \"f1\", \"fact\": \"三层的事实\", " +
			"\"timestamp\": \"2026/6/10\", \"status\": \"Active\"}\n]\n",
	} {
		w.ok(os.Chtimes(w.File(name, save(text)), w.Now, w.Now))
	}
	w.Write(filepath.Join(w.Env.DataDir, "store", "global", "hand.jsonl"),
		save(`{"content":"by hand","timestamp":"2025年1月2日","kind":"Fact"}`+"\n"))
	w.importFile(w.Write("facts.txt", save("imported 一\nimported two\n")))
	w.importFile(w.Write("rows.jsonl", save(`{"content":"a row","timestamp":1781000000}`+"\n")))
	w.importFile(
		w.Write("mem.json",
			save(
				"{\n\"observations\": [{\"id\":1,\"project\":\"茶 shop\",\"type\":\"x\",\"title\":\"T\",\"narrative\":\"far\",\"created_at_epoch\":1781000000000}]}\n")))
	return w
}

func TestFilesAsPeopleSaveThemReadAndEditLikeCleanOnes(t *testing.T) {
	edit := func(w *world) {
		loaded, conflict := w.only(memory.Conflict)
		w.apply(loaded.Edit.Settle(conflict, edit.Newest))
		for _, words := range []string{"inline fact", "First rule", "三层", "by hand"} {
			w.archive(words)
		}
	}
	for name, save := range savedAs {
		t.Run(name, func(t *testing.T) {
			clean, w := savedHome(t, func(text string) string { return text }), savedHome(t, save)
			equal(w, len(w.load().Warnings), 0)
			equal(w, summary(w.load()), summary(clean.load()))
			equal(w, len(w.load().Entries), 11)
			edit(clean)
			edit(w)
			equal(w, summary(w.load()), summary(clean.load()))
			for _, file := range []string{"CLAUDE.md", ".claude/memory/areas/topics/db/items.json"} {
				equal(w, w.Read(filepath.Join(w.Dir, file)), save(clean.Read(filepath.Join(clean.Dir, file))))
			}
			equal(w, w.Read(filepath.Join(w.Memory, "a.md")), save(clean.Read(filepath.Join(clean.Memory, "a.md"))))
		})
	}
}
