package tui

import tea "charm.land/bubbletea/v2"

// wheelLines is how far one notch of the wheel scrolls a text.
const wheelLines = 3

func (s *screen) click(mouse tea.Mouse) tea.Cmd {
	if mouse.Button != tea.MouseLeft || s.dialog != nil || s.tooSmall() {
		return nil
	}
	if mouse.Y == 0 {
		return s.clickHeader(mouse.X)
	}
	front, inside := s.front(), s.layout.List.Inside()
	line := mouse.Y - inside.Y - front.inputHeight()
	switch row := front.cursor.Top + line/front.rowHeight(); {
	case !s.layout.List.Has(mouse.X, mouse.Y) || mouse.Y < inside.Y || mouse.Y >= inside.Y+inside.Height:
	case line < 0:
		front.typing = true
	case row < front.listing.count && front.stops(row):
		front.typing = front.typing && front.input.opens
		front.move(row - front.cursor.At)
	}
	return nil
}

func (s *screen) clickHeader(x int) tea.Cmd {
	name, tabs := s.headerParts()
	if x -= name.Width(); x < 0 && s.loaded != nil {
		return s.openProjects()
	}
	for pane, tab := range tabs {
		if x -= tab.Width(); x < 0 {
			s.goTo(pane)
			break
		}
	}
	return nil
}

func (s *screen) wheel(mouse tea.Mouse) {
	by := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[mouse.Button]
	switch {
	case s.dialog != nil:
		s.dialog.scroll.By(by * wheelLines)
	case s.layout.Detail.Has(mouse.X, mouse.Y):
		s.front().scroll.By(by * wheelLines)
	default:
		s.front().move(by)
	}
}
