package config

import (
	"regexp"
	"testing"
	"time"
)

func TestADriveHasOneSpelling(t *testing.T) {
	env := Isolated(`C:\Users\dev`, time.Now)
	if got := env.Short(env.Abs(`c:/Users/dev/code`)); got != `~\code` {
		t.Errorf("got %s", got)
	}
}

func TestWindowsNamesItsLanguage(t *testing.T) {
	if got := systemLanguage(); !regexp.MustCompile(`^[a-z]{2,3}-\w+`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}
