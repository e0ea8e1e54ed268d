package markdown

import (
	"strings"

	"memtend/core/secret"
)

// role is what a line does in its file.
type role uint8

const (
	blankLine role = iota
	frontLine
	textLine
	itemLine
	headingLine
	ruleLine
	codeLine    // opens fenced code
	commentLine // opens a comment or a generated block
	joinedLine  // is one piece with the line above: fenced code, a comment, a private span, an underline
)

func rolesOf(whole string, lines []string) []role {
	roles := make([]role, len(lines))
	front := ParseFront(whole).Lines
	for i := range front {
		roles[i] = frontLine
	}
	for i, line := range lines[front:] {
		roles[front+i] = roleOf(line)
	}
	for enclosed := range enclosures(lines[front:]) {
		first := front + enclosed.first
		switch {
		case enclosed.kind != Fenced:
			roles[first] = commentLine
		case roles[first] != itemLine:
			roles[first] = codeLine
		}
		join(roles, first, front+enclosed.last)
	}
	first, counted := 0, 0
	for _, span := range secret.Indivisible(whole) {
		first, counted = first+strings.Count(whole[counted:span.Start], "\n"), span.Start
		last := first + strings.Count(strings.TrimRight(whole[span.Start:span.End], " \t\n"), "\n")
		if last < front {
			continue
		}
		opening := indexFrom(lines, max(first, front), func(line string) bool { return strings.TrimSpace(line) != "" })
		if opening > last {
			continue
		}
		if role := roles[opening]; role == headingLine || role == ruleLine {
			roles[opening] = textLine
		}
		join(roles, opening, last)
	}
	return roles
}

func join(roles []role, first, last int) {
	for i := first + 1; i <= last; i++ {
		roles[i] = joinedLine
	}
}

func roleOf(line string) role {
	switch level, _ := HeadingOf(line); {
	case strings.TrimSpace(line) == "":
		return blankLine
	case level > 0:
		return headingLine
	case isRule(line):
		return ruleLine
	case BulletWidth(line) > 0:
		return itemLine
	}
	return textLine
}
