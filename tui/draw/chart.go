package draw

import (
	"strconv"
	"strings"

	"charm.land/bubbles/v2/progress"
	"charm.land/lipgloss/v2"

	"memtend/tui/text"
	"memtend/tui/theme"
)

// Meter shows how much of a limit is used, in warning colours near and past it.
func Meter(t *theme.Theme, used, limit, cells int) string {
	switch {
	case used > limit:
		return gauge(t, t.Bad, used, limit, cells)
	case used*5 >= limit*4:
		return gauge(t, t.Warn, used, limit, cells)
	}
	return gauge(t, t.Good, used, limit, cells)
}

// Progress shows how much of something is done or taken, where full is no fault.
func Progress(t *theme.Theme, done, total, cells int) string {
	return gauge(t, t.Accent, done, total, cells)
}

func gauge(t *theme.Theme, style *lipgloss.Style, part, whole, cells int) string {
	bar := progress.New(progress.WithWidth(cells), progress.WithFillCharacters('▰', '▱'), progress.WithoutPercentage())
	bar.FullColor, bar.EmptyColor = style.GetForeground(), t.Border.GetForeground()
	return bar.ViewAs(float64(share(part, whole, cells)) / float64(cells))
}

// share scales part of whole to cells, never showing something as nothing.
func share(part, whole, cells int) int {
	if part <= 0 || cells <= 0 {
		return 0
	}
	return min(max((part*cells+whole/2)/max(whole, 1), 1), cells)
}

// Bar is one row of a chart.
type Bar struct {
	Label string
	Value int
}

// Chart draws labelled bars, the longest filling what room there is.
func Chart(t *theme.Theme, bars []Bar, width int) []string {
	const longestBar = 40
	labels, largest := 0, 0
	for _, bar := range bars {
		labels, largest = max(labels, text.Plain(bar.Label).Width()), max(largest, bar.Value)
	}
	labels = min(labels, width*2/5)
	digits := len(Number(largest))
	var lines []string
	for _, bar := range bars {
		value := Number(bar.Value)
		lines = append(lines, text.Fit(text.Plain(bar.Label).Render(),
			labels)+text.Spaces(2+digits-len(value))+value+" "+
			t.Accent.Render(strings.Repeat("■", share(bar.Value, largest, min(width-labels-digits-3, longestBar)))))
	}
	return lines
}

// Number writes n with its thousands apart.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
