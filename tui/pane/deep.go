package pane

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/deep"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// DeepJob waits for the model's answers to a deep check.
const DeepJob JobName = "deep check"

// deepChecking starts a deep check of the projects on screen, or cancels the one that is running.
func deepChecking(s State, key keys.Name) Action {
	if s.DeepChecking {
		cancelled := func(context.Context, Progress) tea.Msg {
			return Batch{Tell(s.T("The deep check is cancelled; what it had found is kept")), FilesChangedMsg{}}
		}
		return Send(key, s.T("cancel the check"), JobRequestedMsg{Name: DeepJob, Work: cancelled})
	}
	return Send(key, s.T("check with Claude"), foreground(func(ctx context.Context) tea.Msg {
		consent := deepConsent{}
		err := consent.prepare(ctx, s)
		if err == nil && len(consent.questions) == 0 {
			consent.again = true
			err = consent.prepare(ctx, s)
		}
		switch {
		case err != nil:
			return Fail(err)
		case len(consent.questions) == 0:
			return Tell(s.T("There is no note to check"))
		case consent.allowed():
			return consent.send(s, false)
		}
		return DialogOpenedMsg{consent}
	}))
}

// deepConsent is the dialog that says what a deep check would send.
type deepConsent struct {
	questions []*deep.Question
	again     bool // nothing has changed, so they hold everything
}

func (c *deepConsent) prepare(ctx context.Context, s State) error {
	for _, part := range s.Loaded.Parts[1:] {
		question, err := s.Loaded.Deep.Ask(ctx, part, c.again)
		if err != nil {
			return err
		}
		if question.Changed == 0 {
			continue
		}
		if err := question.Ready(); err != nil {
			return err
		}
		c.questions = append(c.questions, question)
	}
	return nil
}

// allowed reports whether a remembered yes covers all of it. None covers paying twice for the same notes.
func (c deepConsent) allowed() bool {
	for _, question := range c.questions {
		if !question.Allowed {
			return false
		}
	}
	return !c.again
}

func (c deepConsent) Write(s State, p *widget.Page) text.Spans {
	if c.again {
		p.Words(s.Theme.Strong, s.T("No note has changed since the last check. Send them all again?"))
		p.Gap()
	}
	p.Words(nil, s.T(
		"Claude reads the notes, their index and the instruction files, with what git shows of the names in them."))
	tokens := 0
	for _, question := range c.questions {
		p.Gap()
		p.Words(nil, s.say(question.Summary()))
		tokens += question.Tokens
	}
	if len(c.questions) > 1 {
		p.Gap()
		p.Words(s.Theme.Strong, s.T("In all, about %s tokens.", draw.Number(tokens)))
	}
	p.Gap()
	p.Words(s.Theme.Muted, s.T(
		"It gets no tools. memtend checks each quote and edit, and nothing changes until you choose a fix."))
	if s.Curator.Canned != nil {
		p.Gap()
		p.Words(s.Theme.Warn, s.T("This is the demo: nothing is sent, and the reply is canned."))
	}
	return text.In(s.Theme.Heading, s.T("Check with Claude?"))
}

func (c deepConsent) Actions(s State) []Action {
	return append([]Action{
		closing(keys.Confirm, s.T("send"), func() tea.Msg { return c.send(s, false) }),
		closing(keys.Keep, s.T("always send"), func() tea.Msg { return c.send(s, true) }),
	}, leaving(s.T("cancel"), keys.Open, keys.Dismiss, keys.Quit)...)
}

func (c deepConsent) send(s State, always bool) tea.Msg {
	work := func(ctx context.Context, report Progress) tea.Msg {
		outcome, err := c.ask(ctx, always, report)
		var lines []string
		if s.Curator.Canned != nil {
			lines = append(lines, s.T("A canned reply"))
		}
		if err != nil {
			lines = append(lines, s.Problem(err))
		}
		for _, line := range outcome.Summary() {
			lines = append(lines, s.say(line))
		}
		// The cues need a new index, and so a new load.
		return Batch{NoticeMsg{Text: strings.Join(lines, " · "), Warning: err != nil}, FilesChangedMsg{}}
	}
	started := NoticeMsg{Text: s.T("Asking; you can go on meanwhile"), Key: keys.DeepCheck, Label: s.T("cancel")}
	if len(c.questions) == 1 && c.allowed() {
		started.Text = s.say(c.questions[0].Summary())
	}
	return Batch{started, JobRequestedMsg{Name: DeepJob, Label: s.T("Claude is reading"), Lasting: true, Work: work}}
}

// ask goes project by project, until one fails.
func (c deepConsent) ask(ctx context.Context, always bool, report Progress) (sum deep.Outcome, err error) {
	total := 0
	for _, question := range c.questions {
		total += len(question.Requests())
		if always && err == nil {
			err = question.Allow(ctx)
		}
	}
	for _, question := range c.questions {
		if err != nil {
			break
		}
		var outcome deep.Outcome
		outcome, err = question.Send(ctx, func(done, _ int) {
			if total > 1 { // a single request has no progress to show
				report(sum.Requests+done, total)
			}
		})
		sum = sum.Plus(outcome)
	}
	return sum, err
}

// deepRow is Review's offer of a deep check.
func deepRow(s State) []Row {
	status := s.Survey.Deep
	var title string
	switch {
	case s.DeepChecking:
		title = s.T("Claude is reading…")
	case status.Checked.IsZero() && status.Changed == 0:
		return nil
	case status.Checked.IsZero():
		title = s.T("Check with Claude")
	case status.Changed == 0:
		title = s.T("Checked with Claude %s", s.ago(status.Checked))
	default:
		title = s.T("Check with Claude: %s changed", s.Count(status.Changed, "1 note", "%s notes"))
	}
	row := remark(s, "", title, "")
	row.id, row.title, row.actions = RowID{"deep", "check"}, s.T("Deep check"), []Action{deepChecking(s, keys.Open)}
	if key := s.Keys.Key(keys.DeepCheck); text.Width(key) == 1 {
		row.line.Symbol = text.Span{Text: key, Style: s.Theme.Key}
	}
	row.write = func(p *widget.Page) {
		p.Words(nil, s.T(
			"Comparing words misses most conflicts. Your own Claude can read the notes and propose exact fixes."))
		p.Gap()
		if s.DeepChecking {
			p.Words(s.Theme.Muted, s.T(
				"This can take minutes. %s cancels it, and so does quitting.", s.Keys.Key(keys.DeepCheck)))
			return
		}
		p.Words(s.Theme.Muted, s.T(
			"%s says what would be sent. Only what has changed goes a second time.", s.Keys.Key(keys.DeepCheck)))
		if !status.Checked.IsZero() {
			p.Gap()
			p.Words(s.Theme.Muted, s.T("Last checked %s", s.ago(status.Checked)))
		}
		if status.Cost > 0 {
			p.Words(s.Theme.Muted, s.say(deep.SayCost(status.Cost)))
		}
	}
	return []Row{row}
}

// foundBy follows a finding's kind in its title, when a model made it.
func foundBy(s State, f *memory.Finding) string {
	switch {
	case f.Rule != memory.Deep:
		return ""
	case s.Curator.Canned != nil:
		return " · " + s.T("found by Claude (canned)")
	}
	return " · " + s.T("found by Claude")
}
