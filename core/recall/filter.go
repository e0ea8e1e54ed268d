package recall

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/memory"
	"memtend/search"
	"memtend/search/words"
)

var filterNames = []string{"kind", "tag", "project", "source", "is", "older", "newer", "path"}

type test = func(*memory.Entry) bool

// filter turns a query's filters into one test. Retired entries pass only when an is: asks for them.
// While typing, a value may be unfinished, so one that makes no sense yet is passed over.
func (f *Finder) filter(filters []search.Filter, typing bool) (test, error) {
	var tests []test
	wantsRetired := false
	for _, filter := range filters {
		var alternatives []test
		for value := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(filter.Value, "，", ",")), ",") {
			if filter.Name == "is" {
				value = cmp.Or(stateWords[words.Simplify(value)], value)
			}
			passes, err := f.test(filter.Name, value, typing)
			if err != nil && !typing {
				return nil, err
			}
			if err == nil {
				alternatives = append(alternatives, passes)
			}
			wantsRetired = wantsRetired || filter.Name == "is" && !filter.Negated &&
				slices.Contains([]string{"archived", "superseded", "retired", "any"}, value)
		}
		if len(alternatives) > 0 {
			tests = append(tests, func(entry *memory.Entry) bool {
				passed := slices.ContainsFunc(alternatives, func(passes test) bool { return passes(entry) })
				return passed != filter.Negated
			})
		}
	}
	return func(entry *memory.Entry) bool {
		return (wantsRetired || !entry.Retired()) &&
			!slices.ContainsFunc(tests, func(passes test) bool { return !passes(entry) })
	}, nil
}

func (f *Finder) test(name, value string, typing bool) (test, error) {
	is := func(text string) bool {
		return strings.EqualFold(text, value) ||
			typing && len(text) > len(value) && strings.EqualFold(text[:len(value)], value)
	}
	switch {
	case value == "":
		return nil, fmt.Errorf("%s: needs a value; put one right after the colon", name)
	case name == "kind":
		kinds := inEnglish(value)
		return func(e *memory.Entry) bool { return is(e.Kind) || slices.Contains(kinds, e.Kind) }, nil
	case name == "tag":
		return func(e *memory.Entry) bool { return e.HasTag(value) || slices.ContainsFunc(e.Tags, is) }, nil
	case name == "project":
		return func(e *memory.Entry) bool { return is(e.ProjectName) || e.Project == value }, nil
	case name == "path":
		return func(e *memory.Entry) bool {
			return strings.Contains(strings.ToLower(filepath.ToSlash(e.Path)), value)
		}, nil
	case name == "source":
		if !slices.ContainsFunc(memory.SourceNames, func(name memory.SourceName) bool { return is(string(name)) }) {
			return nil,
				fmt.Errorf("source:%s is not a source; use auto-memory, instructions, store, claude-mem or 3layer",
					value)
		}
		return func(e *memory.Entry) bool { return is(string(e.Source)) }, nil
	case name == "is":
		return stateTest(value)
	}
	days, err := parseDays(value)
	if err != nil {
		return nil, fmt.Errorf("%s:%s is not an age; write it as 30d, 6w, 3m or 1y", name, value)
	}
	limit := f.catalog.Now.AddDate(0, 0, -days)
	return func(e *memory.Entry) bool { return e.Updated.Before(limit) == (name == "older") }, nil
}

func stateTest(state string) (test, error) {
	switch status := memory.Status(state); status {
	case memory.Active, memory.Proposed, memory.Expired, memory.Superseded, memory.Archived:
		return func(e *memory.Entry) bool { return e.Status == status }, nil
	case "sticky":
		return func(e *memory.Entry) bool { return e.Sticky }, nil
	case "global":
		return func(e *memory.Entry) bool { return e.Global() || e.StickyGlobal }, nil
	case "retired":
		return (*memory.Entry).Retired, nil
	case "any":
		return func(*memory.Entry) bool { return true }, nil
	}
	return nil,
		fmt.Errorf(
			"is:%s is not a state; use sticky, global, active, proposed, expired, superseded, archived, retired or any",
			state)
}

func parseDays(age string) (int, error) {
	for unit, days := range map[string]int{"d": 1, "w": 7, "m": 30, "y": 365} {
		if number, ok := strings.CutSuffix(age, unit); ok {
			count, err := strconv.ParseUint(number, 10, 16)
			return int(count) * days, err
		}
	}
	count, err := strconv.ParseUint(age, 10, 16)
	return int(count), err
}
