package capture

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"memtend/search/words"
)

// Bounds on a summary, which also bound a conversation's state file.
const (
	mostFiles    = 12
	mostCommands = 5
	mostSteps    = 4
	longestPart  = 200 // characters
)

const (
	manyCommands = 5 // are work, though no file changed
	wholeRequest = 4 // words; a shorter request leans on what was said before it
)

// summary says where a conversation stands. Each list keeps its newest items.
type summary struct {
	Request string    `json:"request,omitempty"`
	Latest  string    `json:"latest,omitempty"` // the last request, when there were several
	Read    []string  `json:"read,omitempty"`
	Changed []string  `json:"changed,omitempty"`
	Failed  []failure `json:"failed,omitempty"`
	Done    []string  `json:"done,omitempty"` // how turns ended
	Cause   string    `json:"cause,omitempty"`
	Fix     string    `json:"fix,omitempty"`
	Next    []string  `json:"next,omitempty"`
	Todos   []string  `json:"todos,omitempty"`

	UsedTools bool   `json:"used_tools,omitempty"` // in a turn that is over
	Commands  int    `json:"commands,omitempty"`
	Calls     []call `json:"calls,omitempty"`
	Turn      turn   `json:"turn"` // the one under way, which joins the rest only if it is part of the work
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

func (s *summary) prompted(next turn) {
	*s = *s.withTurn()
	s.Turn = next
}

// withTurn takes in the turn under way, unless it is a side question or only tends memory.
func (s *summary) withTurn() *summary {
	s = new(*s)
	t, usedTools := s.Turn, s.Turn.Looked || s.Turn.Acted
	switch {
	case t.Acted, t.Looked && (t.Cause != "" || !s.worked()):
	case usedTools, t.Request == "", t.Asks, t.Tended, s.UsedTools:
		return s
	}
	if usedTools && !s.UsedTools && substance(t.Request) >= wholeRequest {
		s.Request, s.Latest, s.Done, s.Next = "", "", nil, nil // the talk before the work
	}
	if s.Request == "" {
		s.Request = t.Request
	} else if t.Request != "" && t.Request != s.Request {
		s.Latest = t.Request
	}
	if t.Outcome != "" {
		s.Done = push(slices.Clone(s.Done), t.Outcome, mostSteps)
	}
	if t.Changed || len(t.Next) > 0 {
		s.Next = t.Next
	}
	s.Cause, s.Fix, s.UsedTools = cmp.Or(t.Cause, s.Cause), cmp.Or(t.Fix, s.Fix), s.UsedTools || usedTools
	return s
}

// worked reports whether the conversation did more than look and talk.
func (s *summary) worked() bool {
	return len(s.Changed)+len(s.Failed) > 0 || s.Commands >= manyCommands || s.UsedTools && s.Cause != ""
}

// used notes a tool call. safe redacts a text of the model's, or empties it.
func (s *summary) used(b block, dir string, safe func(string) string) {
	const mostCalls = 16
	if inMemoryFolder(b.Input.File + b.Input.Command) { // which is no part of the task
		s.Turn.Tended = true
		return
	}
	s.Turn.Looked, s.Turn.Outcome = true, "" // what the model said before a call was a plan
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
		this.Changes, s.Turn.Acted, s.Turn.Changed = true, true, true
		touch(&s.Changed, b.Input.File+b.Input.Notebook)
	case "Bash", "PowerShell":
		this.Command, s.Commands, s.Turn.Acted = safe(b.Input.Command), s.Commands+1, true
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

func inMemoryFolder(pathOrCommand string) bool {
	slashed := strings.ReplaceAll(pathOrCommand, `\`, "/")
	_, project, found := strings.Cut(slashed, "/projects/")
	slug, rest, _ := strings.Cut(project, "/")
	// A slug starts with the root, or with a drive as in "C--".
	return found && (strings.HasPrefix(slug, "-") || strings.Index(slug, "--") == 1) &&
		strings.HasPrefix(rest, "memory")
}

// relative shortens a path inside the working directory.
func relative(dir, file string) string {
	if short, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(short) {
		return filepath.ToSlash(short)
	}
	return file
}

// text is the summary as it is stored, or "" when it would hold nothing but a request.
func (s *summary) text() string {
	s = s.withTurn()
	if len(s.Changed)+len(s.Failed)+len(s.Done)+len(s.Next)+len(s.Todos) == 0 && s.Cause+s.Fix == "" {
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
		{"Cause", s.Cause},
		{"Fix", s.Fix},
		{"Completed", words.OneLine(strings.Join(s.Done, "\n"))},
		{"Next", strings.Join(slices.Concat(s.Todos, s.Next), " · ")},
	} {
		if row[1] != "" {
			rows = append(rows, row[0]+": "+row[1])
		}
	}
	return strings.Join(rows, "\n")
}
