package capture

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"memtend/assets"
)

// cue names a list of patterns in assets/capture, which explains each.
type cue string

const (
	filler        cue = "filler"
	remember      cue = "remember"
	rememberAfter cue = "remember_after"
	notRemember   cue = "not_remember"
	setOff        cue = "set_off"
	reminder      cue = "reminder"
	clause        cue = "clause"
	several       cue = "several"
	polite        cue = "polite"
	pointer       cue = "pointer"
	decision      cue = "decision"
	choice        cue = "choice"
	rejected      cue = "rejected"
	modelDecision cue = "model_decision"
	either        cue = "either"
	preference    cue = "preference"
	fact          cue = "fact"
	question      cue = "question"
	work          cue = "work"
	lasting       cue = "lasting"
	passing       cue = "passing"
	unsure        cue = "unsure"
	continues     cue = "continues"
	codeKept      cue = "code_kept"
	codePassing   cue = "code_passing"
	chatter       cue = "chatter"
	next          cue = "next"
	cause         cue = "cause"
	fix           cue = "fix"
	label         cue = "label"
	noted         cue = "noted"
	asking        cue = "asking"
	common        cue = "common"
	userLabel     cue = "user_label"
	modelLabel    cue = "model_label"
)

// patterns joins every language's list for each cue, because users mix them in
// one sentence. Each is compiled when it is first needed.
var patterns = sync.OnceValue(func() map[cue]func() *regexp.Regexp {
	lists := map[cue][]string{}
	for _, name := range []string{"capture/en.toml", "capture/zh.toml"} {
		var language map[cue][]string
		data, err := assets.FS.ReadFile(name)
		if err == nil {
			err = toml.Unmarshal(data, &language)
		}
		if err != nil {
			panic(err) // embedded, and read by every test
		}
		for key, list := range language {
			lists[key] = append(lists[key], list...)
		}
	}
	compiled := map[cue]func() *regexp.Regexp{}
	for key, list := range lists {
		// Keyboards type either apostrophe.
		compiled[key] = lazy("(?i)" + strings.ReplaceAll(strings.Join(list, "|"), "'", "['’]"))
	}
	return compiled
})

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (c cue) in(text string) bool { return patterns()[c]().MatchString(text) }

// after returns what follows the first match, or the whole text and false.
func (c cue) after(text string) (string, bool) {
	match := patterns()[c]().FindStringIndex(text)
	if match == nil {
		return text, false
	}
	return text[match[1]:], true
}

// before returns what precedes the first match, or the whole text and false.
func (c cue) before(text string) (string, bool) {
	match := patterns()[c]().FindStringIndex(text)
	if match == nil {
		return text, false
	}
	return text[:match[0]], true
}

// group returns what the matching pattern's one group took, or "".
func (c cue) group(text string) string {
	groups := patterns()[c]().FindStringSubmatch(text)
	if groups == nil {
		return ""
	}
	return slices.Max(groups[1:]) // all others are empty
}
