package deep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"memtend/core/audit"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/textfile"
)

const (
	// neighbours go with each changed entry. What a note contradicts or repeats is nearly always among the first three.
	neighbours = 5
	// closestNeighbours go along even when they have changed too, and so are examined in a request of their own.
	closestNeighbours = 2
	// mostExamined bounds the files of one request that want cues, so that the reply is not cut short.
	mostExamined = 120
	// repositoryShare is the part of a request, as a divisor, that is kept for what git shows.
	repositoryShare = 10
	// frameTokens is more than the lines between the instructions and the files take, or those around one file.
	frameTokens = 50
)

// piece is a file, redacted, or a part of one that is too large for a request.
type piece struct {
	file        *file
	text        string
	part, parts int
	tokens      int
}

// topic is something to examine, with what it is to be compared with. A request takes whole topics.
type topic struct {
	piece    *piece
	near     []*piece
	examined []string // fingerprints
}

// batch is the content of one request.
type batch struct {
	pieces   map[*piece]bool // true for one to examine, false for context
	tokens   int             // without the common files
	notes    int             // that are examined
	examined []string
}

// divider shares a project's files out among requests.
type divider struct {
	set        *files
	changed    map[*file][]*memory.Entry
	similarity *audit.Similarity
	pieces     map[*file][]*piece
	common     []*piece // the index and instructions, which every request has
	room       int      // tokens for the rest
}

// divide returns the batches that examine every changed entry, with notes on one subject together.
func divide(ctx context.Context, set *files, seen map[string]bool, limit int) ([]batch, error) {
	d := &divider{set: set, changed: map[*file][]*memory.Entry{}, pieces: map[*file][]*piece{}}
	for _, f := range set.all {
		d.changed[f] = f.changed(seen)
	}
	d.room = limit - limit/repositoryShare - memory.Tokens(prompt("deep.txt")) - 2*frameTokens
	if err := d.cut(); err != nil {
		return nil, err
	}
	topics, err := d.topics(ctx)
	var batches []batch
	for _, t := range topics {
		if len(batches) == 0 || !d.add(&batches[len(batches)-1], t) {
			next := batch{pieces: map[*piece]bool{}}
			for _, p := range d.common {
				next.pieces[p] = false
			}
			d.add(&next, t) // a topic is made to fit
			batches = append(batches, next)
		}
	}
	return batches, err
}

// cut makes the pieces. The index and instructions are common while they take at most half of a request.
func (d *divider) cut() error {
	var whole []*piece
	for _, f := range d.set.all {
		if err := f.content().err; err != nil {
			return errors.New(textfile.Warn(f.path, err).String())
		}
		whole = append(whole, newPiece(f, secret.Redact(f.content().text)))
	}
	slices.SortStableFunc(whole, func(a, b *piece) int { return cmp.Compare(a.tokens, b.tokens) })
	half := d.room / 2
	for _, p := range whole {
		if p.file.role != note && d.room-p.tokens >= half {
			d.common, d.room = append(d.common, p), d.room-p.tokens
		}
	}
	for _, p := range whole {
		d.pieces[p.file] = []*piece{p}
		if p.tokens > d.room && !slices.Contains(d.common, p) {
			d.pieces[p.file] = p.split(d.room)
		}
	}
	return nil
}

func newPiece(f *file, text string) *piece {
	return &piece{file: f, text: text, tokens: memory.Tokens(f.name+text) + frameTokens}
}

// split cuts at line ends, and within a line only when that alone is too long.
func (p *piece) split(room int) (parts []*piece) {
	room = max(1, room-newPiece(p.file, "").tokens)
	var text strings.Builder
	tokens := 0
	for line := range strings.Lines(p.text) {
		for run := range slices.Chunk([]rune(line), room) { // a character is one token at most
			size := memory.Tokens(string(run))
			if tokens+size > room {
				parts, tokens = append(parts, newPiece(p.file, text.String())), 0
				text.Reset()
			}
			text.WriteString(string(run))
			tokens += size
		}
	}
	parts = append(parts, newPiece(p.file, text.String()))
	for i, part := range parts {
		part.part, part.parts = i+1, len(parts)
	}
	return parts
}

// topics walks from each changed file to its changed neighbours, so that a subject's notes follow each other.
func (d *divider) topics(ctx context.Context) (topics []topic, err error) {
	var entries []*memory.Entry
	for _, f := range d.set.all {
		if d.isCommon(f) {
			entries = append(entries, d.changed[f]...)
		} else {
			entries = append(entries, f.entries...)
		}
	}
	d.similarity = audit.NewSimilarity(entries)
	visited := map[*file]bool{}
	for _, first := range d.set.all {
		for queue := []*file{first}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
			f := queue[0]
			if visited[f] {
				continue
			}
			visited[f] = true
			// A common file is in every request, so each of its passages can go with neighbours of its own.
			together := max(1, len(d.changed[f]))
			if d.isCommon(f) {
				together = 1
			}
			for some := range slices.Chunk(d.changed[f], together) {
				near, waiting := d.neighboursOf(f, some)
				topics, queue = append(topics, d.topicsOf(f, some, near)...), append(queue, waiting...)
			}
		}
	}
	return topics, ctx.Err()
}

// neighboursOf returns the files to send with some entries of a file, and the changed ones to take up next.
func (d *divider) neighboursOf(f *file, entries []*memory.Entry) (near, waiting []*file) {
	for _, entry := range entries {
		for rank, other := range d.similarity.Nearest(entry, neighbours) {
			neighbour := d.set.byEntry[other.ID]
			waits := len(d.changed[neighbour]) > 0
			if neighbour == f || slices.Contains(near, neighbour) || waits && d.isCommon(f) {
				continue
			}
			if waits {
				waiting = append(waiting, neighbour)
			}
			if !waits || rank < closestNeighbours {
				near = append(near, neighbour)
			}
		}
	}
	return near, waiting
}

func (d *divider) isCommon(f *file) bool { return slices.Contains(d.common, d.pieces[f][0]) }

// topicsOf gives a file as many of its neighbours as fit. Its last part settles the entries.
func (d *divider) topicsOf(f *file, entries []*memory.Entry, near []*file) (topics []topic) {
	for _, p := range d.pieces[f] {
		t, tokens := topic{piece: p}, d.cost(p)
		for _, neighbour := range near {
			for _, other := range d.pieces[neighbour] {
				if tokens+d.cost(other) <= d.room {
					t.near, tokens = append(t.near, other), tokens+d.cost(other)
				}
			}
		}
		topics = append(topics, t)
	}
	last := &topics[len(topics)-1]
	for _, entry := range entries {
		last.examined = append(last.examined, f.fingerprint(entry))
	}
	return topics
}

func (d *divider) cost(p *piece) int {
	if slices.Contains(d.common, p) {
		return 0
	}
	return p.tokens
}

// add puts a topic in a batch, if it fits.
func (d *divider) add(b *batch, t topic) bool {
	tokens := b.tokens
	for _, p := range append([]*piece{t.piece}, t.near...) {
		if _, present := b.pieces[p]; !present {
			tokens += p.tokens
		}
	}
	wantsCues := t.piece.file.takesCues()
	if len(b.pieces) > len(d.common) && (tokens > d.room || wantsCues && b.notes == mostExamined) {
		return false
	}
	for _, p := range t.near {
		if !b.pieces[p] {
			b.pieces[p] = false
		}
	}
	if wantsCues {
		b.notes++
	}
	b.pieces[t.piece], b.tokens, b.examined = true, tokens, append(b.examined, t.examined...)
	return true
}
