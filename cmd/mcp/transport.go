package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswers is how long the calls under way may take once the input has ended.
const lastAnswers = 30 * time.Second

// transport carries one message or batch on each line. The SDK's own ends at the
// first line that it cannot read, and drops the calls under way when the input ends.
type transport struct {
	in       io.Reader
	incoming chan jsonrpc.Message // closed once the input has ended and its calls are answered
	ended    error                // why incoming is closed
	closed   chan struct{}
	closing  sync.Once
	awaited  sync.WaitGroup // the calls under way

	mutex   sync.Mutex // guards what follows
	out     io.Writer
	replies map[jsonrpc.ID]*reply
}

// reply gathers the answers to one line.
type reply struct {
	batch   bool
	missing int
	answers [][]byte
}

func newTransport(in io.Reader, out io.Writer) *transport {
	return &transport{
		in: in, out: out, replies: map[jsonrpc.ID]*reply{},
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}),
	}
}

func (t *transport) Connect(context.Context) (sdk.Connection, error) {
	go func() {
		defer close(t.incoming)
		t.ended = t.readLines()
		answered := make(chan struct{})
		go func() {
			t.awaited.Wait()
			close(answered)
		}()
		select {
		case <-answered:
		case <-t.closed:
		case <-time.After(lastAnswers):
		}
	}()
	return t, nil
}

func (t *transport) readLines() error {
	lines := bufio.NewScanner(t.in)
	lines.Buffer(nil, sdk.DefaultMaxLineLength)
	for lines.Scan() {
		messages, err := t.receive(bytes.Trim(lines.Bytes(), " \t\ufeff"))
		if err != nil {
			return err
		}
		for _, message := range messages {
			select {
			case t.incoming <- message:
			case <-t.closed:
				return io.EOF
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("the client sent a line of over 16 MiB; send less in one call")
	}
	if lines.Err() != nil {
		return lines.Err()
	}
	return io.EOF
}

// receive returns a line's messages and notes which of them await an answer. It answers the faulty ones itself.
func (t *transport) receive(line []byte) (messages []jsonrpc.Message, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(line) == 0 {
		return nil, nil
	}
	if !json.Valid(line) {
		return nil, t.send(&reply{answers: [][]byte{refusal(jsonrpc.CodeParseError, "the line is not JSON")}})
	}
	var parts []json.RawMessage
	r := &reply{batch: json.Unmarshal(line, &parts) == nil && len(parts) > 0}
	if !r.batch {
		parts = []json.RawMessage{slices.Clone(line)}
	}
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		if err != nil {
			r.answers = append(r.answers, refusal(jsonrpc.CodeInvalidRequest, "this is no JSON-RPC 2.0 message"))
			continue
		}
		if call, ok := message.(*jsonrpc.Request); ok && awaitsAnswer(call) {
			if t.replies[call.ID] != nil {
				r.answers = append(r.answers, refusal(jsonrpc.CodeInvalidRequest, "a call with this id is under way"))
				continue
			}
			t.replies[call.ID] = r
			t.awaited.Add(1)
			r.missing++
		}
		messages = append(messages, message)
	}
	return messages, t.send(r)
}

// awaitsAnswer is false for a notification, and for a subscription, which lasts as long as the connection.
func awaitsAnswer(request *jsonrpc.Request) bool {
	return request.IsCall() && request.Method != "subscriptions/listen"
}

func refusal(code int64, why string) []byte {
	answer, _ := json.Marshal(struct { // plain values cannot fail
		Version string        `json:"jsonrpc"`
		ID      *int          `json:"id"`
		Error   jsonrpc.Error `json:"error"`
	}{Version: "2.0", Error: jsonrpc.Error{Code: code, Message: why}})
	return answer
}

// send writes a reply if it is complete.
func (t *transport) send(r *reply) error {
	if r.missing > 0 || len(r.answers) == 0 {
		return nil
	}
	line := bytes.Join(r.answers, []byte(","))
	if r.batch {
		line = slices.Concat([]byte("["), line, []byte("]"))
	}
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, open := <-t.incoming:
		if !open {
			return nil, t.ended
		}
		return message, nil
	case <-t.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	r := &reply{}
	if answer, ok := message.(*jsonrpc.Response); ok && t.replies[answer.ID] != nil {
		defer t.awaited.Done()
		r = t.replies[answer.ID]
		r.missing--
		delete(t.replies, answer.ID)
	}
	r.answers = append(r.answers, data)
	return t.send(r)
}

func (t *transport) Close() error {
	t.closing.Do(func() { close(t.closed) })
	return nil
}

func (*transport) SessionID() string { return "" }
