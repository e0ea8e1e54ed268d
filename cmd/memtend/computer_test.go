//go:build unix

package main

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memtend/cmd/cli"
	"memtend/config"
)

// startOfTests is the time on a new computer's clock.
var startOfTests = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

// editorStandIn prints the draft, then replaces it with standard input.
const editorStandIn = `edit() { cat "$1"; cat >"$1"; }; edit`

// computer is a throw-away home with a clock of its own, on which memtend runs inside the test's process.
type computer struct {
	t   *testing.T
	env config.Environment
	now time.Time
}

// Golden files hold the modes of new files.
func init() { syscall.Umask(0o022) }

func newComputer(t *testing.T) *computer {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	c := &computer{t: t, now: startOfTests}
	c.env = config.Isolated(home, func() time.Time { return c.now }).
		With("PATH", os.Getenv("PATH")).With("EDITOR", editorStandIn).With("GIT_CONFIG_NOSYSTEM", "1")
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type result struct {
	stdout, stderr string
	status         int
}

func (c *computer) app(in io.Reader, stdout, stderr io.Writer) cli.App {
	program := filepath.Join(c.env.Home, "bin", "memtend")
	return cli.App{Env: c.env, In: in, Out: stdout, Err: stderr, Program: program, Version: "test"}
}

func (c *computer) run(stdin string, args ...string) result {
	var stdout, stderr strings.Builder
	status := c.app(strings.NewReader(stdin), &stdout, &stderr).Run(c.t.Context(), args)
	return result{stdout.String(), stderr.String(), status}
}

// succeed runs a command that must work, and returns its standard output.
func (c *computer) succeed(args ...string) string {
	c.t.Helper()
	got := c.run("", args...)
	if got.status != 0 {
		c.t.Fatalf("memtend %q exits with %d: %s", args, got.status, got.stderr)
	}
	return got.stdout
}

// serve starts `memtend serve`, and returns a client of it. The server ends with the test.
func (c *computer) serve(flags ...string) *sdk.ClientSession {
	requests, toServer := io.Pipe()
	answers, toClient := io.Pipe()
	app, ended := c.app(requests, toClient, io.Discard), make(chan struct{})
	go func() {
		defer close(ended)
		defer toClient.Close()
		defer requests.Close()
		app.Run(c.t.Context(), append([]string{"serve"}, flags...))
	}()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(c.t.Context(), &sdk.IOTransport{Reader: answers, Writer: toServer}, nil)
	must(c.t, err)
	c.t.Cleanup(func() {
		session.Close()
		<-ended
	})
	return session
}

// callTool returns what a model would read of an MCP tool's answer.
func (c *computer) callTool(session *sdk.ClientSession, name, arguments string) result {
	answer, err := session.CallTool(c.t.Context(),
		&sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return result{stderr: err.Error() + "\n", status: 2}
	}
	text := answer.Content[0].(*sdk.TextContent).Text
	if answer.IsError {
		return result{stderr: text + "\n", status: 1}
	}
	return result{stdout: text + "\n"}
}

// slug is Claude Code's name for the folder of a directory.
func slug(dir string) string { return regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(dir, "-") }

// memoryDir is where Claude Code keeps the notes of the working directory.
func (c *computer) memoryDir() string {
	return filepath.Join(c.env.ClaudeDir(), "projects", slug(c.env.WorkDir), "memory")
}

func (c *computer) write(path, text string) {
	c.t.Helper()
	path = c.env.Abs(path)
	must(c.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(c.t, os.WriteFile(path, []byte(text), 0o600))
	must(c.t, os.Chtimes(path, c.now, c.now))
}

func (c *computer) git(args ...string) {
	c.t.Helper()
	date := c.now.Format(time.RFC3339)
	git := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	git.Dir, git.Env = c.env.WorkDir, c.env.With("GIT_AUTHOR_DATE", date).With("GIT_COMMITTER_DATE", date).Vars
	if out, err := git.CombinedOutput(); err != nil {
		c.t.Fatal("git", args, err, string(out))
	}
}

type file struct {
	text     string
	mode     fs.FileMode
	modified time.Time
}

// files reads the home's plain files, by path from "~", except in the folders that skip names.
func (c *computer) files(skip *regexp.Regexp) map[string]file {
	files := map[string]file{}
	must(c.t, filepath.WalkDir(c.env.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && skip.MatchString(c.env.Short(path)) {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		data, err := os.ReadFile(path)
		files[c.env.Short(path)] = file{string(data), info.Mode(), info.ModTime()}
		return err
	}))
	return files
}

// entryID finds the one entry, retired or not, whose title starts with the given words.
// The working directory's project is searched before the others.
func (c *computer) entryID(title string) string {
	c.t.Helper()
	for _, scope := range [][]string{{}, {"is:retired"}, {"--all"}} {
		var entries []struct{ ID, Title string }
		must(c.t, json.Unmarshal([]byte(c.succeed(append([]string{"list", "--json"}, scope...)...)), &entries))
		var ids []string
		for _, entry := range entries {
			if strings.HasPrefix(entry.Title, title) {
				ids = append(ids, entry.ID)
			}
		}
		if len(ids) > 1 {
			c.t.Fatalf("%d titles start with %q", len(ids), title)
		}
		if len(ids) == 1 {
			return ids[0]
		}
	}
	c.t.Fatalf("no title starts with %q", title)
	return ""
}

// findingID finds the first finding of a kind whose evidence names the given words, in a path or a quote.
func (c *computer) findingID(kind, words string) string {
	c.t.Helper()
	var findings []struct {
		ID, Kind string
		Evidence []struct{ Path, Quote string }
	}
	must(c.t, json.Unmarshal([]byte(c.succeed("check", "--json")), &findings))
	for _, finding := range findings {
		for _, evidence := range finding.Evidence {
			if finding.Kind == kind && strings.Contains(filepath.Base(evidence.Path)+" "+evidence.Quote, words) {
				return finding.ID
			}
		}
	}
	c.t.Fatalf("no %s finding names %q", kind, words)
	return ""
}

var reference = regexp.MustCompile(`\{\{(?:(duplicate|conflict|stale|secret|index): )?(.+?)\}\}`)

// expand fills in {{a title}}, {{conflict: some words}}, $MEMORY and $HOME.
func (c *computer) expand(text string) string {
	c.t.Helper()
	text = reference.ReplaceAllStringFunc(text, func(match string) string {
		parts := reference.FindStringSubmatch(match)
		if parts[1] == "" {
			return c.entryID(parts[2])
		}
		return c.findingID(parts[1], parts[2])
	})
	return strings.NewReplacer("$MEMORY", c.memoryDir(), "$HOME", c.env.Home).Replace(text)
}

var argument = regexp.MustCompile(`'[^']*'|\S+`)

// arguments splits a command line at spaces, except inside single quotes.
func arguments(line string) []string {
	args := argument.FindAllString(line, -1)
	for i := range args {
		args[i] = strings.Trim(args[i], "'")
	}
	return args
}
