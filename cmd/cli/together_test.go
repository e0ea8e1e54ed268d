package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"memtend/core"
	"memtend/core/capture/capturetest"
	"memtend/core/testhome"
	"memtend/tui"
)

// TestEverythingAtOnce is for the race detector, and checks that no writer loses another's text.
func TestEverythingAtOnce(t *testing.T) {
	const rounds = 8
	project := testhome.New(t).Project("shop")
	run := func(in io.Reader, out io.Writer, args ...string) {
		var complaints bytes.Buffer
		if status := (App{Env: project.Env, In: in, Out: out, Err: &complaints}).Run(t.Context(), args); status != 0 {
			t.Error(args, complaints.String())
		}
	}
	curator, err := core.Open(t.Context(), project.Env, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	keys, typing := io.Pipe()
	requests, toServer := io.Pipe()
	fromServer, answers := io.Pipe()
	transcript := capturetest.New(t, project, "one")
	var all sync.WaitGroup
	all.Go(func() {
		if _, err := tui.Run(t.Context(), curator, tui.Options{In: keys, Out: io.Discard}); err != nil {
			t.Error(err)
		}
	})
	all.Go(func() { run(requests, answers, "serve") })
	all.Go(func() {
		defer toServer.Close()
		replies := bufio.NewScanner(fromServer)
		fmt.Fprintln(toServer,
			`{"jsonrpc":"2.0","id":"a","method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"t"}}}`)
		for n := 0; replies.Scan() && n < rounds; n++ {
			fmt.Fprintf(toServer,
				`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"store_memory","arguments":{"content":"model %d"}}}`+
					"\n", n, n)
		}
	})
	all.Go(func() {
		for n := range rounds {
			transcript.User(fmt.Sprintf("Remember that the hook heard number %d today.", n))
			run(
				strings.NewReader(fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"one","transcript_path":%q}`,
					transcript.Path)), io.Discard, "hook")
		}
	})
	all.Go(func() {
		for n := range rounds {
			project.Note(fmt.Sprint(n, ".md"), fmt.Sprint("outside ", n), 0)
			fmt.Fprintf(typing, "cperson %d\r2s35", n)
			for out := new(bytes.Buffer); !strings.Contains(out.String(), fmt.Sprint("person ", n)) &&
				t.Context().Err() == nil; {
				run(nil, out, "list")
			}
		}
		fmt.Fprint(typing, "q")
	})
	all.Wait()
	var out bytes.Buffer
	run(nil, &out, "list", "--", "-kind:summary")
	for _, writer := range []string{"model ", "heard number", "outside ", "person "} {
		if strings.Count(out.String(), writer) != rounds {
			t.Errorf("%q lost some:\n%s", writer, out.String())
		}
	}
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	for _, command := range rootCommand(&call{}).Commands() {
		if !command.Hidden && !strings.Contains(command.Example, "memtend "+command.Name()) {
			t.Errorf("%s has none", command.Name())
		}
	}
}
