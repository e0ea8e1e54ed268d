package exchange

import (
	"strings"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

func (in *importer) list(text string) error {
	for _, fact := range listedFacts(text) {
		record := store.Record{Kind: memory.KindFact, Content: fact, Timestamp: store.Time{Time: in.catalog.Now}}
		if err := in.add(in.catalog.Project, record); err != nil {
			return err
		}
	}
	return nil
}

// listedFacts gives a fact for each list item, table, fenced code and other line. Headings, comments and front
// matter give none. A secret that only another fact gives away is masked.
func listedFacts(text string) (facts []string) {
	text = secret.StripPrivate(textfile.LF(text))
	document, whole := markdown.Parse(text), secret.Scan(text)
	add := func(start int, part string) {
		if fact := strings.TrimSpace(whole.Quote(start, start+len(part))); strings.Trim(fact, "-=*_ ") != "" {
			facts = append(facts, fact[markdown.BulletWidth(fact):])
		}
	}
	for block := range document.All() {
		switch opening := document.Opening(block); {
		case block.Kind == markdown.Item:
			add(block.Start, opening)
		case block.Kind == markdown.Table, block.Kind == markdown.Code && isFenced(opening):
			add(block.Start, document.Of(block))
		case block.Kind == markdown.Text, block.Kind == markdown.Code: // code only by its indent
			start := block.Start
			for line := range secret.Lines(opening) {
				add(start, line)
				start += len(line)
			}
		}
	}
	return facts
}

func isFenced(code string) bool {
	return markdown.Classify(strings.Split(code, "\n"))[0] == markdown.Fenced
}
