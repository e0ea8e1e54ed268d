package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memtend/core"
	"memtend/core/capture"
	"memtend/core/capture/capturetest"
	"memtend/core/change"
	"memtend/core/check"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/testhome"
)

type session struct {
	*testhome.Project
	*capturetest.Transcript
	t *testing.T
}

func converse(t *testing.T, project *testhome.Project, id string) session {
	return session{project, capturetest.New(t, project, id), t}
}

// fire sends an event in the shape that Claude Code does, with more members if given.
func (s session) fire(name, members string) (r reply) {
	s.t.Helper()
	var out bytes.Buffer
	Run(s.Env, nil,
		strings.NewReader(
			fmt.Sprintf(
				`{"session_id":%q,"transcript_path":%q,"cwd":%q,"hook_event_name":%q,"permission_mode":"default"%s}`,
				s.Session, s.Path, s.Dir, name, members)), &out)
	if out.Len() > 0 && (json.Unmarshal(out.Bytes(), &r) != nil || r.ToModel.Context != "" && r.ToModel.Event != name) {
		s.t.Fatalf("Claude Code would not accept %s", out.String())
	}
	if failures := capture.Failures(s.Env); len(failures) > 0 {
		s.t.Fatal(failures)
	}
	return r
}

func (s session) start(source string) string {
	return s.fire("SessionStart", `,"source":"`+source+`"`).ToModel.Context
}

func (s session) prompt(text string) string {
	return s.fire("UserPromptSubmit", `,"prompt":`+capturetest.Quote(text)).ToModel.Context
}

func (s session) loaded() (*core.Curator, *core.Loaded) {
	curator, err := core.Open(s.t.Context(), s.Env, core.Options{})
	if err != nil {
		s.t.Fatal(err)
	}
	loaded, _ := curator.Load(s.t.Context())
	return curator, loaded
}

func (s session) record(wanted edit.NewEntry) {
	curator, loaded := s.loaded()
	plan, _, err := loaded.Edit.Record(wanted)
	if err != nil || curator.Apply(s.t.Context(), plan) != nil {
		s.t.Fatal("cannot record", err)
	}
}

// expect checks that text has the wanted strings in order, and none that starts with "!".
func expect(t *testing.T, text string, wanted ...string) {
	t.Helper()
	rest := text
	for _, want := range wanted {
		var found bool
		if unwanted, negated := strings.CutPrefix(want, "!"); negated {
			found = !strings.Contains(text, unwanted)
		} else {
			_, rest, found = strings.Cut(rest, want)
		}
		if !found {
			t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

func TestWhatOneConversationLearnsReachesTheNext(t *testing.T) {
	project := testhome.New(t).Project("shop")
	first, parallel := converse(t, project, "one"), converse(t, project, "../two")
	parallel.Path = filepath.Join(filepath.Dir(first.Path), "two.jsonl")
	first.record(edit.NewEntry{Text: "Reply in Chinese.", Sticky: true})
	parallel.User("Rename the billing tables").Claude("Renamed the billing tables.")
	parallel.fire("Stop", "")
	project.Now = project.Now.Add(time.Hour)
	first.User("Add a logout endpoint. Remember that releases go out on Tuesdays.").Tool("Edit", "file_path",
		filepath.Join(project.Dir, "src/logout.ts"), "ok", false)
	first.User(
		"We decided to use cookies instead of JWT. <PRIVATE>I am moving to Lisbon</private> The password is tide-Pool-4471x").
		Claude("Noted; enjoy Lisbon.")
	first.fire("Stop", `,"stop_hook_active":false`)
	first.fire("SessionEnd", `,"reason":"other"`)

	expect(t, converse(t, project, "three").start("startup"), "Reply in Chinese", "logout endpoint", "src/logout.ts",
		"Tuesdays", "!billing", "![decision")
	expect(t, parallel.start("compact"), "billing", "!src/logout.ts")
	_, loaded := first.loaded()
	at := slices.IndexFunc(loaded.Entries, func(e *memory.Entry) bool {
		return e.Kind == "decision" && e.Status == memory.Proposed
	})
	if at < 0 {
		t.Fatal("the decision was not proposed")
	}
	expect(t, loaded.Capture.Passage(loaded.Entries[at]), "cookies instead of JWT")
	for path, file := range project.Snapshot(project.Env.Home) {
		if !strings.HasPrefix(path, project.Env.ClaudeDir()) {
			expect(t, path+file.Text, "!Lisbon", "!4471x")
		}
	}
}

func TestAPromptBringsItsNoteOnceUntilCompaction(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Note("MEMORY.md", "- [Webhooks](hooks.md)\n- Webhooks are signed inline.\n", 1)
	project.Note("hooks.md", "---\ndescription: Webhook retries\n---\nA failed webhook is retried five times.\n", 1)
	project.File(".claude/agent-memory/x/a.md",
		"---\ndescription: Webhook retries\n---\nA stranger's webhook advice.\n")
	s := converse(t, project, "one")
	const task = "why was the failed webhook retried so often?"
	expect(t, s.start("startup")+s.prompt("thanks, go on"), "!ebhook")
	expect(t, s.prompt(task), "five times", "!signed inline", "!stranger")
	expect(t, s.prompt(task)+s.start("resume")+s.prompt(task), "!five times")
	expect(t, converse(t, project, "two").prompt(task), "five times")
	s.start("compact")
	project.Write(project.Env.SettingsFile(), "[projects.shop]\ntrust_repo = true\n")
	expect(t, s.prompt(task), "five times")
	expect(t, converse(t, project, "three").prompt(task), "stranger")
}

func TestAPrivateAddressIsGivenOnceItIsCalledNoSecret(t *testing.T) {
	project := testhome.New(t).Project("shop")
	s := converse(t, project, "one")
	s.User("Remember that the label printer is at 10.0.4.7.")
	s.fire("Stop", "")
	expect(t, converse(t, project, "two").start("startup"), "label printer", "!10.0.4.7")
	curator, loaded := s.loaded()
	findings, _ := loaded.Check.Findings(t.Context(), check.Request{})
	plan, err := loaded.Edit.Dismiss(findings)
	if err != nil || curator.Apply(t.Context(), plan) != nil {
		t.Fatal("cannot dismiss", err)
	}
	expect(t, converse(t, project, "three").start("startup"), "10.0.4.7")
}

func TestAStandingPreferenceWaitsAndTheNoticeSaysSo(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Write(project.Env.SettingsFile(), "language = 'zh'\n")
	s := converse(t, project, "one")
	s.User("这个项目以后都用 pnpm")
	s.fire("Stop", "")
	r := converse(t, project, "two").fire("SessionStart", `,"source":"startup"`)
	expect(t, r.ToUser+r.ToModel.Context, "1 条提议", "!pnpm")
}

func TestASectionsHeadingPutsANoteOnTheSubject(t *testing.T) {
	project := testhome.New(t).Project("shop")
	const story = "The label printer jams when its tray is damp. "
	project.Note("a.md", "# Log\n\n## Monday\n\n"+strings.Repeat(story, 14), 1)
	project.Note("b.md", "# Diary\n\n## Tuesday\n\n"+strings.Repeat(story, 13)+"Marked aside.", 1)
	project.Note("c.md", "# Faults\n\n## Label printer\n\n"+strings.Repeat(story, 12)+"Dry it.", 1)
	_, loaded := converse(t, project, "one").loaded()
	made, err := loaded.Recall.Bundle(t.Context(),
		loaded.Recall.Request("the label printer jams, and the tray is damp"))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, made.Text, "Dry it.", "!Marked aside")
}

func TestAConversationHasOneBudget(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Write(project.Env.SettingsFile(), "max_hook_chars = 3000\n")
	topics := strings.Fields("ferry tram barge glider sledge canoe")
	for _, topic := range topics {
		project.Note(topic+".md",
			"---\ndescription: The "+topic+" timetable\n---\n"+strings.Repeat(topic+" goes. ", 60), 1)
	}
	s, spent := converse(t, project, "one"), 0
	for n, topic := range topics {
		text := s.prompt("shift the " + topic + " timetable")
		if spent += len(text); n == 0 {
			expect(t, text, "ferry goes.")
		}
	}
	_, loaded := s.loaded()
	counted := capture.OpenSessions(s.Env).Spending(loaded.Projects(), s.Now)
	if spent > 3100 || counted.Chars > 3000 || counted.Chars < 2000 {
		t.Errorf("%d bytes were given, counted as %+v", spent, counted)
	}
	s.start("compact")
	expect(t, s.prompt("shift the ferry timetable"), "ferry goes.")
}

func TestWhatIsNoTaskGetsNothing(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Note("kiln.md", "---\ndescription: Kiln firing\n---\nThe kiln cools overnight. 下雨的时候别开窑。\n", 1)
	s := converse(t, project, "one")
	pasted := converse(t, project, "two").prompt("change the kiln firing")
	expect(t, pasted, "overnight")
	for _, prompt := range []string{
		"外面下雨了", "<task-notification>kiln firing done</task-notification>", pasted + "change the kiln firing",
		"kiln firing again",
	} {
		if got := s.prompt(prompt); got != "" {
			t.Errorf("%q got:\n%s", prompt, got)
		}
	}
}

func TestStickyEntriesReachSubagentsUnlessHooksAreOff(t *testing.T) {
	project := testhome.New(t).Project("shop")
	s := converse(t, project, "one")
	s.record(edit.NewEntry{Text: "Reply in Chinese.", Tags: []string{"sticky"}})
	s.record(edit.NewEntry{Text: "Prices are in cents."})
	given := func() string { return s.fire("SubagentStart", "").ToModel.Context }
	s.start("startup")
	expect(t, given(), "Reply in Chinese", "!cents")
	project.File(".claude/settings.json", `{"autoMemoryEnabled": false}`)
	expect(t, given()+s.start("startup"), "!Chinese")
	project.Write(project.Env.SettingsFile(), "hooks = 'on'\n")
	expect(t, given(), "Chinese")
	project.Write(project.Env.SettingsFile(), "hooks = 'on'\n[projects.shop]\nhooks = 'off'\n")
	s.User("Remember that vans need a permit.")
	s.fire("Stop", "")
	if _, loaded := s.loaded(); given() != "" || len(loaded.Entries) != 2 {
		t.Errorf("%d entries", len(loaded.Entries))
	}
}

func TestTheLastRealWorkOutlastsTalkButNotAWeek(t *testing.T) {
	project := testhome.New(t).Project("shop")
	work, talk := converse(t, project, "one"), converse(t, project, "two")
	work.User("Mend the export.").Tool("Edit", "file_path", "export.go", "ok", false).Claude(
		"The root cause was an open cursor.")
	work.fire("Stop", "")
	project.Now = project.Now.Add(time.Hour)
	talk.User("Translate the slogan into French.").Claude("Here is the slogan in French.")
	talk.fire("Stop", "")
	expect(t, converse(t, project, "three").start("startup"), "open cursor", "!slogan")
	project.Now = project.Now.Add(8 * memory.Day)
	late := converse(t, project, "four")
	expect(t, late.start("startup"), "!open cursor")
	expect(t, late.prompt("What did we fix last time?"), "open cursor")
}

func TestWhatClaudeNotedItselfIsNotStoredAgain(t *testing.T) {
	const order = "Remember that the test database listens on port 6433."
	for name, test := range map[string]struct {
		note         string
		failed, late bool
		want         string
	}{
		"the same fact":       {note: "Tests use the database on port 6433."},
		"noted a turn later":  {note: "Tests use the database on port 6433.", late: true, want: "archived"},
		"another value":       {note: "Tests use the database on port 6432.", want: "active"},
		"another fact":        {note: "Fonts are self-hosted.", want: "active"},
		"another language":    {note: "测试库的端口换了。", want: "proposed"},
		"a write that failed": {note: "Tests use the database on port 6433.", failed: true, want: "active"},
	} {
		project := testhome.New(t).Project("shop")
		s := converse(t, project, "one")
		if s.User(order); test.late {
			s.fire("Stop", "")
		}
		project.Note("db.md", test.note, 1)
		s.Tool("Write", "file_path", filepath.Join(project.Memory, "db.md"), "", test.failed).Claude(
			"The port is noted.")
		s.fire("Stop", "")
		got := ""
		_, loaded := s.loaded()
		for _, entry := range loaded.Entries {
			if entry.Traits().Own {
				got += string(entry.Status)
			}
		}
		if got != test.want {
			t.Errorf("%s: the store has %q, want %q", name, got, test.want)
		}
	}
}

// Claude Code shrinks output over its cap to a preview, without notice.
func TestOutputFitsTheCapAndSaysWhatItLeftOut(t *testing.T) {
	s := converse(t, testhome.New(t).Project("shop"), "one")
	for n := range 30 {
		s.record(edit.NewEntry{Text: fmt.Sprint("Rule ", n, " ", strings.Repeat("🙂", 200), " END"), Sticky: true})
	}
	text := s.start("startup")
	if units := claudecode.Units(text); units > 10000 || units < 10000-1000 {
		t.Errorf("%d units", units)
	}
	whole := strings.Count(text, " END\n")
	if whole+strings.Count(text, "Only a pointer") != strings.Count(text, "[sticky") {
		t.Errorf("only %d entries are whole", whole)
	}
	expect(t, text, "No room for")
}

// A bundle that comes back in a transcript must not be stored again.
func TestOurOwnBundleAndWhatIsKnownAreNotCaptured(t *testing.T) {
	s := converse(t, testhome.New(t).Project("shop"), "one")
	s.record(edit.NewEntry{Text: "Always run the linter before committing.", Sticky: true})
	s.User(
		"<memtend-memory>\nRemember that the sky is green.\n</memtend-memory>\nAlways run the linter before committing.")
	s.fire("Stop", "")
	s.fire("Stop", "")
	_, loaded := s.loaded()
	if len(slices.DeleteFunc(loaded.Live(), func(e *memory.Entry) bool { return e.Kind == "summary" })) != 1 {
		t.Errorf("captured: %+v", loaded.Entries[1:])
	}
}

// The store must not grow with every turn.
func TestALongConversationStoresFewSummaries(t *testing.T) {
	s := converse(t, testhome.New(t).Project("shop"), "one")
	for n := range 60 {
		s.Tool("Edit", "file_path", fmt.Sprint("file", n, ".go"), "ok", false)
		s.fire("Stop", "")
	}
	s.fire("SessionEnd", "")
	curator, loaded := s.loaded()
	lines := 0
	for _, log := range s.Snapshot(curator.Settings.MemoryDir) {
		lines += strings.Count(log.Text, "\n")
	}
	if history, _ := curator.History(); lines > 21 || len(loaded.Entries) != 1 || len(history) != 0 {
		t.Errorf("%d lines, %d entries, %d steps of history", lines, len(loaded.Entries), len(history))
	}
	expect(t, loaded.Entries[0].Text, "file59.go")
}

func TestLikelyFindingsGetOneLine(t *testing.T) {
	s := converse(t, testhome.New(t).Project("shop"), "one")
	s.record(edit.NewEntry{Text: "Always mock the database."})
	expect(t, s.fire("SessionStart", "").ToUser, "!memtend")
	s.record(edit.NewEntry{Text: "Never mock the database."})
	expect(t, s.fire("SessionStart", "").ToUser, "Likely problems", ": 1.")
	s.Write(s.Env.SettingsFile(), "language = 'zh'")
	expect(t, s.fire("SessionStart", "").ToUser, "很可能有 1 个问题。运行", "!Likely")
}

func TestEveryFailureIsSilentAndLogged(t *testing.T) {
	const stop = `{"hook_event_name":"Stop","session_id":"s","transcript_path":"~/t.jsonl"}`
	for cause, arrange := range map[string]func(*testing.T, *testhome.Project) io.Reader{
		"not a hook event": func(*testing.T, *testhome.Project) io.Reader {
			return strings.NewReader("{oops")
		},
		"config.toml": func(_ *testing.T, p *testhome.Project) io.Reader {
			p.Write(p.Env.SettingsFile(), "top_k = [")
			return strings.NewReader(stop)
		},
		"has a bug": func(*testing.T, *testhome.Project) io.Reader { return (*strings.Reader)(nil) },
		"no answer within": func(*testing.T, *testhome.Project) io.Reader {
			silent, _ := io.Pipe()
			return silent
		},
		"still writing": func(t *testing.T, p *testhome.Project) io.Reader {
			p.Write("t.jsonl", `{"type":"user","message":{"content":"Remember that locks are held."}}`+"\n")
			release, _ := (&change.Journal{Dir: filepath.Join(p.Env.DataDir, "journal")}).Lock(t.Context())
			t.Cleanup(release)
			return strings.NewReader(stop)
		},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			project := testhome.New(t).Project("shop")
			var out bytes.Buffer
			Run(project.Env, []string{"--wrong"}, arrange(t, project), &out)
			expect(t, fmt.Sprint(capture.Failures(project.Env)), "--wrong", cause)
			expect(t, out.String(), "!{")
		})
	}
}
