package capture

import (
	"slices"
	"strings"
	"time"

	"memtend/core/markdown"
	"memtend/core/secret"
	"memtend/search/words"
)

// Kind is the kind of record that a Candidate becomes.
type Kind string

// The kinds that capture finds.
const (
	Decision   Kind = "decision"
	Preference Kind = "preference"
	Code       Kind = "code"
	Question   Kind = "question"
	Fact       Kind = "fact"
)

// Candidate is something that a conversation said and that may be worth keeping.
type Candidate struct {
	Kind     Kind
	Text     string // word for word, and redacted
	Asked    bool   // the user said to remember it; otherwise it is inferred
	Rejected string // the option that a decision turned down
	Passage  string // the exchange that it came from
	Time     time.Time
}

const (
	longestSentence = 600     // bytes; a longer one is pasted, not said
	longestCode     = 4 << 10 // bytes
	longPrompt      = 2000    // bytes of prose, from which the middle is taken for a paste
	mostInferred    = 8       // from one message
)

// message is one redacted message while the rules take sentences out of it.
type message struct {
	text      string
	sentences []sentence
	taken     []bool
	reply     []sentence // the end of what the model said just before
	found     []Candidate
}

func newMessage(text, reply string) *message {
	m := &message{text: text, sentences: sentences(text), reply: sentences(reply)}
	m.taken = make([]bool, len(m.sentences))
	return m
}

// readPrompt applies the rules for what a user says.
func (m *message) readPrompt() {
	pasted := m.pasted()
	for i := range m.sentences {
		if !m.taken[i] {
			m.order(i, !pasted(i))
		}
	}
	asked := len(m.found)
	m.answer()
	specifies := slices.ContainsFunc(m.sentences, func(s sentence) bool {
		return s.Kind != markdown.Code && work.in(s.point())
	})
	for i, s := range m.sentences {
		switch {
		case m.taken[i] || pasted(i) || len(m.found)-asked >= mostInferred:
		case s.Kind == markdown.Code:
			m.code(i)
		case !specifies || lasting.in(s.text):
			m.infer(i)
		}
	}
}

// readReply takes from the model only a choice between named options. Its
// advice and its code are not what the user said or decided.
func (m *message) readReply() {
	for i, s := range m.sentences {
		if !m.taken[i] && s.statement() && modelDecision.in(s.point()) && rejected.in(s.text) &&
			len(m.found) < mostInferred {
			m.keep(Decision, m.take(i, i, s.text), false)
		}
	}
}

// pasted tells the middle of a long prompt from its first and last paragraphs.
// A pasted document is full of "must" and "never" that the user did not say.
func (m *message) pasted() func(int) bool {
	length := 0
	for _, s := range m.sentences {
		if s.Kind != markdown.Code {
			length += len(s.text)
		}
	}
	return func(i int) bool {
		block := m.sentences[i].Block
		return length > longPrompt && block != m.sentences[0].Block && block != m.sentences[len(m.sentences)-1].Block
	}
}

func (s sentence) statement() bool {
	return (s.Kind == markdown.Text || s.Kind == markdown.Item) && len(s.text) <= longestSentence && !s.asks()
}

// order handles "remember…" in sentence i.
func (m *message) order(i int, asked bool) {
	s := m.sentences[i]
	if s.Kind == markdown.Code || s.Kind == markdown.Row || len(s.text) > longestCode {
		return
	}
	point := s.point()
	rest, ok := rememberAfter.before(point)
	if !ok {
		rest, ok = remember.after(point)
	}
	if !ok || notRemember.in(point) || s.asks() && !polite.in(point) {
		return
	}
	if s.asks() {
		rest = strings.TrimRight(rest, "?？吗")
	}
	order := strings.Replace(point, rest, "", 1)
	if said := bare(rest); said == "" || pointer.in(said) || pointer.in("that "+said) {
		m.taken[i] = true
		m.pointedAt(i, asked, several.in(point))
		return
	}
	// "Remember the user's sort order" asks for a feature. With nothing to set it off, only a statement is a fact.
	asked = asked && (setOff.in(order) || clause.in(rest))
	asked = asked && (!reminder.in(order) || !passing.in(rest))
	text := m.take(i, i, rest)
	switch {
	case several.in(order):
		m.keepEach(text, asked)
		m.keepFollowing(i+1, asked)
	case len(listMark().FindAllString(text, -1)) >= 2:
		m.keepEach(text, asked)
	default:
		m.keep(kindOf(rest), text, asked)
	}
}

// listMark stands between the facts of a list that is written on one line.
var listMark = lazy(`；|;\s|(?:^|[\s，。])[(（]?\d(?:[.)]\s|[、）])`)

func (m *message) keepEach(list string, asked bool) {
	items := listMark().Split(list, -1)
	if slices.ContainsFunc(items, func(item string) bool { return strings.Count(item, "`")%2 == 1 }) {
		items = []string{list} // a mark is part of some code
	}
	for _, item := range items {
		m.keep(kindOf(item), item, asked)
	}
}

// keepFollowing keeps each statement of a list that was announced, from sentence first up to a blank line.
func (m *message) keepFollowing(first int, asked bool) {
	for i := first; i < len(m.sentences); i++ {
		above := strings.TrimRight(m.text[:m.sentences[i].Start], " \t")
		if strings.HasSuffix(above, "\n\n") && !m.sentences[i-1].introduces() {
			return
		}
		if s := m.sentences[i]; !m.taken[i] && s.statement() && !work.in(s.point()) {
			m.keepEach(m.take(i, i, s.text), asked)
		}
	}
}

// pointedAt finds what "remember this" in sentence i stands for: what it
// introduces, else the sentence before, else the model's last code.
func (m *message) pointedAt(i int, asked, isList bool) {
	keep := func(j int) {
		if s := m.sentences[j]; s.Kind == markdown.Code {
			m.taken[j] = true
			m.keep(Code, s.text, asked)
		} else {
			m.keep(kindOf(s.text), m.take(j, j, s.text), asked)
		}
	}
	switch follows := i+1 < len(m.sentences); {
	case follows && m.sentences[i+1].Kind == markdown.Item:
		for j := i + 1; j < len(m.sentences) && m.sentences[j].Kind == markdown.Item; j++ {
			if !m.taken[j] {
				last := j
				for last+1 < len(m.sentences) && m.sentences[last+1].Block == m.sentences[j].Block {
					last++
				}
				item := m.text[m.sentences[j].Start:m.sentences[last].End]
				m.keep(kindOf(item), m.take(j, last, item), asked)
			}
		}
	case follows && isList && m.sentences[i].introduces() && m.sentences[i+1].Kind == markdown.Text:
		m.keepFollowing(i+1, asked)
	case follows && (m.sentences[i].introduces() || m.sentences[i+1].Kind == markdown.Code):
		keep(i + 1)
	case i > 0 && !m.taken[i-1] && !chatter.in(bare(m.sentences[i-1].point())):
		keep(i - 1)
	default:
		for _, s := range slices.Backward(m.reply) {
			if s.Kind == markdown.Code {
				m.keep(Code, s.text, asked)
				return
			}
		}
	}
}

// answer handles a short reply to the model's "A or B?", which means nothing without the question.
func (m *message) answer() {
	const longestAnswer = 10 // words
	if len(m.reply) == 0 || len(m.sentences) == 0 || m.taken[0] {
		return
	}
	asked, s := m.reply[len(m.reply)-1], m.sentences[0]
	if !either.in(asked.text) || !s.statement() || substance(s.text) > longestAnswer || passing.in(s.text) {
		return
	}
	options := distinctive(asked.text)
	for word := range distinctive(s.point()) {
		if options[word] {
			m.keep(Decision, asked.text+"\n"+m.take(0, 0, s.text), false)
			return
		}
	}
}

// infer proposes sentence i if it states something that outlasts the task.
func (m *message) infer(i int) {
	const fewestWords = 3
	s := m.sentences[i]
	point := s.point()
	if question.in(point) && len(s.text) <= longestSentence && s.Kind != markdown.Heading && !passing.in(s.text) {
		m.keep(Question, m.take(i, i, s.text), false)
		return
	}
	if !s.statement() || substance(point) < fewestWords || strings.Contains(s.text, secret.PrivateMask) ||
		passing.in(s.text) || unsure.in(point) {
		return
	}
	if kind := kindOf(point); kind != Fact || fact.in(point) {
		m.keep(kind, m.take(i, i, s.text), false)
	}
}

func kindOf(text string) Kind {
	switch {
	case question.in(text):
		return Question
	case preference.in(text):
		return Preference
	case decision.in(text), choice.in(text) && rejected.in(text):
		return Decision
	}
	return Fact
}

// code proposes the fenced block i when the words around it offer it for reuse.
func (m *message) code(i int) {
	var around, intro string
	for j := max(0, i-1); j <= min(i+1, len(m.sentences)-1); j++ {
		if s := m.sentences[j]; s.Kind != markdown.Code {
			around += s.text + " "
			if j < i && !m.taken[j] {
				intro = s.text + "\n"
			}
		}
	}
	block := m.sentences[i].text
	alone := around == "" && namesLanguage().MatchString(block)
	if output().MatchString(block) || codePassing.in(around) || !codeKept.in(around) && !alone {
		return
	}
	m.taken[i] = true
	m.keep(Code, intro+block, false)
}

var (
	namesLanguage = lazy("^(?:`{3,}|~{3,}) ?\\w")
	output        = lazy("(?m)\\A\\W+(?:text|txt|log|console|output|diff)\\b|" +
		"^(?:Traceback |panic: |--- FAIL|FAIL\\b|npm ERR!|" +
		"\\w*(?:Error|Exception):|error(?:\\[\\w+\\])?:|\\s+at \\S+.*:\\d+)")
)

// take marks sentences first to last as used and returns their text, which ends
// as they do, with what completes them: a reason, a rejected option, or the code
// or list that they introduce.
func (m *message) take(first, last int, text string) string {
	end := last
	for end+1 < len(m.sentences) && !m.taken[end+1] && m.completes(last, end+1) {
		end++
	}
	for j := first; j <= end; j++ {
		m.taken[j] = true
	}
	if end == last {
		return text
	}
	gap := len(strings.TrimRight(m.text[:m.sentences[last].End], " \t\n"))
	return strings.TrimSpace(strings.TrimSpace(text) + m.text[gap:m.sentences[end].End])
}

func (m *message) completes(head, j int) bool {
	before, s := m.sentences[j-1], m.sentences[j]
	if m.sentences[head].introduces() {
		return j == head+1 || s.Kind == markdown.Item && before.Kind == markdown.Item
	}
	if s.Block != before.Block || !s.statement() {
		return false
	}
	return continues.in(s.text) ||
		j == head+1 && rejected.in(s.text) && kindOf(s.point()) == Fact && kindOf(before.point()) == Decision
}

func (m *message) keep(kind Kind, text string, asked bool) {
	text = strings.TrimSpace(text)
	if substance(text) == 0 || !asked && len(text) > longestCode {
		return
	}
	candidate := Candidate{Kind: kind, Text: text, Asked: asked}
	if strings.Contains(text, "```") {
		candidate.Kind = Code
	} else if kind == Decision {
		for _, s := range sentences(text) {
			if candidate.Rejected = bare(rejected.group(s.text)); candidate.Rejected != "" {
				break
			}
		}
	}
	m.found = append(m.found, candidate)
}

// request is what the prompt asks for: the prose that was not taken as memory,
// so that a proposal does not reach the model by way of the summary.
func (m *message) request() string {
	const longestRequest = 280
	var parts []string
	length := 0
	for i, s := range m.sentences {
		if length < 4*longestRequest && !m.taken[i] && s.Kind != markdown.Code && len(s.text) <= longestCode &&
			substance(s.text) > 0 && !chatter.in(bare(s.point())) {
			parts, length = append(parts, s.text), length+len(s.text)
		}
	}
	return clip(words.OneLine(strings.Join(parts, "\n")), longestRequest)
}
