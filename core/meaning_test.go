package core

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"memtend/core/edit"
	"memtend/core/llm"
	"memtend/core/meaning"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/testhome"
)

// embeddings is a service whose vectors count the words of two topics, in either language.
func embeddings(t *testing.T) (server *httptest.Server, received func() string) {
	var mutex sync.Mutex
	var texts []string
	server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		var question struct{ Input []string }
		_ = json.NewDecoder(in.Body).Decode(&question)
		var rows []string
		for i, text := range question.Input {
			count := func(words ...string) int { return strings.Count(text, words[0]) + strings.Count(text, words[1]) }
			rows = append(rows,
				fmt.Sprintf(`{"index":%d,"embedding":[%d,%d,0.1]}`, i, count("pnpm", "依赖"), count("cookie", "会话")))
		}
		mutex.Lock()
		defer mutex.Unlock()
		texts = append(append(texts, question.Input...), in.Header.Get("Authorization"))
		fmt.Fprintf(out, `{"data":[%s]}`, strings.Join(rows, ","))
	}))
	t.Cleanup(server.Close)
	return server, func() string {
		mutex.Lock()
		defer mutex.Unlock()
		return strings.Join(texts, "\n")
	}
}

func TestAServiceAddsMeaningAndWordsGoOnWithoutIt(t *testing.T) {
	w := newWorld(t)
	w.record(edit.NewEntry{Text: "Use pnpm."})
	w.record(edit.NewEntry{Text: "A cookie is signed; the password is tide-Pool-4471x"})
	equal(w, len(w.search("装依赖")), 0)

	server, received := embeddings(t)
	w.Env = w.Env.With("MEMTEND_EMBED_URL", server.URL).With("MEMTEND_EMBED_KEY", "k1")
	equal(w, w.search("装依赖"), []string{"Use pnpm."})
	w.contains(w.recall("装依赖的方式"), "Use pnpm", "!cookie")
	w.contains(received(), "Bearer k1", "[redacted]", "!4471x")

	server.Close()
	loaded := w.load()
	results, err := loaded.Recall.Search(t.Context(), recall.Query{Text: "pnpm"})
	equal(w, err == nil && results.Total == 1, true)
	w.fails(loaded.model.Status().Problem, server.URL)
}

func TestABrokenModelFolderIsAMessage(t *testing.T) {
	w := newWorld(t)
	w.record(edit.NewEntry{Text: "Use pnpm."})
	w.Env = w.Env.With("MEMTEND_MODEL", filepath.Dir(w.Write("model/config.json", "{")))
	equal(w, w.search("pnpm"), []string{"Use pnpm."})
	w.fails(w.curator().Meaning.Try(t.Context()).Problem, "config.json", "memtend model pull")
}

func TestPullResumesChecksAndSwitchesTheModelOn(t *testing.T) {
	var fault atomic.Value
	var ranges sync.Map
	hub := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		data, err := os.ReadFile(filepath.Join("../search/embed/testdata/tiny-unigram",
			strings.TrimPrefix(in.URL.Path, "/org/tiny/resolve/main/")))
		if err != nil || in.Header.Get("Authorization") != "Bearer made-up" {
			http.NotFound(out, in)
			return
		}
		out.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
		ranges.Store(in.Header.Get("Range"), true)
		if in.Method == http.MethodGet && strings.HasSuffix(in.URL.Path, ".safetensors") {
			switch fault.Load() {
			case "cut":
				_, _ = out.Write(data[:1000])
				return
			case "flip":
				data[len(data)-1] ^= 1
			}
		}
		http.ServeContent(out, in, "", time.Time{}, bytes.NewReader(data))
	}))
	defer hub.Close()
	w := newWorld(t)
	w.Env = w.Env.With("HF_ENDPOINT", hub.URL).With("HF_TOKEN", "made-up\n")
	// Windows deletes no model that this process has mapped, for which t.TempDir would fail the test.
	dataDir, err := os.MkdirTemp("", "models")
	w.ok(err)
	defer os.RemoveAll(dataDir)
	w.Env.DataDir = dataDir
	w.settings("# mine\n[projects.shop]\ntop_k = 3\n")
	pull := func(name, with string) error {
		fault.Store(with)
		return meaning.Pull(t.Context(), w.Env, name, nil)
	}
	w.fails(pull("../x", ""), "not a model's name")
	w.fails(pull("org/other", ""), "404", "check the name")
	w.fails(pull("org/tiny", "flip"), "model.safetensors", "checksum")
	w.fails(pull("org/tiny", "cut"), "run the command again")
	w.ok(pull("org/tiny", ""))
	_, resumed := ranges.Load("bytes=1000-")
	w.apply(meaning.Use(w.Env, w.curator().Project(), "org/tiny"))
	equal(w, resumed && w.curator().Settings.TopK == 3, true)
	equal(w, w.curator().Meaning.Try(t.Context()), meaning.Status{On: true, Name: "org/tiny"})
}

func TestTheRealModelMatchesAcrossLanguagesAndNeverCallsOppositesDuplicates(t *testing.T) {
	model := os.Getenv("MEMTEND_TEST_MODEL")
	if model == "" {
		t.Skip("MEMTEND_TEST_MODEL names no model folder")
	}
	w := newWorld(t)
	w.Env = w.Env.With("MEMTEND_MODEL", model)
	for _, text := range []string{
		"The user dislikes verbose replies.", "Always mock the database.", "Never mock the database.",
		"Fetch a person by their identifier.", "Cache getUserByID for a minute.", "Releases go out on Tuesdays.",
	} {
		w.record(edit.NewEntry{Text: text})
	}
	for query, want := range map[string]string{"用户不喜欢冗长的回复": "verbose", "什么时候发布": "Tuesdays", "getUserByID": "Cache"} {
		hits := w.search(query)
		if len(hits) == 0 {
			t.Fatalf("%s finds nothing", query)
		}
		w.contains(hits[0], want)
	}
	w.only(memory.Conflict)
	_, duplicates := w.findings(memory.Duplicate)
	equal(w, len(duplicates), 0)
}

func TestASecondOpinionIsRedactedValidatedAndCached(t *testing.T) {
	testhome.NeedsUnix(t, "sh and cat")
	w := newWorld(t)
	w.Note("a.md", "The API listens on port 8080 and its password is tide-Pool-4471x.", 9)
	w.Note("b.md", "The API listens on port 9090 and its password is tide-Pool-4471x.", 1)
	send := func(answer string) error {
		w.Env = w.Env.With("MEMTEND_LLM_COMMAND", "cat >> sent; echo hooks=$"+llm.NoHooks+" >> sent; cat answer")
		w.Write("answer", answer)
		loaded, conflict := w.only(memory.Conflict)
		question, err := loaded.Check.AskJudge(conflict)
		w.ok(err)
		return question.Send(t.Context(), func(int, int) {})
	}
	before := w.Snapshot(w.Memory)
	w.fails(send(`{"pair":1,"verdict":"delete everything"} {"pair":7,"verdict":"conflict"}`), "0 of 1")
	w.ok(send("Sure:\n```json\n[{\"pair\": 1, \"verdict\": \"Conflict\", \"reason\": \"Two ports.\"}]\n```"))
	w.ok(send("never asked"))
	_, conflict := w.only(memory.Conflict)
	equal(w, conflict[0].Verdict, &memory.Verdict{Answer: "conflict", Reason: "Two ports."})
	w.contains(w.Read("~/sent"), "8080", "hooks=1", "!4471x")
	equal(w, strings.Count(w.Read("~/sent"), "hooks=1"), 2)
	equal(w, w.Snapshot(w.Memory), before)
}
