package claim

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memtend/search/words"
)

type atomKind uint8

const (
	wordAtom   atomKind = iota
	nameAtom            // a path, flag, address or identifier: never stemmed or split
	numberAtom          // digits, with any dots, dashes or colons between them
	charAtom            // one Chinese, Japanese or Korean character
	markAtom            // punctuation that matters
)

// atom is the smallest piece of a sentence.
type atom struct {
	span
	text string // folded
	kind atomKind
	code bool
}

const marks = ",;:()—–|=→%，；：（）、％。"

// scan appends the atoms of text, leaving out Markdown's marks and link targets.
func (l *lexicon) scan(atoms []atom, text string) []atom {
	code := false
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == ' ':
		case r == '`':
			code, size = !code, len(text[i:])-len(strings.TrimLeft(text[i:], "`"))
		case words.IsCJK(r):
			atoms = append(atoms, atom{span{i, i + size}, words.Fold(text[i : i+size]), charAtom, code})
		case isAlphanumeric(r) || startsName(text, i):
			size = runLength(text[i:])
			atoms = l.appendRun(atoms, text[i:i+size], i, code)
		case strings.HasPrefix(text[i:], "->") || r == '→':
			atoms = append(atoms, atom{span{i, i + size}, "→", markAtom, code})
		case code:
		case strings.HasPrefix(text[i:], "]("):
			size += max(0, strings.IndexByte(text[i:], ')'))
		case strings.HasPrefix(text[i:], "[["):
			size += max(0, strings.Index(text[i:], "]]"))
		case strings.ContainsRune(marks, r):
			atoms = append(atoms, atom{span{i, i + size}, text[i : i+size], markAtom, false})
		case r == '-' && i > 0 && text[i-1] == ' ':
			atoms = append(atoms, atom{span{i, i + size}, "—", markAtom, false})
		}
		i += size
	}
	return atoms
}

func isAlphanumeric(r rune) bool {
	if r < utf8.RuneSelf {
		return isDigit(byte(r)) || isLetter(byte(r))
	}
	return unicode.IsLetter(r) && !words.IsCJK(r)
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

const nameStarts = "./~-#@_"

// startsName is true at the start of .env, ./run, --force and #12.
func startsName(text string, i int) bool {
	const longestLead = 4
	midWord := i > 0 && text[i-1] < utf8.RuneSelf && !strings.Contains(" `\"'([\n=", text[i-1:i])
	if midWord || !strings.Contains(nameStarts, text[i:i+1]) {
		return false
	}
	rest := strings.TrimLeft(text[i:min(len(text), i+longestLead+1)], nameStarts)
	return rest != "" && (isLetter(rest[0]) || isDigit(rest[0]))
}

// runLength measures letters and digits with whatever joins them.
func runLength(text string) int {
	end := 0
	for i, r := range text {
		switch {
		case isAlphanumeric(r):
			end = i + utf8.RuneLen(r)
		case r == '+' || r == '#' && i > 0:
			if i == end && (text[0]|0x20 == 'c' && i <= 2) { // C++ and C#
				end++
				continue
			}
			return max(end, 1)
		case r == ',' && isThousands(text, i), r == ':' && joinsAtColon(text[i+1:]):
		case !strings.ContainsRune(nameStarts+"'’", r) || r == '.' && i > end && end > 0 && text[i-1] == '.':
			if end > 0 && text[end:i] == "/" {
				return i
			}
			return max(end, 1)
		}
	}
	return max(end, 1)
}

func isThousands(text string, i int) bool {
	rest := text[i+1:]
	return i > 0 && isDigit(text[i-1]) && len(rest)-len(strings.TrimLeft(rest, digits)) == 3
}

func joinsAtColon(rest string) bool {
	return strings.HasPrefix(rest, "//") || rest != "" && isDigit(rest[0])
}

const digits = "0123456789"

// appendRun takes a run as a name, a number, or words joined by a hyphen or slash.
func (l *lexicon) appendRun(atoms []atom, run string, at int, code bool) []atom {
	text := strings.ReplaceAll(words.Fold(run), "’", "'")
	if text == "" {
		return atoms
	}
	whole := atom{span{at, at + len(run)}, text, wordAtom, code}
	unit := strings.TrimLeft(strings.TrimPrefix(text, "v"), digits+".,:-")
	number := strings.TrimPrefix(text[:len(text)-len(unit)], "v")
	switch {
	case number != "" && isDigit(number[0]) && unit == "":
		whole.text, whole.kind = strings.ReplaceAll(number, ",", ""), numberAtom
	case number != "" && isDigit(number[0]) && l.isUnit(unit):
		split := whole.end - len(unit)
		atoms = append(atoms, atom{span{at, split}, strings.TrimSuffix(number, "-"), numberAtom, code})
		return append(atoms, atom{span{split, whole.end}, unit, wordAtom, code})
	case isName(run, code):
		whole.kind = nameAtom
	case strings.ContainsAny(run, "-/"):
		for part := range strings.SplitSeq(strings.ReplaceAll(run, "/", "-"), "-") {
			if part != "" {
				atoms = l.appendRun(atoms, part, at, code)
			}
			at += len(part) + 1
		}
		return atoms
	}
	return append(atoms, whole)
}

func (l *lexicon) isUnit(text string) bool {
	s := l.written[text]
	return s != nil && s.unit != ""
}

func isName(run string, code bool) bool {
	for i := 1; i < len(run)-1; i++ {
		if isUpper(run[i]) && isLetter(run[i-1]) && !isUpper(run[i-1]) && (code || !isUpper(run[0]) && i > 1) {
			return true
		}
	}
	return strings.ContainsAny(run, "._:@") || strings.IndexAny(run, nameStarts) == 0 || strings.HasSuffix(run, "/") ||
		code && strings.ContainsAny(run, "-/")
}
