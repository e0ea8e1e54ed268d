package capture

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"memtend/config"
	"memtend/core/secret"
	"memtend/core/source"
	"memtend/core/textfile"
)

// longestLog is the size at which the older half of the hook log is dropped.
const longestLog = 64 << 10

// Failure is one line of the hook log. A hook has nowhere else to complain.
type Failure struct {
	Time    time.Time `json:"time"`
	Event   string    `json:"event"`
	Problem string    `json:"problem"`
}

// LogPath is where hook failures are written.
func LogPath(env config.Environment) string { return filepath.Join(env.StateDir, "hook.log") }

// LogFailure adds to the hook log, if it can.
func LogFailure(env config.Environment, event, problem string) {
	const longestEvent, longestProblem = 40, 2000
	data, _ := json.Marshal(Failure{env.Now().UTC(), clip(secret.Redact(event), longestEvent), clip(secret.Redact(problem), longestProblem)})
	if size, _ := appendTo(LogPath(env), string(data)+"\n"); size > longestLog {
		log, _ := os.ReadFile(LogPath(env))
		_, newer, _ := bytes.Cut(log[max(0, len(log)-longestLog/2):], []byte("\n"))
		source.WriteCache(LogPath(env), newer)
	}
}

// Failures reads the hook log, oldest first.
func Failures(env config.Environment) []Failure {
	log, _ := os.ReadFile(LogPath(env))
	var failures []Failure
	for _, line := range textfile.Lines(log) {
		var failure Failure
		if json.Unmarshal(line, &failure) == nil {
			failures = append(failures, failure)
		}
	}
	return failures
}
