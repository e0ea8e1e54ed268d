package claudemem

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/textfile"
)

const (
	observations = "observations"
	summaries    = "session_summaries"

	ownTraffic    = "observer-sessions" // the project under which claude-mem observes itself
	manualSave    = "Manual memory"     // the subtitle of every row saved by hand
	sensitiveType = "sensitive"
)

// row is an observation or a session summary. The tags are the column names,
// which an export uses too.
type row struct {
	ID         int64  `json:"id"`
	Epoch      int64  `json:"created_at_epoch"`
	Session    string `json:"memory_session_id"`
	OldSession string `json:"sdk_session_id"`
	Project    string `json:"project"`
	MergedInto string `json:"merged_into_project"`

	Type      string `json:"type"`
	Title     string `json:"title"`
	Subtitle  string `json:"subtitle"`
	Narrative string `json:"narrative"`
	Text      string `json:"text"`
	Facts     string `json:"facts"`
	Concepts  string `json:"concepts"`

	FilesRead     string `json:"-"`
	FilesModified string `json:"-"`

	Request      string `json:"request"`
	Investigated string `json:"investigated"`
	Learned      string `json:"learned"`
	Completed    string `json:"completed"`
	NextSteps    string `json:"next_steps"`
	Notes        string `json:"notes"`
}

// owner is the name of the repository that a project value stands for: a linked
// worktree is filed as "parent/worktree".
func owner(project string) string {
	parent, _, _ := strings.Cut(project, "/")
	return parent
}

func (r *row) owner() string { return owner(cmp.Or(r.MergedInto, r.Project)) }

// ofNamesake reports whether a row's files are in another repository on this machine that has the same folder
// name as root, and none in root. claude-mem files both under that one name.
func (r *row) ofNamesake(root string) (elsewhere bool) {
	if root == "" {
		return false
	}
	name := string(filepath.Separator) + r.owner() + string(filepath.Separator)
	for _, file := range slices.Concat(list(r.FilesRead), list(r.FilesModified)) {
		file = filepath.FromSlash(file)
		if strings.HasPrefix(file, root+string(filepath.Separator)) {
			return false
		}
		if at := strings.LastIndex(file, name); at >= 0 && filepath.IsAbs(file) {
			elsewhere = elsewhere || isOtherRepository(file[:at+len(name)], root)
		}
	}
	return elsewhere
}

func isOtherRepository(dir, root string) bool {
	theirs, err := os.Stat(filepath.Join(dir, ".git"))
	if err != nil || !theirs.IsDir() { // moved, on another machine, or a worktree
		return false
	}
	ours, err := os.Stat(filepath.Join(root, ".git"))
	return err != nil || !os.SameFile(ours, theirs)
}

// entry converts a row of table, and returns nil when the row says nothing.
func (r *row) entry(table, path string) *memory.Entry {
	entry := &memory.Entry{
		Source: memory.ClaudeMem, Shape: memory.Record, Path: path, ReadOnly: true,
		// Row ids repeat between machines, so a synced mark needs the time as well.
		Locator: fmt.Sprintf("%s#%d-%d", table, r.ID, r.Epoch),
		Session: cmp.Or(r.Session, r.OldSession),
		Updated: textfile.UnixTime(r.Epoch).UTC(),
	}
	if table == summaries {
		r.fillSummary(entry)
	} else {
		r.fillObservation(entry)
	}
	entry.Text = cmp.Or(entry.Text, entry.Title)
	if entry.Text == "" {
		return nil
	}
	if entry.Title = strings.ReplaceAll(entry.Title, "\n", " "); entry.Title == "" {
		entry.Title = markdown.Title(entry.Text)
	}
	return entry
}

func (r *row) fillObservation(entry *memory.Entry) {
	entry.Kind, entry.Sensitive = r.Type, r.Type == sensitiveType
	entry.Title = clean(r.Title)
	subtitle := clean(r.Subtitle)
	if subtitle == manualSave {
		subtitle = ""
	}
	entry.Text = cmp.Or(clean(r.Narrative), clean(r.Text), subtitle)
	if !strings.Contains(entry.Text, subtitle) {
		entry.Description = subtitle
	}
	separator := "\n\n"
	for _, fact := range list(r.Facts) {
		if fact = clean(fact); fact != "" {
			entry.Text, separator = entry.Text+separator+"- "+fact, "\n"
		}
	}
	entry.Text = strings.TrimSpace(entry.Text)
	for _, concept := range list(r.Concepts) {
		// Some models write "gotcha: why", which claude-mem also cuts at the colon.
		concept, _, _ = strings.Cut(concept, ":")
		if concept = clean(concept); concept != "" && !slices.Contains(entry.Tags, concept) {
			entry.Tags = append(entry.Tags, concept)
		}
	}
}

func (r *row) fillSummary(entry *memory.Entry) {
	entry.Kind, entry.Title = "summary", clean(r.Request)
	var lines []string
	for _, part := range []struct{ label, text string }{
		{"Request", r.Request}, {"Investigated", r.Investigated}, {"Learned", r.Learned},
		{"Completed", r.Completed}, {"Next steps", r.NextSteps}, {"Notes", r.Notes},
	} {
		if text := clean(part.text); text != "" {
			lines = append(lines, "- "+part.label+": "+text)
		}
	}
	entry.Text = strings.Join(lines, "\n")
}

// list reads a column that holds a JSON array of strings, or one bare value.
func list(column string) []string {
	if column == "" || column == "[]" {
		return nil
	}
	var values []string
	if json.Unmarshal([]byte(column), &values) != nil {
		return []string{column}
	}
	return values
}

// injected matches text that a program put into the conversation, which claude-mem means to leave out.
var injected = sync.OnceValue(func() *regexp.Regexp {
	var spans []string
	for _, tag := range []string{"claude-mem-context", "system[-_]instruction", "persisted-output", "system-reminder"} {
		spans = append(spans, `<`+tag+`(?:\s[^>]*)?>.*</`+tag+`>`)
	}
	return regexp.MustCompile(`(?is)` + strings.Join(spans, "|"))
})

// clean strips the spans that claude-mem's own filter misses when they are
// nested, in upper case or left open.
func clean(text string) string {
	if strings.Contains(text, "</") {
		text = injected().ReplaceAllString(text, "")
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	return strings.TrimSpace(textfile.LF(secret.StripPrivate(text)))
}
