package deep

import (
	"encoding/json"
	"errors"
	"strings"

	"memtend/core/llm"
	"memtend/core/memory"
)

// Finding is one as a model words it. The descriptions are for the MCP tool that takes it.
type Finding struct {
	Kind       memory.FindingKind `json:"kind" jsonschema:"conflict, duplicate or stale"`
	Confidence memory.Confidence  `json:"confidence,omitempty" jsonschema:"likely, or else possible"`
	Headline   string             `json:"headline,omitempty" jsonschema:"at most 50 characters that name the subject"`
	Reason     string             `json:"reason,omitempty"`
	Evidence   []Quote            `json:"evidence" jsonschema:"from memory files only, with the stale text first"`
	Fixes      []Fix              `json:"fixes,omitempty" jsonschema:"at most two, the better first"`
}

// Quote is a model's evidence.
type Quote struct {
	Path  string `json:"path"`
	Quote string `json:"quote" jsonschema:"an exact part of one line"`
}

// Fix is one way to settle a finding.
type Fix struct {
	Label   string   `json:"label,omitempty"`
	Edits   []Edit   `json:"edits,omitempty"`
	Archive []string `json:"archive,omitempty" jsonschema:"the paths of whole notes to archive"`
}

// Edit replaces one piece of a file.
type Edit struct {
	Path string `json:"path"`
	Old  string `json:"old" jsonschema:"exact text that occurs once in the file"`
	New  string `json:"new,omitempty"`
}

type cueList struct {
	Path  string   `json:"path"`
	Words []string `json:"words"`
}

type reply struct {
	findings  []Finding
	cues      []cueList
	malformed int // findings
}

var errBadReply = errors.New("the reply is not the JSON that was asked for, or was cut short")

// parseReply reads each finding by itself, so that a malformed one does not take the others with it.
func parseReply(answer string) (parsed reply, err error) {
	type lists struct{ Findings, Cues []json.RawMessage }
	answered := strings.TrimSpace(answer) == "{}"
	for _, object := range llm.Objects[lists](answer) {
		answered = answered || object.Findings != nil || object.Cues != nil
		findings := decodeEach[Finding](object.Findings)
		parsed.malformed += len(object.Findings) - len(findings)
		parsed.findings = append(parsed.findings, findings...)
		parsed.cues = append(parsed.cues, decodeEach[cueList](object.Cues)...)
	}
	if !answered {
		return reply{}, errBadReply
	}
	return parsed, nil
}

func decodeEach[Item any](raws []json.RawMessage) (items []Item) {
	for _, raw := range raws {
		var item Item
		if json.Unmarshal(raw, &item) == nil {
			items = append(items, item)
		}
	}
	return items
}
