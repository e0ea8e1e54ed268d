package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/config"
	"memtend/core/capture"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

// listener captures conversations that do not come through a hook.
type listener struct {
	*call
	session   string
	summarize bool
	heard     map[*capture.Conversation]*strings.Builder
	captured  []string // ids
}

func listenCommand(c *call) *cobra.Command {
	l := &listener{call: c, heard: map[*capture.Conversation]*strings.Builder{}}
	command := c.writing("listen [TRANSCRIPT…]",
		"Capture from a pipe, which passes through unchanged, or from transcript files and folders",
		"claude -p --output-format stream-json --verbose 'fix the build' | memtend listen\nmemtend listen ~/.claude/projects/*/*.jsonl",
		cobra.ArbitraryArgs,
		func(paths []string) error {
			var err error
			if len(paths) == 0 {
				err = l.pipe()
			}
			for _, path := range transcripts(c.Env, paths) {
				err = errors.Join(err, l.transcript(path))
			}
			if c.json && len(paths) > 0 {
				return errors.Join(err, report.JSON(c.Out, append([]string{}, l.captured...)))
			}
			c.warn("entries captured: %d; those that were inferred wait in Review", len(l.captured))
			return err
		})
	command.Flags().StringVar(&l.session, "session-id", "", "file plain text under the conversation `S`")
	command.Flags().BoolVar(&l.summarize, "summarize", false, "also ask Claude, or llm_command, what is worth keeping")
	return command
}

func transcripts(env config.Environment, paths []string) (files []string) {
	for _, path := range paths {
		listing := source.List(env.Abs(path), ".jsonl")
		if len(listing.Folders) == 0 {
			files = append(files, env.Abs(path))
		}
		for _, name := range slices.Sorted(slices.Values(listing.Files)) {
			if !strings.Contains(name, "subagents/") {
				files = append(files, filepath.Join(env.Abs(path), name))
			}
		}
	}
	return files
}

func (l *listener) resume(session string) *capture.Conversation {
	return l.overhear(capture.OpenSessions(l.Env).Load(session))
}

// overhear keeps what is said in a conversation, when a model is to summarize it.
func (l *listener) overhear(conversation *capture.Conversation) *capture.Conversation {
	if l.summarize {
		l.heard[conversation] = &strings.Builder{}
		conversation.Heard = func(speaker, text string) {
			fmt.Fprintf(l.heard[conversation], "%s: %s\n\n", speaker, text)
		}
	}
	return conversation
}

// pipe stores at each pause, so that a pipe which stays open for hours loses nothing when it is killed.
func (l *listener) pipe() error {
	const pause = 2 * time.Second
	stream := &capture.Stream{
		Session: cmp.Or(l.session, "listen-"+memory.Hash(rand.Text())), Now: l.Env.Now, Resume: l.resume,
	}
	ended := make(chan error, 1)
	go func() {
		unread, err := stream.Consume(io.TeeReader(l.answers, l.Out))
		if unread > 0 {
			err = errors.Join(err,
				fmt.Errorf(
					"lines of standard input that are not UTF-8, so were passed on unread: %d; convert it with iconv",
					unread))
		}
		ended <- err
	}()
	var failure error
	for {
		select {
		case err := <-ended:
			return errors.Join(failure, err,
				stream.Drain(true,
					func(conversation *capture.Conversation) error { return l.store(conversation, true) }))
		case <-time.After(pause):
			failure = cmp.Or(failure,
				stream.Drain(false, func(conversation *capture.Conversation) error {
					return l.store(conversation, false)
				}))
		}
	}
}

func (l *listener) transcript(path string) error {
	session := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return capture.OpenSessions(l.Env).Resume(l.ctx, session, func(conversation *capture.Conversation) error {
		if l.summarize {
			l.overhear(conversation).Rewind()
		}
		if err := conversation.Follow(l.ctx, path, l.Env.Now()); err != nil {
			return errors.New(textfile.Warn(path, err).String())
		}
		if conversation.Last.IsZero() {
			l.warn("%s holds no Claude Code conversation; pipe plain text in instead", path)
		}
		return l.store(conversation, true)
	})
}

func (l *listener) store(conversation *capture.Conversation, ended bool) (err error) {
	var more []capture.Candidate
	if heard := l.heard[conversation]; ended && heard != nil && heard.Len() > 0 && !l.dryRun {
		more, err = capture.Summarize(l.ctx, l.curator.LLM(), heard.String(), func(chars int) {
			l.warn("sending %d characters, redacted, to: %s", chars, l.curator.LLM().Recipient())
		})
	}
	loaded, failure := l.curator.At(l.ctx, conversation.Dir).Load(l.ctx)
	if failure != nil {
		return errors.Join(err, failure)
	}
	plan, failure := loaded.Capture.Store(l.ctx,
		capture.Gain{Conversation: conversation, More: more, Ended: ended, DryRun: l.dryRun})
	if failure == nil {
		l.captured = append(l.captured, plan.Entries...)
	}
	return errors.Join(err, failure)
}
