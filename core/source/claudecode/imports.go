package claudecode

import (
	"regexp"
	"strings"
	"sync"

	"memtend/core/markdown"
)

const maxImportHops = 4

var (
	importPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[\s*\[>])@((?:\./|~/|/|[A-Za-z0-9._-])(?:\\ |[^\s*\]])*)`)
	})
	notImportsPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("``.*?``|`[^`]*`|<!--.*?-->")
	})
)

// imports returns the paths that an instruction file names with @, as written.
func imports(text string) []string {
	if !strings.Contains(text, "@") {
		return nil
	}
	var targets []string
	lines := strings.Split(text, "\n")
	inList, inCode := false, false
	for i, kind := range markdown.Classify(lines) {
		line := lines[i]
		if strings.TrimSpace(line) == "" {
			continue
		}
		indented := strings.HasPrefix(line, "    ") || line[0] == '\t'
		inCode = indented && !inList && (inCode || i == 0 || strings.TrimSpace(lines[i-1]) == "")
		inList = !inCode && (markdown.BulletWidth(line) > 0 || inList && (line[0] == ' ' || line[0] == '\t'))
		if kind != markdown.Plain || inCode || !strings.Contains(line, "@") {
			continue
		}
		line = notImportsPattern().ReplaceAllString(line, "x")
		for _, match := range importPattern().FindAllStringSubmatch(line, -1) {
			target, _, _ := strings.Cut(match[1], "#")
			targets = append(targets, strings.ReplaceAll(strings.TrimRight(target, ".,"), `\ `, " "))
		}
	}
	return targets
}
