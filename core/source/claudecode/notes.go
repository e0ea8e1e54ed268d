package claudecode

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

// AutoMemory is the source of Claude's own notes and its subagents'.
type AutoMemory struct{ *Installation }

// Name implements source.Source.
func (AutoMemory) Name() memory.SourceName { return memory.AutoMemory }

// Read implements source.Source.
func (a AutoMemory) Read(_ context.Context, project memory.Project) source.Reading {
	folders, warnings := a.Folders(project)
	reading := source.Reading{Warnings: warnings}
	for _, layer := range a.layers(project) {
		if layer.warning != nil {
			reading.Warnings = append(reading.Warnings, *layer.warning)
		}
	}
	for _, folder := range folders {
		reading.Add(a.ReadFolder(project, folder))
	}
	return reading
}

// ReadFolder reads any memory folder as part of a project.
func (in *Installation) ReadFolder(project memory.Project, folder Folder) source.Reading {
	listing := source.List(folder.Dir, ".md", "team", "logs")
	reading := source.Reading{Places: listing.Folders, Warnings: listing.Warnings}
	if len(listing.Folders) == 0 {
		reading.Places = []string{folder.Dir}
	}
	if folder.InRepo && !in.approvals(project).Trusted {
		listing.Files = slices.DeleteFunc(listing.Files, func(name string) bool {
			file := filepath.Join(folder.Dir, name)
			leaves := !staysInRepo(project, file)
			if leaves {
				problem := "a link that leads outside the repository; " + howToTrust
				reading.Warnings = append(reading.Warnings, memory.Warning{Path: file, Problem: problem})
			}
			return leaves
		})
	}
	if len(listing.Files) > 0 {
		key := folder.Dir + "\x00" + folder.Prefix + strconv.FormatBool(folder.InRepo) +
			strconv.Itoa(len(listing.Files))
		reading.Add(in.cache.Load(key, project, listing.Stamp, func() source.Reading {
			return folder.Parse(project, listing.Files)
		}))
	}
	return reading
}

// Parse reads the named files of the folder: notes, and indexes with their inline facts.
func (f Folder) Parse(project memory.Project, names []string) source.Reading {
	var reading source.Reading
	var indexes []*memory.Entry
	stamps := map[*memory.Entry]string{}
	for _, name := range slices.Sorted(slices.Values(names)) {
		entry := &memory.Entry{
			Source: memory.AutoMemory, Path: filepath.Join(f.Dir, name), InRepo: f.InRepo, Shared: f.Shared,
			Locator: strings.ReplaceAll(f.Prefix+name, "#", "%23"),
		}
		data, info, err := textfile.ReadBytes(entry.Path, textfile.MaxNote)
		if err == nil {
			entry.Updated = info.ModTime()
			entry.Text, err = textfile.DecodeFile(data)
		}
		switch {
		case err != nil:
			reading.Warnings = append(reading.Warnings, textfile.Warn(entry.Path, err))
		case IsIndex(name):
			indexes = append(indexes, entry)
		default:
			front := parseNote(entry, textfile.LF(entry.Text))
			stamps[entry] = front.Get("modified").Value
			if problem := frontProblem(front); problem != "" {
				reading.Warnings = append(reading.Warnings, memory.Warning{Path: entry.Path, Line: 1, Problem: problem})
			}
			reading.Entries = append(reading.Entries, entry)
		}
	}
	dateCopies(reading.Entries, stamps)
	var facts []*memory.Entry
	notes := newNoteSet(reading.Entries)
	for _, index := range indexes {
		facts = append(facts, f.parseIndex(project, *index, notes)...)
	}
	notes.pointFromHubs()
	for _, note := range reading.Entries {
		note.Title = noteTitle(note)
		note.Identify(project)
	}
	reading.Entries = append(reading.Entries, facts...)
	return reading
}

func frontProblem(front markdown.Front) string {
	switch {
	case front.Unclosed:
		return "its front matter never ends, so it is read as text; add the closing ---"
	case front.Foreign:
		return "its front matter is not YAML, so it is read as text; write `key: value` lines between two ---"
	}
	return ""
}

// dateCopies gives a note the date of its "modified" stamp where a copy or a
// checkout has reset its mtime, which shows in another note's having the same.
// A later mtime of its own is an edit that left the stamp behind.
func dateCopies(notes []*memory.Entry, stamps map[*memory.Entry]string) {
	const (
		oneCopy = 5 * time.Second
		oneSave = time.Minute // between the stamp and the write
	)
	written := make([]time.Time, len(notes))
	for i, note := range notes {
		written[i] = note.Updated
	}
	slices.SortFunc(written, time.Time.Compare)
	for _, note := range notes {
		stamp, err := time.Parse(time.RFC3339, stamps[note])
		if err != nil || note.Updated.Sub(stamp) < oneSave {
			continue
		}
		first, _ := slices.BinarySearchFunc(written, note.Updated.Add(-oneCopy), time.Time.Compare)
		end, _ := slices.BinarySearchFunc(written, note.Updated.Add(oneCopy), time.Time.Compare)
		if end-first > 1 {
			note.Updated = stamp.Local()
		}
	}
}

// parseIndex gives each note its index lines, and returns the rest of the index as passages.
func (f Folder) parseIndex(project memory.Project, index memory.Entry, notes *noteSet) []*memory.Entry {
	meter, text := Measure(index.Text, f.Agent != ""), textfile.LF(index.Text)
	taken := notes.point(index.Path, indexLines(index.Path, strings.Split(text, "\n"), mayLink), 0)
	var facts []*memory.Entry
	index.Kind = "fact"
	for _, passage := range markdown.Passages(text, taken) {
		index.Preloaded = f.Prefix == "" && index.Path == f.Index() && (meter.Cut == 0 || passage.Line < meter.Cut)
		facts = append(facts, source.PassageEntry(passage, index, project))
	}
	return facts
}

// parseNote fills an entry from the whole text of a topic file.
func parseNote(entry *memory.Entry, text string) markdown.Front {
	front := markdown.ParseFront(text)
	description := front.Get("description")
	entry.Shape = memory.Note
	entry.Text, entry.Line = front.Body(text)
	entry.Name, entry.Description, entry.DescriptionLine = front.Get("name").Value, description.Value, description.Line
	entry.Kind = cmp.Or(strings.ToLower(front.Get("type").Value), kindInName(entry.Path), "note")
	entry.Session = front.Get("originsessionid").Value
	entry.Sticky = strings.EqualFold(front.Get("pinned").Value, "true")
	entry.Tags = nil
	for _, tag := range front.Get("tags").List() {
		entry.Tags = append(entry.Tags, strings.ToLower(strings.TrimPrefix(tag, "#")))
	}
	return front
}

func kindInName(file string) string {
	name := strings.ToLower(filepath.Base(file))
	for _, kind := range []string{"user", "feedback", "project", "reference"} {
		if strings.HasPrefix(name, kind+"_") || strings.HasPrefix(name, kind+"-") {
			return kind
		}
	}
	return ""
}

// noteTitle prefers what was written for a reader to what was written as a file name.
func noteTitle(note *memory.Entry) string {
	candidates := []string{note.Name}
	for _, pointer := range note.Pointers {
		candidates = append(candidates, pointer.Title)
	}
	firstLine, _, _ := strings.Cut(note.Text, "\n")
	if level, heading := markdown.HeadingOf(firstLine); level > 0 {
		candidates = append(candidates, heading)
	}
	for _, title := range candidates {
		worded := strings.ContainsFunc(title, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf })
		if worded && !strings.HasSuffix(title, ".md") {
			return markdown.Title(title)
		}
	}
	for _, title := range candidates {
		if title != "" && !strings.HasSuffix(title, ".md") &&
			(note.Description == "" || !strings.ContainsAny(title, "_-")) {
			return markdown.Title(title)
		}
	}
	return cmp.Or(markdown.Title(note.Description), markdown.Title(note.Text), stemOf(note.Path))
}
