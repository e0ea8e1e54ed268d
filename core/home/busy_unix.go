//go:build unix

package home

func isBusy(error) bool { return false }
