package history

import (
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// scriptFiles define the scripts that a package manager, make or just can run.
var scriptFiles = []string{"*package.json", "*Makefile", "*.mk", "*justfile", "*Justfile"}

// code leaves out prose, which goes on naming what the code has dropped.
var code = []string{".", ":!*.md", ":!*.txt", ":!*.rst", ":!*.jsonl"}

// words finds the commits that took out the last definition of a script, or the last use of an identifier.
func (r repository) words(scripts, identifiers []string, facts Facts) {
	spellings := map[string]Name{}
	for _, script := range scripts {
		spellings[script] = Name{Script, script}
	}
	defines := func(line, script string) bool {
		return strings.HasPrefix(line, script+":") || strings.Contains(line, `"`+script+`":`)
	}
	r.removed(spellings, scriptFiles, defines, facts)

	spellings = map[string]Name{}
	for _, identifier := range identifiers {
		spellings[identifier] = Name{Identifier, identifier}
	}
	r.removed(spellings, code, func(line, identifier string) bool { return slices.Contains(wordsIn(line), identifier) }, facts)
}

func (r repository) removed(wanted map[string]Name, files []string, stands func(line, word string) bool, facts Facts) {
	if len(wanted) == 0 {
		return
	}
	search := []string{"grep", "--no-textconv", "-I", "-F", "-w", "-h", "-o"}
	for word := range wanted {
		search = append(search, "-e", word)
	}
	present, err := r.git(slices.Concat(search, []string{"HEAD", "--"}, files)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) { // 1 is no match
		return
	}
	for word := range strings.FieldsSeq(present) {
		delete(wanted, word)
	}
	if len(wanted) == 0 {
		return
	}
	var patterns []string
	for word := range wanted {
		patterns = append(patterns, regexp.QuoteMeta(word))
	}
	// With -G, -n would count only matches and so walk the whole history.
	recent := "HEAD"
	if _, err := r.git("rev-parse", "--verify", "--quiet", "HEAD~"+mostDiffCommits); err == nil {
		recent = "HEAD~" + mostDiffCommits + "..HEAD"
	}
	for commit, diff := range r.log(slices.Concat([]string{"-U0", "-G" + strings.Join(patterns, "|"), recent, "--"}, files)...) {
		for hunk := range strings.SplitSeq(diff, "\n@@") {
			gone, come := hunkLines(hunk)
			for i, line := range gone {
				for word, name := range wanted {
					if !strings.Contains(line, word) || !stands(line, word) {
						continue
					}
					if commit.Successor = ""; len(gone) == len(come) {
						commit.Successor = replacement(line, come[i], word)
					}
					facts.Removed[name] = commit
					delete(wanted, word)
				}
			}
		}
	}
}

func hunkLines(hunk string) (gone, come []string) {
	hunk, _, _ = strings.Cut(hunk, "\ndiff --git ")
	for line := range strings.SplitSeq(hunk, "\n") {
		if text, ok := strings.CutPrefix(line, "-"); ok && !strings.HasPrefix(text, "-- ") {
			gone = append(gone, text)
		} else if text, ok := strings.CutPrefix(line, "+"); ok && !strings.HasPrefix(text, "++ ") {
			come = append(come, text)
		}
	}
	return gone, come
}

// replacement is the word that took another's place, when nothing else on the line changed.
func replacement(before, after, word string) string {
	head, tail, _ := strings.Cut(before, word)
	rest, sameHead := strings.CutPrefix(after, head)
	next, sameTail := strings.CutSuffix(rest, tail)
	if !sameHead || !sameTail || next == "" || strings.ContainsAny(next, " \t\"'(),") {
		return ""
	}
	return next
}

func wordsIn(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
