package setup

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// events are those that the hook answers.
var events = []string{"SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd", subagentEvent}

// subagentEvent is one that earlier releases did not install. All else works without it.
const subagentEvent = "SubagentStart"

// launch is how Claude starts memtend. With args, it runs no shell, so the path needs no quoting.
type launch struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Timeout int      `json:"timeout,omitempty"` // seconds
}

// runs reports whether this starts memtend's subcommand, from any folder, also as a shell command written by hand.
func (l launch) runs(program, subcommand string) bool {
	command := l.Command
	if len(l.Args) == 0 {
		if !strings.HasSuffix(command, " "+subcommand) {
			return false
		}
		command = strings.TrimSuffix(command, " "+subcommand)
		if quoted := strings.Trim(command, `"'`); quoted != command {
			command = quoted
		} else if strings.Contains(command, " ") {
			return false // part of the user's own script
		}
	} else if l.Args[0] != subcommand {
		return false
	}
	return command == program || strings.HasPrefix(filepath.Base(command), "memtend")
}

// repoint keeps an entry as the user may have tuned it, and updates only its program.
func repoint(entry *hujson.Value, program string) {
	var current launch
	command := entry.Find("/command")
	if decode(entry, &current) && command != nil && len(current.Args) > 0 && current.Command != program {
		command.Value = hujson.String(program)
	}
}

// hooks edits the "hooks" of a settings file.
type hooks struct{ program string }

func elements(list *hujson.Value) []*hujson.Value {
	if list == nil {
		return nil
	}
	var found []*hujson.Value
	if array, ok := list.Value.(*hujson.Array); ok {
		for i := range array.Elements {
			found = append(found, &array.Elements[i])
		}
	}
	return found
}

func (h hooks) owns(handler *hujson.Value) bool {
	var l launch
	return decode(handler, &l) && l.runs(h.program, "hook")
}

// handler finds our handler for an event, or nil.
func (h hooks) handler(doc *document, event string) *hujson.Value {
	for _, group := range elements(doc.find(path{"hooks", event})) {
		handlers := elements(group.Find("/hooks"))
		if i := slices.IndexFunc(handlers, h.owns); i >= 0 {
			return handlers[i]
		}
	}
	return nil
}

func (h hooks) install(doc *document) error {
	// Longer than the hook's own deadline, and than the 1.5 s that SessionEnd gets by default.
	const timeout = 10
	handler := launch{Type: "command", Command: h.program, Args: []string{"hook"}, Timeout: timeout}
	group, err := json.Marshal(map[string][]launch{"hooks": {handler}})
	if err != nil {
		return err
	}
	for _, event := range events {
		if handler := h.handler(doc, event); handler != nil {
			repoint(handler, h.program)
		} else if err := doc.add(path{"hooks", event}, "", group); err != nil {
			return err
		}
	}
	return nil
}

func (h hooks) remove(doc *document) {
	for _, event := range slices.Backward(events) {
		at := path{"hooks", event}
		emptied := func(group *hujson.Value) bool {
			handlers := group.Find("/hooks")
			return deleteFrom(handlers, h.owns) && isEmpty(handlers)
		}
		if deleteFrom(doc.find(at), emptied) {
			doc.prune(at)
		}
	}
}

const serverName = "memtend"

// server edits one list of MCP servers.
type server struct {
	at     path
	launch launch
}

func (s server) entry(doc *document) (entry *hujson.Value, ours bool) {
	var current launch
	entry = doc.find(s.at.child(serverName))
	return entry, decode(entry, &current) && current.runs(s.launch.Command, "serve")
}

func (s server) install(doc *document) error {
	switch entry, ours := s.entry(doc); {
	case ours:
		repoint(entry, s.launch.Command)
		return nil
	case entry != nil:
		return fmt.Errorf("another MCP server is already called %q; rename or remove it, then try again", serverName)
	}
	text, err := json.Marshal(s.launch)
	if err != nil {
		return err
	}
	return doc.add(s.at, serverName, text)
}

func (s server) remove(doc *document) {
	if _, ours := s.entry(doc); ours {
		doc.remove(s.at.child(serverName))
	}
}
