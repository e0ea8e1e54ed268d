package capture

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"memtend/core/bundle"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/textfile"
)

const ledgerSuffix = ".given"

// Gift is what one hook gave a conversation. A ledger has a line for each, and hooks only append, so none needs a lock.
type Gift struct {
	Time    time.Time              `json:"time"`
	Project string                 `json:"project"`
	Chars   int                    `json:"chars,omitempty"`
	Forms   map[string]bundle.Form `json:"forms,omitempty"` // by entry id
	// Afresh says that the conversation was compacted or cleared just before, and has lost all earlier gifts.
	Afresh bool `json:"afresh,omitempty"`
	// Subagent says that it went to a subagent, whose context is its own.
	Subagent bool `json:"subagent,omitempty"`
}

// Give adds to a conversation's ledger.
func (s Sessions) Give(session string, gift Gift) error {
	line, err := json.Marshal(gift)
	if err == nil {
		_, err = home.Append(s.file(session, ledgerSuffix), string(line)+"\n")
	}
	return err
}

func readLedger(path string) (gifts []Gift) {
	ledger, _ := os.ReadFile(path)
	for _, line := range textfile.Lines(ledger) {
		var gift Gift
		if json.Unmarshal(line, &gift) == nil {
			gifts = append(gifts, gift)
		}
	}
	return gifts
}

// Given sums up what a conversation still holds of what it was given.
func (s Sessions) Given(session string) recall.Conversation {
	conversation := recall.Conversation{Session: session, Given: map[string]bundle.Form{}}
	for n, gift := range readLedger(s.file(session, ledgerSuffix)) {
		if gift.Afresh && n > 0 {
			conversation.Spent, conversation.Compacted = 0, true
			clear(conversation.Given)
		}
		if gift.Subagent {
			continue
		}
		conversation.Spent += gift.Chars
		for id, form := range gift.Forms {
			conversation.Given[id] = max(form, conversation.Given[id])
		}
	}
	return conversation
}

// SpendingDays is how far back Spending looks.
const SpendingDays = 30

// Spending is the characters that hooks added to conversations, their subagents included.
type Spending struct {
	Conversations int `json:"conversations"`
	Chars         int `json:"chars"`
	Most          int `json:"most"` // to one conversation
}

// Spending sums the recent ledgers of some projects.
func (s Sessions) Spending(projects []memory.Project, now time.Time) (sum Spending) {
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) != ledgerSuffix {
			continue
		}
		gifts := slices.DeleteFunc(readLedger(filepath.Join(s.dir, file.Name())), func(gift Gift) bool {
			ours := slices.ContainsFunc(projects, func(p memory.Project) bool { return p.Has(gift.Project) })
			return !ours || gift.Time.Before(now.AddDate(0, 0, -SpendingDays))
		})
		chars := 0
		for _, gift := range gifts {
			chars += gift.Chars
		}
		if len(gifts) > 0 {
			sum = Spending{sum.Conversations + 1, sum.Chars + chars, max(sum.Most, chars)}
		}
	}
	return sum
}
