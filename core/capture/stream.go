package capture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memtend/core/secret"
	"memtend/core/textfile"
)

// Stream reads conversations that arrive once: plain text, Claude Code's JSON
// output, or a transcript. Drain may be called while Consume waits for input.
type Stream struct {
	Session string // for input that names none
	Now     func() time.Time
	// Resume supplies the conversation for a session id that is new to the stream.
	Resume func(session string) *Conversation

	mutex         sync.Mutex
	conversations []*Conversation
	pending       strings.Builder // plain text of the turn that is being read
	fromModel     bool
	private       bool // pending ends inside a private span
	fenced        bool // or inside a code block
	busy          bool // input came since the last Drain
	unread        int
}

// longestTurn is how much plain text is held before it is read as one message.
const longestTurn = 1 << 20

// Consume reads to the end of r. It returns how many lines were not text.
func (s *Stream) Consume(r io.Reader) (unread int, err error) {
	for line, err := range lines(transform.NewReader(r, unicode.BOMOverride(transform.Nop))) {
		if err != nil {
			return s.unread, err
		}
		s.mutex.Lock()
		s.add(line.text)
		s.mutex.Unlock()
	}
	return s.unread, nil
}

// Drain hands each conversation to store. Unless the input has ended, it waits
// for a pause, so that a message is not cut in two.
func (s *Stream) Drain(ended bool, store func(*Conversation) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	busy := s.busy
	if s.busy = false; !ended && (busy || s.private || s.fenced) {
		return nil
	}
	s.endTurn()
	for _, conversation := range s.conversations {
		if err := store(conversation); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stream) add(text []byte) {
	s.busy = true
	trimmed := bytes.TrimSpace(text)
	if s.private || s.fenced || !bytes.HasPrefix(trimmed, []byte(`{"`)) && !bytes.HasPrefix(trimmed, []byte(`[{"`)) {
		s.addText(text)
		return
	}
	records := []json.RawMessage{trimmed}
	// `--output-format json --verbose` prints one array. A line that is cut short holds nothing.
	if trimmed[0] == '[' && json.Unmarshal(trimmed, &records) != nil {
		return
	}
	for _, data := range records {
		if r, ok := parse(data); ok && r.spoken() {
			s.endTurn()
			s.conversation(cmp.Or(r.session(), s.Session)).add(&r, s.Now())
		} else if start, ok := parseStart(data); ok {
			conversation := s.conversation(cmp.Or(start.session(), s.Session))
			conversation.Dir = cmp.Or(conversation.Dir, start.Dir)
		}
	}
}

// parseStart decodes the line that opens JSON output, the only one that names the directory.
func parseStart(data []byte) (record, bool) {
	var r record
	return r, bytes.Contains(data, []byte(`"init"`)) && json.Unmarshal(data, &r) == nil && r.Type == "system"
}

func (s *Stream) addText(data []byte) {
	text, err := textfile.Decode(data)
	if err != nil {
		// The line may open a private span, so it is still read, without its bad bytes.
		s.unread++
		text = strings.Join(privateTag().FindAllString(string(data), -1), "") + "\n"
	}
	if !s.private && !s.fenced {
		if rest, ok := userLabel.after(text); ok {
			s.endTurn()
			text, s.fromModel = rest, false
		} else if rest, ok := modelLabel.after(text); ok {
			s.endTurn()
			text, s.fromModel = rest, true
		}
	}
	tagged := privateTag().MatchString(text)
	if s.pending.Len() > longestTurn {
		if !s.private {
			s.endTurn()
		} else if !tagged {
			return
		}
	}
	s.pending.WriteString(text)
	if tagged {
		held := s.pending.String() + "\n"
		spans := secret.Private(held)
		s.private = len(spans) > 0 && spans[len(spans)-1].End == len(held)
	}
	if strings.HasPrefix(strings.TrimSpace(text), "```") && strings.Count(text, "```") == 1 {
		s.fenced = !s.fenced
	}
}

var privateTag = lazy(`(?i)</?private\b[ -=?-~]*>`)

func (s *Stream) endTurn() {
	text := s.pending.String()
	s.pending.Reset()
	if s.fenced = false; strings.TrimSpace(text) == "" {
		return
	}
	conversation := s.conversation(s.Session)
	conversation.Last = s.Now()
	if s.fromModel {
		conversation.replied(text)
	} else {
		conversation.prompted(text)
	}
}

func (s *Stream) conversation(session string) *Conversation {
	for _, conversation := range s.conversations {
		if conversation.Session == session {
			return conversation
		}
	}
	s.conversations = append(s.conversations, s.Resume(session))
	return s.conversations[len(s.conversations)-1]
}
