package mcp

import (
	"encoding/json"
	"sort"
)

// Claude Code shows a model only the start of an answer of over 50,000 characters, and refuses one of over
// 25,000 tokens. Counting bytes keeps Chinese within both.
const (
	mostBytes  = 45000 // of JSON in one answer's list
	mostText   = 20000 // characters in a bundle
	mostQuote  = 1000  // characters
	mostQuotes = 6     // of one finding
	usualLimit = 20
	mostListed = 100
)

// page shows the items from offset on, as many as the limit and one answer allow, and at least one.
// next is the offset of the following page, or 0 after the last.
func page[Item, Shown any](items []Item, offset, limit int, show func(Item) Shown) (shown []Shown, next int) {
	if limit <= 0 {
		limit = usualLimit
	}
	shown, room := []Shown{}, mostBytes
	for next = max(offset, 0); next < len(items); next++ {
		item := show(items[next])
		room -= size(item) + len(",")
		if len(shown) == min(limit, mostListed) || room < 0 && len(shown) > 0 {
			return shown, next
		}
		shown = append(shown, item)
	}
	return shown, 0
}

// size is the length of a value as JSON.
func size[Value any](value Value) int {
	data, _ := json.Marshal(value) // the SDK reports what cannot be written
	return len(data)
}

// fitting counts the characters at the start of a text that take at most room bytes as JSON.
func fitting(text []rune, room int) int {
	return sort.Search(len(text), func(last int) bool { return size(string(text[:last+1])) > room })
}

func shortened(text string, most int) string {
	if characters := []rune(text); len(characters) > most {
		return string(characters[:most]) + "…"
	}
	return text
}
