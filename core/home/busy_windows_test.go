package home

import (
	"os"
	"testing"

	"memtend/core/testhome"
)

func TestARenameOutlastsAProgramThatHasTheFileOpen(t *testing.T) {
	home := testhome.New(t)
	from, to := home.Write("new", "new"), home.Write("note", "old")
	scanner, err := os.Open(to)
	if err != nil {
		t.Fatal(err)
	}
	tries := 0
	err = Retry(func() error {
		defer scanner.Close()
		tries++
		return os.Rename(from, to)
	})
	if err != nil || tries < 2 || home.Read(to) != "new" {
		t.Errorf("%d tries, %v", tries, err)
	}
}
