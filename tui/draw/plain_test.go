package draw

import "testing"

func TestPlainDropsMarksAndKeepsNames(t *testing.T) {
	for line, want := range map[string]string{
		"Use `pnpm`, *never* **npm**":   "Use pnpm, never npm",
		"[Deploys](deploys.md) — how":   "Deploys — how",
		"`__init__.py` and __main__.py": "__init__.py and __main__.py",
		"Ignore *.log and *.tmp":        "Ignore *.log and *.tmp",
		"1. Run `make te…":              "1. Run make te…",
		"~~Use `npm`~~":                 "~~Use npm~~",
		"The key is [redacted]":         "The key is [redacted]",
	} {
		if got := Plain(line); got != want {
			t.Errorf("Plain(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestSizeFitsFourCells(t *testing.T) {
	for bytes, want := range map[int]string{
		0: "0", 999: "999", 1000: "1.0K", 9949: "9.9K", 9950: "10K", 143862: "144K", 999_500: "1.0M", 2e9: "2.0G",
	} {
		if got := Size(bytes); got != want {
			t.Errorf("Size(%d) = %q, want %q", bytes, got, want)
		}
	}
}
