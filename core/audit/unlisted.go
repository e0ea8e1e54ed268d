package audit

import (
	"regexp"
	"sync"

	"memtend/core/memory"
)

// unlisted matches a sentence in which a note speaks of itself, then rules something out, then names the index.
var unlisted = sync.OnceValue(func() *regexp.Regexp {
	const within = `[^.。;；]{0,60}`
	return regexp.MustCompile(`(?i)(\bthis (file|note|memory) (is|stays)\b|[本此](文件|笔记))` + within +
		`(\b(not (linked|listed|indexed|included|in)|out of|omitted from)\b|[不未](列|加|放|收|写)?[入进在录])` + within +
		`(MEMORY\.md|\bthe index\b|索引)`)
})

// SaysUnlisted reports whether a note says that it is left out of the index, which is then no oversight.
func SaysUnlisted(note *memory.Entry) bool {
	return unlisted().MatchString(note.Description) || unlisted().MatchString(note.Text)
}
