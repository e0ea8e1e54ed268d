package check

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/memory"
	"memtend/core/source/claudecode"
)

// importFaults makes one finding of a file's imports that fail in one way.
func importFaults(file loadedFile, failed []claudecode.FailedImport) (findings []memory.Finding) {
	failed = slices.DeleteFunc(failed, func(f claudecode.FailedImport) bool { return file.hides(f.Start, f.End) })
	for len(failed) > 0 {
		first := failed[0]
		alike := func(f claudecode.FailedImport) bool { return f.Cause == first.Cause && f.Sure == first.Sure }
		group := slices.DeleteFunc(slices.Clone(failed), func(f claudecode.FailedImport) bool { return !alike(f) })
		findings, failed = append(findings, importFault(file, group)), slices.DeleteFunc(failed, alike)
	}
	return findings
}

func importFault(file loadedFile, failed []claudecode.FailedImport) memory.Finding {
	var evidence []memory.Evidence
	corrected := map[int]string{}
	for _, f := range slices.Backward(failed) { // the last first, so that the others keep their columns
		line, written := file.lineAt(f.Start), file.text[f.Start:f.End]
		if _, seen := corrected[line]; !seen {
			corrected[line], evidence = file.line(line), append(evidence, file.quote(line))
		}
		column := f.Start - file.starts()[line-1]
		corrected[line] = corrected[line][:column] + f.Corrected + corrected[line][column+len(written):]
		quote := &evidence[len(evidence)-1]
		quote.Deciding = slices.Insert(quote.Deciding, 0, written)
	}
	slices.Reverse(evidence)
	first := failed[0]
	written := file.text[first.Start:first.End]
	headline, label := memory.Say("%s does not load", written), written+" → “"+first.Corrected+"”"
	if len(failed) > 1 {
		headline = memory.Say("Imports in %s that do not load: %s", filepath.Base(file.path), strconv.Itoa(len(failed)))
		label += ", …"
	}
	found := faultIn(failedImport, sureIf(first.Sure), headline, importReason(first.Cause), evidence)
	if strings.TrimSpace(first.Corrected) != "" {
		found.Fixes = file.fix(label, corrected)
	}
	return found
}

func importReason(cause claudecode.ImportCause) memory.Message {
	switch cause {
	case claudecode.WrongBase:
		return memory.Say("An import starts from the folder of its own file, not from the top of the project")
	case claudecode.Unspaced:
		return memory.Say("An import needs a space on each side, and ./ before a name that does not start in ASCII")
	case claudecode.NotText:
		return memory.Say(
			"Claude Code does not import a file with this extension; rename it, or tell Claude to read it")
	}
	return memory.Say("There is no such file, and Claude Code says nothing of it. Correct the path or take it out")
}
