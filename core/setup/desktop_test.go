package setup

import (
	"slices"
	"testing"

	"memtend/core/testhome"
)

func TestEachBuildOfClaudeDesktopIsFoundOnWindows(t *testing.T) {
	const (
		app       = "AppData/Local/Packages/Claude_0abc/"
		store     = app + "LocalCache/Roaming/Claude/claude_desktop_config.json"
		installer = "AppData/Roaming/Claude/claude_desktop_config.json"
	)
	for _, c := range []struct{ present, want []string }{
		{[]string{"AppData/Local/Packages/Other_0abc/x"}, []string{installer}},
		{[]string{app + "x"}, []string{store}},
		{[]string{store}, []string{store}},
		{[]string{app + "x", installer}, []string{installer}}, // a new file would hide this one from the app
		{[]string{store, installer}, []string{store, installer}},
	} {
		home := testhome.New(t)
		for _, file := range c.present {
			home.Write(file, "{}")
		}
		isAt := func(got, want string) bool { return got == home.Env.Abs(want) }
		if got := desktopFiles(home.Env, "windows"); !slices.EqualFunc(got, c.want, isAt) {
			t.Errorf("with %v: %v", c.present, got)
		}
	}
}
