package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCutLeavesSoundMarkdown(t *testing.T) {
	for name, c := range map[string]struct{ text, quote, want string }{
		"an item with its children": {"- a\n- b\n  - c\n\n  more\n- d\n", "- b", "- a\n- d\n"},
		"a wrapped item":            {"- a, e.g.\n  `b`, c\n- d\n", "`b`", "- d\n"},
		"numbers close":             {"1. a\n2. b\n  - c\n3. d\n4. e\n", "b", "1. a\n2. d\n3. e\n"},
		"the first number stays":    {"3) a\n4) b\n", "a", "3) b\n"},
		"Chinese numbers":           {"1、先测试\n2、再提交\n3、后发布\n", "先测试", "1、再提交\n2、后发布\n"},
		"numbers with zeros":        {"08. a\n09. b\n10. c\n", "a", "08. b\n09. c\n"},
		"a list of ones":            {"1. a\n1. b\n1. c\n", "a", "1. b\n1. c\n"},
		"the next list is another":  {"1. a\n2. b\n\nNow:\n1. c\n2. d\n", "a", "1. b\n\nNow:\n1. c\n2. d\n"},
		"a step with its code":      {"1. Run\n```\nmake\n```\n2. Wait\n", "Run", "1. Wait\n"},
		"an emptied label":          {"One.\n\n**Steps:**\n- x\n\nTwo.\n", "x", "One.\n\nTwo.\n"},
		"a label below an item":     {"- a\n**Later**\n- b\n", "- a", "**Later**\n- b\n"},
		"a label below a sentence":  {"One.\nNever:\n- x\n", "x", "One.\n"},
		"an emptied item label":     {"- Never:\n  - x\n- b\n", "x", "- b\n"},
		"a lead-in takes its list":  {"Wash after:\n- coins\n- bins\n\nEnd.\n", "Wash", "End.\n"},
		"emptied headings":          {"# T\n\n## A\n\n### B\n\nx\n\n---\n\n## C\n\ny\n", "x", "# T\n\n## C\n\ny\n"},
		"under a twin heading":      {"## A\n- a\n\n## A\n- x\n- b\n", "x", "## A\n- a\n\n## A\n- b\n"},
		"an emptied twin heading":   {"## A\n- a\n\n## A\n- x\n", "x", "## A\n- a\n"},
		"the title stays":           {"# T\n\n- x\n", "x", "# T\n"},
		"an underlined section":     {"A\n---\n\nx\n\nB\n---\n\ny\n", "x", "B\n---\n\ny\n"},
		"a rule below a sentence":   {"It is so.\n---\n\nx\n", "x", "It is so.\n---\n"},
		"a row": {"| a | b |\n|---|---|\n| x | 1 |\n| y | 2 |\n", "x",
			"| a | b |\n|---|---|\n| y | 2 |\n"},
		"the last row":            {"One.\n\nPorts:\n\n| a |\n|---|\n| x |\n\nTwo.\n", "x", "One.\n\nTwo.\n"},
		"code between paragraphs": {"One.\n```\n# x\n\n- y\n```\nTwo.\n", "x", "One.\n\nTwo.\n"},
		"a labelled line":         {"Rule.\n**Why:** x\n**How:** z\n", "x", "Rule.\n\n**How:** z\n"},
		"front matter stays":      {"---\nname: x\n---\n\nx one\n\ntwo", "x one", "---\nname: x\n---\n\ntwo"},
		"no last line end":        {"one\n\nx", "x", "one"},
		"a private span is whole": {"- k\n\n<private>\n- x\n\n## H\n</private>\n\n- m\n", "x", "- k\n\n- m\n"},
	} {
		t.Run(name, func(t *testing.T) {
			d := Parse(c.text)
			cutting := d.Cut(d.Find(c.quote, 1))
			if cutting.Rest != c.want {
				t.Errorf("left %q, want %q", cutting.Rest, c.want)
			}
			back := PutBack(cutting.Rest, cutting.Cuts[0])
			if back != c.text {
				t.Errorf("put back as %q", back)
			}
			if again := PutBack(back, cutting.Cuts[0]); again != back {
				t.Errorf("put back twice as %q", again)
			}
		})
	}
}

func TestALeadInThatSaysMoreStaysAndIsReported(t *testing.T) {
	d := Parse("Dough spoils fast. Wash after:\n- coins\n")
	cutting := d.Cut(d.At(2))
	if cutting.Rest != "Dough spoils fast. Wash after:\n" || cutting.Stranded != "Dough spoils fast. Wash after:" {
		t.Errorf("got %+v", cutting)
	}
}

func TestPutBackAfterOtherChanges(t *testing.T) {
	const twice = "## Staging\n\n- Ask first.\n\n## Live\n\n- Port 1.\n- Ask first.\n"
	for name, c := range map[string]struct {
		text      string
		line      int
		now, want string
	}{
		"a twin under another heading": {twice, 8, "## Staging\n\n- Ask first.\n\n## Live\n\n- Port 1.\n", twice},
		"its heading has gone": {twice, 8, "## Staging\n\n- a\n",
			"## Staging\n\n- a\n\n## Live\n\n- Ask first.\n"},
		"its heading is reworded": {twice, 8, "## Prod\n\n- Port 1.\n- b\n",
			"## Prod\n\n- Port 1.\n- Ask first.\n- b\n"},
		"its heading is back": {"## A\n\n- x\n", 3, "## A\n\n- y\n\n## B\n", "## A\n\n- y\n- x\n\n## B\n"},
		"its neighbour has gone": {"## A\n\n- a\n- x\n- b\n## B\n- c\n", 4, "## A\n\n- b\n## B\n- c\n",
			"## A\n\n- b\n- x\n\n## B\n- c\n"},
		"its list is shorter": {"1. a\n2. b\n3. x\n4. c\n", 3, "1. b\n2. c\n", "1. b\n2. x\n3. c\n"},
		"its table has gone":  {"| h |\n|---|\n| a |\n| x |\n", 4, "One.\n", "One.\n\n| h |\n|---|\n| x |\n"},
		"the file is empty":   {"- a\n- x\n", 2, "", "- x\n"},
	} {
		d := Parse(c.text)
		if got := PutBack(c.now, d.Cut(d.At(c.line)).Cuts[0]); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// writer makes a note in which each line has a serial number, and keeps its own account of the note's structure.
type writer struct {
	*rapid.T
	lines  []string
	under  map[string]string // the line that a line makes no sense without
	labels map[string]bool   // lines that make no sense with nothing under them
}

func (w *writer) line(format, under string) string {
	words := rapid.SampledFrom([]string{"use `pnpm`", "先跑测试", "see [a](a.md)", "port 80, e.g. here"}).Draw(w.T, "words")
	line := fmt.Sprintf(format, fmt.Sprintf("%s n%d", words, len(w.lines)))
	w.lines, w.under[unnumbered(line)] = append(w.lines, line), under
	return unnumbered(line)
}

func (w *writer) label(format, under string) string {
	line := w.line(format, under)
	w.labels[line] = true
	return line
}

func (w *writer) count(most int) int { return rapid.IntRange(1, most).Draw(w.T, "count") }

func (w *writer) list(indent, under string) {
	mark := rapid.SampledFrom([]string{"- ", "* ", "• ", "N. ", "N、"}).Draw(w.T, "mark")
	for n := range w.count(3) {
		item := w.line(indent+strings.Replace(mark, "N", fmt.Sprint(n+1), 1)+"%s", under)
		switch w.count(6) {
		case 1:
			w.line(indent+"   %s", item)
		case 2:
			if indent == "" {
				w.list("   ", item)
			}
		}
	}
}

func (w *writer) blocks(under string) {
	for range w.count(3) {
		switch w.count(4) {
		case 1:
			w.line("%s.", w.line("%s,", under))
		case 2:
			w.list("", w.label(rapid.SampledFrom([]string{"%s:", "**%s**", "**%s：**"}).Draw(w.T, "label"), under))
		case 3:
			w.line("%s.", under)
			w.lines = append(w.lines, "")
			fence := w.line("~~~ %s", under)
			w.line("# %s", fence)
			w.line("- %s", fence)
			w.lines = append(w.lines, "~~~")
		case 4:
			header := w.label("| %s | b |", under)
			w.lines = append(w.lines, "|---|---|")
			for range w.count(3) {
				w.line("| %s | 1 |", header)
			}
		}
		w.lines = append(w.lines, "")
	}
}

func (w *writer) sections(marks, under string) {
	for range w.count(3) - 1 {
		heading := w.label(marks+" %s", under)
		if w.count(2) == 1 {
			w.lines = append(w.lines, "")
		}
		w.blocks(heading)
		if marks == "##" {
			w.sections("###", heading)
		}
	}
}

func TestCutsOfGeneratedNotes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t, under: map[string]string{}, labels: map[string]bool{}}
		w.blocks("")
		w.sections("##", "")
		d := Parse(strings.Join(w.lines, "\n"))
		chosen := rapid.SliceOfN(rapid.SampledFrom(slices.Collect(d.All())), 1, 4).Draw(t, "blocks")
		cutting := d.Cut(chosen...)

		rest, stays, leads := strings.Split(cutting.Rest, "\n"), map[string]bool{}, map[string]bool{}
		next := map[string]int{}
		for _, line := range rest {
			key := unnumbered(line)
			stays[key], leads[w.under[key]] = true, true
			if numberOf(line) >= 0 {
				next[w.under[key]]++
				if numberOf(line) != next[w.under[key]] {
					t.Fatalf("%q is misnumbered in\n%s", line, cutting.Rest)
				}
			}
		}
		var want []string
		for i, line := range w.lines {
			key := unnumbered(line)
			under, counted := w.under[key]
			asked := slices.ContainsFunc(chosen, func(b *Block) bool { return b.Line <= i+1 && i+1 <= b.Last })
			if counted && !asked && (!w.labels[key] || leads[key]) {
				want = append(want, key)
			}
			if stays[key] && under != "" && !stays[under] {
				t.Fatalf("%q stays without %q", line, under)
			}
		}
		var got []string
		for _, line := range rest {
			if _, counted := w.under[unnumbered(line)]; counted {
				got = append(got, unnumbered(line))
			}
		}
		if !slices.Equal(got, want) || strings.Contains(cutting.Rest, "\n\n\n") {
			t.Fatalf("from\n%s\nleft\n%s\nwant the lines %q", d.Text, cutting.Rest, want)
		}
		back := cutting.Rest
		for _, cut := range slices.Backward(cutting.Cuts) {
			back = PutBack(back, cut)
		}
		if back != d.Text {
			t.Fatalf("put back as\n%s\nwant\n%s", back, d.Text)
		}
	})
}

func TestARangeOfNeighboursIsOneCut(t *testing.T) {
	const text = "# Log\n\n## A\n\na\n\n## B\n\nb\n\n## C\n\nc\n\n## D\n\nd\n\n## E\n\ne\n"
	d := Parse(text)
	sections := d.Title().Children
	cutting := d.Cut(sections[0], sections[1], sections[2], sections[4])
	if len(cutting.Cuts) != 2 || cutting.Rest != "# Log\n\n## D\n\nd\n" {
		t.Fatalf("%d cuts leave %q", len(cutting.Cuts), cutting.Rest)
	}
	if got := PutBack(PutBack(cutting.Rest, cutting.Cuts[1]), cutting.Cuts[0]); got != text {
		t.Errorf("put back: %q", got)
	}
}
