package config

import (
	"strconv"
	"strings"
)

// WithSetting returns a settings file in which one top-level key has a text value. No other line changes.
func WithSetting(file, key, value string) string {
	setting := key + " = " + strconv.Quote(value)
	lines := strings.Split(file, "\n")
	for i, line := range lines {
		name, _, assigns := strings.Cut(line, "=")
		if strings.HasPrefix(strings.TrimSpace(line), "[") {
			break
		}
		if assigns && strings.EqualFold(strings.Trim(name, " \t\"'"), key) {
			lines[i] = setting
			return strings.Join(lines, "\n")
		}
	}
	return setting + "\n" + file
}
