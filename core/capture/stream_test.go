package capture

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func newStream() *Stream {
	return &Stream{Session: "pipe", Now: time.Now, Resume: func(session string) *Conversation {
		return &Conversation{Session: session}
	}}
}

func drain(t *testing.T, stream *Stream, ended bool) (conversations []*Conversation) {
	t.Helper()
	if err := stream.Drain(ended, func(c *Conversation) error {
		conversations = append(conversations, c)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return conversations
}

func feed(t *testing.T, stream *Stream, input string) {
	t.Helper()
	if _, err := stream.Consume(strings.NewReader(input)); err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T, input string) []*Conversation {
	stream := newStream()
	feed(t, stream, input)
	return drain(t, stream, true)
}

func heard(conversations []*Conversation) (found []string) {
	for _, c := range conversations {
		for _, text := range texts(c.Take()) {
			found = append(found, c.Session+": "+text)
		}
	}
	return found
}

func TestStreamFormats(t *testing.T) {
	const plain = "User: 记住：端口是 5433\nAssistant: Remember to stretch.\n用户：Always use tabs.\n"
	const choice = `"I chose Vite instead of webpack."`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		strings.ReplaceAll(plain, "\n", "\r\n"))
	fromPlain, fromJSON := []string{"pipe: 端口是 5433", "pipe: Always use tabs."}, []string{
		"s1: I chose Vite instead of webpack.",
	}
	for name, test := range map[string]struct {
		input string
		want  []string
	}{
		"plain":  {plain, fromPlain},
		"BOM":    {"\uFEFF" + plain, fromPlain},
		"UTF-16": {wide, fromPlain},
		"json":   {`{"type":"result","result":` + choice + `,"session_id":"s1"}`, fromJSON},
		"array": {`[{"type":"system","subtype":"init","session_id":"s1"},{"type":"result","result":` + choice +
			`,"session_id":"s1"}]`, fromJSON},
		"stream": {`{"type":"assistant","parent_tool_use_id":null,"message":{"content":[{"type":"text","text":` +
			choice + `}]},"session_id":"s1"}` + "\n" + `{"type":"result","result":` + choice + `,"session_id":"s1"}`,
			fromJSON},
		"two sessions": {`{"type":"user","message":{"content":"Remember red."},"session_id":"a"}` + "\n" +
			`{"type":"user","message":{"content":"Remember blue."},"sessionId":"b"}`,
			[]string{"a: red.", "b: blue."}},
		"private across turns": {"<private>\n\nUser: Remember my salary.\n\n</private>\nRemember the rest.",
			[]string{"pipe: the rest."}},
		"private, bad bytes": {"\xff <private>\nRemember my salary.", nil},
		"private, very long": {"<private>\n" + strings.Repeat("padding and more padding\n",
			longestTurn/20) + "Remember my salary.\n</private>\nRemember the rest.", []string{"pipe: the rest."}},
		"JSON in a code block": {"Remember this:\n```json\n{\"type\":\"user\"}\n```", []string{
			"pipe: ```json\n{\"type\":\"user\"}\n```",
		}},
	} {
		if got := heard(listen(t, test.input)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestStreamStoresInPausesButNotInsideAPrivateSpan(t *testing.T) {
	stream := newStream()
	var got []string
	for _, input := range []string{"Remember the first.\n", "", "<private>\n", "", "Remember my salary.\n", ""} {
		feed(t, stream, input)
		got = append(got, fmt.Sprint(heard(drain(t, stream, false))))
	}
	got = append(got, fmt.Sprint(heard(drain(t, stream, true))))
	if want := "[[] [pipe: the first.] [] [] [] [] []]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
