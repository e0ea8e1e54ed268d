package gitfacts

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// name is an identifier in a line of code.
type name struct {
	text    []byte
	rest    []byte // of the line
	defined bool
}

type letter uint8

const (
	lower letter = 1 << iota
	upper
	digit
	underscore
)

var letters = func() (table [256]letter) {
	for b := byte('a'); b <= 'z'; b++ {
		table[b], table[b-'a'+'A'] = lower, upper
	}
	for b := '0'; b <= '9'; b++ {
		table[b] = digit
	}
	table['_'] = underscore
	return table
}()

const shortestIdentifier = 6

// IsIdentifier reports whether a word has several parts, as loadUser and MAX_SIZE do.
// One plain word may be anyone's, so a repository's losing it proves nothing.
func IsIdentifier(word string) bool {
	for name := range namesIn([]byte(word)) {
		return len(name.text) == len(word)
	}
	return false
}

// namesIn yields a line's identifiers. It knows no language, only what most of them have in common.
func namesIn(line []byte) iter.Seq[name] {
	return func(yield func(name) bool) {
		var first, previous []byte
		called := false // an earlier name stood before a bracket
		for end := 0; end < len(line); end++ {
			if letters[line[end]] == 0 {
				continue
			}
			start, later := end, letter(0)
			for end++; end < len(line) && letters[line[end]] != 0; end++ {
				later |= letters[line[end]]
			}
			word, rest := line[start:end], line[end:]
			calls := len(rest) > 0 && rest[0] == '('
			if isCompound(word, later) {
				n := name{text: word, rest: rest}
				if first == nil {
					n.defined = (start == 0 || later&lower == 0) && assigns(rest) ||
						bytes.HasPrefix(rest, []byte("() {"))
				} else {
					n.defined = line[start-1] == ' ' &&
						(declares(previous) || qualifies(first) && !called && (calls || assigns(rest)))
				}
				n.defined = n.defined && !isComment(line)
				if !yield(n) {
					return
				}
			}
			if first == nil {
				first = word
			}
			previous, called = word, called || calls || bytes.HasPrefix(rest, []byte(" ="))
		}
	}
}

func isComment(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	return slices.ContainsFunc([]string{"//", "/*", "* ", "# "}, func(mark string) bool {
		return bytes.HasPrefix(line, []byte(mark))
	})
}

// isCompound is given the sorts of letter that follow the word's first.
func isCompound(word []byte, later letter) bool {
	if len(word) < shortestIdentifier || letters[word[0]] == digit {
		return false
	}
	humped := later&upper != 0 && (later|letters[word[0]])&lower != 0
	return humped || later&underscore != 0 && bytes.IndexByte(bytes.Trim(word, "_"), '_') > 0
}

// declares is true of a keyword that the defined name follows.
func declares(word []byte) bool {
	switch string(word) {
	case "func", "function", "fn", "fun", "def", "define", "class", "struct", "enum", "interface", "trait", "record",
		"object", "type", "const", "let", "var", "val":
		return true
	}
	return false
}

// qualifies is true of a keyword that starts a definition in which a type or a receiver comes before the name.
func qualifies(word []byte) bool {
	switch string(word) {
	case "func", "public", "private", "protected", "internal", "static", "export", "readonly":
		return true
	}
	return false
}

func assigns(rest []byte) bool {
	_, ok := assigned(rest)
	return ok
}

// assigned returns what follows the equals sign in " = 5" or ": int = 5".
func assigned(rest []byte) (value []byte, ok bool) {
	rest = bytes.TrimLeft(rest, " \t")
	if len(rest) == 0 || rest[0] != '=' && rest[0] != ':' {
		return nil, false
	}
	_, value, ok = bytes.Cut(rest, []byte("="))
	return value, ok && !bytes.HasPrefix(value, []byte("="))
}

// number is the plain number that a definition gives its name, if it does.
func (n name) number() string {
	if !n.defined {
		return ""
	}
	value, _ := assigned(n.rest)
	value = bytes.TrimLeft(value, " \t\"'")
	after := bytes.TrimLeft(value, "0123456789_.")
	number := value[:len(value)-len(after)]
	after = bytes.TrimLeft(after, "Lf\"' \t\r\n")
	ends := len(after) == 0 || strings.IndexByte(",;#", after[0]) >= 0 || bytes.HasPrefix(after, []byte("//"))
	if len(number) == 0 || letters[number[0]] != digit || !ends {
		return ""
	}
	return strings.ReplaceAll(string(number), "_", "")
}
