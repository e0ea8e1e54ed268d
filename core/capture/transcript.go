// Package capture turns conversations into memory: it reads Claude Code's
// transcripts and JSON output, picks the sentences worth keeping, and
// summarises each conversation.
package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"time"
)

// maxLine is the longest line that is read. Longer ones are images and tool output.
const maxLine = 16 << 20

// line is one line of input, valid until the next is read.
type line struct {
	text     []byte // empty when the line is longer than maxLine
	size     int64  // in the input, with its line end
	complete bool   // it ended in a newline
}

// lines splits input of any size while holding one line at a time.
func lines(r io.Reader) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		reader := bufio.NewReaderSize(r, 64<<10)
		var current line
		for {
			chunk, err := reader.ReadSlice('\n')
			if current.size += int64(len(chunk)); current.size <= maxLine {
				current.text = append(current.text, chunk...)
			} else {
				current.text = current.text[:0]
			}
			switch {
			case errors.Is(err, bufio.ErrBufferFull):
				continue
			case err != nil && !errors.Is(err, io.EOF):
				yield(line{}, err)
				return
			}
			current.complete = err == nil
			if current.size == 0 || !yield(current, nil) || !current.complete {
				return
			}
			current = line{text: current.text[:0]}
		}
	}
}

// record is a line of a transcript or of `claude -p` JSON output. The format is
// declared unstable, so only these fields are relied on.
type record struct {
	Type          string `json:"type"`
	Session       string `json:"sessionId"`
	StreamSession string `json:"session_id"`
	Dir           string `json:"cwd"`
	Timestamp     string `json:"timestamp"`

	Sidechain      bool   `json:"isSidechain"`
	ParentTool     string `json:"parent_tool_use_id"`
	Meta           bool   `json:"isMeta"`
	Synthetic      bool   `json:"isSynthetic"`
	CompactSummary bool   `json:"isCompactSummary"`
	APIError       bool   `json:"isApiErrorMessage"`
	Failed         bool   `json:"is_error"`

	Message struct {
		Content content `json:"content"`
	} `json:"message"`
	Attachment struct {
		Type   string  `json:"type"`
		Prompt content `json:"prompt"`
	} `json:"attachment"`
	Result string `json:"result"`
}

// content is a list of blocks, or a string that stands for one text block.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	// Other tools' inputs reuse our field names with other types; the fields that fit are still filled.
	err := json.Unmarshal(data, (*[]block)(c))
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return nil
	}
	return err
}

func (c content) text() string {
	var parts []string
	for _, block := range c {
		if block.Type == "text" {
			parts = append(parts, block.Text)
		}
	}
	return strings.Join(parts, "\n\n")
}

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	ID    string    `json:"id"`
	Tool  string    `json:"name"`
	Input toolInput `json:"input"`

	ResultOf string  `json:"tool_use_id"`
	Failed   bool    `json:"is_error"`
	Output   content `json:"content"`
}

type toolInput struct {
	File     string `json:"file_path"`
	Notebook string `json:"notebook_path"`
	URL      string `json:"url"`
	Command  string `json:"command"`
	Todos    []struct {
		Content string `json:"content"`
		Status  string `json:"status"`
	} `json:"todos"`
}

// parse decodes a line, and reports false for one that is of no use to capture.
// Most of a transcript's bytes are bookkeeping and the output of tools that
// succeeded, which are told by their tokens without decoding: inside a JSON
// string every quote is escaped, so text cannot pass for a token.
func parse(text []byte) (record, bool) {
	has := func(token string) bool { return bytes.Contains(text, []byte(token)) }
	if !slices.ContainsFunc([]string{`"user"`, `"assistant"`, `"result"`, `"queued_command"`}, has) {
		return record{}, false
	}
	if has(`"tool_result"`) && !has(`"is_error":true`) && !has(`"is_error": true`) {
		return record{}, false
	}
	var r record
	return r, json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &r) == nil
}

func (r *record) session() string { return cmp.Or(r.Session, r.StreamSession) }

func (r *record) time(fallback time.Time) time.Time {
	if at, err := time.Parse(time.RFC3339, r.Timestamp); err == nil {
		return at
	}
	return fallback
}

// spoken reports whether the record is part of the main conversation, and not a
// subagent's or something that Claude Code wrote in the user's name.
func (r *record) spoken() bool {
	return !r.Sidechain && r.ParentTool == "" && !r.Meta && !r.Synthetic && !r.CompactSummary &&
		!r.APIError && !r.Failed
}

// prompt is what the user typed, also while the model was still working.
func (r *record) prompt() string {
	switch {
	case r.Type == "user":
		return r.Message.Content.text()
	case r.Attachment.Type == "queued_command":
		return r.Attachment.Prompt.text()
	}
	return ""
}

// reply is the model's prose.
func (r *record) reply() string {
	switch r.Type {
	case "assistant":
		return r.Message.Content.text()
	case "result":
		return r.Result
	}
	return ""
}
