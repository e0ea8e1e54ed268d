// Package capturetest writes transcripts in the shape that Claude Code 2.1 does.
package capturetest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"memtend/core/testhome"
)

// Transcript is one conversation's file, which grows with each call.
type Transcript struct {
	Session string
	Path    string
	project *testhome.Project
	t       testhome.T
	calls   int
}

// New names a transcript in the project's folder. As with Claude Code, the file appears with its first line.
func New(t testhome.T, project *testhome.Project, session string) *Transcript {
	path := filepath.Join(filepath.Dir(project.Memory), filepath.Base(session)+".jsonl")
	return &Transcript{Session: session, Path: path, project: project, t: t}
}

// Quote writes text as a JSON string.
func Quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

// Raw appends text as it is.
func (tr *Transcript) Raw(text string) *Transcript {
	tr.t.Helper()
	file, err := os.OpenFile(tr.Path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		tr.t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		tr.t.Fatal(err)
	}
	return tr
}

// Record appends a record with the given JSON members and the usual envelope.
func (tr *Transcript) Record(members string) *Transcript {
	return tr.Raw(fmt.Sprintf(`{"parentUuid":null,%s,"timestamp":%q,"cwd":%s,"sessionId":%s}`+"\n",
		members, tr.project.Now.Format(time.RFC3339), Quote(tr.project.Dir), Quote(tr.Session)))
}

// User appends a prompt, after the bookkeeping line that repeats it.
func (tr *Transcript) User(text string) *Transcript {
	tr.Raw(`{"type":"queue-operation","operation":"enqueue","content":` + Quote(text) + "}\n")
	return tr.Record(`"type":"user","message":{"role":"user","content":` + Quote(text) + `}`)
}

// Claude appends a reply.
func (tr *Transcript) Claude(text string) *Transcript {
	return tr.Record(
		`"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":` + Quote(text) + `}]}`)
}

// Tool appends a call with one input field, and its output.
func (tr *Transcript) Tool(name, field, value, output string, failed bool) *Transcript {
	tr.calls++
	id := fmt.Sprintf("toolu_%d", tr.calls)
	tr.Record(
		fmt.Sprintf(
			`"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":%q,"name":%q,"input":{%q:%s}}]}`,
			id, name, field, Quote(value)))
	return tr.Record(
		fmt.Sprintf(
			`"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":%s,"is_error":%t,"tool_use_id":%q}]}`,
			Quote(output), failed, id))
}
