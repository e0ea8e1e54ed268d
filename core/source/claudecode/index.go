package claudecode

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
)

// Words before a link, up to this length, only label it. More make the line a fact of its own.
const maxLabel = 60

// IsIndex tells a MEMORY.md from a note or a hub.
func IsIndex(path string) bool { return strings.EqualFold(filepath.Base(path), IndexName) }

// indexLine is a line that has links, with the lines that it wraps onto if it lists notes.
type indexLine struct {
	number int
	text   string
	links  []Link
	// listings is what the line says of each note that it lists. Its other links are mentions.
	listings []listing
}

// listing is a link with its own label and hook, as offsets in its line's text.
type listing struct {
	link       Link
	start, end int
}

func indexLines(path string, lines []string, worthParsing func(line string) bool) []indexLine {
	var found []indexLine
	// A line of a private span is no note's own: to quote or move it would take it out of its span.
	kinds, private := markdown.Classify(lines), secret.BoundLines(lines)
	for i, text := range lines {
		if kinds[i] != markdown.Plain || !worthParsing(text) {
			continue
		}
		line := indexLine{number: i + 1, text: text, links: linksIn(path, text, i+1)}
		if len(line.links) == 0 {
			continue
		}
		if !private[i] && line.opensWithLink() {
			height := 1 + continuation(lines[i:])
			if line.existsToList() && !private[i+height-1] {
				line.links[0].Lines, line.text = height, strings.Join(lines[i:i+height], "\n")
			}
			line.listings = line.divide()
		}
		found = append(found, line)
	}
	return found
}

func (l indexLine) bullet() string {
	return l.text[:min(markdown.BulletWidth(l.text), l.links[0].Start)]
}

func (l indexLine) label() string {
	return strings.Trim(l.text[len(l.bullet()):l.links[0].Start], "*_| \t")
}

func (l indexLine) opensWithLink() bool {
	level, _ := markdown.HeadingOf(l.text)
	return level == 0 && utf8.RuneCountInString(l.label()) <= maxLabel
}

// existsToList tells an index line from a fact or a row of bare links, which are entries of their own.
// A link that opens the line makes one; a link after a label does only when the line has no other.
func (l indexLine) existsToList() bool {
	if l.label() != "" || l.links[0].form == quoted {
		return len(l.links) == 1
	}
	return len(l.links) == 1 || !l.joinsBareLinks(l.links[0], l.links[1])
}

func (l indexLine) joinsBareLinks(a, b Link) bool {
	between := strings.Trim(l.text[a.End:b.Start], "*_,;·•/|+&、，； ")
	return b.form != quoted && (between == "" || between == "and")
}

// divider ends the words between two links when the second starts a listing. A label may follow the mark.
var divider = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\s*(?:[;；·•,，]| [|/] )\s*)(?:[^;；·•,，|:：]{1,30}[:：][*_\s]*|[*_]*)$`)
})

// divide finds the listings of "[A](a.md) — one; [B](b.md) — two" and of "Money: [A](a.md) · [B](b.md)".
func (l indexLine) divide() []listing {
	first := l.links[0]
	listings := []listing{{first, len(l.bullet()), len(l.text)}}
	var labelled, bare bool
	for i, link := range l.links[1:] {
		previous, last := l.links[i], &listings[len(listings)-1]
		if link.form == quoted || first.form == quoted {
			continue
		}
		between, follows := l.text[previous.End:link.Start], last.link == previous
		mark := divider().FindStringSubmatchIndex(between)
		switch {
		case follows && l.joinsBareLinks(previous, link) && (!l.isRow() || !strings.Contains(between, "|")):
			last.end, bare = previous.End+len(between)-len(strings.TrimLeft(between, "*_")), true
			listings = append(listings, listing{link, len(strings.TrimRight(l.text[:link.Start], "*_")), len(l.text)})
		case mark != nil && !l.isRow() && (follows || strings.ContainsAny(between[mark[2]:mark[3]], ";；·•")) &&
			balanced(l.text[last.start:link.Start]):
			last.end, bare = previous.End+mark[2], false
			labelled = labelled || strings.ContainsAny(between[mark[3]:], ":：")
			listings = append(listings, listing{link, previous.End + mark[3], len(l.text)})
		}
	}
	if len(listings) == 1 && first.Lines == 0 {
		return nil
	}
	if len(listings) > 1 && !labelled { // the line's label is for all of them
		listings[0].start = max(len(l.bullet()), len(strings.TrimRight(l.text[:first.Start], "*_")))
	}
	if last := &listings[len(listings)-1]; bare { // and so are the words after bare links
		emphasis := l.text[last.start:last.link.Start]
		last.end = len(l.text) - len(strings.TrimPrefix(l.text[last.link.End:], emphasis))
	}
	return listings
}

func (l indexLine) isRow() bool { return strings.HasPrefix(strings.TrimSpace(l.text), "|") }

func balanced(text string) bool {
	return strings.Count(text, "(")+strings.Count(text, "（") <= strings.Count(text, ")")+strings.Count(text, "）")
}

func indentWidth(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// continuation counts the wrapped lines below a bullet.
func continuation(lines []string) int {
	count := 0
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) == "" || indentWidth(line) <= indentWidth(lines[0]) ||
			markdown.BulletWidth(line) > 0 {
			break
		}
		count++
	}
	return count
}

// pointer has the whole line as its text, and the listing's own title and hook.
func (l indexLine) pointer(path string, of listing) memory.Pointer {
	hook := strings.TrimLeft(l.text[of.link.End:of.end], "*_ —–-:：|)")
	if strings.Trim(hook, ".。 ") == "" {
		hook = strings.Trim(l.text[of.start:of.link.Start], "*_| —–-:：(")
	}
	hook = strings.TrimRight(hook, "| ")
	return memory.Pointer{Path: path, Line: l.number, Text: l.text, Title: of.link.Title, Hook: hook}
}

// IndexLine writes the line that lists a note in an index. Its words are a whole title, heading or description,
// and never a piece of the text. It is redacted, since every conversation gets it.
func IndexLine(index string, note *memory.Entry) string {
	target, _ := filepath.Rel(filepath.Dir(index), note.Path)
	title, hook := note.Title, note.Description
	opening, _, _ := strings.Cut(note.Text, "\n")
	level, heading := markdown.HeadingOf(opening)
	if strings.HasSuffix(title, "…") || level == 0 && hook == "" && title == markdown.Title(note.Text) {
		title = stemOf(note.Path)
	}
	title, hook = secret.Redact(title), secret.Redact(cmp.Or(hook, heading))
	line := "- [" + strings.NewReplacer("[", "(", "]", ")").Replace(title) + "](" + escapeTarget(target) + ")"
	if hook == "" || hook == title {
		return line
	}
	return line + " — " + strings.Join(strings.Fields(hook), " ")
}
