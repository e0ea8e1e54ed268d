package embed

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Hub is a Hugging Face endpoint, or a mirror of one.
type Hub struct {
	Endpoint string
	// Token, which may be empty, goes to the endpoint and to no host that it redirects to.
	Token string
	// Progress, which may be nil, is told how many bytes of the model are on disk.
	Progress func(done, total int64)
	// Rename gives a finished download its name. On Windows it has to outlast a virus scanner.
	Rename func(from, to string) error

	silence time.Duration // in place of maxSilence
}

const (
	// maxSilence is how long the hub may send nothing. A whole download may take hours, so it has no limit.
	maxSilence   = time.Minute
	maxRedirects = 5
)

var errSilent = errors.New("the hub stopped answering")

// remoteFile is what the hub says of a file. Its digest is a SHA-256, or for a small file git's SHA-1.
type remoteFile struct {
	name, url, digest string
	size              int64
}

// Pull fetches a model into dir. Each file is checked against the hub's
// checksum, and a download that breaks off goes on where it stopped.
func (h Hub) Pull(ctx context.Context, model, dir string) error {
	var files []remoteFile
	var done, total int64
	for _, name := range []string{configFile, modulesFile, sentenceFile, poolingFile, tokenizerFile, weightsFile} {
		file, err := h.describe(ctx, model, name)
		if err != nil {
			return err
		}
		files, total = append(files, file), total+file.size
	}
	for _, file := range files {
		if file.name == tokenizerFile { // the small files say whether the large ones are worth fetching
			if _, err := readLayout(dir); err != nil {
				return fmt.Errorf("%w; choose a BERT-family sentence-transformers model", err)
			}
		}
		report := func(size int64) {
			if h.Progress != nil {
				h.Progress(done+size, total)
			}
		}
		if err := h.fetch(ctx, file, filepath.Join(dir, filepath.FromSlash(file.name)), report); err != nil {
			return err
		}
		report(file.size)
		done += file.size
	}
	return nil
}

// ask sends a request, and again when the hub is busy. Its errors say what to do.
func (h Hub) ask(ctx context.Context, method, address string, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, fmt.Errorf("%w; correct HF_ENDPOINT", withoutURL(err))
	}
	request.Header = header
	if h.Token != "" {
		header.Set("Authorization", "Bearer "+h.Token)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout, transport.DisableKeepAlives = cmp.Or(h.silence, maxSilence), true
	client := http.Client{Transport: transport, CheckRedirect: followRedirect}
	return withRetries(ctx, func() (*http.Response, error) {
		response, err := client.Do(request)
		if err != nil {
			return nil, fmt.Errorf("%w; check the network, or set HF_ENDPOINT to a mirror", withoutURL(err))
		}
		if response.StatusCode < http.StatusBadRequest {
			return response, nil
		}
		defer response.Body.Close()
		return nil, passingIfBusy(response, fmt.Errorf("the hub answered %s; %s", response.Status, h.advice(response)))
	})
}

func followRedirect(next *http.Request, via []*http.Request) error {
	// A large file redirects to storage whose own ETag is no checksum.
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "" || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	if next.URL.Host != via[0].URL.Host {
		next.Header.Del("Authorization")
	}
	return nil
}

func (h Hub) advice(response *http.Response) string {
	denied := response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden
	switch {
	case response.StatusCode == http.StatusTooManyRequests && h.Token == "":
		return "try again later, or set HF_TOKEN, which raises its limit"
	case isBusy(response):
		return "try again later"
	case denied && h.Token != "":
		return "check that HF_TOKEN is valid and may read this model"
	case denied: // also its answer for a model that does not exist
		return "check the name, or set HF_TOKEN if the model is private or gated"
	}
	return "check the name, and that it is a sentence-transformers model with safetensors weights"
}

func (h Hub) describe(ctx context.Context, model, name string) (remoteFile, error) {
	file := remoteFile{name: name, url: strings.TrimRight(h.Endpoint, "/") + "/" + model + "/resolve/main/" + name}
	response, err := h.ask(ctx, http.MethodHead, file.url, http.Header{"Accept-Encoding": {"identity"}})
	if err != nil {
		return file, fmt.Errorf("%s: %w", file.url, err)
	}
	defer response.Body.Close()
	header := response.Header
	file.digest = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	file.size, _ = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	if file.size <= 0 || len(file.digest) != 2*sha1.Size && len(file.digest) != 2*sha256.Size {
		return file, fmt.Errorf("%s: the hub gives no size or checksum for it; try another HF_ENDPOINT", file.url)
	}
	return file, nil
}

func (h Hub) fetch(ctx context.Context, f remoteFile, path string, report func(size int64)) error {
	if f.isAt(path) {
		return nil
	}
	partial := path + ".part"
	if err := h.download(ctx, f, partial, report); err != nil {
		return fmt.Errorf("%s: %w; run the command again to go on from there", f.url, err)
	}
	if !f.isAt(partial) {
		mismatch := fmt.Errorf("%s: what arrived does not match its checksum; run the command again", f.url)
		return errors.Join(mismatch, os.Remove(partial))
	}
	return h.Rename(partial, path)
}

func (f remoteFile) isAt(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := sha256.New()
	if len(f.digest) == 2*sha1.Size {
		sum = sha1.New()
		fmt.Fprintf(sum, "blob %d\x00", f.size)
	}
	_, err = io.Copy(sum, file)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == f.digest
}

func (h Hub) download(ctx context.Context, f remoteFile, path string, report func(size int64)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	have, err := file.Seek(0, io.SeekEnd)
	if err != nil || have >= f.size {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	response, err := h.ask(ctx, http.MethodGet, f.url, http.Header{"Range": {fmt.Sprintf("bytes=%d-", have)}})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	silence := cmp.Or(h.silence, maxSilence)
	body := watchedReader{response.Body, silence, time.AfterFunc(silence, func() { cancel(errSilent) })}
	defer body.alarm.Stop()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // the server starts over
		have, err = file.Seek(0, io.SeekStart)
	default:
		err = errors.New("the hub answered " + response.Status)
	}
	for err == nil && have < f.size {
		var copied int64
		copied, err = io.CopyN(file, body, min(1<<20, f.size-have))
		have += copied
		report(have)
	}
	return cmp.Or(context.Cause(ctx), err)
}

// watchedReader puts off an alarm for as long as bytes keep coming.
type watchedReader struct {
	io.Reader
	silence time.Duration
	alarm   *time.Timer
}

func (r watchedReader) Read(buffer []byte) (int, error) {
	r.alarm.Reset(r.silence)
	return r.Reader.Read(buffer)
}
