package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"memtend/search/words"
)

func TestATaskIsPlainText(t *testing.T) {
	ix := indexOf(t, bodies(notes...))
	want := rank(t, ix, "force push kind release")
	if got := rank(t, ix, `-force "push kind:release`); !slices.Equal(got, want) || got[6] == 0 || got[4] == 0 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestChatterMatchesNothing(t *testing.T) {
	ix := indexOf(t, bodies("Thanks go in the changelog, that is all. Continue on error.", "好的提交说明要写原因，然后继续"))
	for _, chatter := range []string{"ok, thanks, that is all", "please continue", "好的，继续吧", "謝謝，接著繼續吧", ""} {
		if got := best(rank(t, ix, chatter)); got != nil {
			t.Errorf("%q matched %v", chatter, got)
		}
	}
}

// A listed word that is not folded would never meet a token.
func TestWordListsAreFolded(t *testing.T) {
	for _, name := range []string{"grammar", "questions", "chatter", "common", "forms", "synonyms"} {
		for word := range wordSet(name) {
			if folded := words.Fold(word); folded != word {
				t.Errorf("%s.txt has %s; write it as %s", name, word, folded)
			}
		}
	}
}

func TestATaskMeetsOtherFormsOfItsWords(t *testing.T) {
	ix := indexOf(t,
		bodies("She wrote the parser.", "Dependencies are vendored.", "部署只在周二", "Stability matters.", "Nothing else."))
	for task, want := range map[string]int{
		"who writes it": 0, "update deps": 1, "deploy it": 2, "parsers": 0, "stabilize": 3,
	} {
		if got := best(rank(t, ix, task)); !slices.Equal(got, []int{want}) {
			t.Errorf("%q matched %v, want %d", task, got, want)
		}
	}
}

// bluge's own idf weighs a word in half of all notes almost like a unique one.
func TestARareWordOutweighsTwoCommonOnes(t *testing.T) {
	documents := bodies("zeppelin note here")
	for i := range 100 {
		documents = append(documents, bodies(fmt.Sprint("server client n", i), fmt.Sprint("other note n", i))...)
	}
	if got := best(rank(t, indexOf(t, documents), "server client zeppelin")); got[0] != 0 {
		t.Errorf("best is %d", got[0])
	}
}

func TestAVersionMeetsItselfAndThenItsSeries(t *testing.T) {
	ix := indexOf(t, bodies("Driver 4.2.1 hangs.", "Driver v2.4.1 hangs.", "Driver 2.4.7 hangs.", "Steps 2. 4. 1"))
	for _, task := range []string{"2.4.1", "move to v2.4.1.", "升到2.4.1吧"} {
		if got := best(rank(t, ix, task)); !slices.Equal(got, []int{1, 2}) {
			t.Errorf("%q ranked %v", task, got)
		}
	}
}

func TestAWordInAHeadingOutweighsItsRepetition(t *testing.T) {
	ix := indexOf(t, []Document{
		{Heading: "load tests", Body: strings.Repeat("Restart it and measure again. ", 12)},
		{Heading: "feedback_restart.md", Body: "Ask before a restart."},
	})
	if got := best(rank(t, ix, "restart")); got[0] != 1 {
		t.Errorf("ranked %v", got)
	}
}

func TestANamedDateStrengthensAMatchButIsNotOne(t *testing.T) {
	may, june := time.Date(2025, 5, 8, 9, 0, 0, 0, time.UTC), time.Date(2025, 6, 2, 9, 0, 0, 0, time.UTC)
	ix := indexOf(t,
		[]Document{{Body: "outage 故障", Date: june}, {Body: "outage 故障", Date: may}, {Body: "lunch", Date: may}})
	for _, task := range []string{
		"the outage in May", "outage on 8 may", "outage, May 8th", "outage 2025-05-08", "5月8日的故障",
	} {
		if got := best(rank(t, ix, task)); !slices.Equal(got, []int{1, 0}) {
			t.Errorf("%q ranked %v", task, got)
		}
	}
	if scores := rank(t, ix, "an outage may follow"); scores[0] != scores[1] {
		t.Errorf("the verb counted as a month: %v", scores)
	}
}

func TestBearingPrefersThePassageThatCoversTheTask(t *testing.T) {
	task := NewTask("rotate the signing keys")
	both, one := task.Bearing("Keys are rotated yearly."), task.Bearing("key key key")
	if both <= one || task.Bearing("The end.") != 0 {
		t.Errorf("both words %v, one word %v", both, one)
	}
}
