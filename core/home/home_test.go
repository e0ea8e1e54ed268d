package home

import (
	"os"
	"path/filepath"
	"testing"

	"memtend/core/testhome"
)

func TestASealedFileReadsAsAbsentWhenAnyByteIsWrongOrItsStampIsOld(t *testing.T) {
	file := Sealed{Path: filepath.Join(t.TempDir(), "a", "b"), Stamp: "one"}
	file.Cache([]byte("content"))
	if got, ok := file.Read(); !ok || string(got) != "content" {
		t.Fatalf("read %q, %t", got, ok)
	}
	if _, ok := (Sealed{Path: file.Path, Stamp: "two"}).Read(); ok {
		t.Error("content under another stamp was read")
	}
	sound, _ := os.ReadFile(file.Path)
	for i := range sound {
		sound[i] ^= 1
		WriteDisposable(file.Path, sound)
		if _, ok := file.Read(); ok {
			t.Errorf("a flipped bit in byte %d went unnoticed", i)
		}
		sound[i] ^= 1
	}
}

func TestAFailedWriteIsReportedAndLeavesNothingBehind(t *testing.T) {
	h := testhome.New(t)
	occupied := filepath.Dir(h.Write("folder/taken/file", "x"))
	if Write(occupied, []byte("new")) == nil {
		t.Error("writing over a folder did not fail")
	}
	if files := h.Snapshot(h.Env.Abs("folder")); len(files) != 1 {
		t.Errorf("files left: %v", files)
	}
}

func TestClearingCachesSparesTheUsersData(t *testing.T) {
	h := testhome.New(t)
	cached, kept := h.Write(SearchIndex.Path(h.Env, "x"), "x"), h.Write(Archive.Path(h.Env, "x"), "x")
	if err := ClearTextCaches(h.Env); err != nil || h.Exists(cached) || !h.Exists(kept) {
		t.Errorf("error %v, cache left: %t, archive left: %t", err, h.Exists(cached), h.Exists(kept))
	}
}
