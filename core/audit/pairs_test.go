package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memtend/core/memory"
)

const (
	rinse      = "Always rinse the kiln shelves with vinegar after a glaze firing."
	glazeRules = "- Sieve the glaze twice before dipping.\n- Wax every foot ring up to the shoulder.\n" +
		"- Label test tiles with an iron pencil.\n"
	otherFacts = "Clay arrives on pallets. Apprentices sweep the yard. Invoices are paid in euros. " +
		"The van needs diesel. Visitors sign the book by the gate."
)

func TestDuplicates(t *testing.T) {
	for name, test := range map[string]struct {
		entries folder
		want    string
	}{
		"two notes": {folder{}.note("a.md", rinse).note("b.md", rinse), "likely repeat: b.md repeats a.md"},
		"the shorter note is the repeat": {
			folder{}.note("a.md", rinse).note("b.md", otherFacts+" "+rinse), "likely repeat: a.md repeats b.md"},
		"reordered Chinese": {
			folder{}.note("a.md", "上釉之前必须过筛两遍，并贴好标签。").note("b.md", "上釉之前必须贴好标签，并过筛两遍。"),
			"likely repeat: b.md repeats a.md"},
		"Japanese": {
			folder{}.note("a.md", "釉薬は使う前に二回ふるいにかける。").note("b.md", "釉薬は使う前に二回ふるいにかける。"),
			"likely repeat: b.md repeats a.md"},
		"a note and several instructions": {
			folder{}.note("glaze.md", glazeRules).file("CLAUDE.md", glazeRules),
			"likely repeats-instructions: glaze.md repeats CLAUDE.md"},
		"a rule in the index": {
			folder{}.file("CLAUDE.md", "- "+rinse).file("MEMORY.md", "- "+rinse),
			"likely repeats-instructions: MEMORY.md repeats CLAUDE.md"},
		"a code block": {
			folder{}.note("a.md", "```\nmake glaze fire cool\n```").file("CLAUDE.md", "```\nmake glaze fire cool\n```"),
			"likely repeats-instructions: a.md repeats CLAUDE.md"},
		"only the opening rule of a longer note": {
			folder{}.note("a.md", rinse+" "+otherFacts+"\n\n"+glazeRules).file("CLAUDE.md", "- "+rinse),
			"possible repeats-instructions: a.md repeats CLAUDE.md"},
		"one bullet twice": {
			folder{}.file("CLAUDE.md", "- "+rinse+"\n- Pay in euros.\n- "+rinse),
			"likely repeats-itself: CLAUDE.md says twice: Always rinse the kiln shelves with vinegar…"},
		"two files of one name": {
			folder{}.file("top/CLAUDE.md", "- "+rinse).file("shop/CLAUDE.md", "- "+rinse),
			"likely repeat: shop/CLAUDE.md repeats top/CLAUDE.md"},
		"a second copy that links to the first": {
			folder{}.note("a.md", rinse+"\n"+glazeRules).note("b.md", rinse+"\n"+glazeRules+"\nSee [[a]]."),
			"possible repeat: b.md repeats a.md"},

		"a fact that two notes need": {
			folder{}.note("a.md", "Mugs sell well. "+rinse+" Bowls crack.").note("b.md", otherFacts+" "+rinse), ""},
		"a summary that links to its note": {
			folder{}.note("a.md", rinse).file("CLAUDE.md", "- "+rinse+" See `a.md`."), ""},
		"a shared credit line": {
			folder{}.note("a.md", "Mugs are blue. Settled with the landlord during the spring studio inspection.").
				note("b.md", "Rent is monthly. Settled with the landlord during the spring studio inspection."), ""},
		"rules for other paths": {folder{}.file("rules/a.md", glazeRules).file("rules/b.md", glazeRules), ""},
		"a step of two procedures": {
			folder{}.file("CLAUDE.md", "## Bisque\n1. Count the cones and sign the sheet.\n## Glaze\n"+
				"1. Count the cones and sign the sheet."), ""},
		"notes on two versions": {
			folder{}.note("a.md", "# Controller 1.19\n"+glazeRules).note("b.md", "# Controller 1.20\n"+glazeRules), ""},
		"a log of two days": {
			folder{}.note("a.md", "## 2026-01-05\n"+glazeRules).note("b.md", "## 2026-02-09\n"+glazeRules), ""},
		"an item under a ban": {
			folder{}.note("a.md", "Stack wet pots on the top shelf.").
				file("CLAUDE.md", "Never:\n- Stack wet pots on the top shelf"), ""},
		"a rule under two headings": {
			folder{}.file("CLAUDE.md", "## Welcome\n- "+rinse+"\n## Rules\n- "+rinse), ""},
		"names of tools that another file's sentences have": {
			folder{}.file("top/CLAUDE.md", "## Tools\n- Pug mill\n- Slab roller\n- Banding wheel").
				file("shop/CLAUDE.md",
					"- Unplug the pug mill during storms.\n- Oil the slab roller with linseed monthly.\n"+
						"- Lend the banding wheel to visiting students."), ""},
		"an index section that opens with its note": {
			folder{}.note("a.md", otherFacts+"\n\n"+glazeRules).listedAt(2).
				file("memory/MEMORY.md", "## Glazing\n\n"+glazeRules), ""},
		"an index section far from its note's line": {
			folder{}.note("a.md", otherFacts+"\n\n"+glazeRules).listedAt(9).
				file("memory/MEMORY.md", "## Glazing\n\n"+glazeRules), "likely repeat: MEMORY.md repeats a.md"},
		"an index line that leads to a guide": {
			folder{}.file("CLAUDE.md", "- "+rinse).file("MEMORY.md", "- [Kiln](../kiln.md) — "+rinse), ""},
		"a subagent's own copy": {folder{}.note("a.md", rinse).note("agent-memory:potter/a.md", rinse), ""},
		"two notes of one subagent": {
			folder{}.note("agent-memory:potter/a.md", rinse).note("agent-memory:potter/b.md", rinse),
			"likely repeat: b.md repeats a.md"},
		"session summaries":      {folder{}.note("sessions/a.md", rinse).note("sessions/b.md", rinse), ""},
		"a note's own summaries": {folder{}.note("a.md", rinse).described(rinse, rinse), ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := rows(Check(test.entries)); got != test.want {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestConflicts(t *testing.T) {
	const port80, port90 = "The API listens on port 8080.", "The API listens on port 9090."
	for name, test := range map[string]struct {
		entries folder
		want    string
	}{
		"two values": {
			folder{}.note("a.md", port80).note("b.md", port90),
			"likely two-values: The API listens on port 8080 or 9090?"},
		"a description that only names the subject": {
			folder{}.note("a.md", port80).described("api port", "").note("b.md", port90).described("api port", ""),
			"likely two-values: The API listens on port 8080 or 9090?"},
		"counts of two days in long notes": {
			folder{}.note("a.md", otherFacts+" 12 glaze tests pass; no cracks.").note("b.md",
				otherFacts+" 14 glaze tests pass; no cracks."),
			"likely repeat: b.md repeats a.md"},
		"a denial deep in a note about other things": {
			folder{}.note("a.md", otherFacts+"\n\n"+glazeRules+"- Never glaze the lids.").
				file("CLAUDE.md", "- Always glaze the lids."), ""},
		"the titles of a series": {
			folder{}.note("kiln-1-14.md", otherFacts).described("1.14 kiln firmware quirks", "").
				note("kiln-1-15.md", glazeRules).described("1.15 kiln firmware quirks", ""), ""},
		"an index line that is cut short": {
			folder{}.note("a.md", otherFacts).described("Key lessons on what does not work.", "Key lessons."), ""},
		"tickets": {
			folder{}.note("a.md", "Keep the blue kiln free for OPS-12.").note("b.md",
				"Keep the blue kiln free for OPS-13."), ""},
		"notes named for their days": {folder{}.note("visit-2026-03-02.md", port80).note("visit-2026-04-02.md", port90),
			""},
		"counts that share only the thing counted": {
			folder{}.note("a.md", "One shelf.").note("b.md", "Two shelves touching one wall crack like eggs."), ""},
		"two tools": {
			folder{}.file("CLAUDE.md", "- Use npm to install packages.").note("b.md", "Use pnpm to install packages."),
			"likely rival-tools: Use npm or pnpm to install packages?"},
		"always or never": {
			folder{}.note("a.md", "Never wax the lids.").note("b.md", "Always wax the lids."),
			"likely polarity: Always wax the lids, or not?"},
		"deep in two notes on one subject": {
			folder{}.note("a.md", otherFacts+" "+port80).note("b.md", otherFacts+" "+port90),
			"likely two-values: The API listens on port 8080 or 9090?"},
		"an index line and its note": {
			folder{}.note("a.md", port90).described(port90, port80),
			"likely index-disagrees: The API listens on port 9090 or 8080?"},
		"open and done": {
			folder{}.note("a.md", "The kiln rewiring is pending.").note("b.md", "The kiln rewiring is finished."),
			"possible open-or-done: Open or done? The kiln rewiring is pending"},

		"deep in notes on two subjects": {
			folder{}.note("a.md", otherFacts+" "+port80).note("b.md", glazeRules+"\n"+rinse+" "+port90), ""},
		"notes on two environments": {
			folder{}.note("a.md", port80).described("Staging", "").note("b.md", port90).described("Production", ""),
			""},
		"headings that limit": {
			folder{}.file("CLAUDE.md", "## In the shed\n- Always wax the lids.\n## At fairs\n- Never wax the lids."),
			""},
		"one label under two headings": {
			folder{}.file("CLAUDE.md", "## Wheel\n- Current firmware: 2.4\n## Kiln\n- Current firmware: 3.1"), ""},
		"a contrast within a note": {folder{}.note("a.md", "Always wax the lids.\n\nNever wax the lids."), ""},
		"what once was, in the story of why": {
			folder{}.note("a.md", "Fire slowly.\n\n**Why:** "+port80).note("b.md", port90), ""},
		"an index line with a number of something else": {
			folder{}.note("a.md", "Glaze book v2 is ready.").described("", "Glaze book: recipes (tenmoku-v1)"), ""},
		"an index line that words a denial otherwise": {
			folder{}.note("a.md", "The controller rejects decimal ramps; use whole degrees.").
				described("", "Decimal ramps break the controller; use whole degrees"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := rows(Check(test.entries)); got != test.want {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestSidesSayWhatCanGo(t *testing.T) {
	for name, test := range map[string]struct {
		entries folder
		want    string
	}{
		"a whole note": {
			folder{}.note("a.md", glazeRules).file("CLAUDE.md", "- Pay in euros.\n"+glazeRules),
			"a.md:1 whole, a.md:2 whole, a.md:3 whole | CLAUDE.md:2 whole, CLAUDE.md:3 whole, CLAUDE.md:4 whole"},
		"a section": {
			folder{}.note("a.md", otherFacts+"\n## Glaze\n"+glazeRules).note("b.md", glazeRules),
			"a.md:3 section 2, a.md:4 section 2, a.md:5 section 2 | b.md:1 whole, b.md:2 whole, b.md:3 whole"},
		"not a section with another inside": {
			folder{}.note("a.md", "## Glaze\n"+glazeRules+"### Yard\n"+otherFacts).note("b.md", glazeRules),
			"a.md:2, a.md:3, a.md:4 | b.md:1 whole, b.md:2 whole, b.md:3 whole"},
		"one sentence of a note that says more": {
			folder{}.note("a.md", "Never wax the lids. Clay arrives on pallets.").note("b.md", "Always wax the lids."),
			"a.md:1 | b.md:1 whole"},
		"three alike, oldest first": {
			folder{}.record(rinse).note("a.md", rinse).record(rinse),
			"log.jsonl:1 whole | a.md:1 whole | log.jsonl:3 whole"},
	} {
		t.Run(name, func(t *testing.T) {
			findings := Pairs(test.entries)
			if len(findings) != 1 {
				t.Fatalf("findings: %q", rows(findings))
			}
			if got := extents(findings[0]); got != test.want {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestOrderOfEntriesDoesNotMatter(t *testing.T) {
	entries := folder{}.note("a.md", glazeRules).file("CLAUDE.md", glazeRules+"- "+rinse).note("b.md", rinse)
	want := Check(entries)
	slices.Reverse(entries)
	if got := Check(entries); len(want) != 2 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestRetiredEntriesAreLeftOut(t *testing.T) {
	entries := folder{}.note("a.md", rinse).note("b.md", rinse)
	entries[0].Status = memory.Superseded
	if findings := Check(entries); len(findings) > 0 {
		t.Errorf("findings: %q", rows(findings))
	}
}

func TestAgainstReportsOnlyTheGivenEntry(t *testing.T) {
	entries := folder{}.note("a.md", rinse).note("b.md", rinse).note("c.md", glazeRules).note("d.md", glazeRules)
	if got := rows(Against(entries[3], entries)); got != "likely repeat: d.md repeats c.md" {
		t.Errorf("findings: %q", got)
	}
}

func TestDismissalsOfSingleSentencesHold(t *testing.T) {
	entries := folder{}.note("a.md", glazeRules).file("CLAUDE.md", glazeRules)
	finding := Pairs(entries)[0]
	dismissed := map[string]bool{}
	isDismissed := func(id string) bool { return dismissed[id] }
	if finding.Dismissed(isDismissed) {
		t.Fatal("dismissed from the start")
	}
	for _, passage := range entries[1:] {
		sentence := memory.Normalize(strings.TrimPrefix(passage.Text, "- "))
		dismissed[memory.Hash(entries[0].ID+sentence, passage.ID+sentence, "duplicate")] = true
	}
	if !finding.Dismissed(isDismissed) {
		t.Error("the finding is back")
	}
}

func TestFloodsDoNotDrownTheFindings(t *testing.T) {
	const count = 1000
	for name, test := range map[string]struct {
		text     func(n int) string
		findings int
		first    string
	}{
		"the same": {
			func(int) string { return glazeRules }, 1,
			`likely repeat: "Sieve the glaze twice before dipping", 1000 times`},
		"the same short sentences": {
			func(int) string { return "Sieve the glaze. Wax every foot. Label the tiles." }, 1, "likely repeat"},
		"value after value": {
			func(n int) string { return fmt.Sprintf("The kiln controller listens on port %d.", 3000+n) },
			1, "possible two-values: The kiln controller listens on port"},
		"a form that each fills in": {
			func(n int) string { return glazeRules + fmt.Sprintf("- Buy cobalt%[1]d, copper%[1]d and tin%[1]d.", n) },
			0, ""},
		"each with a twin": {
			func(n int) string { return fmt.Sprintf("Mix cobalt%[1]d, copper%[1]d and tin%[1]d.", n/2) },
			mostPairs, "likely repeat"},
	} {
		t.Run(name, func(t *testing.T) {
			var entries folder
			for n := range count {
				entries = entries.note(fmt.Sprintf("n%d.md", n), test.text(n))
			}
			findings := Pairs(entries)
			if len(findings) != test.findings || !strings.HasPrefix(rows(findings), test.first) {
				t.Errorf("%d findings, the first %q", len(findings), rows(findings[:min(1, len(findings))]))
			}
		})
	}
}

func TestSentencesThatManyRecordsHaveGiveFewFindings(t *testing.T) {
	var entries folder
	for n := range 100 {
		entries = entries.record(glazeRules + fmt.Sprintf("- Buy cobalt%[1]d, copper%[1]d and tin%[1]d.", n))
	}
	if findings := Pairs(entries); len(findings) != mostPerSentence {
		t.Errorf("%d findings", len(findings))
	}
}

func TestHeadlinesHoldNoSecret(t *testing.T) {
	const key = "ghp_" + "aB3dE5fG7hI9jK1lM3nO5pQ7rS9tU1vW3xY5"
	entries := folder{}.record("Deploy with "+key+" on port 8080.").record("Deploy with "+key+" on port 9090.").
		note("a.md", "<private>\n- Always wax the lids.\n</private>").note("b.md", "Never wax the lids.")
	got := rows(Check(entries))
	if !strings.Contains(got, "8080 or 9090") || strings.Contains(got, key[:12]) || strings.Contains(got, "lids") {
		t.Errorf("findings: %q", got)
	}
}

func BenchmarkFlood(b *testing.B) {
	var entries folder
	for n := range 5000 {
		entries = entries.note(fmt.Sprintf("n%d.md", n), glazeRules+fmt.Sprintf("- Shelf%d is full.", n))
	}
	for b.Loop() {
		Pairs(entries)
	}
}
