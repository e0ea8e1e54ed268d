package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memtend/core/testhome"
)

// TestMain lets a copy of the test binary stand in for any program: it prints its arguments.
func TestMain(m *testing.M) {
	if os.Getenv("PRINT_ARGUMENTS") != "" {
		fmt.Print(strings.Join(os.Args[1:], "|"))
		return
	}
	m.Run()
}

func TestQuotesAndPathsWithSpacesReachTheProgram(t *testing.T) {
	testhome.NeedsNative(t)
	project := testhome.New(t).Project("shop")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	program := project.Write("~/Program Files (x86)/编辑 器.exe", project.Read(self))
	if err := os.Chmod(program, 0o755); err != nil {
		t.Fatal(err)
	}
	// It has no %HOME%, which wine's cmd expands a second time.
	const path = `C:\Users\A & B\100% $HOME\草稿.md`
	for line, want := range map[string]string{
		program:                                  "+7|" + path,
		`"` + program + `" --title "a  b" -n`:    "--title|a  b|-n|+7|" + path,
		`'` + filepath.ToSlash(program) + `' -n`: "-n|+7|" + path,
	} {
		got, err := Command(t.Context(), project.Env.With("PRINT_ARGUMENTS", "1"), line, "+7", path).CombinedOutput()
		if err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}
