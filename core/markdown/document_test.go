package markdown

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestListsAndHeadingsAsPeopleWriteThem(t *testing.T) {
	keys := func(text string) (keys []string) {
		for _, passage := range Passages(text, nil) {
			keys = append(keys, passage.Section+" "+passage.Key)
		}
		return keys
	}
	want := keys("# Style\n\n- Run the linter.\n- 先写测试。\n")
	for _, heading := range []string{"# Style", "#\tStyle", "# Style #", "#\u3000Style", "Style\n=====", "Style\n---"} {
		for _, mark := range []string{
			"* ", "-\t", "-\u3000", "\t- ", "– ", "－ ", "• ", "•", "· ", "1. ", "2) ", "1、", "3）", "4．", "（5）", "⑥",
		} {
			text := heading + "\n" + mark + "Run the linter.\n" + mark + "先写测试。\n"
			if got := keys(text); len(got) != 2 || !slices.Equal(got, want) {
				t.Errorf("%q gives %q, want %q", text, got, want)
			}
		}
	}
}

func TestNewWordsStayAnItem(t *testing.T) {
	for item, want := range map[string]string{"  * Old": "  * New", "1、旧": "1、New", "1.旧": "1. New"} {
		if got := WithMarkOf(item, "New"); got != want {
			t.Errorf("after %q: %q", item, got)
		}
	}
}

func TestPassages(t *testing.T) {
	for text, want := range map[string][]string{
		"- a\n  - b\n\nOne.\n\nTwo.\n---\nThree.": {"- a\n  - b", "One.\n\nTwo.", "Three."},
		"1.先写\n2.再跑\n-发布\n*注意*\n1.5 倍\n（见上）":      {"1.先写", "2.再跑", "-发布\n*注意*\n1.5 倍\n（见上）"},
		"- a\n\t- b\n- c":                                  {"- a\n\t- b", "- c"},
		"Never:\n- a\n<!-- b\n- c -->\n- d":                {"- a", "- d"},
		"- ```sh\n  - x\n  ```\n- b":                       {"- ```sh\n  - x\n  ```", "- b"},
		"- a\n  ```\n- x\n  ```\n- b":                      {"- a\n  ```\n- x\n  ```", "- b"},
		"<private>\n- a\n\n# H\n- b\n</private>\n\n- c":    {"<private>\n- a\n\n# H\n- b\n</private>", "- c"},
		"- a <private>b\n- c</private> <private>d\n- e":    {"- a <private>b\n- c</private> <private>d\n- e"},
		"# H <private>\n- a\n</private>\n\n# I\n\n- c\n-5": {"# H <private>\n- a\n</private>", "- c\n-5"},
	} {
		var got []string
		for _, passage := range Passages(text, nil) {
			got = append(got, passage.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

const ports = "# Ops\n\n## Staging\n\n1. Ask.\n\n### Ports\n\nOpen:\n| name | port |\n|---|---|\n| db | 1 |\n" +
	"| web | 2 |\n\n" +
	"## Live\n\n- Ask.\n  - Twice.\n\n### Ports\n\nNone.\n"

func TestFinding(t *testing.T) {
	d := Parse(ports)
	if far, near := d.Find("Ask.", 1), d.Find("Ask.", 15); far.Line != 5 || d.Of(near) != "- Ask.\n  - Twice." {
		t.Errorf("found %+v and %+v", far, near)
	}
	if d.Find("Absent", 1) != nil || d.At(2) != nil || d.At(99) != nil || d.At(12).Kind != Row {
		t.Error("a block is found where there is none, or a row is not")
	}
	if section, err := d.Section("## live > `Ports`"); err != nil || d.Of(section) != "### Ports\n\nNone." {
		t.Errorf("got %+v, %v", section, err)
	}
	for heading, want := range map[string]string{"Ports": `"Ops › Live › Ports" on line 20`, "orts": `"Staging"`} {
		if _, err := d.Section(heading); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Section(%q) fails with %v", heading, err)
		}
	}
}

func TestMoving(t *testing.T) {
	d := Parse(ports)
	staging, _ := d.Section("Staging")
	for _, c := range []struct{ got, want string }{
		{d.Excerpt(d.At(18), d.At(13), d.At(12)),
			"Open:\n\n| name | port |\n|---|---|\n| db | 1 |\n| web | 2 |\n\n- Twice."},
		{d.Add(staging, "1. Wait."), strings.Replace(ports, "1. Ask.\n", "1. Ask.\n2. Wait.\n", 1)},
		{d.Add(staging, "Wait."), strings.Replace(ports, "1. Ask.\n", "1. Ask.\n\nWait.\n", 1)},
		{d.Add(nil, "## Next\n"), ports + "\n## Next\n"},
		{Parse("").Add(nil, "- a"), "- a\n"},
		{Parse("---\nname: a\n---\n# T\n- b").AddFirst("- a"), "---\nname: a\n---\n# T\n\n- a\n- b"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestAnyTextHasBlocksInOrderThatCanBeCut(t *testing.T) {
	marks := []string{
		"\n", "\n", "\n", "\n\n", "x", "y:", "  ", "\t", "\u3000", "- ", "1. ", "2、", "# ", "## ", "> ", "---",
		"===", "```", "|", "|-|", "**", "<!--", "-->", "<private>", "</private>", "\r", "---\na: b\n",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(marks), 10, 40).Draw(t, "marks"), "")
		d, line := Parse(text), 0
		for block := range d.All() {
			if block.Line <= line || block.Last < block.Line || block.Parent != nil && block.Last > block.Parent.Last {
				t.Fatalf("%+v is out of order in %q", block, text)
			}
			line = block.Line
			cutting := d.Cut(block)
			PutBack(cutting.Rest, cutting.Cuts[0])
			Parse(cutting.Rest).Add(nil, d.Excerpt(block))
		}
		for _, passage := range d.Passages(nil) {
			if d.Locate(passage.Text, passage.Line) != passage.Line {
				t.Fatalf("%+v is not where it says", passage)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat(ports, 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Parse(text)
	}
}
