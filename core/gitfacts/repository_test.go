package gitfacts

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

var tillQuestions = []Question{
	aboutName("parseOldPrices"), aboutName("keepDrawerOpen"), aboutPath("coupons.go"), aboutPath("rota.go"),
	aboutPath("docs/lost.md"),
}

// newTill has a function and a file that are gone, a renamed file, and a function that stays.
func newTill(t *testing.T) (c *checkout, want map[Question]string) {
	c = newCheckout(t)
	c.commit("Start", map[string]string{
		"till.go":       "func parseOldPrices() {}\nfunc keepDrawerOpen() {}\n",
		"coupons.go":    "coupons\n",
		"rota.go":       "rota\n",
		"docs/setup.md": "setup\n",
	})
	gone := "gone " + c.commit("Tidy", map[string]string{
		"till.go": "func keepDrawerOpen() {}\n", "coupons.go": "", "rota.go": "", "shifts.go": "rota\n",
	})
	want = map[Question]string{}
	for i, answer := range []string{gone, "present", gone, gone + " shifts.go", "missing"} {
		want[tillQuestions[i]] = answer
	}
	return c, want
}

func TestTheCacheNeverChangesAnAnswer(t *testing.T) {
	c, _ := newTill(t)
	cache := c.repository().cache().Path
	for _, step := range []struct {
		name string
		take func()
	}{
		{"at first", func() {}},
		{"after a commit", func() { c.commit("Drop", map[string]string{"till.go": "package till\n"}) }},
		{"after a revert", func() { c.commit("Back", map[string]string{"till.go": "func parseOldPrices() {}\n"}) }},
		{"after a reset", func() { c.Git("reset", "-q", "--hard", "HEAD~2") }},
		{"after an amendment", func() { c.Git("commit", "-q", "--amend", "-m", "Reworded") }},
		{"with a cache cut short", func() { c.Write(cache, c.Read(cache)[:100]) }},
		{"on the first commit", func() { c.Git("checkout", "-q", "HEAD~") }},
	} {
		step.take()
		warm, _ := c.ask(tillQuestions...)
		fresh := c.repository()
		fresh.Env.CacheDir = t.TempDir()
		cold, _ := fresh.Ask(t.Context(), tillQuestions)
		if len(cold) == 0 || !reflect.DeepEqual(warm, cold) {
			t.Errorf("%s: with the cache %v, without it %v", step.name, warm, cold)
		}
	}
}

func TestHistoryIsReadOnce(t *testing.T) {
	c, want := newTill(t)
	c.expect(want)
	git, _ := exec.LookPath("git")
	tee, _ := exec.LookPath("tee")
	asked := filepath.Join(c.Env.Home, "asked")
	spy := c.script("bin/git", `"`+tee+`" -a "`+asked+`" | "`+git+`" "$@"`)
	t.Setenv("PATH", filepath.Dir(spy))
	c.expect(want)
	t.Setenv("PATH", filepath.Dir(git))
	c.commit("New", map[string]string{"new.go": "func brandNew() {}\n"})
	old, added := c.Git("rev-parse", "HEAD~2", "HEAD:shifts.go"), c.Git("rev-parse", "HEAD", "HEAD:new.go")
	t.Setenv("PATH", filepath.Dir(spy))
	c.expect(want)
	for hash := range strings.FieldsSeq(old + " " + added) {
		if read := strings.Contains(c.Read(asked), hash); read != strings.Contains(added, hash) {
			t.Errorf("%s was read: %v", hash, read)
		}
	}
}

func TestSettingsChangeNothingAndRunNothing(t *testing.T) {
	c, want := newTill(t)
	c.commit("Attributes", map[string]string{".gitattributes": "* diff=spy filter=spy\n"})
	ran := filepath.Join(c.Env.Home, "ran")
	spy := c.script("spy", `echo "$@" >> "`+ran+`"`)
	c.Write(
		".gitconfig",
		"[color]\nui = always\ndiff = always\n[diff]\nrenames = false\nrenameLimit = 1\nnoprefix = true\n"+
			"[core]\nabbrev = 20\nbigFileThreshold = 1\n"+
			"[i18n]\nlogOutputEncoding = UTF-16\n[log]\nshowSignature = true\n",
	)
	c.Write(".config/git/ignore", "*.go\n*.md\n")
	for _, key := range []string{
		"core.fsmonitor", "core.pager", "diff.external", "diff.spy.textconv", "diff.spy.command",
		"filter.spy.clean", "filter.spy.smudge", "gpg.program",
	} {
		c.Git("config", key, spy)
	}
	c.expect(want)
	if c.Exists(ran) {
		t.Errorf("the repository's program ran: %s", c.Read(ran))
	}
}

func TestTroubleIsNamedAndEndsWithItsRepair(t *testing.T) {
	for word, spoil := range map[string]func(*testing.T, *checkout) (spoilt *checkout, repair func()){
		"shallow": func(_ *testing.T, c *checkout) (*checkout, func()) {
			c = c.clone("--depth=1")
			return c, func() { c.Git("fetch", "-q", "--unshallow") }
		},
		"partial": func(_ *testing.T, c *checkout) (*checkout, func()) {
			c = c.clone("--filter=blob:none")
			return c, func() {
				c.Git("config", "--unset", "remote.origin.partialclonefilter")
				c.Git("fetch", "-q", "--refetch")
			}
		},
		"not installed": func(t *testing.T, c *checkout) (*checkout, func()) {
			path := os.Getenv("PATH")
			t.Setenv("PATH", t.TempDir())
			return c, func() { t.Setenv("PATH", path) }
		},
		"another user": func(t *testing.T, c *checkout) (*checkout, func()) {
			git, _ := exec.LookPath("git")
			foreign := c.script("bin/git",
				`GIT_CONFIG_NOSYSTEM=1 GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "`+git+`" "$@"`)
			t.Setenv("PATH", filepath.Dir(foreign))
			return c, func() { c.Write(".gitconfig", "[safe]\ndirectory = *\n") }
		},
	} {
		t.Run(word, func(t *testing.T) {
			origin, want := newTill(t)
			c, repair := spoil(t, origin)
			facts, trouble := c.ask(tillQuestions...)
			if !strings.Contains(trouble, word) {
				t.Errorf("trouble: %q", trouble)
			}
			for q, fact := range facts {
				if (fact.State == Missing) != (want[q] == "missing") ||
					(fact.State == Present) != (want[q] == "present") {
					t.Errorf("%v is wrongly %v", q, fact)
				}
			}
			repair()
			c.expect(want)
		})
	}
}

func TestACancelledInquiryLeavesNothingWrong(t *testing.T) {
	c, want := newTill(t)
	ctx, cancel := context.WithCancel(t.Context())
	in := c.repository().begin(ctx)
	cancel()
	in.answer(tillQuestions)
	if trouble := in.finish(); len(trouble) > 0 {
		t.Errorf("trouble: %v", trouble)
	}
	c.expect(want)
}

func TestARepositoryWithoutCommitsIsNoTrouble(t *testing.T) {
	c := newCheckout(t)
	c.File("Makefile", "build:\n")
	c.expect(map[Question]string{aboutPath("Makefile"): "present", aboutName("openTill"): "unknown"})
}
