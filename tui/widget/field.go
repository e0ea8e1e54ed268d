package widget

import (
	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"memtend/tui/text"
	"memtend/tui/theme"
)

// PromptWidth is the room before a field, for its prompt.
const PromptWidth = 2

// Field is one line of typing. It uses the terminal's real cursor, which is
// what an input method's window follows.
type Field struct{ input textinput.Model }

// NewField returns a field holding value.
func NewField(value string) *Field {
	input := textinput.New()
	input.Prompt = ""
	input.SetVirtualCursor(false)
	input.SetStyles(textinput.Styles{})
	input.KeyMap.Paste.Unbind()
	input.Focus()
	input.SetValue(value)
	return &Field{input}
}

// Value is what has been typed.
func (f *Field) Value() string { return f.input.Value() }

// Type takes a key press or a paste, and reports whether the value changed.
func (f *Field) Type(msg tea.Msg) bool {
	before := f.input.Value()
	f.input, _ = f.input.Update(msg)
	return f.input.Value() != before
}

// Draw returns the line, or the hint when it is empty, and the cursor's column.
func (f *Field) Draw(t *theme.Theme, hint string, width int) (line string, column int) {
	if f.Value() == "" {
		return text.In(t.Muted, hint).Cut(width).Render(), 0
	}
	typed := []rune(f.Value())
	before, after := typed[:f.input.Position()], typed[f.input.Position():]
	before = before[max(len(before)-width, 0):]
	for len(before) > 0 && text.Plain(string(before)).Width() >= width {
		before = before[1:]
	}
	return text.Plain(string(before) + string(after)).Cut(width).Render(), text.Plain(string(before)).Width()
}

// NewArea returns a field of several lines, with the same real cursor.
func NewArea(height int) textarea.Model {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.MaxHeight = "", false, 0
	area.SetVirtualCursor(false)
	area.SetStyles(textarea.Styles{})
	area.KeyMap.Paste.Unbind()
	area.SetHeight(height)
	area.Focus()
	return area
}
