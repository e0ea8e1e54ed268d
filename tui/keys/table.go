// Package keys holds the one table of bindings behind dispatch, the footer, the
// help and the manual's page of keys.
package keys

import "charm.land/bubbles/v2/key"

// Name is what the [keys] settings call a binding.
type Name string

// The names. The groups below say what each does.
const (
	Up         Name = "up"
	Down       Name = "down"
	PageUp     Name = "page_up"
	PageDown   Name = "page_down"
	First      Name = "first"
	Last       Name = "last"
	ScrollUp   Name = "scroll_up"
	ScrollDown Name = "scroll_down"
	Open       Name = "open"
	Back       Name = "back"

	Review       Name = "review"
	Search       Name = "search"
	Pairs        Name = "pairs"
	Stale        Name = "stale"
	Bundle       Name = "bundle"
	Health       Name = "health"
	NextPane     Name = "next_pane"
	PreviousPane Name = "previous_pane"
	Find         Name = "find"
	Project      Name = "project"

	Select           Name = "select"
	SelectRange      Name = "select_range"
	SelectAll        Name = "select_all"
	New              Name = "new"
	Edit             Name = "edit"
	Tag              Name = "tag"
	Sticky           Name = "sticky"
	StickyEverywhere Name = "sticky_everywhere"
	Archive          Name = "archive"
	Restore          Name = "restore"
	Snooze           Name = "snooze"
	Promote          Name = "promote"
	Purge            Name = "purge"
	Timeline         Name = "timeline"
	Passage          Name = "passage"
	CopyEntry        Name = "copy_entry"
	Reveal           Name = "reveal"

	Sort    Name = "sort"
	Unfold  Name = "unfold"
	Fold    Name = "fold"
	Rename  Name = "rename"
	Move    Name = "move"
	Split   Name = "split"
	Reword  Name = "reword"
	Slim    Name = "slim"
	Connect Name = "setup"
	Charts  Name = "charts"

	Keep      Name = "keep"
	KeepRight Name = "keep_right"
	Merge     Name = "merge"
	Dismiss   Name = "dismiss"
	Fix       Name = "fix"
	Judge     Name = "second_opinion"
	DeepCheck Name = "deep_check"

	Task     Name = "task"
	Tick     Name = "tick"
	Length   Name = "whole_or_short"
	MoveUp   Name = "move_up"
	MoveDown Name = "move_down"
	Copy     Name = "copy"
	Write    Name = "write"

	Undo       Name = "undo"
	Redo       Name = "redo"
	History    Name = "history"
	SpotCheck  Name = "spot_check"
	Help       Name = "help"
	Mouse      Name = "mouse"
	Suspend    Name = "suspend"
	Quit       Name = "quit"
	Confirm    Name = "confirm"
	NextChoice Name = "next_choice"
	NewLine    Name = "new_line"
	Accurate   Name = "accurate"
	Current    Name = "current"
	Useful     Name = "useful"
	ToEditor   Name = "to_editor"
)

// Binding is a name with its keys and its line of help. The first key is the one the footer shows.
type Binding struct {
	Name Name
	key.Binding
}

// Group is a section of the help.
type Group struct {
	Title string
	// Dialog groups apply only inside dialogs, so they may reuse the panes' keys.
	Dialog   bool
	Bindings []Binding
}

func bind(name Name, help string, keys ...string) Binding {
	return Binding{name, key.NewBinding(key.WithKeys(keys...), key.WithHelp("", help))}
}

func defaults() []Group {
	return []Group{moving(), entries(), files(), findings(), bundle(), general(), dialogs()}
}

func moving() Group {
	return Group{Title: "Moving", Bindings: []Binding{
		bind(Down, "next row", "j", "down", "ctrl+n"),
		bind(Up, "previous row", "k", "up", "ctrl+p"),
		bind(PageDown, "a page down", "pgdown"),
		bind(PageUp, "a page up", "pgup"),
		bind(First, "first row", "g", "home"),
		bind(Last, "last row", "G", "end"),
		bind(ScrollDown, "scroll the preview down", "ctrl+d"),
		bind(ScrollUp, "scroll the preview up", "ctrl+u"),
		bind(Open, "open the row; never changes anything", "enter"),
		bind(Back, "go back, or clear the selection", "esc"),
		bind(NextPane, "next pane", "tab", "]"),
		bind(PreviousPane, "previous pane", "shift+tab", "["),
		bind(Review, "Review: what changed, what needs you, the bundle", "1"),
		bind(Search, "Search: the files, or the entries that match", "2"),
		bind(Pairs, "Pairs: conflicts and duplicates", "3"),
		bind(Stale, "Stale: what may be out of date", "4"),
		bind(Bundle, "Bundle: the text for the model", "5"),
		bind(Health, "Health: what each start costs, faults, secrets", "6"),
		bind(Find, "filter this pane; in Search, type a search", "/"),
		bind(Project, "switch project", "p"),
	}}
}

func entries() Group {
	return Group{Title: "Entries", Bindings: []Binding{
		bind(Select, "select the row; actions then apply to the selection", "space"),
		bind(SelectRange, "start or end selecting a range", "v"),
		bind(SelectAll, "select every row", "ctrl+a"),
		bind(New, "write a new entry", "c", "+"),
		bind(Edit, "edit in your editor", "e"),
		bind(Tag, "add or remove tags", "#"),
		bind(Sticky, "sticky in this project, or no longer", "s"),
		bind(StickyEverywhere, "sticky in every project", "S"),
		bind(Archive, "archive; drop a proposed entry", "d"),
		bind(Restore, "restore what was archived, removed or rewritten", "r"),
		bind(Snooze, "snooze: ask again later", "w"),
		bind(Promote, "promote to sticky everywhere, or into a CLAUDE.md", "P"),
		bind(Purge, "purge: destroy for good, after asking", "X"),
		bind(Timeline, "timeline of this topic across projects", "T"),
		bind(Passage, "the conversation passage it was captured from", "i"),
		bind(CopyEntry, "copy the entry's text", "Y"),
		bind(Reveal, "show or mask secrets", "R"),
	}}
}

func files() Group {
	return Group{Title: "Files and sections", Bindings: []Binding{
		bind(Sort, "sort the files: by loading, size, age, name or kind", "O"),
		bind(Unfold, "open a file into its sections, or unfold one", "l", "right"),
		bind(Fold, "fold a section, or leave the file", "h", "left"),
		bind(Move, "move a note to another project, or a section to another file", ">"),
		bind(Split, "split a section off as a note of its own", "B"),
		bind(Rename, "rename a note", "N"),
		bind(Reword, "reword one line, or a note's line in MEMORY.md", "I"),
		bind(Slim, "slim MEMORY.md, after a preview", "L"),
	}}
}

func findings() Group {
	return Group{Title: "Findings", Bindings: []Binding{
		bind(Keep, "the first choice: keep the older side or a stale entry; accept what waits", "a"),
		bind(KeepRight, "the second choice: keep the newer side, or take stale text out", "b"),
		bind(Merge, "merge, from a draft that you can edit", "m"),
		bind(Dismiss, "dismiss until the text changes", "n"),
		bind(Fix, "apply the rename or the fix", "f"),
		bind(Judge, "ask Claude for a second opinion on a pair", "o"),
		bind(DeepCheck, "deep check: have Claude read the memory, or cancel that", "D"),
	}}
}

func bundle() Group {
	return Group{Title: "Bundle", Bindings: []Binding{
		bind(Task, "type today's task", "t"),
		bind(Tick, "tick an entry in or out of the bundle, or of a fix", "x"),
		bind(Length, "give it whole, or short", "="),
		bind(MoveUp, "move it earlier", "K", "shift+up"),
		bind(MoveDown, "move it later", "J", "shift+down"),
		bind(Copy, "copy the bundle, or send it down the pipe", "y"),
		bind(Write, "write the bundle to a file", "W"),
	}}
}

func general() Group {
	return Group{Title: "General", Bindings: []Binding{
		bind(Undo, "undo your last change", "u", "z"),
		bind(Redo, "redo it", "U", "Z", "ctrl+r"),
		bind(History, "history of changes", "H"),
		bind(Connect, "connect Claude Code, after showing the diff", "A"),
		bind(Charts, "charts by age, kind and project", "%"),
		bind(SpotCheck, "spot check ten random entries", "C"),
		bind(Mouse, "release or capture the mouse, to select text", "M"),
		bind(Help, "this list", "?"),
		bind(Suspend, "suspend to the shell", "ctrl+z"),
		bind(Quit, "quit; ctrl+c always does", "q"),
	}}
}

func dialogs() Group {
	return Group{Title: "In dialogs", Dialog: true, Bindings: []Binding{
		bind(Confirm, "go ahead with what the dialog shows", "y"),
		bind(NextChoice, "next kind for a new entry", "tab"),
		bind(NewLine, "new line in a new entry", "ctrl+j", "shift+enter"),
		bind(ToEditor, "finish a new entry in your editor", "ctrl+o"),
		bind(Accurate, "spot check: accurate or not", "1"),
		bind(Current, "spot check: current or not", "2"),
		bind(Useful, "spot check: useful or not", "3"),
	}}
}
