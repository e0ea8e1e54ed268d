package bundle

import (
	"strings"
	"testing"

	"memtend/core/memory"
)

func TestBesideAStrongMatchOnlyCloseOnesOnTheSubjectGoIn(t *testing.T) {
	b := newBench()
	b.add("best", 0.5, 1, "Best.")
	b.add("aside", 0.49, 1, "Aside. "+filler(900))
	b.add("near", 0.46, 1, "Near. "+filler(900))
	b.add("behind", 0.38, 1, "Behind. "+filler(900))
	b.add("fact", 0.36, 1, "Staging deploys need a tag.")
	b.add("echo", 0.35, 1, "Deploys are slow.")
	b.overlaps = map[string]Overlap{
		"aside": {All: []string{"deploy", "staging"}}, "echo": {Heading: []string{"deploy"}, All: []string{"deploy"}},
	}
	b.TopK = 9
	const reason = "less to the point than the best match"
	b.expect(t, "best near fact", map[string]string{"aside": reason, "behind": reason, "echo": reason})

	b.overlaps["aside"] = Overlap{} // found by meaning alone
	b.expect(t, "best aside near fact", nil)
	b.ByMeaning = true // which takes a higher score to be sure
	b.expect(t, "best aside near behind fact echo", nil)
}

func TestBesideAWeakMatchOthersGetALineUnlessTheyMatchByChance(t *testing.T) {
	b := newBench()
	b.TopK = 4
	for id, relevance := range map[string]float64{
		"best": 0.3, "tied": 0.295, "chance": 0.24, "behind": 0.22, "last": 0.21,
	} {
		b.add(id, relevance, 1, id+" "+filler(900))
	}
	b.overlaps = map[string]Overlap{"chance": {All: []string{"deploy"}}}
	if got := forms(b.build()); got != "best:whole tied:whole behind:line" {
		t.Error(got)
	}
}

func TestRulesAndNotesThatNameTheTaskGetALineBesideAStrongMatch(t *testing.T) {
	b := newBench()
	b.TopK = 9
	b.add("best", 0.6, 1, "Best.")
	b.add("named", 0.45, 1, "Named. "+filler(900))
	b.add("note", 0.44, 1, "Note. "+filler(900))
	b.add("far", 0.36, 1, "Far. "+filler(900))
	b.add("rule", 0.32, 1, "Rule. "+filler(900)).Kind = "feedback"
	b.add("aside", 0.33, 1, "Aside. "+filler(900)).Kind = "feedback"
	both := []string{"deploy", "staging"}
	b.overlaps = map[string]Overlap{"named": {both, both}, "far": {both, both}, "aside": {All: both}}
	if got := forms(b.build()); got != "best:whole named:line rule:line" {
		t.Error(got)
	}
}

func TestTheBestMatchIsShortenedOnlyWhenItIsInDoubtOrVeryLong(t *testing.T) {
	for name, c := range map[string]struct {
		best, second float64
		length       int
		inPassing    bool
		want         Form
	}{
		"weak and clear":                {0.3, 0.22, 5000, false, Whole},
		"weak and clear, in passing":    {0.3, 0.22, 900, true, Whole},
		"weak and tied, but short":      {0.3, 0.29, 900, false, Whole},
		"weak and tied":                 {0.3, 0.29, 5000, false, Sections},
		"weak and tied, and in passing": {0.3, 0.29, 900, true, Line},
		"strong and tied":               {0.5, 0.49, 7000, false, Whole},
		"strong, and of many subjects":  {0.5, 0.3, 10000, false, Sections},
	} {
		b := newBench()
		b.add("best", c.best, 1, "## Other\n\n"+filler(c.length)+"\n\n## The needle\n\nThread it.")
		b.add("second", c.second, 1, "Second.")
		if c.inPassing {
			b.overlaps = map[string]Overlap{"best": {All: []string{"needle"}}}
		}
		if got := b.build().Included[0].Form; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestALineThatClaudeHasReadYieldsToACloseNote(t *testing.T) {
	b := newBench()
	b.TopK = 1
	b.add("line", 0.5, 1, "Deploys need a tag.").Preloaded = true
	b.add("note", 0.46, 1, "How to tag a deploy.")
	b.expect(t, "note", nil)
}

func TestALongNoteGivesASectionOnlyWhenThatIsWhatMatched(t *testing.T) {
	long := "## Other\n\n" + filler(13000) + "\n\n"
	for name, c := range map[string]struct {
		relevance float64
		second    bool
		text      string
		want      Form
	}{
		"a weak best match":      {0.3, false, "## The needle\n\nThread it.", Sections},
		"a weak one, in passing": {0.3, false, "## Sewing\n\nThread the needle.", Line},
		"one of many steps": {0.3, false,
			"## Plan\n\nDo this:\n\n1. " + filler(7000) + "\n2. Thread the needle.", Line},
		"a weak one that is spread":    {0.3, false, "## A\n\nA needle.\n\n## B\n\nA needle.", Line},
		"a strong one that is spread":  {0.5, false, "## A\n\nA needle.\n\n## B\n\nA needle.", Sections},
		"a second match, by a heading": {0.5, true, "## The needle\n\nThread it.", Sections},
		"a second match, in passing":   {0.5, true, "## Sewing\n\nThread the needle.", Line},
	} {
		b := newBench()
		b.add("long", c.relevance, 1, long+c.text+"\n\n---\n\n## End\n\nNo more.")
		if c.second {
			b.add("best", c.relevance+0.01, 1, "Best.")
		}
		made := b.build()
		if got := made.Included[len(made.Included)-1]; got.Form != c.want || strings.Contains(got.Text, "---\n(") {
			t.Errorf("%s:\n%s", name, made.Text)
		}
	}
}

func TestAChapterIsDividedUnlessItsOwnHeadingNamesTheTask(t *testing.T) {
	for heading, wantAll := range map[string]bool{"Gaps": false, "The needle": true} {
		b := newBench()
		b.add("long", 0.5, 1, "## Other\n\n"+filler(13000)+"\n\n## "+heading+
			"\n\n### One\n\nThread the needle.\n\n### Two\n\nUnrelated. "+filler(2000))
		text := b.build().Text
		if mustHave(t, text, "## "+heading, "Thread the needle."); strings.Contains(text, "Unrelated.") != wantAll {
			t.Errorf("under %q:\n%s", heading, text)
		}
	}
}

func TestALineEndsAtASentenceOrAWord(t *testing.T) {
	sentence := strings.Repeat("word ", 30) + "ends."
	for text, want := range map[string]string{
		sentence + " " + sentence:     sentence + " …",
		strings.Repeat("longer ", 40): strings.Repeat("longer ", 34) + "…",
		strings.Repeat("长", 300):      strings.Repeat("长", longestGist) + "…",
	} {
		if got := clip(text); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestBulletsOfOneSectionShareTheirHeading(t *testing.T) {
	b := newBench()
	for n, bullet := range [][2]string{
		{"Ports", "- The API is on 80."}, {"Ports", "- Mail is on 25."}, {"Hosts", "- One."},
	} {
		e := b.add(bullet[1], 0.6-float64(n)/100, 1, bullet[1])
		e.Shape, e.Section, e.Title = memory.Passage, bullet[0], bullet[1][2:]
	}
	mustHave(t, b.build().Text, "] Ports\n- The API is on 80.\n- Mail is on 25.\n\n[project · 1 day old] Hosts\n- One.")
}
