package source

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"strings"
	"testing"
	"time"

	"memtend/core/memory"
)

// BenchmarkDecode reads one folder's cache: as we do, after the one copy that would spare us unsafe, and with gob.
func BenchmarkDecode(b *testing.B) {
	var reading Reading
	for n := range 100 {
		name := fmt.Sprint("note", n, ".md")
		reading.Entries = append(reading.Entries, &memory.Entry{
			ID: memory.Hash(name), Source: memory.AutoMemory, Locator: name, Path: "/memory/" + name, Title: name,
			Text: strings.Repeat("Some words. ", 100), Updated: time.Unix(int64(n), 0),
			Pointers: []memory.Pointer{{Path: "/memory/MEMORY.md", Line: n, Text: "- [Note](" + name + ")"}},
		})
	}
	ours := encodeReading(reading)
	var gobs bytes.Buffer
	if err := gob.NewEncoder(&gobs).Encode(reading); err != nil {
		b.Fatal(err)
	}
	b.Run("shared", func(b *testing.B) {
		for b.Loop() {
			decodeReading(ours, memory.Project{})
		}
	})
	b.Run("copied", func(b *testing.B) {
		for b.Loop() {
			decodeReading(bytes.Clone(ours), memory.Project{})
		}
	})
	b.Run("gob", func(b *testing.B) {
		for b.Loop() {
			if err := gob.NewDecoder(bytes.NewReader(gobs.Bytes())).Decode(new(Reading)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
