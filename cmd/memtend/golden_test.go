//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"memtend/core/demo"
)

var update = flag.Bool("update", false, "rewrite the golden files with what memtend does now")

// TestGolden plays each file in testdata/golden on the demo's data, and wants the file to be its own transcript.
// testdata/golden/README.md describes the format.
func TestGolden(t *testing.T) {
	stable := stableIDs(newDemo(t))
	paths, err := filepath.Glob("testdata/golden/*.txt")
	must(t, err)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Parallel()
			checkTranscript(path, newDemo(t), stable)
		})
	}
}

func newDemo(t *testing.T) *computer {
	c := newComputer(t)
	_, err := demo.Open(t.Context(), c.env, c.env.Home)
	must(t, err)
	c.env.WorkDir = filepath.Join(c.env.Home, "code", "harbor-api")
	return c
}

var anyID = regexp.MustCompile(`\b[0-9a-f]{12}\b`)

// stableIDs are those that are the same on every run: of findings, and of entries outside memtend's store.
func stableIDs(c *computer) []string {
	var ids []string
	for _, command := range []string{"list", "check"} {
		var items []struct{ ID, Source string }
		must(c.t, json.Unmarshal([]byte(c.succeed(command, "--all", "--json")), &items))
		for _, item := range items {
			if item.Source != "store" {
				ids = append(ids, item.ID)
			}
		}
	}
	return ids
}

func checkTranscript(path string, c *computer, stable []string) {
	data, err := os.ReadFile(path)
	must(c.t, err)
	want := string(data)
	got := (&player{computer: c, stable: stable}).play(want)
	switch {
	case got == want:
	case *update:
		must(c.t, os.WriteFile(path, []byte(got), 0o644))
	default:
		c.t.Errorf("if this change is meant, run `go test ./cmd/memtend -update`:\n%s",
			udiff.Unified(path, "now", want, got))
	}
}

// player runs the steps of a golden file, and writes down what comes of them.
type player struct {
	*computer
	stable   []string
	numbered []string // the other ids, in order of appearance
}

// step is a "$" line with the comments above it and the "<" lines below it.
var step = regexp.MustCompile(`(?m)^((?:#.*\n)*)\$ (.*)\n((?:<.*\n)*)`)

// unpinned are the folders whose bytes are no promise: caches and the like. The journal is seen through `history`.
var unpinned = regexp.MustCompile(`^~/\.(cache|local/state|local/share/memtend/(journal|reviews|sync))$|\.git$`)

func (p *player) play(script string) string {
	var steps []string
	for _, parts := range step.FindAllStringSubmatch(script, -1) {
		p.now = p.now.Add(time.Minute)
		args := arguments(p.expand(parts[2]))
		stdin := p.expand(regexp.MustCompile(`(?m)^< ?`).ReplaceAllString(parts[3], ""))
		transcript := parts[0]
		if !p.arrange(args, stdin) {
			before := p.files(unpinned)
			transcript += p.mask(p.act(args, stdin).String()) + p.changes(before, p.files(unpinned))
		}
		steps = append(steps, transcript)
	}
	return strings.Join(steps, "\n")
}

// arrange does a step that sets the scene, and reports whether it was one.
func (p *player) arrange(args []string, stdin string) bool {
	switch args[0] {
	case "write":
		p.write(args[1], stdin)
	case "rm":
		must(p.t, os.RemoveAll(p.env.Abs(args[1])))
	case "cd":
		p.env.WorkDir = p.env.Abs(args[1])
	case "git":
		p.git(args[1:]...)
	case "set":
		p.env = p.env.With(args[1], args[2])
	case "days":
		days, err := strconv.Atoi(args[1])
		must(p.t, err)
		p.now = p.now.AddDate(0, 0, days)
	default:
		return false
	}
	return true
}

func (p *player) act(args []string, stdin string) result {
	switch args[0] {
	case "memtend":
		return p.run(stdin, args[1:]...)
	case "tool":
		return p.callTool(p.serve(args[3:]...), args[1], args[2])
	case "tools":
		return p.describeTools()
	case "commands":
		return p.describeCommands()
	}
	p.t.Fatalf("%q is not a step", args[0])
	return result{}
}

func (p *player) describeTools() result {
	session := p.serve()
	list, err := session.ListTools(p.t.Context(), nil)
	must(p.t, err)
	text, err := json.Marshal(list.Tools)
	must(p.t, err)
	return result{stdout: string(text), stderr: session.InitializeResult().Instructions}
}

// describeCommands prints each command's usage line and own flags.
func (p *player) describeCommands() result {
	var out strings.Builder
	for _, command := range p.commands() {
		for _, section := range strings.Split(p.succeed(append(arguments(command), "--help")...), "\n\n") {
			title, body, _ := strings.Cut(section, "\n")
			if title == "Usage:" || title == "Flags:" {
				out.WriteString(
					regexp.MustCompile(`(?m)^ +-h, --help.*\n`).ReplaceAllString(strings.TrimRight(body, "\n")+"\n",
						""))
			}
		}
	}
	return result{stdout: out.String()}
}

// commands walks the tree of commands through shell completion, starting with "" for memtend itself.
func (c *computer) commands() []string {
	all := []string{""}
	for i := 0; i < len(all); i++ {
		if all[i] == "help" { // it completes the names of the others
			continue
		}
		for line := range strings.Lines(
			c.succeed(slices.Concat([]string{"__complete"}, arguments(all[i]), []string{""})...)) {
			if name, _, described := strings.Cut(line, "\t"); described {
				all = append(all, strings.TrimSpace(all[i]+" "+name))
			}
		}
	}
	return all
}

// String spreads JSON over lines, so that a diff names the field.
func (r result) String() string {
	var spread bytes.Buffer
	if json.Indent(&spread, []byte(r.stdout), "", " ") == nil {
		r.stdout = spread.String()
	}
	text := prefixed("  ", r.stdout) + prefixed("! ", r.stderr)
	if r.status != 0 {
		text += fmt.Sprintf("[exit %d]\n", r.status)
	}
	return text
}

func prefixed(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimRight(prefix+line, " \n") + "\n")
	}
	return out.String()
}

// changes shows each file that a step created, changed or removed.
func (p *player) changes(before, after map[string]file) string {
	both := maps.Clone(before)
	maps.Copy(both, after)
	var changes []string
	for path := range both {
		old, existed := before[path]
		now, exists := after[path]
		switch {
		case !exists:
			changes = append(changes, fmt.Sprintf("= %s removed\n", path))
		case !existed:
			changes = append(changes, fmt.Sprintf("= %s created, %v\n%s", path, now.mode, prefixed("  +", now.text)))
		case old.text != now.text || old.mode != now.mode:
			changes = append(changes,
				fmt.Sprintf("= %s changed%s\n%s", path, attributes(old, now), changedLines(old, now)))
		}
	}
	// Random ids must not decide the order.
	slices.SortFunc(changes, func(a, b string) int {
		return strings.Compare(anyID.ReplaceAllString(a, ""), anyID.ReplaceAllString(b, ""))
	})
	return p.mask(strings.Join(changes, ""))
}

func attributes(old, now file) (text string) {
	if old.mode != now.mode {
		text += fmt.Sprint(", now ", now.mode)
	}
	// A log's mtime comes from the system's clock, and two quick writes can share one.
	if old.modified.Equal(now.modified) && !strings.HasPrefix(now.text, `{"v":`) {
		text += ", mtime kept"
	}
	return text
}

func changedLines(old, now file) string {
	diff, _ := udiff.ToUnified("", "", old.text, udiff.Lines(old.text, now.text), 0)
	return prefixed("  ", diff[max(0, strings.Index(diff, "@@")):])
}

// mask hides what differs from run to run: the home's path, and ids that are random or made from that path.
func (p *player) mask(text string) string {
	text = strings.NewReplacer(p.env.Home, "/home/user", slug(p.env.Home), "-home-user").Replace(text)
	return anyID.ReplaceAllStringFunc(text, func(id string) string {
		if slices.Contains(p.stable, id) {
			return id
		}
		if !slices.Contains(p.numbered, id) {
			p.numbered = append(p.numbered, id)
		}
		return fmt.Sprintf("<id %d>", slices.Index(p.numbered, id)+1)
	})
}
