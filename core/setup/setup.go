// Package setup connects memtend to Claude Code: it adds the hooks and the MCP
// server to Claude's settings, takes them out again, and checks them.
package setup

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
)

// Target says where memtend is connected.
type Target struct {
	Program string // the absolute path of this binary
	// Root is the one project to connect, or "" for all of the user's.
	Root string
	// Desktop includes Claude Desktop.
	Desktop bool
}

// connection is what goes into one file.
type connection struct {
	file    string
	mode    fs.FileMode // when the file is new
	install func(*document) error
	remove  func(*document)
}

func (t Target) hooksFile(env config.Environment) string {
	if t.Root != "" {
		// The local file, because an absolute path means nothing to the rest of a team.
		return filepath.Join(t.Root, ".claude", "settings.local.json")
	}
	return filepath.Join(env.ClaudeDir(), "settings.json")
}

func (t Target) server() server {
	at := path{"mcpServers"}
	if t.Root != "" {
		at = path{"projects", filepath.ToSlash(t.Root), "mcpServers"}
	}
	return server{at: at, launch: launch{Type: "stdio", Command: t.Program, Args: []string{"serve"}}}
}

// desktopServer serves every project, because Claude Desktop starts in none.
func (t Target) desktopServer() server {
	return server{at: path{"mcpServers"}, launch: launch{Command: t.Program, Args: []string{"serve", "--all"}}}
}

func (t Target) connections(env config.Environment) []connection {
	hooks := hooks{t.Program}
	all := []connection{
		{t.hooksFile(env), 0o644, hooks.install, hooks.remove},
		{env.ClaudeState(), 0o600, t.server().install, t.server().remove},
	}
	if t.Desktop {
		desktop := t.desktopServer()
		for _, file := range desktopFiles(env, runtime.GOOS) {
			all = append(all, connection{file, 0o600, desktop.install, desktop.remove})
		}
	}
	return all
}

// Install plans the connection. The plan is empty when it is already in place.
func Install(env config.Environment, target Target) (*change.Plan, error) {
	draft, err := edit(env, target, func(c connection, doc *document) error { return c.install(doc) })
	if err != nil {
		return nil, err
	}
	plan := draft.Plan(memory.Say("Connect Claude Code"))
	if text, _ := draft.Read(target.hooksFile(env)); claudecode.CheckSettings(text) != nil {
		plan.Notes = append(plan.Notes,
			memory.Say("No hook will run yet: Claude Code ignores all of %s. `memtend doctor` says why.",
				env.Short(target.hooksFile(env))))
	}
	if target.Desktop {
		plan.Notes = append(plan.Notes, memory.Say("Restart Claude Desktop to load the server."))
	}
	if target.Root != "" {
		plan.Notes = append(plan.Notes,
			memory.Say("Keep %s out of git: it holds a path of this machine.", ".claude/settings.local.json"))
	}
	return plan, nil
}

// Remove plans taking the connection out. A file that nothing else changed meanwhile gets its old bytes back.
func Remove(env config.Environment, target Target) (*change.Plan, error) {
	draft, err := edit(env, target, func(c connection, doc *document) error {
		c.remove(doc)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return draft.Plan(memory.Say("Disconnect Claude Code")), nil
}

// receipt holds each edited file's document.blanks. The pointer "" has the whole
// text of a file that held no settings; a file without it did not exist.
type receipt map[string]map[string]string

// ReceiptFile is memtend's own note of what setup found, of no interest in a preview.
func ReceiptFile(env config.Environment) string { return home.SetupReceipt.Path(env) }

func edit(env config.Environment, target Target, apply func(connection, *document) error) (*change.Draft, error) {
	draft := change.NewDraft(env.Now())
	if target.Root != "" {
		if file := target.hooksFile(env); !change.Within(change.Resolve(target.Root), change.Resolve(file)) {
			return nil, fmt.Errorf("%s leads out of the project through a link; run setup for the user instead", file)
		}
	}
	var found receipt
	stored, err := draft.Read(ReceiptFile(env))
	if err != nil || json.Unmarshal([]byte(stored), &found) != nil || found == nil {
		found = receipt{} // without it, removal only tidies more than it must
	}
	changed := false
	for _, c := range target.connections(env) {
		edited, err := editFile(draft, c, found, apply)
		if err != nil {
			return nil, err
		}
		changed = changed || edited
	}
	switch text, _ := json.Marshal(found); {
	case !changed:
		return draft, nil
	case len(found) == 0:
		return draft, draft.Remove(ReceiptFile(env))
	default:
		return draft, draft.Put(ReceiptFile(env), change.Content{Data: text, Mode: 0o600, Modified: draft.Now})
	}
}

func editFile(draft *change.Draft, c connection, found receipt, apply func(connection, *document) error) (bool, error) {
	text, err := draft.Read(c.file)
	if err != nil {
		return false, err
	}
	content, _ := draft.Content(c.file)
	doc, err := parseDocument(text)
	if err != nil {
		return false, fmt.Errorf("%s: %w", c.file, err)
	}
	if found[c.file] != nil {
		doc.blanks = found[c.file]
	}
	before, wasEmpty := doc.root.String(), isEmpty(&doc.root)
	if err := apply(c, doc); err != nil {
		return false, fmt.Errorf("%s: %w", c.file, err)
	}
	after := doc.root.String()
	if after == before {
		return false, nil
	}
	if wasEmpty && content != nil {
		doc.blanks[""] = text
	}
	original, existed := doc.blanks[""]
	found[c.file] = doc.blanks
	if len(doc.blanks) == 0 || isEmpty(&doc.root) {
		delete(found, c.file)
	}
	switch {
	case isEmpty(&doc.root) && existed:
		after = original
	case isEmpty(&doc.root) && strings.Join(strings.Fields(after), "") == "{}":
		return true, draft.Remove(c.file)
	case content == nil:
		return true, draft.Put(c.file, change.Content{Data: []byte(after), Mode: c.mode, Modified: draft.Now})
	}
	err = draft.Write(c.file, after)
	draft.Touch(c.file) // Claude Code reloads a file when its mtime moves
	return true, err
}
