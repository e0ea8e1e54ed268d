package capture

import (
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/markdown"
)

// Bounds on a summary, which also bound a conversation's state file.
const (
	mostFiles    = 12
	mostCommands = 5
	mostSteps    = 4
	longestPart  = 200 // characters
)

// summary says where a conversation stands. Each list keeps its newest items.
type summary struct {
	Request string    `json:"request,omitempty"`
	Latest  string    `json:"latest,omitempty"` // the last request, when there were several
	Read    []string  `json:"read,omitempty"`
	Changed []string  `json:"changed,omitempty"`
	Failed  []failure `json:"failed,omitempty"`
	Done    []string  `json:"done,omitempty"`    // how earlier turns ended
	Outcome string    `json:"outcome,omitempty"` // how this turn ended
	Next    []string  `json:"next,omitempty"`
	Todos   []string  `json:"todos,omitempty"`
	Working bool      `json:"working,omitempty"` // this turn asked for something or used a tool
	Calls   []call    `json:"calls,omitempty"`
}

type failure struct {
	Command string `json:"command"`
	Mended  bool   `json:"mended,omitempty"`
}

// call is a tool call that counts as a success unless an error follows it.
type call struct {
	ID      string `json:"id"`
	Command string `json:"command,omitempty"`
	File    string `json:"file,omitempty"` // only when this call put it on a list
	Changes bool   `json:"changes,omitempty"`
}

// push appends an item, or moves it to the end, and keeps the last limit items.
func push[T comparable](list []T, item T, limit int) []T {
	list = append(without(list, item), item)
	return list[max(0, len(list)-limit):]
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

func (s *summary) prompted(request string) {
	if s.Outcome != "" {
		s.Done, s.Outcome = push(s.Done, s.Outcome, mostSteps-1), ""
	}
	s.Working = request != ""
	switch {
	case s.Request == "":
		s.Request = request
	case request != "" && request != s.Request:
		s.Latest = request
	}
}

// replied takes the turn's outcome and next steps from the model's message.
func (s *summary) replied(m *message) {
	const fewestWords, enough = 2, 80
	if !s.Working {
		return
	}
	var outcome string
	var steps []string
	listing := false // under a heading such as "Next steps:"
	for i, said := range m.sentences {
		if said.Kind == markdown.Code || said.Kind == markdown.Row || m.taken[i] || len(said.text) > longestSentence {
			continue
		}
		text, ahead := clip(oneLine(said.text), longestPart), next.in(said.point())
		switch heads := said.Kind == markdown.Heading || said.introduces(); {
		case heads && (ahead || said.Kind == markdown.Heading):
			listing = ahead
		case ahead || listing && said.Kind == markdown.Item:
			steps = append(steps, text)
		default:
			listing = false
			if len(outcome) < enough && !said.asks() && substance(text) >= fewestWords {
				outcome += text + " "
			}
		}
	}
	s.Outcome, s.Next = strings.TrimSpace(outcome), steps[:min(len(steps), mostSteps)]
}

// used notes a tool call. safe redacts a text of the model's, or empties it.
func (s *summary) used(b block, dir string, safe func(string) string) {
	const mostCalls = 16
	s.Working, s.Outcome = true, "" // what the model said before a call was a plan
	this := call{ID: b.ID}
	touch := func(list *[]string, file string) {
		if file = safe(relative(dir, file)); file != "" {
			if !slices.Contains(*list, file) {
				this.File = file
			}
			*list = push(*list, file, mostFiles)
		}
	}
	switch b.Tool {
	case "Read", "WebFetch":
		touch(&s.Read, b.Input.File+b.Input.URL)
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		this.Changes = true
		touch(&s.Changed, b.Input.File+b.Input.Notebook)
	case "Bash", "PowerShell":
		this.Command = safe(b.Input.Command)
		if i := slices.Index(s.Failed, failure{Command: this.Command}); i >= 0 {
			s.Failed[i].Mended = true
		}
	case "TodoWrite":
		s.Todos = nil
		for _, todo := range b.Input.Todos {
			if text := safe(todo.Content); text != "" && todo.Status != "completed" && len(s.Todos) < mostSteps {
				s.Todos = append(s.Todos, text)
			}
		}
	}
	if this.File != "" || this.Command != "" {
		s.Calls = push(s.Calls, this, mostCalls)
	}
}

// failed notes a tool's error. Its output is looked at, and never kept.
func (s *summary) failed(b block) {
	i := slices.IndexFunc(s.Calls, func(c call) bool { return c.ID == b.ResultOf })
	if i < 0 {
		return
	}
	switch this := s.Calls[i]; {
	case this.Command != "":
		mended := failure{Command: this.Command, Mended: true}
		// A command that was refused permission did not run, so it neither failed nor passed.
		if ran := strings.HasPrefix(b.Output.text(), "Exit code"); ran || slices.Contains(s.Failed, mended) {
			s.Failed = push(without(s.Failed, mended), failure{Command: this.Command}, mostCommands)
		}
	case this.Changes:
		s.Changed = without(s.Changed, this.File)
	default:
		s.Read = without(s.Read, this.File)
	}
}

// relative shortens a path inside the working directory, and hides Claude Code's
// own memory files, which are no part of the task.
func relative(dir, file string) string {
	if slashed := filepath.ToSlash(file); strings.Contains(slashed, "/projects/-") && strings.Contains(slashed, "/memory/") {
		return ""
	}
	if short, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(short) {
		return filepath.ToSlash(short)
	}
	return file
}

// text is the summary as it is stored, or "" when nothing was asked or done.
func (s *summary) text() string {
	if s.Request == "" && len(s.Changed)+len(s.Failed) == 0 {
		return ""
	}
	var commands []string
	for _, f := range s.Failed {
		command := "`" + f.Command + "`"
		if f.Mended {
			command += " (passed later)"
		}
		commands = append(commands, command)
	}
	read := slices.DeleteFunc(slices.Clone(s.Read), func(file string) bool { return slices.Contains(s.Changed, file) })
	var rows []string
	for _, row := range [][2]string{
		{"Request", s.Request},
		{"Latest request", s.Latest},
		{"Looked at", strings.Join(read, ", ")},
		{"Changed", strings.Join(s.Changed, ", ")},
		{"Failed", strings.Join(commands, ", ")},
		{"Completed", strings.TrimSpace(strings.Join(s.Done, " ") + " " + s.Outcome)},
		{"Next", strings.Join(slices.Concat(s.Todos, s.Next), " · ")},
	} {
		if row[1] != "" {
			rows = append(rows, row[0]+": "+row[1])
		}
	}
	return strings.Join(rows, "\n")
}
