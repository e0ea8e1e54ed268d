package core

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"memtend/core/change"
	"memtend/core/source/claudecode"
)

var (
	clientPath  = flag.String("claude", "", "the absolute path of a Claude Code to compare with")
	layoutCount = flag.Int("layouts", 100, "how many layouts to compare")
	firstLayout = flag.Int("first-layout", 0, "the seed of the first")
)

// TestWhatLoadsIsWhatClaudeCodeSends is behind `make test-client`.
// Run one layout again with -first-layout N -layouts 1.
func TestWhatLoadsIsWhatClaudeCodeSends(t *testing.T) {
	if *clientPath == "" {
		t.Skip("it needs -claude")
	}
	agreed, files := 0, 0
	for seed := *firstLayout; seed < *firstLayout+*layoutCount; seed++ {
		if t.Run(fmt.Sprint(seed), func(t *testing.T) {
			l := generateLayout(t, seed)
			loaded := l.load()
			var listed []string
			for _, file := range loaded.Sources.Health(t.Context(), loaded.Catalog).Loads {
				if file.AtStart {
					listed = append(listed, file.Path)
				}
			}
			ours, theirs := l.named(listed), l.named(l.sentByClient(t))
			if files += len(theirs); !slices.Equal(ours, theirs) {
				t.Errorf("memtend lists %q\nClaude Code sent %q\n%s", ours, theirs, l.story.String())
			}
		}) {
			agreed++
		}
	}
	t.Logf("%d of %d layouts agree; Claude Code sent %d files in all", agreed, *layoutCount, files)
}

// named sorts paths, since Claude Code takes rules in the order of the disk, and leaves out the machine's own.
func (l *layout) named(paths []string) (names []string) {
	for _, path := range paths {
		if name, ok := strings.CutPrefix(change.Resolve(path), l.Env.Home); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

var sentFile = regexp.MustCompile(`Contents of (/.+?) \(`)

// sentByClient starts Claude Code in the throw-away home, with a made-up key and a local server in the place of the
// API, and returns the files that its first question names. It gets no answer.
func (l *layout) sentByClient(t *testing.T) (paths []string) {
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	questions := make(chan []byte, 1)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var question struct{ Tools []json.RawMessage }
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/v1/messages" && json.Unmarshal(body, &question) == nil && len(question.Tools) > 0 {
			select {
			case questions <- body:
				stop()
			default:
			}
		}
		http.Error(w, `{"type":"error","error":{"type":"invalid_request_error","message":"a test"}}`,
			http.StatusBadRequest)
	}))
	defer api.Close()
	client := exec.CommandContext(ctx, *clientPath, "-p", "Hello")
	client.Dir, client.WaitDelay = l.Env.WorkDir, time.Second
	client.Env = append(slices.Clone(l.Env.Vars), "ANTHROPIC_BASE_URL="+api.URL, "ANTHROPIC_API_KEY=made-up",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	said, err := client.CombinedOutput()
	if len(questions) == 0 {
		t.Fatalf("Claude Code asked nothing: %v\n%s", err, said)
	}
	for _, match := range sentFile.FindAllSubmatch(<-questions, -1) {
		paths = append(paths, string(match[1]))
	}
	return paths
}

// layout is a home with instruction files, settings and memory in places that a seed chooses.
type layout struct {
	*world
	random  *rand.Rand
	imports int
	story   strings.Builder // all that was written, for a failure's message
}

func (l *layout) oneIn(n int) bool { return l.random.IntN(n) == 0 }

func (l *layout) pick(choices ...string) string { return choices[l.random.IntN(len(choices))] }

func (l *layout) put(path, text string) {
	if l.oneIn(6) {
		text = savedAs[l.pick("BOM", "CRLF", "blank lines", "no last LF")](text)
	}
	l.Write(path, text)
	fmt.Fprintf(&l.story, "%s: %q\n", l.Env.Short(path), text)
}

func generateLayout(t *testing.T, seed int) *layout {
	l := &layout{world: newWorld(t), random: rand.New(rand.NewPCG(uint64(seed), 0))}
	top := l.checkout()
	l.Env.WorkDir = filepath.Join(top, l.pick("", "", "src"))
	l.ok(os.MkdirAll(l.Env.WorkDir, 0o755))
	fmt.Fprintf(&l.story, "started in %s\n", l.Env.Short(l.Env.WorkDir))
	dirs := slices.Compact([]string{filepath.Dir(l.Dir), l.Dir, top, l.Env.WorkDir})
	l.instructions(l.Env.ClaudeDir(), "CLAUDE.md", "AGENTS.md", "CLAUDE.local.md")
	l.rules(l.Env.ClaudeDir())
	withClaude := !l.oneIn(3)
	for _, dir := range dirs {
		l.instructions(dir, "AGENTS.md", ".claude/AGENTS.md", ".claude/CLAUDE.local.md")
		if withClaude || l.oneIn(6) {
			l.instructions(dir, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
		}
		l.rules(filepath.Join(dir, ".claude"))
		l.settingsAt(filepath.Join(dir, ".claude", "settings.json"))
		l.settingsAt(filepath.Join(dir, ".claude", "settings.local.json"))
		l.put(filepath.Join(l.Env.ClaudeDir(), "projects", claudecode.Slug(dir), "memory", "MEMORY.md"), "- A fact.\n")
	}
	l.settingsAt(filepath.Join(l.Env.ClaudeDir(), "settings.json"))
	l.approve(dirs[1:])
	if l.oneIn(8) {
		name := l.pick("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "CLAUDE_CODE_DISABLE_CLAUDE_MDS")
		l.Env = l.Env.With(name, l.pick("1", "yes", "ON", "0", "off", "perhaps"))
		fmt.Fprintf(&l.story, "%s=%s\n", name, l.Env.Get(name))
	}
	return l
}

// checkout makes a plain folder, a repository or one of its worktrees, and returns the top of that.
func (l *layout) checkout() string {
	kind := l.pick("folder", "repository", "repository", "beside", "inside", "moved")
	fmt.Fprintf(&l.story, "checkout: %s\n", kind)
	if kind != "folder" {
		l.commit("Start")
	}
	top := l.Dir + "-side"
	switch kind {
	case "folder", "repository":
		return l.Dir
	case "inside":
		top = filepath.Join(l.Dir, ".claude", "worktrees", "side")
	}
	l.Git("worktree", "add", "-q", "-b", "side", top)
	if kind == "moved" {
		l.ok(os.Rename(top, top+"-moved"))
		return top + "-moved"
	}
	return top
}

// approve trusts the project, as print mode takes for granted, and now and then its imports from outside.
func (l *layout) approve(dirs []string) {
	var projects []string
	imports := l.oneIn(3)
	for _, dir := range dirs {
		projects = append(projects,
			fmt.Sprintf(`%q: {"hasTrustDialogAccepted": true, "hasClaudeMdExternalIncludesApproved": %v}`,
				dir, imports))
	}
	l.put(l.Env.ClaudeState(), `{"projects": {`+strings.Join(projects, ", ")+`}}`)
}

func (l *layout) instructions(dir string, names ...string) {
	for _, name := range names {
		if path := filepath.Join(dir, name); l.oneIn(3) {
			l.put(path, l.text(filepath.Dir(path), 0))
		}
	}
}

func (l *layout) rules(dir string) {
	for range l.random.IntN(3) {
		path := filepath.Join(dir, "rules", l.pick("a.md", "b.md", "deep/c.md", ".d.md", ".team/e.md", "F.MD", "g.mdc"))
		front := l.pick("", "", "paths: src/**", "paths:\n  - \"**/*.go\"", "paths: []", `paths: ["**", "**/**"]`,
			"globs: src/**", "Paths: src/**", "paths:src/**", "paths: a/*, b/*", "metadata:\n  paths: a/*")
		if front != "" {
			front = "---\n" + front + "\n---\n"
		}
		l.put(path, front+l.text(filepath.Dir(path), 0))
	}
}

var importForms = []string{
	"@F", "@F", "@./F", "See @F.", "(see @F)", "@F: this", "@F#part", "**@F**", "_@F_", "[@F](x)", "> @F",
	"- @F", "# @F", "见\u3000@F", "`x`@F", "<!-- x --> @F", "- `see @F too`", "| a | b |\n|---|---|\n| @F | x |",
	"1. a\n   - @F", "`@F`", "```\n@F\n```", "    @F", "<!--\n@F\n-->", "a <!-- @F --> b", "me@F", "(@F)", "[@F]",
	"见@F", "@F。", `\@F`, "<div>\n@F\n</div>", `"@F"`, "![@F](x)",
}

// text returns what a file in dir might say, and writes the files that it mentions.
func (l *layout) text(dir string, depth int) string {
	if l.oneIn(10) {
		return l.pick("", "\n", "<!-- nothing yet -->\n")
	}
	text := l.pick("A rule.\n", fmt.Sprintf("Rule %d.\n", l.random.Int()), fmt.Sprintf("Fact %d.\n", l.random.Int()))
	for depth < 6 && l.random.IntN(5) < 2 {
		l.imports++
		name := fmt.Sprint(l.pick("", "", "", "docs/", "../", "~/"), "i", l.imports,
			l.pick(".md", ".md", ".md", ".md", "", ".txt", ".json", ".MD", ".mdx", ".svg", " b.md", "_中.md"))
		text += "\nMore.\n\n" + strings.Replace(l.pick(importForms...), "F",
			strings.ReplaceAll(name, " ", `\ `), 1) + "\n"
		path := filepath.Join(dir, name)
		if strings.HasPrefix(name, "~/") {
			path = l.Env.Abs(name)
		}
		if change.Within(l.Env.Home, path) && !l.oneIn(8) {
			l.put(path, l.pick("", "", "", "", "---\npaths: a/*\n---\n")+l.text(filepath.Dir(path), depth+1))
		}
	}
	return text
}

func (l *layout) settingsAt(path string) {
	if !l.oneIn(3) {
		return
	}
	folder := fmt.Sprint(l.pick("memory", "记忆", "me\u0301moire"), l.story.Len())
	l.put(filepath.Join(l.Env.Home, norm.NFC.String(folder), "MEMORY.md"), "- A fact.\n")
	setting := l.pick(`"autoMemoryDirectory": "~/`+folder+`"`, `"autoMemoryDirectory": "`+l.pick("~/", "")+folder+`"`,
		`"autoMemoryEnabled": `+l.pick("true", "false"),
		`"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "`+l.pick("1", "0")+`"}`,
		`"claudeMdExcludes": ["`+l.pick("**/CLAUDE.md", "**/rules/**", "**/docs/*", "CLAUDE.md", "**/AGENTS.md")+`"]`,
		`"pluginConfigs": {"cc-plugin-agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}`)
	flaw := l.pick("", "", "", "", "", `, "unknown": 1`, `, "hooks": []`, ",", " // mine\n",
		`, "cleanupPeriodDays": "30"`)
	l.put(path, "{"+setting+flaw+"}\n")
}
