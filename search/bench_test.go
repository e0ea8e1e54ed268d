package search

import (
	"fmt"
	"testing"
)

func BenchmarkIndex(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			benchmarkIndex(b, collectionOf(generated(count, 150)).Collection)
		})
	}
}

func benchmarkIndex(b *testing.B, c Collection) {
	dir := b.TempDir()
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			dir = b.TempDir()
			find(b, New(dir, c), "")
		}
	})
	dir = b.TempDir()
	ix := New(dir, c)
	find(b, ix, "")
	b.Run("open and find", func(b *testing.B) {
		for b.Loop() {
			find(b, New(dir, c), "release cache")
		}
	})
	for _, query := range []string{"t", "te", "test co", "relaese", `"of the"`} {
		b.Run("find "+query, func(b *testing.B) {
			for b.Loop() {
				find(b, ix, query)
			}
		})
	}
	b.Run("rank", func(b *testing.B) {
		for b.Loop() {
			rank(b, ix, "the release test fails after the cache config is deployed, so commit a fix")
		}
	})
}
