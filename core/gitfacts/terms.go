package gitfacts

import (
	"bytes"
	"encoding/binary"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"
)

// A term is the hash of something that a line of code says: that it uses or
// defines a name, offers a script, or gives a setting a value. Every question
// about code comes down to which files have a term, and which commit took it out.
type term uint32

type role byte

const (
	uses role = iota
	defines
	offers
	sets
	opens // a file, by the last part of its path
)

// termOf is FNV-1a, inlined because it runs for each name in a repository.
func termOf[T string | []byte](r role, text T) term {
	const offset, prime = 2166136261, 16777619
	hash := (offset ^ term(r)) * prime
	for i := range len(text) {
		hash = (hash ^ term(text[i])) * prime
	}
	return hash
}

// settingTerm with no value stands for any value.
func settingTerm(name, value string) term { return termOf(sets, strings.ToLower(name)+"="+value) }

// termSet is sorted terms, packed so that the cache decodes at the speed of a copy.
type termSet []byte

const termSize = 4

func newTermSet(terms []term) termSet {
	slices.Sort(terms)
	var set termSet
	for _, t := range slices.Compact(terms) {
		set = binary.BigEndian.AppendUint32(set, uint32(t))
	}
	return set
}

func (s termSet) size() int     { return len(s) / termSize }
func (s termSet) at(i int) term { return term(binary.BigEndian.Uint32(s[i*termSize:])) }

func (s termSet) has(t term) bool {
	i := sort.Search(s.size(), func(i int) bool { return s.at(i) >= t })
	return i < s.size() && s.at(i) == t
}

// notCode lists the endings of prose, which goes on naming what the code has dropped, and of data and media.
var notCode = strings.Fields(`.md .mdx .txt .rst .adoc .jsonl .csv .log .lock .sum -lock.json -lock.yaml .min.js .map
	.svg .png .jpg .jpeg .gif .webp .ico .pdf .zip .gz .jar .mp3 .mp4 .ogg .wav .ttf .woff .woff2`)

var (
	scriptFiles = []string{"package.json", "makefile", "*.mk", "justfile"}
	manifests   = []string{
		"package.json",
		"composer.json",
		"go.mod",
		"cargo.toml",
		"pyproject.toml",
		"requirements*.txt",
		"gemfile",
		"build.gradle*",
		"gradle.properties",
		"*.versions.toml",
		"build.zig.zon",
		".tool-versions",
		"version",
		".*-version",
	}
)

// format is how a file's lines are read, which its name decides.
type format struct {
	code, scripts, manifest bool
	name                    string
}

func formatOf(file string) format {
	name := strings.ToLower(path.Base(file))
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	}
	f := format{
		name:     name,
		scripts:  slices.ContainsFunc(scriptFiles, matches),
		manifest: slices.ContainsFunc(manifests, matches),
	}
	f.code = f.manifest || !slices.ContainsFunc(notCode, func(end string) bool { return strings.HasSuffix(name, end) })
	return f
}

// terms appends those of some whole lines.
func (f format) terms(found []term, text []byte) []term {
	for line := range bytes.Lines(text) {
		for name := range namesIn(line) {
			found = append(found, termOf(uses, name.text))
			if name.defined {
				found = append(found, termOf(defines, name.text))
			}
			if value := name.number(); value != "" {
				found = append(found, settingTerm(string(name.text), ""), settingTerm(string(name.text), value))
			}
		}
		if f.scripts {
			if script := scriptLine.FindSubmatch(line); script != nil {
				found = append(found, termOf(offers, script[1]))
			}
		}
		for name, version := range f.versions(line) {
			found = append(found, settingTerm(name, ""))
			for end := range len(version) + 1 { // "React 18" cites 18.2.0
				if end == len(version) || version[end] == '.' {
					found = append(found, settingTerm(name, version[:end]))
				}
			}
		}
	}
	return found
}

// fileTerms appends the file names that stand after a slash or a quote, outside comments.
func fileTerms(found []term, text []byte) []term {
	for line := range bytes.Lines(text) {
		if isComment(line) {
			continue
		}
		for end := 0; end < len(line); {
			mark, start := line[end], end+1
			end = start
			if mark != '/' && mark != '"' && mark != '\'' {
				continue
			}
			for end < len(line) && (letters[line[end]] != 0 || line[end] == '.' || line[end] == '-') {
				end++
			}
			if bytes.IndexByte(line[start:end], '.') >= 0 {
				found = append(found, termOf(opens, line[start:end]))
			}
		}
	}
	return found
}

// value is the number or version that a line gives a setting.
func (f format) value(line []byte, setting string) string {
	for name := range namesIn(line) {
		if value := name.number(); value != "" && strings.EqualFold(string(name.text), setting) {
			return value
		}
	}
	return f.versions(line)[strings.ToLower(setting)]
}

var (
	scriptLine  = regexp.MustCompile(`^(?:\s*"|@)?([\w:.-]+)"?(?: [^:=]*)?:(?:[^=]|$)`)
	bareVersion = regexp.MustCompile(`^v?(\d+(?:\.\d+)*)\s*$`)
	requirement = regexp.MustCompile(`(@?[A-Za-z][\w./-]*)(?:\[[\w,]*\])?["']?[\s:=,<>~^]` +
		`[\s"'=<>~^]*(?:\{\s*version\s*=\s*"[=~^]?)?v?(\d+(?:\.\d+)*)`)
	majorSuffix = regexp.MustCompile(`/v\d+$`)
)

// versions reads a line of a manifest. A file that holds only a version gives it its own name.
func (f format) versions(line []byte) map[string]string {
	if !f.manifest || isComment(line) {
		return nil
	}
	if bare := bareVersion.FindSubmatch(line); bare != nil {
		return map[string]string{strings.TrimSuffix(strings.TrimPrefix(f.name, "."), "-version"): string(bare[1])}
	}
	found := map[string]string{}
	for _, match := range requirement.FindAllSubmatch(line, -1) {
		name := strings.ToLower(string(match[1]))
		if name[0] != '@' { // @types/react is not react
			name = path.Base(majorSuffix.ReplaceAllString(name, ""))
		}
		found[name] = string(match[2])
	}
	return found
}

// lostTerms are those that an edit took out of a file. Only the stretch that changed is
// read, so some may still stand elsewhere in it.
func (f format) lostTerms(before, after []byte) termSet {
	before, after = changedLines(before, after)
	kept := newTermSet(f.terms(nil, after))
	had := newTermSet(f.terms(nil, before))
	var lost []term
	for i := range had.size() {
		if !kept.has(had.at(i)) {
			lost = append(lost, had.at(i))
		}
	}
	return newTermSet(lost)
}

// changedLines cuts off the lines with which two texts both start or end.
func changedLines(a, b []byte) (restOfA, restOfB []byte) {
	for len(a) > 0 {
		line := a[:bytes.IndexByte(a, '\n')+1]
		if len(line) == 0 || !bytes.HasPrefix(b, line) {
			break
		}
		a, b = a[len(line):], b[len(line):]
	}
	for len(a) > 0 && len(b) > 0 {
		line := lastLine(a)
		if !bytes.Equal(line, lastLine(b)) {
			break
		}
		a, b = a[:len(a)-len(line)], b[:len(b)-len(line)]
	}
	return a, b
}

func lastLine(text []byte) []byte { return text[bytes.LastIndexByte(text[:len(text)-1], '\n')+1:] }
