package check

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/catalog"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// The rules for instructions and settings that do not reach Claude as they were meant to.
const (
	failedImport    memory.Rule = "failed-import"
	flattenedLink   memory.Rule = "flattened-link"
	ignoredScope    memory.Rule = "ignored-scope"
	misnamedFile    memory.Rule = "misnamed-file"
	mergeMarkers    memory.Rule = "merge-markers"
	garbledFile     memory.Rule = "garbled-file"
	generatedStub   memory.Rule = "generated-stub"
	ignoredSettings memory.Rule = "ignored-settings"
	relativeFolder  memory.Rule = "relative-folder"
)

// loadingFaults are not cached: they turn on files that are absent, and their texts have been read already.
func (c *Checker) loadingFaults(ctx context.Context, p *catalog.Part) (findings []memory.Finding) {
	loading := c.Sources.Claude.Loading(ctx, p.Project)
	var stubs []loadedFile
	for _, instructions := range loading.Files {
		if instructions.Level == claudecode.Managed {
			continue // not the person's to change
		}
		file := c.loadedFile(p, instructions.Path, instructions.Text)
		findings = slices.Concat(findings, importFaults(file, loading.FailedImports(instructions)),
			scopeFault(file, instructions), markerFault(file), encodingFault(file))
		if target, ok := loading.FlattenedLink(instructions); ok {
			findings = append(findings, linkFault(file, target))
		}
		if instructions.IsStub() {
			stubs = append(stubs, file)
		}
	}
	return slices.Concat(findings, stubFault(stubs), nameFaults(loading), c.settingsFaults(p), c.relativeFault(p))
}

func sureIf(sure bool) memory.Confidence {
	if sure {
		return memory.Likely
	}
	return memory.Possible
}

func linkFault(file loadedFile, target string) memory.Finding {
	line := file.lineAt(strings.Index(file.text, target))
	found := faultIn(flattenedLink, memory.Likely,
		memory.Say("%s holds only the name of %s", filepath.Base(file.path), target),
		memory.Say("Claude gets the name and not the file, as when a link is checked out as text. The fix imports it"),
		[]memory.Evidence{file.quote(line)})
	written := claudecode.ImportOf(target)
	found.Fixes = file.fix(target+" → "+written, map[int]string{line: written})
	return found
}

func scopeFault(file loadedFile, rule claudecode.InstructionFile) []memory.Finding {
	field, ok := rule.IgnoredScope()
	if !ok {
		return nil
	}
	found := faultIn(ignoredScope, memory.Possible,
		memory.Say("%s loads in every conversation", filepath.Base(file.path)),
		memory.Say("Claude Code keeps a rule to some files only by “paths: ”, in front matter at the very top"),
		[]memory.Evidence{file.quote(field.Line)})
	line := file.line(field.Line)
	key, value, _ := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	corrected := strings.TrimSpace("paths: " + strings.TrimSpace(value))
	if key == strings.TrimSpace(key) && rule.ScopedBy(line, corrected) {
		found.Fixes = file.fix(key+": → paths:", map[int]string{field.Line: corrected})
	}
	return []memory.Finding{found}
}

// markerFault finds the conflicts that git left in a file. One that is shown in fenced code is an example.
func markerFault(file loadedFile) []memory.Finding {
	if !strings.Contains(file.text, "<<<<<<< ") {
		return nil
	}
	var evidence []memory.Evidence
	opened, divided := 0, false
	for i, kind := range markdown.Classify(file.lines()) {
		switch line := file.line(i + 1); {
		case strings.HasPrefix(line, "<<<<<<< ") && kind != markdown.Fenced:
			opened, divided = i+1, false
		case line == "=======":
			divided = true
		case strings.HasPrefix(line, ">>>>>>> ") && opened > 0 && divided:
			evidence, opened = append(evidence, file.quote(opened)), 0
		}
	}
	if len(evidence) == 0 {
		return nil
	}
	return []memory.Finding{faultIn(mergeMarkers, memory.Possible,
		memory.Say("%s has an unfinished merge", filepath.Base(file.path)),
		memory.Say("Claude reads both sides, and the markers. Edit the file to keep what holds"), evidence)}
}

// encodingFault finds a file that reads well in memtend and in an editor, but not in Claude Code.
func encodingFault(file loadedFile) []memory.Finding {
	if !textfile.IsUTF16(file.path) {
		return nil
	}
	name := filepath.Base(file.path)
	return []memory.Finding{faultIn(garbledFile, memory.Likely, memory.Say("%s reaches Claude garbled", name),
		memory.Say("It is saved as UTF-16, which Claude Code does not read; save it as UTF-8"),
		[]memory.Evidence{{Path: file.path, Quote: name}})}
}

func stubFault(stubs []loadedFile) []memory.Finding {
	if len(stubs) == 0 {
		return nil
	}
	var evidence []memory.Evidence
	fix := memory.Fix{Label: "rm " + filepath.Base(stubs[0].path)}
	for _, file := range stubs {
		evidence = append(evidence, file.quote(file.lineAt(strings.IndexByte(file.text, '<'))))
		fix.Edits = append(fix.Edits, memory.TextEdit{Path: file.path, Old: file.text})
	}
	found := faultIn(generatedStub, memory.Possible,
		memory.Say("Files with only claude-mem's empty block: %s", strconv.Itoa(len(stubs))),
		memory.Say("They tell Claude nothing. The fix removes them"), evidence)
	found.Fixes = []memory.Fix{fix}
	return []memory.Finding{found}
}

func nameFaults(loading claudecode.Loading) (findings []memory.Finding) {
	named := func(paths ...string) (evidence []memory.Evidence) {
		for _, path := range paths {
			evidence = append(evidence, memory.Evidence{Path: path, Quote: filepath.Base(path)})
		}
		return evidence
	}
	if rules := loading.MisnamedRules(); len(rules) > 0 {
		findings = append(findings, faultIn(misnamedFile, memory.Likely,
			memory.Say("Rules that never load: %s", strconv.Itoa(len(rules))),
			memory.Say("Claude Code loads a rule only if its name ends in .md; rename them"), named(rules...)))
	}
	if path, ok := loading.MisplacedLocal(); ok {
		findings = append(findings, faultIn(misnamedFile, memory.Likely, memory.Say("CLAUDE.local.md never loads"),
			memory.Say("Claude Code does not look for it in .claude; move it up one folder"), named(path)))
	}
	return findings
}

// settingsFaults have no fix, since one would switch on a whole file of permissions and hooks unread.
func (c *Checker) settingsFaults(p *catalog.Part) (findings []memory.Finding) {
	for _, file := range c.Sources.Claude.IgnoredSettings(p.Project) {
		findings = append(findings, faultIn(ignoredSettings, memory.Likely,
			memory.Say("Claude Code ignores all of %s", filepath.Base(file.Path)),
			memory.Say("None of its settings applies, and none of its hooks runs, until you correct it"),
			[]memory.Evidence{{Path: file.Path, Line: file.Line, Quote: file.Cause}}))
	}
	return findings
}

func (c *Checker) relativeFault(p *catalog.Part) []memory.Finding {
	setting, ok := c.Sources.Claude.RelativeFolder(p.Project)
	if !ok || p.Project.Root == "" {
		return nil
	}
	written, _ := json.Marshal(setting.Value)
	hasIndex := textfile.Exists(filepath.Join(setting.Meant, claudecode.IndexName))
	file := c.loadedFile(p, setting.Path, setting.Text)
	found := faultIn(relativeFolder, sureIf(hasIndex), memory.Say("autoMemoryDirectory is ignored"),
		memory.Say(
			"Claude Code takes only an absolute path or one that starts with ~/, and uses its own folder instead"),
		[]memory.Evidence{{
			Path: setting.Path, Line: file.lineAt(max(0, strings.Index(setting.Text, `"autoMemoryDirectory"`))),
			Quote: `"autoMemoryDirectory": ` + string(written),
		}})
	// With notes in Claude Code's own folder, the fix would only swap which ones do not load.
	if setting.Personal && !hasNotes(p) && strings.Count(setting.Text, string(written)) == 1 {
		absolute, _ := json.Marshal(filepath.ToSlash(c.Sources.Env.Short(setting.Meant)))
		found.Fixes = []memory.Fix{{
			Label: string(written) + " → " + string(absolute),
			Edits: []memory.TextEdit{{Path: setting.Path, Old: string(written), New: string(absolute)}},
		}}
	}
	return []memory.Finding{found}
}
