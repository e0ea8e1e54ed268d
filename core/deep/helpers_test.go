package deep

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"memtend/config"
	"memtend/core/catalog"
	"memtend/core/llm"
	"memtend/core/memory"
	"memtend/core/testhome"
)

const (
	shipRule = "Push as soon as a commit is made."
	holdRule = "Wait for a go-ahead before anything leaves the laptop."
)

// shop is a project whose llm_command gives the file ~/reply. Each call loads it afresh, as a new process would.
type shop struct {
	*testhome.Project
	t *testing.T
}

func newShop(t *testing.T) *shop {
	testhome.NeedsUnix(t, "sh and cat")
	s := &shop{testhome.New(t).Project("shop"), t}
	s.set("LLM_COMMAND", "cat >/dev/null; cat reply")
	s.note("ship", "Sign each commit.\n"+shipRule, 9)
	s.note("hold", holdRule, 2)
	return s
}

func (s *shop) set(key, value string) { s.Env = s.Env.With("MEMTEND_"+key, value) }

func (s *shop) path(name string) string { return filepath.Join(s.Memory, name+".md") }

// note writes one whose body starts on line 5, with an index line if it is new.
func (s *shop) note(name, body string, daysOld int) {
	if !s.Exists(s.path(name)) {
		lines := ""
		if s.Exists(s.path("MEMORY")) {
			lines = s.Read(s.path("MEMORY"))
		}
		s.Write(s.path("MEMORY"), lines+"- ["+name+"]("+name+".md) — on "+name+"\n")
	}
	s.Note(name+".md", "---\ndescription: about "+name+"\n---\n\n"+body+"\n", daysOld)
}

func (s *shop) ok(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) load() (*Checker, *catalog.Part) {
	s.t.Helper()
	settings, err := config.Load(s.Env)
	s.ok(err)
	sources := catalog.NewSources(s.Env, settings)
	project := sources.Projects().At(s.t.Context(), s.Dir)
	sources = sources.For(project)
	entries, err := catalog.Load(s.t.Context(), sources, catalog.Scope{Project: project})
	s.ok(err)
	model := func(p *catalog.Part) llm.Client { return llm.New(s.Env, p.Settings) }
	return &Checker{entries, sources, model}, entries.Current()
}

func (s *shop) ask() *Question {
	s.t.Helper()
	checker, part := s.load()
	question, err := checker.Ask(s.t.Context(), part, false)
	s.ok(err)
	return question
}

func (s *shop) send(question *Question, reply string) (Outcome, error) {
	s.Write("~/reply", reply)
	return question.Send(s.t.Context(), func(int, int) {})
}

func replyOf(findings ...Finding) string {
	list, _ := json.Marshal(append([]Finding{}, findings...))
	return `{"findings":` + string(list) + `}`
}

func (s *shop) check(findings ...Finding) Outcome {
	s.t.Helper()
	outcome, err := s.send(s.ask(), replyOf(findings...))
	s.ok(err)
	return outcome
}

func (s *shop) report(findings ...Finding) Outcome {
	s.t.Helper()
	checker, part := s.load()
	outcome, err := checker.Report(s.t.Context(), part, findings)
	s.ok(err)
	return outcome
}

func (s *shop) found(ours ...memory.Finding) []memory.Finding {
	s.t.Helper()
	checker, part := s.load()
	findings, trouble := checker.Merge(part, ours)
	if len(trouble) > 0 {
		s.t.Fatal(trouble)
	}
	return findings
}

func clash(fixes ...Fix) Finding {
	return Finding{
		Kind: memory.Conflict, Confidence: memory.Likely, Headline: "Push, or wait?", Fixes: fixes,
		Evidence: []Quote{{"hold.md", holdRule}, {"ship.md", shipRule}},
	}
}

func replacing(path, old, with string) Fix {
	return Fix{Label: "Wait", Edits: []Edit{{path, old, with}}}
}

var fileTag = regexp.MustCompile(`(?m)^<file path="([^"]*)"(.*)>$`)

// sentIn lists a request's files, each followed by "*" if it is only context.
func sentIn(request string) (names []string) {
	for _, tag := range fileTag.FindAllStringSubmatch(request, -1) {
		name := strings.TrimSuffix(strings.TrimPrefix(tag[1], "memory/"), ".md")
		if strings.Contains(tag[2], `context="true"`) {
			name += "*"
		}
		names = append(names, name)
	}
	return names
}
