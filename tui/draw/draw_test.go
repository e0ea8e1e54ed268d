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

func TestWordDiffMarksByWordAndByCharacter(t *testing.T) {
	for _, c := range [][4]string{
		{"Install with npm.", "Install with pnpm.", "Install with [-npm-].", "Install with {+pnpm+}."},
		{"日志保留七天", "日志保留三十天", "日志保留[-七-]天", "日志保留{+三十+}天"},
		{"Unlike pnpm, npm is what CI runs", "Prefer yarn", "Unlike pnpm, npm is what CI runs", "Prefer yarn"},
	} {
		if left, right := wordDiff(theme.Mono(), c[0], c[1]); left.String() != c[2] || right.String() != c[3] {
			t.Errorf("got %q and %q", left, right)
		}
	}
}

func TestAnExcerptMarksItsQuoteInRenderedContext(t *testing.T) {
	long := strings.Repeat("Filler.\n\n", 200) + "```\n" + strings.Repeat("a\n\n", 400) + "**b**\n```\n"
	for _, c := range []struct {
		source, quote string
		context       int
		want          string
	}{
		{note, "Run `make ship`", 0, "▌Run make ship, see the guide (docs/ship.md)."},
		{note, "push", 1, "    • <tag> *first*\n▌2. push"},
		{note, "| staging | 8443 |", 2, " env      端口\n ─────────────\n▌staging  8443\n <!-- hidden -->"},
		{note, "<!-- hidden -->", 1, "▌<!-- hidden -->"},
		{long, "**b**", 2, "   a\n▌  **b**"}, // still code, however far above its fence opens
	} {
		at := strings.Index(c.source, c.quote)
		quotes := []Quote{{Range: text.Range{Start: at, End: at + len(c.quote)}}}
		if got := plain(NewExcerpt(theme.Dark(), c.source, quotes, Alone, 50).Around(c.context)); got != c.want {
			t.Errorf("%s: got\n%s", c.quote, got)
		}
	}
}

func TestAnExcerptMarksTheDecidingWordWhereItStandsWhole(t *testing.T) {
	colours, source := theme.Dark(), "Unlike pnpm, **npm** is what CI runs"
	quotes := []Quote{{Range: text.Range{End: len(source)}, Deciding: []string{"npm"}, Against: "Prefer yarn"}}
	got := NewExcerpt(colours, source, quotes, Older, 50).Around(0)[0]
	lit := text.In(text.Over(colours.Deciding, colours.Removed), "npm").Render()
	if !strings.Contains(got, "Unlike pnpm, "+lit+" is") {
		t.Errorf("got %q", got)
	}
}

func TestChangesCountsTheLinesThatItLeavesOut(t *testing.T) {
	got := plain(Changes(theme.Mono(), "same\none two three\n2\n3\nsame\n4\n", "same\nsame\n", 10, 2))
	if want := "- one two\n  three\n- 2\n… ±2"; got != want {
		t.Errorf("got\n%s", got)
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
