package claudecode

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memtend/config"
	"memtend/core/memory"
)

// install makes a home that holds these files and the repository "shop".
func install(t *testing.T, files map[string]string) (*Installation, memory.Project, string) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		put(t, filepath.Join(home, name), strings.ReplaceAll(text, "HOME", filepath.ToSlash(home)))
	}
	root := filepath.Join(home, "shop")
	project := memory.Project{Key: "shop", Name: "shop", Root: root, Dir: root}
	var settings config.Config
	settings.ManagedDir = filepath.Join(home, "managed")
	return New(config.Isolated(home, time.Now), settings), project, home
}

func TestWhatLoadsAtStart(t *testing.T) {
	const approved = `{"projects": {"HOME/shop": {"hasClaudeMdExternalIncludesApproved": true}}}`
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"each level in turn": {
			map[string]string{
				"shop/CLAUDE.local.md": "x", "shop/CLAUDE.md": "x", ".claude/CLAUDE.md": "x", "managed/CLAUDE.md": "x",
			},
			"managed/CLAUDE.md .claude/CLAUDE.md shop/CLAUDE.md shop/CLAUDE.local.md",
		},
		"AGENTS.md alone": {map[string]string{"shop/AGENTS.md": "x"}, "shop/AGENTS.md"},
		"AGENTS.md beside CLAUDE.md": {map[string]string{"shop/AGENTS.md": "x", "shop/CLAUDE.md": "x"},
			"shop/CLAUDE.md"},
		"a rule with paths waits": {
			map[string]string{"shop/.claude/rules/a.md": "---\npaths: [db/**]\n---\nx", "shop/.claude/rules/b.md": "x"},
			"shop/.claude/rules/b.md",
		},
		"imports, each once and not from code": {
			map[string]string{
				"shop/CLAUDE.md": "See @a.md.\n`@b.md`\n```\n@b.md\n```\n\n    @b.md", "shop/a.md": "@CLAUDE.md",
				"shop/b.md": "x",
			},
			"shop/CLAUDE.md shop/a.md",
		},
		"AGENTS.md beside an empty CLAUDE.md": {
			map[string]string{"shop/AGENTS.md": "x", "shop/CLAUDE.md": "<!-- x -->"}, "shop/AGENTS.md",
		},
		"AGENTS.md that a rule repeats, and one in the home": {
			map[string]string{"shop/AGENTS.md": "x", "shop/.claude/rules/a.md": "x\n", ".claude/AGENTS.md": "y"},
			".claude/AGENTS.md shop/.claude/rules/a.md",
		},
		"hidden rules, and none in capitals": {
			map[string]string{"shop/.claude/rules/.a/.b.md": "x", "shop/.claude/rules/C.MD": "x"},
			"shop/.claude/rules/.a/.b.md",
		},
		"what a scoped rule imports does not wait": {
			map[string]string{"shop/.claude/rules/a.md": "---\npaths: db/*\n---\n@../b.md", "shop/.claude/b.md": "x"},
			"shop/.claude/b.md",
		},
		"front matter below a blank line is text": {
			map[string]string{"shop/CLAUDE.md": "\n---\na: b\n---\n", "shop/CLAUDE.local.md": "---\na: b\n---\n"},
			"shop/CLAUDE.md",
		},
		"only text is imported": {
			map[string]string{"shop/CLAUDE.md": "@a.svg @b.TXT", "shop/a.svg": "x", "shop/b.TXT": "x"},
			"shop/CLAUDE.md shop/b.TXT",
		},
		"a project excludes the user's file": {
			map[string]string{
				"shop/.claude/settings.json": `{"claudeMdExcludes": ["**/CLAUDE.md"]}`, ".claude/CLAUDE.md": "@a",
				".claude/a": "x",
			},
			"",
		},
		"every file switched off": {
			map[string]string{
				".claude/settings.json": `{"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "Yes"}}`, "shop/CLAUDE.md": "x",
			},
			"",
		},
		"four imports deep": {
			map[string]string{
				"shop/CLAUDE.md": "@1", "shop/1": "@2", "shop/2": "@3", "shop/3": "@4", "shop/4": "@5", "shop/5": "x",
			},
			"shop/CLAUDE.md shop/1 shop/2 shop/3 shop/4",
		},
		"an import from outside": {map[string]string{"shop/CLAUDE.md": "@~/own.md", "own.md": "x"}, "shop/CLAUDE.md"},
		"an approved one": {
			map[string]string{"shop/CLAUDE.md": "@~/own.md", "own.md": "x", ".claude.json": approved},
			"shop/CLAUDE.md own.md",
		},
		"excludes spare policy": {
			map[string]string{
				".claude/settings.json": `{"claudeMdExcludes": ["**/CLAUDE.md"]}`, "shop/CLAUDE.md": "x",
				"managed/CLAUDE.md": "x",
			},
			"managed/CLAUDE.md",
		},
	} {
		in, project, home := install(t, c.files)
		var got []string
		for _, file := range in.LoadOrder(t.Context(), project) {
			if inside, ok := strings.CutPrefix(file.Path, home); ok && file.AtStart {
				got = append(got, filepath.ToSlash(inside[1:]))
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestARepositoryMovesItsMemoryOutsideOnlyOnceTrusted(t *testing.T) {
	files := map[string]string{"shop/.claude/settings.json": `{"autoMemoryDirectory": "~/notes"}`}
	in, project, _ := install(t, files)
	if folder, _, warnings := in.Main(project); folder.Dir != in.DefaultDir(project) || len(warnings) != 1 {
		t.Errorf("untrusted: got %+v, %v", folder, warnings)
	}
	files[".claude.json"] = `{"projects": {"HOME/shop": {"hasTrustDialogAccepted": true}}}`
	in, project, home := install(t, files)
	if folder, global, _ := in.Main(project); folder.Dir != filepath.Join(home, "notes") || global {
		t.Errorf("trusted: got %+v, global %v", folder, global)
	}
}

func TestAMemoryFoldersAccentsAreComposed(t *testing.T) {
	in, project, home := install(t,
		map[string]string{".claude/settings.json": `{"autoMemoryDirectory": "~/cafe\u0301"}`})
	if folder, _, _ := in.Main(project); folder.Dir != filepath.Join(home, "caf\u00e9") {
		t.Errorf("got %+q", folder.Dir)
	}
}

func TestTheStrongestSettingSwitchesMemory(t *testing.T) {
	const disabled = `{"autoMemoryEnabled": false}`
	for local, want := range map[string]bool{
		`{}`: true, `{"autoMemoryEnabled": true}`: false, `{"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0"}}`: false,
		`{"autoMemoryEnabled": true, "env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": 1}}`: true,
	} {
		in, project, _ := install(t,
			map[string]string{".claude/settings.json": disabled, "shop/.claude/settings.local.json": local})
		if _, off := in.SwitchedOff(project); off != want {
			t.Errorf("%s: off is %v", local, off)
		}
	}
}

func TestWhatIsAnImport(t *testing.T) {
	for want, texts := range map[string][]string{
		"a_b.md": {
			"@a_b.md", "(see @a_b.md).", "x\u3000@a_b.md#part", "_@a_b.md_", "`x`@a_b.md", "[@a_b.md](x)",
			"<!-- x --> @a_b.md",
			strings.Repeat("- ", 1e5) + "\n\n" + strings.Repeat("*a_[a](", 1e5) + " @a_b.md", // or else minutes of work
			"- `see @a_b.md too`", "- **@a_b.md**: x", `\*@a_b.md`, "---\nx: @c.md\n---\n> @a_b.md\n\n",
		},
		"a.go.":  {"See @a.go."},
		"a b.md": {`@a\ b.md c`},
		"": {
			"[@a.md]", "x*@a.md", "<div>\n@a.md\n</div>", "![@a.md](x)", `\@a.md`, "x `y\n@a.md` z", "@中.md", "见@a.md",
			"x <!-- @a.md -->", "<!--\n@a.md\n-->", "@", "@.",
		},
	} {
		for _, text := range texts {
			got := ""
			for _, m := range mentions(text) {
				if m.isImport() && text[m.at] == '@' {
					got += m.target()
				}
			}
			if got != want {
				t.Errorf("%.80q imports %q, want %q", text, got, want)
			}
		}
	}
}

func TestWhyASettingsFileIsIgnored(t *testing.T) {
	for text, want := range map[string]string{
		"": "", `{"Model": 1, "hooks": [], "env": {"A": 1}, "cleanupPeriodDays": 3e1}`: "",
		`{"model": 1, "model": "x"}`:                 "",
		"{\n\"a\": \"//\", // b\n\"c\": 1}":          "line 2: JSON allows no comment",
		"{\"a\": [\n\n1,]}":                          "line 3: JSON allows no comma",
		"{\n\"permissions\": {\"allow\": \"Read\"}}": "line 2: permissions.allow must be a list",
		`{"cleanupPeriodDays": 0}`:                   "line 1: cleanupPeriodDays must be a whole number",
		`[]`:                                         "line 1: settings must be an object",
		`{"a": `:                                     "line 1, column",
	} {
		got := CheckSettings(text)
		if (got == nil) != (want == "") || got != nil && !strings.HasPrefix(got.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, got, want)
		}
	}
}

func TestSlug(t *testing.T) {
	if got := Slug("/home/a_b/项目.v2/😀"); got != "-home-a-b----v2---" {
		t.Errorf("got %q", got)
	}
	long := "/" + strings.Repeat("a", 300)
	if one, other := Slug(long+"1"), Slug(long+"2"); one == other || one[:201] != other[:201] || one[200] != '-' {
		t.Errorf("long paths give %q and %q", one, other)
	}
}
