package gitsync

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"memtend/core/testhome"
)

func twoMirrors(t *testing.T) (*testhome.Project, Mirror, Mirror) {
	remote := testhome.New(t).Project("remote")
	remote.Git("init", "--bare")
	mirror := func(name string) Mirror {
		return Mirror{Dir: filepath.Join(remote.Env.CacheDir, name), Remote: remote.Dir, Vars: remote.Env.Vars}
	}
	return remote, mirror("a"), mirror("b")
}

func fetch(t *testing.T, mirror Mirror) (Commit, Tree) {
	t.Helper()
	commit, err := mirror.Fetch(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	tree, err := mirror.Read(t.Context(), commit, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	return commit, tree
}

func TestALatePushIsRefusedAndSucceedsAfterAFetch(t *testing.T) {
	remote, a, b := twoMirrors(t)
	fetch(t, a)
	fetch(t, b)
	files := Tree{"store/项目 x/a.jsonl": []byte("a\n"), "store/gone.jsonl": []byte("x")}
	err := a.Push(t.Context(), "", nil, files, "first", remote.Now)
	if err != nil {
		t.Fatal(err)
	}
	err = b.Push(t.Context(), "", nil, Tree{"store/b.jsonl": []byte("b\n")}, "late", remote.Now)
	if !errors.Is(err, ErrBehind) {
		t.Fatalf("a push that would overwrite another gave %v", err)
	}
	parent, before := fetch(t, b)
	after := Tree{"store/项目 x/a.jsonl": []byte("a\n"), "store/b.jsonl": []byte("b\n")}
	err = b.Push(t.Context(), parent, before, after, "second", remote.Now)
	if err != nil {
		t.Fatal(err)
	}
	if _, got := fetch(t, a); len(Differences(got, after)) > 0 {
		t.Errorf("read %q", got)
	}
}

func TestADamagedMirrorIsMadeAgain(t *testing.T) {
	remote, a, _ := twoMirrors(t)
	fetch(t, a)
	if err := a.Push(t.Context(), "", nil, Tree{"a": []byte("a\n")}, "first", remote.Now); err != nil {
		t.Fatal(err)
	}
	for path := range remote.Snapshot(filepath.Join(a.Dir, "objects")) {
		if err := errors.Join(os.Chmod(path, 0o600), os.Truncate(path, 9)); err != nil {
			t.Fatal(err)
		}
	}
	if _, tree := fetch(t, a); string(tree["a"]) != "a\n" {
		t.Errorf("read %q", tree)
	}
}

func TestReadPassesOverLinksAndHiddenPaths(t *testing.T) {
	remote, a, _ := twoMirrors(t)
	work := remote.Project("work")
	work.Git("init")
	work.File("store/ok.jsonl", "a\n")
	work.File("store/.hidden/x.jsonl", "a\n")
	if err := os.Symlink("../../elsewhere", filepath.Join(work.Dir, "store", "link.jsonl")); err != nil {
		t.Skip(err)
	}
	work.Git("add", ".")
	work.Git("commit", "-m", "files")
	work.Git("push", remote.Dir, "HEAD:"+branchRef)
	if _, tree := fetch(t, a); !slices.Equal(slices.Collect(maps.Keys(tree)), []string{"store/ok.jsonl"}) {
		t.Errorf("read %q", tree)
	}
	for _, path := range []string{"../x", "a/../../x", "/x", `a\..\..\x`, "a/.git/config", "a\nD b"} {
		if Portable(path) {
			t.Errorf("%q is accepted", path)
		}
	}
}
