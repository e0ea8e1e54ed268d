package draw

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"memtend/tui/text"
	"memtend/tui/theme"
)

const note = "# Deploy 部署\n\nRun `make ship`, see [the guide](docs/ship.md).\n**Why:** it signs\nthe build 🎉\n\n" +
	"1. build\n   - <tag> \\*first\\*\n2. push\n\n> quoted\n\n```sh\nmake ship\n```\n\n| env | 端口 |\n|---|---|\n| staging | 8443 |\n\n<!-- hidden -->\n"

func plain(lines []string) string {
	for i, line := range lines {
		lines[i] = strings.TrimRight(ansi.Strip(line), " ")
	}
	return strings.Join(lines, "\n")
}

func TestMarkdownHidesNothingThatTheModelReads(t *testing.T) {
	want := `Deploy 部署
Run make ship, see the guide (docs/ship.md).
Why: it signs the build 🎉

1. build
   • <tag> *first*
2. push

│ quoted

  make ship

env      端口
─────────────
staging  8443

<!-- hidden -->`
	if got := plain(Markdown(theme.Dark(), note, 50, nil)); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := plain(Markdown(theme.Dark(), note, 12, nil)); !strings.Contains(got, "  端口: 8443") {
		t.Errorf("a wide table should become records:\n%s", got)
	}
}

func TestWordsMarksByWordAndByCharacter(t *testing.T) {
	for _, c := range []struct {
		before, after Side
		left, right   string
	}{
		{Side{Text: "Install with npm."}, Side{Text: "Install with pnpm."}, "Install with [-npm-].",
			"Install with {+pnpm+}."},
		{Side{Text: "日志保留七天"}, Side{Text: "日志保留三十天"}, "日志保留[-七-]天", "日志保留{+三十+}天"},
		{Side{"Unlike pnpm, npm is what CI runs", []string{"npm"}}, Side{"Prefer yarn", []string{"yarn"}},
			"Unlike pnpm, [-npm-] is what CI runs", "Prefer {+yarn+}"},
	} {
		if left, right := Words(theme.Mono(), c.before, c.after); left.String() != c.left || right.String() != c.right {
			t.Errorf("got %q and %q", left, right)
		}
	}
}

func TestUnifiedShowsOnlyTheNeighbourhoodOfAChange(t *testing.T) {
	got := plain(Unified(theme.Mono(), "1\n2\n3\n4\nthe port is 80\n5\n6\n7\n",
		"1\n2\n3\n4\nthe port is 443\n5\n6\n7\nnew\n", 40))
	if want := "  …\n  3\n  4\n- the port is [-80-]\n+ the port is {+443+}\n  5\n  6\n  7\n+ new"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestChartScalesToTheLargestAndShowsTheSmallest(t *testing.T) {
	got := plain(Chart(theme.Mono(), []Bar{{"反馈", 1200}, {"user", 1}, {"none", 0}}, 22))
	if want := "反馈  1,200 ■■■■■■■■■■\nuser      1 ■\nnone      0"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzNothingOverflows(f *testing.F) {
	for width := range uint8(70) {
		f.Add(note, strings.Repeat("> - ", 30)+"深い\x1b[2J 入れ子", width)
	}
	f.Fuzz(func(t *testing.T, one, other string, extra uint8) {
		width := 10 + int(extra)
		for _, lines := range [][]string{Markdown(theme.Dark(), one, width, nil),
			Markdown(theme.Mono(), other, width, nil), Unified(theme.Mono(), one, other, width)} {
			for _, line := range lines {
				if text.Width(line) > width || strings.Contains(line, "\x1b[2J") {
					t.Fatalf("width %d: %q", width, line)
				}
			}
		}
	})
}
