package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func withFile(t *testing.T, text string) Environment {
	t.Helper()
	env := Isolated(t.TempDir(), time.Now)
	if err := os.MkdirAll(env.ConfigDir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(env.SettingsFile(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return env
}

func TestVariableBeatsProjectBeatsFile(t *testing.T) {
	env := withFile(t,
		"TOP_K = 7\nttl_days = 9\nmemory_dir = '~/m'\n[Projects.Shop]\nTTL_days = 0\nkeep_raw = false\ntop_k = 2\n")
	config, err := Load(env.With("MEMTEND_TOP_K", "3"))
	if err != nil {
		t.Fatal(err)
	}
	if got := config.For("other"); got.TopK != 3 || got.TTLDays != 9 || !got.KeepRaw || got.MaxRecallChars != 12000 {
		t.Errorf("other project: %+v", got)
	}
	if got := config.For("shop"); got.TopK != 3 || got.TTLDays != 0 || got.KeepRaw ||
		got.MemoryDir != filepath.Join(env.Home, "m") {
		t.Errorf("shop: %+v", got)
	}
}

func TestSettingsAsEditorsSaveThem(t *testing.T) {
	clean := "# 注释\ntop_k = 7\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"bom": "\ufeff" + clean, "crlf": strings.ReplaceAll(clean, "\n", "\r\n"), "utf-16": wide,
	} {
		if config, err := Load(withFile(t, text)); err != nil || config.TopK != 7 {
			t.Errorf("%s: top_k %d, %v", name, config.TopK, err)
		}
	}
}

func TestBadSettingsNameTheirPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\ntopk = 1":                   `config.toml:2: unknown setting "topk"; use one of`,
		"top_k = 'five'":               "config.toml:1: the value has the wrong type",
		"language = “zh”":              "config.toml:1: a curly quote",
		`memory_dir = "C:\Users\dev"`:  "config.toml:1: between double quotes a backslash",
		`memory_dir = "D:\memory"`:     "config.toml:1: between double quotes a backslash",
		`memory_dir = "D:\notes"`:      `config.toml: "D:\notes": between double quotes a backslash`,
		"top_k 5":                      "config.toml:1:",
		"min_score = 4":                "min_score is 4; use a number from 0 to 1",
		"[projects.a]\ntheme = 'neon'": `[projects.a]: theme is "neon"`,
		"[projects.a]\nttl = 3":        `unknown setting "projects.a.ttl"`,
	} {
		if _, err := Load(withFile(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	_, err := Load(withFile(t, "").With("MEMTEND_TTL_DAYS", "soon"))
	if err == nil || err.Error() != `MEMTEND_TTL_DAYS is "soon"; use a whole number` {
		t.Errorf("variable: %v", err)
	}
}
