package llm

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// Objects returns the outermost JSON objects of an answer that have the wanted form, whatever prose
// or Markdown surrounds them. Nothing is taken from inside one that is cut short.
func Objects[Object any](answer string) []Object {
	var objects []Object
	for start := strings.IndexByte(answer, '{'); start >= 0; start = strings.IndexByte(answer, '{') {
		var raw json.RawMessage
		err := json.NewDecoder(strings.NewReader(answer[start:])).Decode(&raw)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		read := len(raw)
		if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
			read = int(broken.Offset) - 1 // the byte at fault may open the next object
		}
		var object Object
		if err == nil && json.Unmarshal(raw, &object) == nil {
			objects = append(objects, object)
		}
		answer = answer[start+max(read, 1):]
	}
	return objects
}
