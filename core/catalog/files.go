package catalog

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"memtend/core/memory"
	"memtend/core/setup"
	"memtend/core/source/claudecode"
	"memtend/core/timeline"
)

// Loads says when a file reaches Claude.
type Loads string

// A file loads OnDemand when something that Claude has tells it of the file.
const (
	AtStart  Loads = "start"
	OnDemand Loads = "on-demand"
	Never    Loads = "never"
)

// The kinds of the files that are neither a note nor a store.
const (
	KindIndex        = "index"
	KindInstructions = "instructions"
)

// File is one file of memory.
type File struct {
	Path    string
	Project string // its name
	Kind    string // a note's own; else KindIndex, KindInstructions or the name of a store
	Text    string // of an index or an instruction file
	Bytes   int
	Tokens  int // an estimate
	Updated time.Time
	Loads   Loads
	Entries []*memory.Entry // the live ones
}

// Files lists every file in scope: project by project, those that load at the start first.
func (s *Sources) Files(ctx context.Context, c *Catalog) []File {
	return s.FilesOf(ctx, append(slices.Clone(c.Parts[1:]), c.Global())...)
}

// FilesOf lists the files of some parts of a catalog.
func (s *Sources) FilesOf(ctx context.Context, parts ...*Part) []File {
	ofPart := make([][]File, len(parts))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range parts {
		group.Go(func() error {
			if ctx.Err() == nil {
				ofPart[i] = measured(s.filesOf(ctx, p))
			}
			return nil
		})
	}
	_ = group.Wait() // nothing above fails
	files := slices.Concat(ofPart...)
	listed := make(map[string]bool, len(files))
	return slices.DeleteFunc(files, func(file File) bool {
		repeated := listed[file.Path]
		listed[file.Path] = true
		return repeated
	})
}

// measured gives files their sizes and dates, and leaves out those that are gone.
func measured(files []File) []File {
	found := files[:0]
	for _, file := range files {
		info, err := os.Stat(file.Path)
		if err != nil {
			continue
		}
		file.Bytes = int(info.Size())
		if len(file.Entries) == 0 || file.Entries[0].Shape != memory.Note {
			file.Updated = info.ModTime()
		}
		found = append(found, file)
	}
	return found
}

func (s *Sources) filesOf(ctx context.Context, p *Part) []File {
	var files []File
	known := newReachable(p.Entries)
	if !p.Project.IsGlobal() { // a project's order has the global ones too
		for _, file := range s.Claude.LoadOrder(ctx, p.Project) {
			loads := OnDemand
			if file.AtStart {
				loads = AtStart
			}
			files = append(files, File{
				Path: file.Path, Kind: KindInstructions, Text: file.Text, Tokens: memory.Tokens(file.Text),
				Loads: loads,
			})
			known.follow(file.Path, strings.Split(file.Text, "\n"))
		}
	}
	_, off := s.Claude.SwitchedOff(p.Project)
	for _, index := range s.Indexes(p) {
		text := strings.Join(index.Text, "\n")
		file := File{Path: index.Path, Kind: KindIndex, Text: text, Tokens: memory.Tokens(text), Loads: Never}
		if !off {
			file.Loads = OnDemand // a subagent's, when that starts
			if index.Agent == "" {
				file.Loads = AtStart
			}
			known.follow(index.Path, index.LoadedLines())
		}
		files = append(files, file)
	}
	return s.addEntries(files, p, known)
}

// addEntries gives each file its entries, and adds the files that only entries tell of.
func (s *Sources) addEntries(files []File, p *Part, known *reachable) []File {
	positions, counted := make(map[string]int, len(p.Entries)), len(files)
	for i, file := range files {
		positions[file.Path] = i
	}
	connected := sync.OnceValue(func() bool { return setup.Connected(s.Env, p.Project.Root) })
	for _, entry := range Live(p.Entries) {
		if entry.Copy || entry.Project != p.Project.Key {
			continue
		}
		at, ok := positions[entry.Path]
		if !ok {
			file := File{Path: entry.Path, Kind: string(entry.Source), Loads: Never}
			if entry.Shape == memory.Note {
				file.Kind, file.Updated = entry.Kind, entry.Updated
			}
			if known.paths[entry.Path] || entry.Shape == memory.Record && connected() {
				file.Loads = OnDemand
			}
			at, positions[entry.Path], files = len(files), len(files), append(files, file)
		}
		files[at].Entries = append(files[at].Entries, entry)
		if at >= counted {
			files[at].Tokens += memory.Tokens(entry.Description) + memory.Tokens(entry.Text)
		}
	}
	for i := range files {
		files[i].Project = p.Project.Name
	}
	return files
}

// reachable is the files that links lead to from what Claude loads.
type reachable struct {
	paths map[string]bool
	notes map[string]*memory.Entry
	graph func() *timeline.Graph
}

func newReachable(entries []*memory.Entry) *reachable {
	notes := slices.DeleteFunc(Live(entries), func(entry *memory.Entry) bool { return entry.Shape != memory.Note })
	graph := sync.OnceValue(func() *timeline.Graph { return timeline.NewGraph(notes) })
	r := &reachable{make(map[string]bool, len(notes)), make(map[string]*memory.Entry, len(notes)), graph}
	for _, note := range notes {
		r.notes[note.Path] = note
	}
	return r
}

// follow adds what some lines lead to. A line that names only the note that it lists is not parsed again.
func (r *reachable) follow(path string, lines []string) {
	others := slices.Clone(lines)
	for _, note := range r.notes {
		for _, pointer := range note.Pointers {
			if pointer.Path != path || pointer.Line > len(lines) {
				continue
			}
			r.add(note.Path)
			if line := lines[pointer.Line-1]; strings.Count(line, ".md") == 1 && !strings.Contains(line, "<") {
				others[pointer.Line-1] = ""
			}
		}
	}
	for _, link := range claudecode.Links(path, others) {
		r.add(link.Target)
	}
}

func (r *reachable) add(path string) {
	note := r.notes[path]
	if r.paths[path] {
		return
	}
	r.paths[path] = true
	mentions := func(mark string) bool { return strings.Contains(note.Text, mark) }
	if note == nil || !slices.ContainsFunc([]string{".md", ".MD", "[[", "]("}, mentions) {
		return
	}
	for _, link := range claudecode.Links(path, strings.Split(note.Text, "\n")) {
		r.add(link.Target)
	}
	for _, link := range r.graph().Links(note, note.Text) {
		r.add(link.Target.Path)
	}
}
