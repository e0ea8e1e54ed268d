package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// JSON writes a value on one line, with every character that a terminal would obey escaped.
func JSON[Value any](out io.Writer, value Value) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	obeyed := func(r rune) bool {
		return r >= 0x7f && (r <= 0x9f || r >= 0x202a && r <= 0x2069 && unicode.Is(unicode.Bidi_Control, r))
	}
	text, buffered := data.Bytes(), bufio.NewWriter(out)
	for at := bytes.IndexFunc(text, obeyed); at >= 0; at = bytes.IndexFunc(text, obeyed) {
		r, size := utf8.DecodeRune(text[at:])
		fmt.Fprintf(buffered, `%s\u%04x`, text[:at], r)
		text = text[at+size:]
	}
	_, err := buffered.Write(text)
	return cmp.Or(err, buffered.Flush())
}
