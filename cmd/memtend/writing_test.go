//go:build unix

package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// invocation is a command line with its standard input.
type invocation struct {
	line, stdin string
	destroys    string // a text that no file may hold afterwards
}

func confirmed(format string, args ...any) invocation {
	return invocation{line: fmt.Sprintf(format, args...) + " --yes"}
}

func (i invocation) reading(stdin string) invocation {
	i.stdin = stdin
	return i
}

func (i invocation) destroying(text string) invocation {
	i.destroys = text
	return i
}

// writingCommands has a use of each command that writes. Each makes what it needs, so they run in any order.
var writingCommands = []func(*scene) invocation{
	func(s *scene) invocation { return confirmed("record '%s'", s.sentence()) },
	func(s *scene) invocation { return confirmed("record --sticky --global '%s'", s.sentence()) },
	func(s *scene) invocation { return confirmed("archive %s %s %s", s.note(), s.note(), s.record()) },
	func(s *scene) invocation { return confirmed("archive %s", s.rule()) },
	func(s *scene) invocation { return confirmed("restore %s", s.after("archive", s.note())) },
	func(s *scene) invocation { return confirmed("restore %s", s.after("archive", s.rule())) },
	func(s *scene) invocation { return confirmed("edit %s", s.note()).reading(s.sentence()) },
	func(s *scene) invocation { return confirmed("edit %s", s.record()).reading(s.sentence()) },
	func(s *scene) invocation {
		return confirmed("merge %s %s --text '%s'", s.note(), s.note(), s.sentence())
	},
	func(s *scene) invocation { return confirmed("promote %s", s.note()) },
	func(s *scene) invocation { return confirmed("pin %s", s.note()) },
	func(s *scene) invocation { return confirmed("rename %s %s", s.note(), s.word()) },
	func(s *scene) invocation { return confirmed("move %s --to ~", s.note()) },
	func(s *scene) invocation {
		return confirmed("split %s --section Tides", s.noteOf(s.sentence()+"\n\n## Tides\n\n"+s.sentence()))
	},
	func(s *scene) invocation {
		return confirmed("archive %s --section Tides", s.noteOf(s.sentence()+"\n\n## Tides\n\n"+s.sentence()))
	},
	func(s *scene) invocation {
		for range 6 {
			s.note()
		}
		return confirmed("slim --lines 5")
	},
	func(s *scene) invocation { return confirmed("unpin %s", s.after("pin", s.record())) },
	func(s *scene) invocation { return confirmed("tag %s tides", s.note()) },
	func(s *scene) invocation { return confirmed("snooze %s", s.note()) },
	func(s *scene) invocation { return confirmed("keep %s --side right", s.duplicate()) },
	func(s *scene) invocation { return confirmed("dismiss %s", s.duplicate()) },
	func(s *scene) invocation {
		name := s.word() + ".md"
		s.list(name)
		return confirmed("fix %s", s.findingID("index", name))
	},
	func(s *scene) invocation {
		s.succeed("record", s.recordOf(s.sentence()))
		return confirmed("clean")
	},
	func(s *scene) invocation {
		text := s.sentence()
		return confirmed("purge %s", s.after("pin", s.noteOf(text))).destroying(text)
	},
	func(s *scene) invocation {
		password := "Zq7" + s.word() + "91xKv"
		id := s.entryID(s.recordOf(s.word() + " has DB_PASSWORD=" + password)[:wordLength])
		s.succeed("search", "password")
		return confirmed("purge --secrets %s", id).destroying(password)
	},
	func(s *scene) invocation {
		s.after("archive", s.after("pin", s.note()))
		return confirmed("undo")
	},
	func(s *scene) invocation {
		s.after("archive", s.after("pin", s.note()))
		s.succeed("undo")
		return confirmed("redo")
	},
	func(*scene) invocation { return confirmed("init --shared") },
	func(*scene) invocation { return confirmed("setup") },
	func(s *scene) invocation {
		s.succeed("setup", "--local", "--yes")
		return confirmed("setup --local --remove")
	},
	func(s *scene) invocation {
		s.write(s.env.SettingsFile(), "model = \"~/models/small\"\n")
		return confirmed("model off")
	},
	func(*scene) invocation { return confirmed("export --format markdown --out ~/vault") },
	func(*scene) invocation { return confirmed("export --out ~/export.jsonl") },
	func(s *scene) invocation {
		s.write("~/bundle.md", "An earlier bundle.\n")
		return confirmed("recall --out ~/bundle.md")
	},
	func(s *scene) invocation {
		s.write("~/facts.txt", s.sentence()+"\n"+s.sentence()+"\n")
		return confirmed("import ~/facts.txt")
	},
	func(s *scene) invocation { return confirmed("import %s", s.noteFromElsewhere()) },
	func(s *scene) invocation {
		s.succeed("import", s.noteFromElsewhere())
		return confirmed("adopt --take")
	},
	func(s *scene) invocation {
		s.git("init", "-q", "--bare", "--template=", s.env.Abs("~/remote.git"))
		s.succeed("--memory-dir", "~/other", "record", s.sentence())
		s.succeed("--memory-dir", "~/other", "sync", "~/remote.git")
		s.record()
		return confirmed("sync ~/remote.git")
	},
	func(s *scene) invocation {
		return confirmed("listen").reading("We decided that " + s.sentence() + "\n")
	},
	func(s *scene) invocation {
		s.write("~/talk.jsonl", fmt.Sprintf(`{"type":"user","message":{"role":"user","content":%q},`+
			`"timestamp":"2026-06-15T12:01:00Z","cwd":%q,"sessionId":"s1"}`+"\n",
			"Remember that "+s.sentence(), s.env.WorkDir))
		const event = `{"hook_event_name":"SessionEnd","session_id":"s1","cwd":".","transcript_path":%q}`
		return invocation{line: "hook", stdin: fmt.Sprintf(event, s.env.Abs("~/talk.jsonl"))}
	},
}

// scene is a computer with one project, in which entries are made on demand.
type scene struct {
	*computer
	words int
}

func newScene(t *testing.T) *scene {
	s := &scene{computer: newComputer(t)}
	s.env.WorkDir = s.env.Abs("code/shop")
	s.write("CLAUDE.md", "# Shop\n\n")
	s.git("init", "-q", "--template=")
	s.write(filepath.Join(s.memoryDir(), "MEMORY.md"), "# Memory\n\n")
	s.note()
	return s
}

const wordLength = 8

// word is a made-up word that nothing else in the home has.
func (s *scene) word() string {
	s.words++
	var word strings.Builder
	for n := s.words; word.Len() < wordLength; n /= 10 {
		word.WriteString([]string{"ka", "lo", "mi", "nu", "pe", "ro", "su", "ti", "vo", "za"}[n%10])
	}
	return word.String()
}

func (s *scene) sentence() string {
	return fmt.Sprintf("%s %s goes with %s and %s, then %s.", s.word(), s.word(), s.word(), s.word(), s.word())
}

func (s *scene) read(path string) string {
	data, err := os.ReadFile(s.env.Abs(path))
	must(s.t, err)
	return string(data)
}

func (s *scene) list(file string) {
	index := filepath.Join(s.memoryDir(), "MEMORY.md")
	s.write(index, s.read(index)+fmt.Sprintf("- [%s](%s) — about %s\n", s.word(), file, s.word()))
}

func (s *scene) note() string { return s.noteOf(s.sentence()) }

// noteOf writes a note with its index line, and returns its id.
func (s *scene) noteOf(body string) string {
	name := s.word()
	text := fmt.Sprintf("---\nname: %s\ndescription: About %s\ntype: project\n---\n%s\n", name, s.word(), body)
	s.write(filepath.Join(s.memoryDir(), name+".md"), text)
	s.list(name + ".md")
	return s.entryID(name)
}

func (s *scene) record() string { return s.entryID(s.recordOf(s.sentence())[:wordLength]) }

func (s *scene) recordOf(text string) string {
	s.succeed("record", text)
	return text
}

// rule adds a bullet to CLAUDE.md, and returns its id.
func (s *scene) rule() string {
	text := s.sentence()
	s.write("CLAUDE.md", s.read("CLAUDE.md")+"- "+text+"\n")
	return s.entryID(text[:wordLength])
}

// duplicate writes two notes that say the same, and returns the id of that finding.
func (s *scene) duplicate() string {
	text := s.sentence() + " " + s.sentence()
	s.noteOf(text)
	s.noteOf(text)
	return s.findingID("duplicate", text[:wordLength])
}

// after runs a command on an entry, and returns its id again.
func (s *scene) after(command, id string) string {
	s.succeed(command, id, "--yes")
	return id
}

// noteFromElsewhere writes an export with one new note, and returns its path.
func (s *scene) noteFromElsewhere() string {
	s.write("~/elsewhere.jsonl", fmt.Sprintf(`{"memtend":1,"note":{"v":1,"project":{"key":"path:%s","name":"shop"},`+
		`"file":"memory/%s.md","text":%q,"modified":"2026-06-01T00:00:00Z","version":{"elsewhere":1}}}`+"\n",
		s.env.WorkDir, s.word(), s.sentence()))
	return "~/elsewhere.jsonl"
}

var (
	noFolder    = regexp.MustCompile(`^$`)
	encodedFile = regexp.MustCompile(`"(?:data|bytes)":"([^"]*)"`)
)

// holding lists the files that have a text in their name or content, also in base64, as the journal keeps files.
func (s *scene) holding(text string) (paths []string) {
	if text == "" {
		return nil
	}
	for path, file := range s.files(noFolder) {
		all := path + "\n" + file.text
		for _, match := range encodedFile.FindAllStringSubmatch(file.text, -1) {
			decoded, _ := base64.StdEncoding.DecodeString(match[1])
			all += string(decoded)
		}
		if strings.Contains(strings.ToLower(all), strings.ToLower(text)) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
