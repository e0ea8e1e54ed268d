//go:build unix

package config

// systemLanguage is empty, because here the locale's variables say it.
func systemLanguage() string { return "" }
