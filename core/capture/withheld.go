package capture

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memtend/core/secret"
	"memtend/search/words"
)

// withheld holds, in memory only, the words of a conversation's private spans
// and secrets. The model repeats them without the tags, in its replies and in
// the commands it runs, where no redaction would know them.
type withheld struct {
	words   map[string]bool
	secrets []string
}

// learn notes what a prompt withholds, and reports whether there was anything.
func (w *withheld) learn(prompt string) bool {
	const shortestSecret = 4
	private, secrets := secret.Private(prompt), slices.DeleteFunc(secret.Find(prompt), secret.Span.IsAddress)
	for _, span := range secrets {
		if span.End-span.Start >= shortestSecret {
			w.secrets = append(w.secrets, prompt[span.Start:span.End])
		}
	}
	if len(private) > 0 {
		if w.words == nil {
			w.words = map[string]bool{}
		}
		public := distinctive(secret.StripPrivate(prompt) + " private")
		for _, span := range private {
			for word := range distinctive(prompt[span.Start:span.End]) {
				if !public[word] {
					w.words[word] = true
				}
			}
		}
	}
	return len(private)+len(secrets) > 0
}

// redact masks private spans, secrets, and the bare values of secrets seen earlier.
// A private address stays, for a remembered fact to keep.
func (w *withheld) redact(text string) string {
	text = secret.RedactKeepingAddresses(text)
	for _, value := range w.secrets {
		text = strings.ReplaceAll(text, value, secret.Mask)
	}
	return text
}

// echoed reports whether a text of the model's uses a private word.
func (w *withheld) echoed(text string) bool {
	if len(w.words) == 0 {
		return false
	}
	for word := range distinctive(text) {
		if w.words[word] {
			return true
		}
	}
	return false
}

// screen redacts the model's prose and masks each sentence that echoes a private span.
func (w *withheld) screen(text string) string {
	if text = w.redact(text); !w.echoed(text) {
		return text
	}
	var safe []string
	for _, s := range sentences(text) {
		if w.echoed(s.text) {
			s.text = secret.PrivateMask
		}
		safe = append(safe, s.text)
	}
	return strings.Join(safe, "\n")
}

// distinctive is the set of a text's words, and pairs of Chinese characters, that could give its subject away.
func distinctive(text string) map[string]bool {
	found := map[string]bool{}
	previous := ""
	for word := range wordsOf(text) {
		first, _ := utf8.DecodeRuneInString(word)
		if !words.IsHan(first) {
			previous = ""
		} else if word, previous = previous+word, word; word == previous {
			continue
		}
		if len(word) > 1 && !common.in(word) {
			found[word] = true
		}
	}
	return found
}
