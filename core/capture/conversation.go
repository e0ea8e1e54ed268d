package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"memtend/core/bundle"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/textfile"
	"memtend/search/words"
)

// Conversation is what has been learnt from one session so far. Its exported
// fields are saved between hooks; all its text is redacted.
type Conversation struct {
	Session string    `json:"session"`
	Dir     string    `json:"dir,omitempty"` // where it started
	Last    time.Time `json:"last"`
	Offset  int64     `json:"offset"` // how much of the transcript has been read
	// Guarded are the offsets of prompts that withheld something. They are read
	// again each time, so that what they withheld is never saved.
	Guarded  []int64   `json:"guarded,omitempty"`
	Taken    []string  `json:"taken,omitempty"`    // hashes of what was offered, so that a purged entry stays away
	ReplyAt  int64     `json:"reply_at,omitempty"` // the offset of the model's last message, if it is unanswered
	Progress summary   `json:"summary"`
	Stored   time.Time `json:"stored,omitzero"`  // when the summary last went to the store
	Stores   int       `json:"stores,omitempty"` // and how often
	Purged   bool      `json:"purged,omitempty"` // the user purged its summary

	withheld withheld
	reply    string // the end of that message
	found    []Candidate
	writes   []write // since the hook began to read
	// Heard, when set, is given each redacted message.
	Heard func(speaker, text string) `json:"-"`
}

const (
	mostTaken    = 1000
	mostGuarded  = 1000
	longestReply = 2 << 10 // bytes kept of the model's last message
)

// Summary says where the conversation stands, or is "" when nothing came of it.
func (c *Conversation) Summary() string {
	if c.Purged {
		return ""
	}
	return c.Progress.text()
}

// Take returns the candidates found since the last call. Each is offered once.
func (c *Conversation) Take() []Candidate {
	var fresh []Candidate
	for _, candidate := range c.found {
		hash := memory.Hash(c.Session, Wording(candidate.Text))
		if candidate.Asked {
			hash += "!" // an order counts even after the same words were inferred
		}
		if !slices.Contains(c.Taken, hash) {
			c.Taken, fresh = push(c.Taken, hash, mostTaken), append(fresh, candidate)
		}
	}
	c.found = nil
	return fresh
}

// Follow reads what a transcript has gained. When ctx ends it stops between
// lines without an error, and the next call goes on from there.
func (c *Conversation) Follow(ctx context.Context, path string, now time.Time) error {
	file, size, err := openPlain(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if size < c.Offset {
		c.Rewind()
	}
	for _, offset := range c.Guarded {
		c.withheld.learn(recordAt(file, offset).prompt())
	}
	if c.ReplyAt > 0 {
		c.reply = ending(c.screened(recordAt(file, c.ReplyAt).reply()))
	}
	for line, err := range lines(from(file, c.Offset)) {
		// A last line with no line end may be half written.
		if err != nil || ctx.Err() != nil || !line.complete && !json.Valid(line.text) {
			return err
		}
		if r, ok := parse(line.text); ok && r.spoken() {
			if c.add(&r, now) {
				c.Guarded = push(c.Guarded, c.Offset, mostGuarded)
			}
			if c.reply == "" {
				c.ReplyAt = 0
			} else if r.reply() != "" {
				c.ReplyAt = c.Offset
			}
		}
		c.Offset += line.size
	}
	return nil
}

// Rewind makes Follow start again from the top. What was offered is not offered again.
func (c *Conversation) Rewind() {
	c.Offset, c.Guarded, c.ReplyAt, c.Progress = 0, nil, 0, summary{}
}

func recordAt(file *os.File, offset int64) *record {
	var r record
	for line, err := range lines(from(file, offset)) {
		if err == nil {
			r, _ = parse(line.text)
		}
		break
	}
	return &r
}

func from(file *os.File, offset int64) io.Reader {
	return io.NewSectionReader(file, offset, math.MaxInt64-offset)
}

// openPlain opens a file of any size, but never a pipe, which would block.
func openPlain(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, textfile.Refuse(path, errors.New("not a plain file; name a transcript"))
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

// add takes in one record, and reports whether it withheld something.
func (c *Conversation) add(r *record, now time.Time) (guarded bool) {
	c.Dir, c.Last = cmp.Or(c.Dir, r.Dir), r.time(now)
	if prompt := r.prompt(); prompt != "" {
		guarded = c.prompted(prompt)
	}
	if reply := r.reply(); reply != "" {
		c.replied(reply)
	}
	for _, b := range r.Message.Content {
		switch {
		case b.Type == "tool_use":
			c.Progress.used(b, c.Dir, c.safe)
			if slices.Contains(writingTools, b.Tool) && strings.HasSuffix(b.Input.File, ".md") {
				c.writes = append(c.writes, write{b.ID, b.Input.File, c.Last})
			}
		case b.Type == "tool_result" && b.Failed:
			c.Progress.failed(b)
			c.writes = slices.DeleteFunc(c.writes, func(w write) bool { return w.call == b.ResultOf })
		}
	}
	return guarded
}

func (c *Conversation) prompted(prompt string) (guarded bool) {
	guarded = c.withheld.learn(prompt)
	text := Typed(c.withheld.redact(textfile.LF(prompt)))
	if text == "" {
		return guarded
	}
	m := newMessage(text, c.reply)
	m.readPrompt()
	c.collect(m, "User")
	c.Progress.prompted(newTurn(m))
	c.reply = ""
	return guarded
}

func (c *Conversation) replied(reply string) {
	m := c.screened(reply)
	m.readReply()
	c.reply = ""
	c.collect(m, "Claude")
	c.Progress.Turn.replied(m)
	c.reply = ending(m)
}

func (c *Conversation) screened(reply string) *message {
	return newMessage(bundle.Strip(c.withheld.screen(textfile.LF(reply))), "")
}

// ending is the last whole sentences of a message.
func ending(m *message) string {
	for _, s := range m.sentences {
		if len(m.text)-s.Start <= longestReply {
			return strings.Clone(m.text[s.Start:])
		}
	}
	return ""
}

func (c *Conversation) collect(m *message, speaker string) {
	if c.Heard != nil {
		c.Heard(speaker, secret.Redact(m.text))
	}
	for _, candidate := range m.found {
		candidate.Time, candidate.Passage = c.Last, speaker+": "+around(m.text, candidate.Text)
		if c.reply != "" {
			candidate.Passage = "Claude: " + c.reply + "\n\n" + candidate.Passage
		}
		candidate.Passage = secret.Redact(candidate.Passage)
		candidate.Text = strings.Clone(candidate.Text) // or it would hold on to a huge message
		c.found = append(c.found, candidate)
	}
}

// around cuts a long message down to the part that holds a candidate.
func around(text, candidate string) string {
	const longestPassage = 6 << 10 // bytes
	if len(text) <= longestPassage {
		return text
	}
	start := max(0, strings.Index(text, candidate)-longestPassage/6)
	return "…" + strings.ToValidUTF8(text[start:min(len(text), start+longestPassage)], "") + "…"
}

// safe makes a path or command fit for the summary, or empty.
func (c *Conversation) safe(text string) string {
	if text = secret.Redact(c.withheld.redact(text)); c.withheld.echoed(text) {
		return ""
	}
	return strings.Clone(clip(words.OneLine(text), longestPart))
}
