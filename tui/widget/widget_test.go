package widget

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/theme"
)

func TestBoxesTileTheBodyAtEverySize(t *testing.T) {
	for width := MinWidth; width <= 240; width++ {
		for height := MinHeight; height <= 60; height++ {
			l := Arrange(width, height, 3)
			area := l.List.Width*l.List.Height + l.Detail.Width*l.Detail.Height
			if area != width*(height-4) || l.List.Has(l.Detail.X, l.Detail.Y) || l.List.Inside().Height < 3 {
				t.Fatalf("%dx%d: %+v", width, height, l)
			}
		}
	}
}

func TestCursorSkipsHeadingsAndStaysInView(t *testing.T) {
	stops := func(row int) bool { return row != 0 && row != 2 && row != 9 }
	var c Cursor
	for _, step := range []struct{ by, at, top int }{{0, 1, 0}, {1, 3, 1}, {-1, 1, 0}, {-1, 1, 0}, {99, 8, 6}} {
		c.Move(step.by, 10, stops)
		if c.Follow(10, 4); c.At != step.at || c.Top != step.top {
			t.Fatalf("%+v: got %+v", step, c)
		}
	}
}

func TestFieldKeepsItsCursorOnWideText(t *testing.T) {
	field := NewField("")
	field.Type(tea.PasteMsg{Content: "登录\n接口"})
	if line, column := field.Draw(theme.Mono(), "", 20); line != "登录 接口" || column != 9 {
		t.Errorf("%q, cursor at %d", line, column)
	}
	field.Type(tea.PasteMsg{Content: strings.Repeat("长", 30) + "尾"})
	if line, column := field.Draw(theme.Mono(), "", 10); line != "长长长尾" || column != 8 {
		t.Errorf("%q, cursor at %d", line, column)
	}
}
