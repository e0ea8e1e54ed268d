package embed

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const weights = "some weights"

func serveWeights(out http.ResponseWriter, in *http.Request) {
	out.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(weights))))
	http.ServeContent(out, in, "", time.Time{}, strings.NewReader(weights))
}

func addressOf(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func pullWeights(t *testing.T, hub Hub, path string) error {
	file, err := hub.describe(t.Context(), "org/tiny", weightsFile)
	if err != nil {
		return err
	}
	return hub.fetch(t.Context(), file, path, func(int64) {})
}

func TestABusyHubIsAskedAgain(t *testing.T) {
	var requests atomic.Int64
	hub := Hub{Rename: os.Rename, Endpoint: addressOf(t, func(out http.ResponseWriter, in *http.Request) {
		if requests.Add(1)%2 == 1 {
			out.WriteHeader(http.StatusTooManyRequests)
			return
		}
		serveWeights(out, in)
	})}
	if err := pullWeights(t, hub, filepath.Join(t.TempDir(), "w")); err != nil || requests.Load() != 4 {
		t.Errorf("after %d requests: %v", requests.Load(), err)
	}
}

func TestARefusalNamesItsRemedy(t *testing.T) {
	for _, c := range []struct {
		status      int
		token, want string
	}{
		{429, "", "try again later, or set HF_TOKEN"},
		{401, "", "check the name, or set HF_TOKEN"},
		{403, "t0ken", "check that HF_TOKEN is valid"},
		{404, "t0ken", "check the name"},
	} {
		address := addressOf(t, func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(c.status) })
		err := Hub{Endpoint: address, Token: c.token}.Pull(t.Context(), "org/tiny", t.TempDir())
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "t0ken") {
			t.Errorf("%d: %v", c.status, err)
		}
	}
}

func TestTheTokenGoesOnlyToTheHub(t *testing.T) {
	storage := addressOf(t, func(out http.ResponseWriter, in *http.Request) {
		if got := in.Header.Get("Authorization"); got != "" {
			t.Errorf("the storage was sent %q", got)
		}
		serveWeights(out, in)
	})
	hub := Hub{
		Rename: os.Rename, Token: "t0ken", Endpoint: addressOf(t, func(out http.ResponseWriter, in *http.Request) {
			if in.Header.Get("Authorization") != "Bearer t0ken" {
				out.WriteHeader(http.StatusUnauthorized)
				return
			}
			http.Redirect(out, in, storage, http.StatusFound)
		}),
	}
	if err := pullWeights(t, hub, filepath.Join(t.TempDir(), "w")); err != nil {
		t.Error(err)
	}
}

func TestASilentHubIsGivenUpOnAndWhatCameIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "w")
	hub := Hub{
		Rename: os.Rename, silence: time.Second, Endpoint: addressOf(t,
			func(out http.ResponseWriter, in *http.Request) {
				if in.Header.Get("Range") != "bytes=0-" {
					serveWeights(out, in)
					return
				}
				fmt.Fprint(out, weights[:4])
				out.(http.Flusher).Flush()
				<-in.Context().Done()
			}),
	}
	if err := pullWeights(t, hub, path); !errors.Is(err, errSilent) {
		t.Fatalf("got %v", err)
	}
	err := pullWeights(t, hub, path)
	if got, _ := os.ReadFile(path); err != nil || string(got) != weights {
		t.Errorf("resumed to %q: %v", got, err)
	}
	hub.Endpoint = addressOf(t, func(_ http.ResponseWriter, in *http.Request) { <-in.Context().Done() })
	if err := pullWeights(t, hub, path); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("with no answer at all: %v", err)
	}
}
