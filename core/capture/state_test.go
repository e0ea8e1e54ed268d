package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memtend/core/home"
	"memtend/core/testhome"
	"memtend/core/usage"
)

func size(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info.Size()
}

// What is kept must not grow with use.
func TestEverythingKeptIsBounded(t *testing.T) {
	f := newFixture(t)
	env := f.project.Env
	for i := range mostTaken + 200 {
		f.User(fmt.Sprintf("Remember that rule n%d holds. Do task %d.", i, i)).Tool("Edit", "file_path",
			fmt.Sprintf("f%d.go", i), "ok", false)
	}
	f.follow()
	if got := size(t, OpenSessions(env).file(f.Session, ".json")); got > 32<<10 {
		t.Errorf("a conversation's state is %d bytes", got)
	}

	for i := range 500 {
		LogFailure(env, "Stop", fmt.Sprint(strings.Repeat("x", 500), i))
	}
	failures := Failures(env)
	if size(t, home.HookLog.Path(env)) > longestLog || !strings.HasSuffix(failures[len(failures)-1].Problem, "499") {
		t.Errorf("the log is %d bytes", size(t, home.HookLog.Path(env)))
	}

	passages := OpenPassages(env)
	passages.Keep([]string{"the oldest"})
	if err := os.Chtimes(filepath.Join(passages.dir, PassageName("the oldest")), time.Time{},
		time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	var newer []string
	for i := range mostPassages {
		newer = append(newer, fmt.Sprint("passage ", i))
	}
	passages.Keep(newer)
	if passages.Read(PassageName("the oldest")) != "" || passages.Read(PassageName(newer[0])) != newer[0] {
		t.Error("the oldest passage should go, and no other")
	}
}

func TestDamagedStateIsReadAgain(t *testing.T) {
	f := newFixture(t)
	f.User("Add a logout endpoint.")
	_, want := f.follow()
	path := OpenSessions(f.project.Env).file(f.Session, ".json")
	f.project.Write(path, strings.Replace(f.project.Read(path), "logout", "logoff", 1))
	if _, got := f.follow(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPassageNameIsNoPath(t *testing.T) {
	home := testhome.New(t)
	home.Write(filepath.Join(home.Env.DataDir, "other"), "not a passage")
	if got := OpenPassages(home.Env).Read("../other"); got != "" {
		t.Errorf("read %q", got)
	}
}

func TestReadsAreCountedOnce(t *testing.T) {
	f := newFixture(t)
	tally := usage.Open(f.project.Env, "shop")
	for want := 1; want <= 2; want++ {
		f.Tool("Read", "file_path", "/m/note.md", "/m/note.md", false).Tool("Read", "file_path", "/m/other.md",
			"", false).
			Record(
				`"type":"api-request","message":{"role":"assistant","content":[{"name":"Read","input":{"file_path":"/m/note.md"}}]}`)
		idOf := func(path string) string { return map[string]string{"/m/note.md": "note"}[path] }
		if err := countReads(t.Context(), tally, []string{f.Path}, idOf); err != nil {
			t.Fatal(err)
		}
		uses := tally.Read()
		if len(uses) != 1 || uses["note"].Count != want || !uses["note"].Last.Equal(f.project.Now) {
			t.Errorf("got %v, want %d of the note", uses, want)
		}
	}
}
