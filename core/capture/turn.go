package capture

import (
	"cmp"
	"strings"

	"memtend/core/markdown"
	"memtend/core/secret"
	"memtend/search/words"
)

// turn is one request, and what came of it.
type turn struct {
	Request string   `json:"request,omitempty"`
	Outcome string   `json:"outcome,omitempty"`
	Cause   string   `json:"cause,omitempty"`
	Fix     string   `json:"fix,omitempty"`
	Next    []string `json:"next,omitempty"`

	Asks    bool `json:"asks,omitempty"`    // the request is a question
	Ordered bool `json:"ordered,omitempty"` // the user said to remember something
	Tended  bool `json:"tended,omitempty"`  // a tool touched Claude's memory
	Looked  bool `json:"looked,omitempty"`  // a tool touched anything else
	Acted   bool `json:"acted,omitempty"`   // it ran a command or changed a file
	Changed bool `json:"changed,omitempty"`
}

func newTurn(prompt *message) turn {
	t := turn{Request: secret.Redact(prompt.request())}
	t.Asks = asking.in(t.Request)
	for _, candidate := range prompt.found {
		t.Ordered = t.Ordered || candidate.Asked
	}
	return t
}

// replied takes the outcome, a fault's cause and fix, and the next steps from the model's message.
func (t *turn) replied(m *message) {
	const fewestWords = 2
	told := map[cue][]string{}
	var prose, items []string
	under := cue("") // what a heading or a lead-in such as "Next steps:" announced
	for i, said := range m.sentences {
		if said.Kind == markdown.Code || said.Kind == markdown.Row || m.taken[i] || len(said.text) > longestSentence ||
			t.Ordered && noted.in(said.text) {
			continue
		}
		text := clip(words.OneLine(secret.Redact(strings.ReplaceAll(said.text, "**", ""))), longestPart)
		topic := topicOf(said)
		switch {
		case said.Kind == markdown.Heading || said.introduces():
			under = topic
			continue
		case said.asks():
			continue
		case under != "" && (said.Kind == markdown.Item || len(told[under]) == 0):
			topic = under
		case said.Kind != markdown.Item:
			under = ""
		}
		switch text, _ = label.after(text); {
		case topic != "":
			told[topic] = append(told[topic], text)
		case substance(text) < fewestWords:
		case said.Kind == markdown.Item:
			items = append(items, text)
		default:
			prose = append(prose, text)
		}
	}
	// Beside a cause or a fix, a list is mostly what was tried on the way.
	if len(told[cause])+len(told[fix]) == 0 {
		prose = append(prose, items...)
	}
	t.Outcome, t.Next = opening(prose), told[next][:min(len(told[next]), mostSteps)]
	t.Cause, t.Fix = cmp.Or(opening(told[cause]), t.Cause), cmp.Or(opening(told[fix]), t.Fix)
}

func topicOf(said sentence) cue {
	point := strings.ReplaceAll(said.point(), "**", "")
	for _, topic := range []cue{next, cause, fix} {
		if topic.in(point) {
			return topic
		}
	}
	return ""
}

// opening joins the first sentences, until they have said enough.
func opening(sentences []string) (joined string) {
	const enough = 80 // bytes
	for _, text := range sentences {
		if len(joined) < enough {
			joined += text + "\n"
		}
	}
	return words.OneLine(joined)
}
