package home

import (
	"os"
	"time"
)

// The pauses between tries double, and so add up to about 2.5 seconds.
const (
	firstPause = 5 * time.Millisecond
	lastPause  = 1280 * time.Millisecond
)

// Retry repeats a rename or removal while Windows refuses it because the file is open elsewhere.
// A virus scanner or an indexer opens each new file for a moment.
func Retry(attempt func() error) error {
	err := attempt()
	for pause := firstPause; isBusy(err) && pause <= lastPause; pause *= 2 {
		time.Sleep(pause)
		err = attempt()
	}
	return err
}

// Rename is os.Rename with Retry.
func Rename(from, to string) error {
	return Retry(func() error { return os.Rename(from, to) })
}
