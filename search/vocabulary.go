package search

import (
	"iter"
	"strings"
	"sync"

	"memtend/assets"
)

// wordLists are the lists in assets/search; each file says what it is for. Their words are written folded.
type wordLists struct {
	grammar, questions, chatter, common map[string]bool
	forms, synonyms                     map[string][]string
}

var vocabulary = sync.OnceValue(func() *wordLists {
	return &wordLists{
		grammar: wordSet("grammar"), questions: wordSet("questions"),
		chatter: wordSet("chatter"), common: wordSet("common"),
		forms: wordGroups("forms"), synonyms: wordGroups("synonyms"),
	}
})

func listLines(name string) iter.Seq[string] {
	data, err := assets.FS.ReadFile("search/" + name + ".txt")
	if err != nil {
		panic(err) // embedded at build time
	}
	return func(yield func(string) bool) {
		for line := range strings.Lines(string(data)) {
			if !strings.HasPrefix(line, "#") && !yield(line) {
				return
			}
		}
	}
}

func wordSet(name string) map[string]bool {
	set := make(map[string]bool, 512)
	for line := range listLines(name) {
		for term := range strings.FieldsSeq(line) {
			set[term] = true
		}
	}
	return set
}

// wordGroups maps each word to all the words of its line.
func wordGroups(name string) map[string][]string {
	groups := make(map[string][]string, 512)
	for line := range listLines(name) {
		group := strings.Fields(line)
		for _, term := range group {
			groups[term] = group
		}
	}
	return groups
}
