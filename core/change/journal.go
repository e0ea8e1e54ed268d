package change

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"memtend/core/memory"
)

const (
	journalVersion = 1
	// The oldest steps go once either bound is passed.
	maxSteps        = 2000
	maxJournalBytes = 256 << 20
	lockTimeout     = 30 * time.Second
	lockRetry       = 5 * time.Millisecond
)

// Verb says what a step of the journal did to its action.
type Verb string

// An Interrupted action could not be rolled back whole, because something else
// changed its files first. Its step keeps their old bytes.
const (
	Done        Verb = "do"
	Undone      Verb = "undo"
	Redone      Verb = "redo"
	Interrupted Verb = "interrupted"
)

// Step is one line of history.
type Step struct {
	Version  int            `json:"v"`
	Number   int            `json:"number"`
	Action   int            `json:"action"` // the Number of the step that first did it
	Verb     Verb           `json:"verb"`
	Time     time.Time      `json:"time"`
	Title    memory.Message `json:"title"`
	Actor    memory.Actor   `json:"actor"`
	Projects []string       `json:"projects"`
	Entries  []string       `json:"entries"`
	Paths    []string       `json:"paths"`
	Final    bool           `json:"final,omitempty"` // purged, so beyond undo
	// Checksum is the CRC-32 of the step's second line. Steps of earlier releases lack it.
	Checksum uint32 `json:"crc,omitempty"`
}

// transaction is a step with its writes. On disk it is two lines, so that
// history reads only the first.
type transaction struct {
	Step
	writes
}

type writes struct {
	Edits   []Edit     `json:"edits"`
	Appends []logWrite `json:"appends"`
}

// Journal applies plans and remembers how to take them back.
type Journal struct {
	Dir string
	Now func() time.Time
	// Checkpoint, when set, runs before each write; an error or a panic in it
	// stands for a fault or a kill at that moment.
	Checkpoint func(moment string) error
}

// Lock holds memtend's write lock, with any interrupted plan rolled back, until
// release is called. Apply takes it by itself.
func (j *Journal) Lock(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(j.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("%w; memtend needs to write there before it changes anything", err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(j.Dir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		if ctx.Err() != nil {
			err = errors.New("another memtend is still writing")
		}
		return nil, fmt.Errorf("%s: %w; nothing was changed, so try again", lock.Path(), err)
	}
	unlock := func() { _ = lock.Unlock() }
	defer func() {
		if release == nil { // also on a panic
			unlock()
		}
	}()
	if err := j.rollBackUnfinished(); err != nil {
		return nil, err
	}
	return unlock, nil
}

// Recover rolls back a plan that a crash left half done. It costs two stats when there is none.
func (j *Journal) Recover(ctx context.Context) error {
	if !exists(j.preparingPath()) && !exists(j.pendingPath()) {
		return nil
	}
	release, err := j.Lock(ctx)
	if err == nil {
		release()
	}
	return err
}

// Steps returns the history, oldest first. A damaged step is left out, and its file is kept.
func (j *Journal) Steps() ([]Step, error) {
	steps, _, err := j.readSteps()
	return steps, err
}

// readSteps also gives the number of the newest damaged step, or 0.
func (j *Journal) readSteps() (steps []Step, damaged int, err error) {
	numbers, err := j.numbers()
	for _, number := range numbers {
		if step, err := readStep(j.stepPath(number)); err == nil && step.Number == number {
			steps = append(steps, step)
		} else {
			damaged = number
		}
	}
	return steps, damaged, err
}

func (j *Journal) preparingPath() string { return filepath.Join(j.Dir, "preparing.jsonl") }

func (j *Journal) pendingPath() string { return filepath.Join(j.Dir, "pending.jsonl") }

func (j *Journal) stepPath(number int) string {
	return filepath.Join(j.Dir, fmt.Sprintf("%08d.jsonl", number))
}

func (j *Journal) numbers() ([]int, error) {
	files, err := os.ReadDir(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var numbers []int
	for _, file := range files {
		if number, err := strconv.Atoi(strings.TrimSuffix(file.Name(), ".jsonl")); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers, err
}

// prune drops the oldest steps beyond the bounds, but never the newest.
func (j *Journal) prune(numbers []int) {
	var total int64
	for i, number := range slices.Backward(numbers) {
		age := len(numbers) - 1 - i
		if info, err := os.Stat(j.stepPath(number)); err == nil {
			total += info.Size()
		}
		if age > 0 && (age >= maxSteps || total > maxJournalBytes) {
			_ = os.Remove(j.stepPath(number))
		}
	}
}

func readStep(path string) (step Step, err error) {
	file, err := os.Open(path)
	if err != nil {
		return step, err
	}
	defer file.Close()
	return step, json.NewDecoder(bufio.NewReader(file)).Decode(&step)
}

func readTransaction(path string) (*transaction, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tx := &transaction{}
	header, body, _ := bytes.Cut(data, []byte("\n"))
	body = bytes.TrimSpace(body)
	err = errors.Join(json.Unmarshal(header, &tx.Step), json.Unmarshal(body, &tx.writes))
	switch {
	case tx.Version > journalVersion:
		return nil, fmt.Errorf("%s was written by a newer memtend; upgrade to use it", path)
	case err != nil, tx.Checksum != 0 && tx.Checksum != crc32.ChecksumIEEE(body):
		return nil, damagedStep(path)
	}
	return tx, nil
}

func damagedStep(path string) error {
	return fmt.Errorf("%s is damaged, so nothing was written; move it away to go on without that step", path)
}

func (tx *transaction) save(path string) error {
	body, err := json.Marshal(tx.writes)
	if err != nil {
		return err
	}
	tx.Checksum = crc32.ChecksumIEEE(body)
	header, err := json.Marshal(tx.Step)
	if err != nil {
		return err
	}
	return replace(path, &Content{Data: fmt.Appendf(nil, "%s\n%s\n", header, body), Mode: 0o600})
}
