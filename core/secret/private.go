package secret

import "strings"

const (
	openTag  = "<private"
	closeTag = "</private"
)

// Private returns the <private> spans of text, tags included. Spans nest, and
// one that is never closed runs to the end.
func Private(text string) []Span {
	var spans []Span
	depth, start := 0, 0
	for i := 0; ; i++ {
		next := strings.IndexByte(text[i:], '<')
		if next < 0 {
			break
		}
		i += next
		if end, ok := tagEnd(text, i, closeTag); ok && depth > 0 {
			if depth--; depth == 0 {
				spans = append(spans, Span{Start: start, End: end})
			}
		} else if end, ok := tagEnd(text, i, openTag); ok && opens(text, i, end) {
			if depth++; depth == 1 {
				start = i
			}
		}
	}
	if depth > 0 {
		spans = append(spans, Span{Start: start, End: len(text)})
	}
	return spans
}

// tagEnd finds the end of the named tag, if one starts at i.
func tagEnd(text string, i int, name string) (int, bool) {
	const longestTag = 1 << 10
	if !hasPrefixFold(text[i:], name) {
		return 0, false
	}
	rest := text[i+len(name) : min(len(text), i+longestTag)]
	length := strings.IndexByte(rest, '>')
	if length < 0 || !strings.Contains("> \t\r\n", rest[:1]) {
		return 0, false
	}
	return i + len(name) + length + 1, true
}

// opens tells a real opening tag from `<private>` quoted as code and from a
// placeholder such as <private key>. Those count only if a closing tag follows.
func opens(text string, start, end int) bool {
	attributes := strings.TrimSpace(text[start+len(openTag) : end-1])
	if strings.HasSuffix(attributes, "/") {
		return false
	}
	quoted := strings.HasSuffix(text[:start], "`") && strings.HasPrefix(text[end:], "`")
	if !quoted && (attributes == "" || strings.Contains(attributes, "=")) {
		return true
	}
	for i := end; i < len(text); i++ {
		if text[i] == '<' && hasPrefixFold(text[i+1:], openTag[1:]) {
			return false
		}
		if text[i] == '<' && hasPrefixFold(text[i:], closeTag) {
			return true
		}
	}
	return false
}
