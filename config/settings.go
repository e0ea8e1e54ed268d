package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

// Settings are the user's choices. assets/docs/settings.md explains each.
type Settings struct {
	MemoryDir      string   `toml:"memory_dir"`
	ManagedDir     string   `toml:"managed_dir"`
	MaxRecallChars int      `toml:"max_recall_chars"`
	TopK           int      `toml:"top_k"`
	MinScore       float64  `toml:"min_score"`
	TTLDays        int      `toml:"ttl_days"`
	KeepRaw        bool     `toml:"keep_raw"`
	TagWhitelist   []string `toml:"tag_whitelist"`

	Hooks        string `toml:"hooks"`
	MaxHookChars int    `toml:"max_hook_chars"`

	Aliases   []string `toml:"aliases"`
	TrustRepo bool     `toml:"trust_repo"`
	SyncNotes bool     `toml:"sync_notes"`

	Model       string `toml:"model"`
	EmbedURL    string `toml:"embed_url"`
	EmbedModel  string `toml:"embed_model"`
	EmbedKeyEnv string `toml:"embed_key_env"`

	LLMCommand        string `toml:"llm_command"`
	LLMModel          string `toml:"llm_model"`
	LLMTimeoutSeconds int    `toml:"llm_timeout_seconds"`
	DeepMaxTokens     int    `toml:"deep_max_tokens"`

	Language string              `toml:"language"`
	Theme    string              `toml:"theme"`
	Borders  string              `toml:"borders"`
	Mouse    bool                `toml:"mouse"`
	Editor   string              `toml:"editor"`
	Keys     map[string][]string `toml:"keys"` // action name to key names
}

const (
	longestTimeout  = 24 * 60 * 60 // seconds
	smallestRequest = 3000         // tokens, of which the deep check's own instructions take a third
)

func defaults(env Environment) Settings {
	return Settings{
		MemoryDir:      filepath.Join(env.DataDir, "store"),
		ManagedDir:     managedDir(),
		MaxRecallChars: 12000,
		Hooks:          "auto",
		MaxHookChars:   12000,
		TopK:           5,
		MinScore:       0.2,
		TTLDays:        30,
		KeepRaw:        true,
		EmbedKeyEnv:    "MEMTEND_EMBED_KEY",
		Language:       "auto",
		Theme:          "auto",
		Borders:        "rounded",
		Mouse:          true,

		LLMTimeoutSeconds: 900,
		DeepMaxTokens:     100_000,
	}
}

func managedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

var errBackslash = errors.New("between double quotes a backslash starts an escape, so a Windows path needs single ones")

func (s *Settings) validate() error {
	for _, path := range []string{s.MemoryDir, s.ManagedDir, s.Model, s.Editor} {
		if strings.ContainsFunc(strings.TrimSpace(path), unicode.IsControl) { // as "C:\notes" has
			return fmt.Errorf("%q: %w", path, errBackslash)
		}
	}
	switch {
	case s.MemoryDir == "":
		return errors.New("memory_dir is empty; name a folder or remove the setting")
	case s.MaxRecallChars < 1:
		return fmt.Errorf("max_recall_chars is %d; use 1 or more", s.MaxRecallChars)
	case s.MaxHookChars < 0:
		return fmt.Errorf("max_hook_chars is %d; use 0 or more", s.MaxHookChars)
	case s.TopK < 0:
		return fmt.Errorf("top_k is %d; use 0 or more", s.TopK)
	case !(s.MinScore >= 0 && s.MinScore <= 1):
		return fmt.Errorf("min_score is %g; use a number from 0 to 1", s.MinScore)
	case s.TTLDays < 0:
		return fmt.Errorf("ttl_days is %d; use a number of days, or 0 for no expiry", s.TTLDays)
	case s.LLMTimeoutSeconds < 1 || s.LLMTimeoutSeconds > longestTimeout:
		return fmt.Errorf("llm_timeout_seconds is %d; use 1 to %d", s.LLMTimeoutSeconds, longestTimeout)
	case s.DeepMaxTokens < smallestRequest:
		return fmt.Errorf("deep_max_tokens is %d; use %d or more", s.DeepMaxTokens, smallestRequest)
	}
	for _, choice := range []struct {
		key     string
		value   *string
		allowed []string
	}{
		{"hooks", &s.Hooks, []string{"auto", "on", "off"}},
		{"language", &s.Language, []string{"auto", "en", "zh"}},
		{"theme", &s.Theme, []string{"auto", "dark", "light"}},
		{"borders", &s.Borders, []string{"rounded", "ascii"}},
	} {
		*choice.value = strings.ToLower(*choice.value)
		if !slices.Contains(choice.allowed, *choice.value) {
			return fmt.Errorf("%s is %q; use one of %s", choice.key, *choice.value, strings.Join(choice.allowed, ", "))
		}
	}
	return nil
}
