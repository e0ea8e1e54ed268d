package claudecode

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"memtend/core/textfile"
)

// SettingsError is why Claude Code ignores all of a settings file.
type SettingsError struct {
	Line  int    // 0 when it is not known
	Cause string // quotes no value, since settings may hold keys
}

func (e *SettingsError) Error() string {
	where := ""
	if e.Line > 0 {
		where = fmt.Sprintf("line %d: ", e.Line)
	}
	return where + e.Cause + "; Claude Code ignores all of its settings and hooks until you correct it"
}

// valueType is a JSON type, as an error names it.
type valueType string

const (
	aFlag    valueType = "true or false"
	aString  valueType = "a string"
	aList    valueType = "a list"
	anObject valueType = "an object"
	aCount   valueType = "a whole number above 0"
)

// settingTypes are the settings for which a value of another type was seen to make Claude Code ignore the file.
// It checks more than these, and forgives some, such as a faulty hook.
var settingTypes = []struct {
	wanted valueType
	keys   string
}{
	{aFlag, "autoMemoryEnabled disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers " +
		"respectGitignore spinnerTipsEnabled"},
	{aString, "autoMemoryDirectory claudeMd model outputStyle language apiKeyHelper permissions.defaultMode"},
	{aList, "claudeMdExcludes permissions.allow permissions.deny permissions.ask permissions.additionalDirectories"},
	{anObject, "env permissions statusLine sandbox enabledPlugins pluginConfigs"},
	{aCount, "cleanupPeriodDays"},
}

func (t valueType) fits(value hujson.ValueTrimmed) bool {
	switch t {
	case aFlag:
		return value.Kind() == 't' || value.Kind() == 'f'
	case aString:
		return value.Kind() == '"'
	case aList:
		return value.Kind() == '['
	case anObject:
		return value.Kind() == '{'
	}
	literal, _ := value.(hujson.Literal)
	number, err := strconv.ParseFloat(string(literal), 64)
	return err == nil && number >= 1 && number == float64(int64(number))
}

// CheckSettings returns why Claude Code would ignore a settings file with this text, or nil.
func CheckSettings(text string) *SettingsError {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	root, err := textfile.ParseJSON(text)
	if err != nil {
		return &SettingsError{Cause: err.Error()}
	}
	lineOf := func(offset int) int { return 1 + strings.Count(text[:offset], "\n") }
	if !root.IsStandard() {
		root.Standardize() // which puts a space in the place of each byte that it takes out
		standard, at := root.Pack(), 0
		for at < len(standard) && text[at] == standard[at] {
			at++
		}
		if strings.HasPrefix(text[at:], ",") {
			return &SettingsError{lineOf(at), "JSON allows no comma after the last item"}
		}
		return &SettingsError{lineOf(at), "JSON allows no comment"}
	}
	if root.Value.Kind() != '{' {
		return &SettingsError{1, "settings must be " + string(anObject)}
	}
	for _, group := range settingTypes {
		for key := range strings.FieldsSeq(group.keys) {
			if value := member(&root, key); value != nil && !group.wanted.fits(value.Value) {
				return &SettingsError{lineOf(value.StartOffset), key + " must be " + string(group.wanted)}
			}
		}
	}
	return nil
}

// member finds a dotted key. Of two members with one name, the last counts.
func member(value *hujson.Value, key string) *hujson.Value {
	name, rest, nested := strings.Cut(key, ".")
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		return nil
	}
	for _, candidate := range slices.Backward(object.Members) {
		if literal, _ := candidate.Name.Value.(hujson.Literal); literal.String() != name {
			continue
		}
		if nested {
			return member(&candidate.Value, rest)
		}
		return &candidate.Value
	}
	return nil
}
