package capture

import (
	"bytes"
	"encoding/json"
	"os"
	"time"

	"memtend/config"
	"memtend/core/home"
	"memtend/core/secret"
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

// LogFailure adds to the hook log, if it can.
func LogFailure(env config.Environment, event, problem string) {
	const longestEvent, longestProblem = 40, 2000
	data, _ := json.Marshal(Failure{
		env.Now().UTC(), clip(secret.Redact(event), longestEvent), clip(secret.Redact(problem), longestProblem),
	})
	if size, _ := home.Append(home.HookLog.Path(env), string(data)+"\n"); size > longestLog {
		log, _ := os.ReadFile(home.HookLog.Path(env))
		_, newer, _ := bytes.Cut(log[max(0, len(log)-longestLog/2):], []byte("\n"))
		home.WriteDisposable(home.HookLog.Path(env), newer)
	}
}

// Failures reads the hook log, oldest first.
func Failures(env config.Environment) []Failure {
	log, _ := os.ReadFile(home.HookLog.Path(env))
	var failures []Failure
	for _, line := range textfile.Lines(log) {
		var failure Failure
		if json.Unmarshal(line, &failure) == nil {
			failures = append(failures, failure)
		}
	}
	return failures
}
