package pane

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/edit"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
)

// shortOutline is how many blocks a file may have for all its sections to start unfolded.
const shortOutline = 30

// outline is a Markdown file as it was read.
type outline struct {
	edit.File
	loaded  *core.Loaded
	problem error // why it could not be read
	secrets secret.Whole
	// names identify blocks by their words, so that the cursor, the selection and the folds outlive a change.
	names  map[*markdown.Block]string
	blocks map[string]*markdown.Block
}

func readOutline(s State, path string) *outline {
	file, err := s.Loaded.Organize.Open(path)
	o := &outline{
		File: file, loaded: s.Loaded, problem: err, secrets: secret.Scan(file.Document.Text),
		names: map[*markdown.Block]string{}, blocks: map[string]*markdown.Block{},
	}
	copies := map[string]int{}
	for block := range o.Document.All() {
		name := memory.Hash(o.names[block.Parent] + o.Document.Opening(block))
		copies[name]++
		name += "#" + strconv.Itoa(copies[name])
		o.names[block], o.blocks[name] = name, block
	}
	return o
}

// shown is a part of the file, masked by the whole.
func (o *outline) shown(s State, start, end int) string {
	if s.Revealed {
		return o.Document.Text[start:end]
	}
	return o.secrets.Redact(start, end)
}

// standalone is a block as a text of its own, which for a table's row includes the header. part gives its pieces.
func (o *outline) standalone(block *markdown.Block, part func(start, end int) string) string {
	words := strings.TrimLeft(part(block.Start, block.End), " \t")
	if block.Kind == markdown.Row {
		return part(block.Parent.Start, block.Parent.Children[0].Start) + words
	}
	return words
}

// top are the blocks that are listed first. The file's title is no row, since it holds all the others.
func (o *outline) top() []*markdown.Block {
	if title := o.Document.Title(); title != nil && len(o.Document.Blocks) == 1 && len(title.Children) > 0 {
		return title.Children
	}
	return o.Document.Blocks
}

// outlinePane is the page of one file's sections and bullets.
type outlinePane struct {
	plain
	wide
	*outline
	bytesAtFirst int
	folded       map[string]bool // as the person set it, by a block's name
}

type outlineReadMsg struct{ read *outline }

// openingFile are the keys of a row that stands for a file, or for a section of one.
func openingFile(s State, path string, line int) []Action {
	opening := openFile(s, path, line)
	return []Action{Send(keys.Open, s.T("open"), opening), Send(keys.Unfold, "", opening)}
}

// openFile opens a file's page, with the cursor at a line or, for 0, at the top.
func openFile(s State, path string, line int) tea.Msg {
	return foreground(func(context.Context) tea.Msg {
		read := readOutline(s, path)
		if read.problem != nil {
			return Fail(read.problem)
		}
		p := &outlinePane{outline: read, bytesAtFirst: len(read.Document.Text), folded: map[string]bool{}}
		opened := PageOpenedMsg{Pane: p}
		if block := read.Document.At(line); block != nil {
			opened.At = blockRow{pane: p, name: read.names[block]}.ID()
			for above := block.Parent; above != nil; above = above.Parent {
				p.folded[read.names[above]] = false
			}
		}
		return opened
	})
}

func (p *outlinePane) job() JobName { return JobName("outline " + p.Path) }

func (p *outlinePane) Update(s State, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case LoadedMsg:
		if path := p.Path; p.loaded != s.Loaded {
			return JobRequestedMsg{Name: p.job(), Work: func(context.Context, Progress) tea.Msg {
				return outlineReadMsg{readOutline(s, path)}
			}}
		}
	case outlineReadMsg:
		if msg.read.Path == p.Path {
			p.outline = msg.read
		}
	}
	return nil
}

// isFolded starts with every heading in view, and in a short file, the bullets too.
func (p *outlinePane) isFolded(block *markdown.Block) bool {
	if folded, set := p.folded[p.names[block]]; set {
		return folded
	}
	isSection := func(b *markdown.Block) bool { return b.Kind == markdown.Section }
	return len(p.names) > shortOutline && !slices.ContainsFunc(block.Children, isSection) || !isSection(block)
}

// fold also puts the cursor on the block.
func (p *outlinePane) fold(block *markdown.Block, folded bool) tea.Msg {
	p.folded[p.names[block]] = folded
	return RowsChangedMsg{At: blockRow{name: p.names[block]}.ID()}
}

func (p *outlinePane) Rows(s State) Listing {
	var rows []Row
	var add func(blocks []*markdown.Block, depth int)
	add = func(blocks []*markdown.Block, depth int) {
		for _, block := range blocks {
			if block.Kind != markdown.Rule {
				rows = append(rows, blockRow{p, p.outline, block, p.names[block], depth})
			}
			if !p.isFolded(block) {
				add(block.Children, depth+1)
			}
		}
	}
	add(p.top(), 0)
	bytes := len(p.Document.Text)
	name := s.fileName(p.Path, p.Entry != nil && p.Entry.Traits().Instructs)
	list := listOf(name+" · "+draw.Size(bytes), cmp.Or(p.whyEmpty(s), s.T("This file says nothing.")), rows)
	if freed := p.bytesAtFirst - bytes; freed > 0 {
		list.Foot = text.In(s.Theme.Good, freedOf(s, freed, p.bytesAtFirst))
	}
	list.Awaits = p.job()
	return list
}

func (p *outlinePane) whyEmpty(s State) string {
	switch {
	case errors.Is(p.problem, fs.ErrNotExist):
		return s.T("This file is gone. Press %s to go back.", s.Keys.Key(keys.Back))
	case p.problem != nil:
		return s.Problem(p.problem)
	}
	return ""
}

func (p *outlinePane) Actions(s State) []Action {
	actions := []Action{Send(keys.Fold, "", PageClosedMsg{})}
	if index := s.Survey.Health.Index; index != nil && index.Path == p.Path {
		actions = append(actions, slimming(s, s.T("slim")))
	}
	return actions
}
