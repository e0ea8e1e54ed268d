package bundle

import (
	"strings"

	"memtend/core/markdown"
	"memtend/search/words"
)

// role is the part that a heading or a label plays in an account of a fault, or in a rule.
type role uint8

const (
	standsAlone role = iota
	complains        // says what goes wrong
	explains
	mends
)

// roleWords are folded, so the Chinese ones are Simplified.
var roleWords = map[role][]string{
	complains: {"symptom", "problem", "issue", "error", "bug", "症状", "现象", "问题", "报错", "증상", "문제"},
	explains: {
		"why", "cause", "root cause", "reason", "diagnosis", "how to apply", "exception", "example", "verif", "prevent",
		"原因", "根因", "根本原因", "为什么", "理由", "如何应用", "例外", "验证", "원인", "이유",
	},
	mends: {"fix", "solution", "workaround", "resolution", "remedy", "修复", "解决", "解法", "対処", "対策", "해결"},
}

// roleOf reads a block's heading, or the label that it starts with, such as "**Fix:**".
func roleOf(d *markdown.Document, b *markdown.Block) role {
	const longestLabel = 40 // bytes
	label := b.Title
	if b.Kind != markdown.Section {
		line, _, _ := strings.Cut(strings.TrimSpace(d.Of(b)), "\n")
		label = line[markdown.BulletWidth(line):]
	}
	if end := strings.IndexAny(label, ":：("); end >= 0 {
		label = label[:end]
	}
	if len(label) > longestLabel {
		return standsAlone
	}
	label = strings.TrimPrefix(words.Fold(strings.TrimLeft(label, "*_ 0123456789.")), "the ")
	for found, starts := range roleWords {
		for _, start := range starts {
			if strings.HasPrefix(label, words.Fold(start)) {
				return found
			}
		}
	}
	return standsAlone
}
