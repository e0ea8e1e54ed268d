package search

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Date terms start with a byte that no word has, so only a task that names a date meets them.
func yearTerm(year int) string      { return fmt.Sprintf("\x02%d", year) }
func monthTerm(month int) string    { return fmt.Sprintf("\x02-%d", month) }
func dayTerm(month, day int) string { return fmt.Sprintf("\x02-%d-%d", month, day) }

func dateTerms(date time.Time) []string {
	if date.IsZero() {
		return nil
	}
	year, month, day := date.UTC().Date()
	return []string{yearTerm(year), monthTerm(int(month)), dayTerm(int(month), day)}
}

var numericDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b\d{4}-(\d\d)(?:-(\d\d))?\b|(\d\d?) ?[月월] ?(?:(\d\d?) ?[日号號일])?`)
})

// datesNamed finds the years, months and days in "8 May 2023", "May 8th", "2023-05-08" and "5月8日".
func datesNamed(text string, words []token) []string {
	var terms []string
	add := func(month, day int) {
		if terms = append(terms, monthTerm(month)); day > 0 {
			terms = append(terms, dayTerm(month, day))
		}
	}
	number := func(i int) int {
		if i < 0 || i >= len(words) {
			return 0
		}
		n, _ := strconv.Atoi(strings.TrimRight(words[i].term, "stndrh"))
		return n
	}
	numbers := false
	for i, word := range words {
		numbers = numbers || number(i) > 0
		if n := number(i); n >= 1990 && n < 2100 {
			terms = append(terms, yearTerm(n))
		}
		month := monthNamed(word.term)
		// "may" and "march" are also verbs.
		if month == 0 ||
			number(i-1)+number(i+1) == 0 && (i == 0 || text[word.Start] >= 'a') && (month == 3 || month == 5) {
			continue
		}
		day := number(i - 1)
		if day == 0 || day > 31 {
			day = number(i + 1)
		}
		add(month, day)
	}
	if numbers && strings.ContainsAny(text, "-月월") {
		for _, match := range numericDate().FindAllStringSubmatch(text, -1) {
			month, _ := strconv.Atoi(match[1] + match[3])
			day, _ := strconv.Atoi(match[2] + match[4])
			add(month, day)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.EqualFold(word, month.String()) {
			return int(month)
		}
	}
	return 0
}
