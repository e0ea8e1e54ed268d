package embed

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	maxTries       = 3
	firstRetryWait = 250 * time.Millisecond // it doubles
	maxRetryWait   = 20 * time.Second
)

// passingError is a failure that another try may not meet.
type passingError struct {
	error
	retryAfter time.Duration
}

// passingIfBusy marks the error for an answer that says to come back later.
func passingIfBusy(response *http.Response, err error) error {
	if !isBusy(response) {
		return err
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return passingError{err, time.Duration(seconds) * time.Second}
}

func isBusy(response *http.Response) bool {
	return response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError
}

// withRetries calls try until it ends in something other than a passingError, or too often.
func withRetries[T any](ctx context.Context, try func() (T, error)) (T, error) {
	for tries := 1; ; tries++ {
		result, err := try()
		passing, ok := errors.AsType[passingError](err)
		if !ok || tries == maxTries {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(min(max(passing.retryAfter, firstRetryWait<<(tries-1)), maxRetryWait)):
		}
	}
}

// withoutURL drops the address that net/http puts in its errors, which may hold a key.
func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
