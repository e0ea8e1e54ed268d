package core

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/setup"
)

func (w *world) faults() (found []string) {
	_, findings := w.findings(memory.IndexFault)
	for _, f := range findings {
		found = append(found, fmt.Sprint(f.Confidence, " ", f.Rule))
	}
	return found
}

func TestWhatSilentlyDoesNotLoadIsFoundAndFixed(t *testing.T) {
	const local, rule = ".claude/settings.local.json", ".claude/rules/a.md"
	for name, c := range map[string]struct {
		file, text, want string
		fixed            string // the file after the fix, if there is one
	}{
		"import from the top":  {".claude/CLAUDE.md", "@docs/a.md\n", "likely failed-import", "@../docs/a.md\n"},
		"import with a slash":  {"", "Read @/docs/a.md.\n", "likely failed-import", "Read @docs/a.md.\n"},
		"import in Chinese":    {"", "见@docs/a.md，@规范.md。\n", "likely failed-import", "见 @docs/a.md ， @./规范.md 。\n"},
		"import named in Han":  {"", "@规范.md\n", "likely failed-import", "@./规范.md\n"},
		"import in brackets":   {"", "Style (@docs/a.md)\n", "possible failed-import", "Style ( @docs/a.md)\n"},
		"import before a stop": {"", "See @a.json.\n", "likely failed-import", "See @a.json .\n"},
		"import of nothing":    {"", "- @docs/b.md\n", "likely failed-import", ""},
		"import in a sentence": {"", "As in @docs/b.md and so on.\n", "possible failed-import", ""},
		"import of one's own":  {"", "@~/.claude/mine.md\n", "possible failed-import", ""},
		"import of Cursor's":   {"", "@docs/c.mdc\n", "likely failed-import", ""},
		"flattened link":       {"", "AGENTS.md", "likely flattened-link", "@AGENTS.md"},
		"globs": {rule, "---\nglobs: db/**\n---\nx\n", "possible ignored-scope",
			"---\npaths: db/**\n---\nx\n"},
		"Paths": {rule, "---\nPaths:\n- db/*\n---\nx\n", "possible ignored-scope",
			"---\npaths:\n- db/*\n---\nx\n"},
		"paths below a gap":     {rule, "\n---\npaths: db/*\n---\nx\n", "possible ignored-scope", ""},
		"Cursor's rule":         {rule + "c", "x\n", "likely misnamed-file", ""},
		"local file in .claude": {".claude/CLAUDE.local.md", "x\n", "likely misnamed-file", ""},
		"merge markers":         {"", "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> main\n", "possible merge-markers", ""},
		"UTF-16":                {"", "\xff\xfex\x00\n\x00", "likely garbled-file", ""},
		"comment in settings":   {local, "{ // mine\n}", "likely ignored-settings", ""},
		"relative folder": {
			local, `{"autoMemoryDirectory": "mem"}`, "likely relative-folder",
			`{"autoMemoryDirectory": "~/code/shop/mem"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for _, present := range []string{
				"docs/a.md", "docs/c.mdc", "mem/MEMORY.md", "规范.md", "AGENTS.md", "a.json",
			} {
				w.File(present, "Sign every tag.\n")
			}
			path := w.File(cmp.Or(c.file, "CLAUDE.md"), c.text)
			equal(w, w.faults(), []string{c.want})
			loaded, findings := w.only(memory.IndexFault)
			plan, err := loaded.Edit.Fix(t.Context(), findings)
			if c.fixed == "" {
				w.fails(err, "no fix")
				return
			}
			equal(w, w.apply(plan, err).Confirm, true)
			equal(w, w.Read(path), c.fixed)
			equal(w, w.faults(), nil)
		})
	}
}

func TestAnIndexInUTF16IsReportedUntilItIsSavedAsUTF8(t *testing.T) {
	w := newWorld(t)
	w.Note("MEMORY.md", savedAs["UTF-16 BE"]("- 周二发布\n"), 2)
	equal(w, w.faults(), []string{"likely garbled-file"})
	w.Note("MEMORY.md", savedAs["BOM"]("- 周二发布\n"), 1)
	equal(w, w.faults(), nil)
}

func TestWhatIsNoImportIsNoFinding(t *testing.T) {
	w := newWorld(t)
	w.File("docs/a.md", "Sign every tag.\n")
	w.File("logo.png", "picture")
	w.File(".claude/rules/all.md", "---\nglobs: db/**\nalwaysApply: true\n---\nKeywords are upper case.\n")
	w.File("CLAUDE.md", strings.Join([]string{
		"Ask @maria.org or dev@docs.md.", "Use @types/node, @vue/compiler.js and @/lib/cart.ts, on react@18.2.",
		"@app.route", "- @tanstack/query", "Mark it @pytest.mark.slow.", "Imports look like `@docs/b.md`.",
		"- Write `see @docs/b.md there`.", "Each @docs/<name>.md and @docs/*.md is one.",
		"Guides are in @docs/ and the logo is @logo.png.", "@docs/a.md", "Again (@docs/a.md).",
		"<private>\n\n@docs/hidden.md\n\n</private>",
		"```\n@docs/b.md\n<<<<<<< HEAD\n=======\n>>>>>>> main\n```",
	}, "\n\n"))
	equal(w, w.faults(), nil)
}

func TestNoFixLeadsOutOfARepository(t *testing.T) {
	w := newWorld(t)
	w.Write("code/own.md", "Mine.\n")
	w.File("CLAUDE.md", "../own.md")
	equal(w, w.faults(), nil)
}

func TestAStubIsRemovedAndComesBack(t *testing.T) {
	w := newWorld(t)
	const stub = "<claude-mem-context>\n\n</claude-mem-context>\n"
	path := w.File("src/CLAUDE.md", stub)
	w.File("CLAUDE.md", stub+"- Prices are whole cents.\n")
	w.commit("Start")
	loaded, findings := w.only(memory.IndexFault)
	w.apply(loaded.Edit.Fix(t.Context(), findings))
	equal(w, []bool{w.Exists(path), w.Exists(filepath.Join(w.Dir, "CLAUDE.md"))}, []bool{false, true})
	w.reverse(change.Undone)
	equal(w, w.Read(path), stub)
}

func TestAWorktreesOwnNotesAreStrandedUnlessLinked(t *testing.T) {
	w := newWorld(t)
	w.note("fonts", "fonts", "Fonts are self-hosted.", 3)
	w.commit("Start")
	side := w.other("annex")
	w.Git("worktree", "add", "-q", "-b", "side", side.Dir)
	side.note("quota", "quota", "The quota is 40 files.", 1)
	equal(w, w.faults(), []string{"likely stranded"})
	loaded, findings := w.only(memory.IndexFault)
	w.apply(loaded.Edit.Fix(t.Context(), findings))
	w.contains(w.index(), "fonts.md", "quota.md")
	equal(w, w.faults(), nil)

	w.ok(os.RemoveAll(side.Memory))
	if os.Symlink(w.Memory, side.Memory) == nil {
		equal(w, w.faults(), nil)
	}
}

func TestAGoneDirectoryIsGuessedOnlyWithAReason(t *testing.T) {
	for _, c := range []struct {
		name    string
		daysOld int
		want    []string
	}{
		{"shop-api", 1, []string{"possible stranded"}}, // by its name
		{"store", 12, []string{"possible stranded"}},   // its notes end where ours begin
		{"store", 1, nil}, {"store", 200, nil}, {"shopping", 200, nil},
	} {
		w := newWorld(t)
		w.Note("MEMORY.md", "- Fonts are self-hosted.\n", 10)
		gone := w.other(c.name)
		gone.Note("MEMORY.md", "- The quota is 40 files.\n", c.daysOld)
		w.ok(os.Remove(gone.Dir))
		equal(w, w.faults(), c.want)
	}
}

func TestDoctorTellsOfHooksThatCannotRun(t *testing.T) {
	w := newWorld(t)
	broken := func() (names []string) {
		for _, check := range w.load().Doctor(t.Context(), "memtend") {
			if check.State == setup.Broken {
				names = append(names, check.Name)
			}
		}
		return names
	}
	w.apply(setup.Install(w.Env, setup.Target{Program: "memtend"}))
	for version, tooOld := range map[string]bool{"2.1.138": true, "1.9.200": true, "2.1.139": false, "2.10.0": false} {
		w.Program("claude", "echo '"+version+" (Claude Code)'")
		equal(w, slices.Contains(broken(), "Claude Code"), tooOld)
	}
	w.Program("claude", "exit 1")
	equal(w, broken(), nil)
	w.Write(".claude/settings.json", strings.Replace(w.Read(".claude/settings.json"), "{", `{"model": 4,`, 1))
	equal(w, broken(), []string{"file", "hooks"})
	w.contains(fmt.Sprint(w.apply(setup.Install(w.Env, setup.Target{Program: "memtend"})).Notes), "No hook will run")
}

func TestAWorktreesProjectIsClaudeCodes(t *testing.T) {
	w := newWorld(t)
	w.commit("Start")
	at := func(dir string) memory.Project { return w.curator().At(t.Context(), dir).Project() }
	w.Git("worktree", "add", "-q", "-b", "side", w.Dir+"-side")
	equal(w, at(w.Dir+"-side").Root, w.Dir)
	w.ok(os.Rename(w.Dir+"-side", w.Dir+"-moved"))
	equal(w, at(w.Dir+"-moved").Root, w.Dir+"-moved")

	bare := filepath.Join(w.Env.Home, "till", ".bare")
	w.Git("clone", "-q", "--bare", ".", bare)
	w.Git("-C", bare, "worktree", "add", "-q", "../main", "side")
	found := at(filepath.Join(bare, "..", "main"))
	equal(w, []string{found.Name, found.Root}, []string{"till", bare})
}
