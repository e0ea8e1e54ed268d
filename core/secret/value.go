package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"memtend/core/memory"
)

// valueShape is what a matched value must look like to count as a secret.
type valueShape string

const (
	anyValue      valueShape = ""
	passwordValue valueShape = "password" // chosen by a person, so it may be a word
	argumentValue valueShape = "argument" // stands where only a password can
	randomValue   valueShape = "random"   // made by a machine
)

// candidate is a matched value with the text around it.
type candidate struct{ before, text, after string }

func (c candidate) quoted() bool {
	return c.before != "" && c.after != "" && strings.Contains("\"'`", c.after[:1]) &&
		strings.HasSuffix(c.before, c.after[:1])
}

// public is true of the value of a name such as PUBLIC_KEY.
func (c candidate) public() bool {
	label := strings.TrimRight(c.before, " \t=:\"'`")
	return strings.Contains(strings.ToLower(label[strings.LastIndexAny(label, " \t\n,;")+1:]), "public")
}

func (c candidate) withoutPunctuation() candidate {
	value := strings.TrimRight(c.text, ".,;:)]}*")
	if strings.HasSuffix(c.text, "...") || strings.HasSuffix(c.text, "***") {
		value = c.text
	}
	return candidate{c.before, value, c.text[len(value):] + c.after}
}

func (set *ruleSet) judge(r *rule, c candidate) (memory.Confidence, bool) {
	switch {
	case set.placeholder(c.text):
		return "", false
	case r.Possible:
		return memory.Possible, true
	case r.Value == randomValue:
		return memory.Likely, looksRandom(c.text) && !isPath(c.text) && !c.public()
	case r.Value == argumentValue:
		return memory.Likely, !isName(c.text) && !isPath(c.text)
	case r.Value == passwordValue:
		return judgePassword(c)
	}
	return memory.Likely, true
}

func (set *ruleSet) placeholder(value string) bool {
	if value == "" || strings.Contains("<{[(", value[:1]) || isVariable(value) {
		return true
	}
	folded := strings.ToLower(value)
	if strings.Contains(set.Plain, " "+folded+" ") || strings.Trim(folded, folded[:1]) == "" {
		return true
	}
	// A long random value holds a short word now and then, by chance.
	const longRandom = 64
	return len(value) < longRandom &&
		slices.ContainsFunc(set.Placeholders, func(p string) bool { return strings.Contains(folded, p) })
}

// isVariable is true of $TOKEN, ${token}, $(cat key) and %TOKEN%, but not of $3cr3t!.
func isVariable(value string) bool {
	name, ok := strings.CutPrefix(value, "$")
	if !ok {
		return value[0] == '%' && (len(value) == 2 || strings.HasSuffix(value, "%"))
	}
	return name == "" || name[0] == '{' || name[0] == '(' || strings.HasPrefix(name, "env:") ||
		!isDigit(name[0]) && (name == strings.ToUpper(name) || !strings.ContainsAny(name, digits))
}

// describesValues matches a pattern of names such as test-*, and a length such as 16-character.
var describesValues = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[-_]\*$|^\d+-(char|character|digit|letter|byte|bit)s?$`)
})

func judgePassword(c candidate) (memory.Confidence, bool) {
	value := c.text
	hasDigit := strings.ContainsAny(value, digits)
	switch {
	case value[0] == ' ': // the quotation mark before it closed a string
		return "", false
	case describesValues().MatchString(value):
		return "", false
	case len(value) < 4 || isPath(value) || isName(value):
		return "", false
	case hasDigit || strings.ContainsAny(value, "!@#%^&+") || c.quoted() && !strings.ContainsAny(value, "=-"):
		return memory.Likely, true
	case strings.HasSuffix(c.before, "=") || looksRandom(value):
		return memory.Likely, true
	}
	// A bare word is a password only where it ends the sentence and describes nothing.
	describes := strings.HasSuffix(value, "ed") || strings.HasSuffix(value, "ing") || strings.HasSuffix(value, "ive")
	ends := c.after == "" || strings.ContainsAny(c.after[:1], ".\n\"'`") ||
		strings.HasPrefix(c.after, "。") || strings.HasPrefix(c.after, "，")
	return memory.Possible, ends && !describes
}

// isName is true of code that refers to a secret: DB_PASSWORD, cfg.password, read(file).
func isName(value string) bool {
	if strings.ContainsAny(value, "([") && !strings.ContainsAny(value, "!@#%^&") {
		return true
	}
	return isUpperName(value) || strings.ContainsAny(value, "._/") && !strings.ContainsAny(value, digits+"!@#%^&")
}

func isPath(value string) bool {
	openings := []string{"~/", "./", "../", "http", "op://"}
	return slices.ContainsFunc(openings, func(p string) bool { return strings.HasPrefix(value, p) }) ||
		value[0] == '/' && value == strings.ToLower(value)
}

// looksRandom asks for letters mixed with digits inside one part of the value,
// or for letter case that changes more often than in any identifier.
func looksRandom(value string) bool {
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_./", r) }) {
		numbers, caseChanges := 0, 0
		for i := range len(part) {
			if isDigit(part[i]) {
				numbers++
			} else if i > 0 && isUpper(part[i]) != isUpper(part[i-1]) {
				caseChanges++
			}
		}
		mixed := numbers > 0 && numbers < len(part)
		if mixed && (len(part) >= 12 || len(part) >= 6 && numbers >= 2 && !isUpperName(value)) ||
			len(part) >= 16 && caseChanges*5 >= len(part)*2 {
			return true
		}
	}
	return false
}

func isUpperName(value string) bool {
	return strings.Contains(value, "_") && value == strings.ToUpper(value)
}

const digits = "0123456789"

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLetter(b byte) bool { return 'a' <= lower(b) && lower(b) <= 'z' }
