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
	// Progress, which may be nil, is told how many bytes of the model are on disk.
	Progress func(done, total int64)
}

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
		if err := file.fetch(ctx, filepath.Join(dir, filepath.FromSlash(file.name)), report); err != nil {
			return err
		}
		report(file.size)
		done += file.size
	}
	return nil
}

func (h Hub) describe(ctx context.Context, model, name string) (remoteFile, error) {
	file := remoteFile{name: name, url: strings.TrimRight(h.Endpoint, "/") + "/" + model + "/resolve/main/" + name}
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, file.url, nil)
	if err != nil {
		return file, fmt.Errorf("%w; correct HF_ENDPOINT", err)
	}
	request.Header.Set("Accept-Encoding", "identity")
	// A large file redirects to storage whose own ETag is no checksum.
	client := http.Client{Timeout: time.Minute, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Size") != "" || len(via) > 5 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return file, fmt.Errorf("%s: %w; check the network, or set HF_ENDPOINT to a mirror", file.url, withoutURL(err))
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return file, fmt.Errorf("%s: the hub answered %s; check the name, and that it is a public sentence-transformers model with safetensors weights", file.url, response.Status)
	}
	file.digest = strings.Trim(strings.TrimPrefix(cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag")), "W/"), `"`)
	file.size, _ = strconv.ParseInt(cmp.Or(response.Header.Get("X-Linked-Size"), response.Header.Get("Content-Length")), 10, 64)
	if file.size <= 0 || len(file.digest) != 2*sha1.Size && len(file.digest) != 2*sha256.Size {
		return file, fmt.Errorf("%s: the hub gives no size or checksum for it; try another HF_ENDPOINT", file.url)
	}
	return file, nil
}

func (f remoteFile) fetch(ctx context.Context, path string, report func(size int64)) error {
	if f.isAt(path) {
		return nil
	}
	partial := path + ".part"
	if err := f.download(ctx, partial, report); err != nil {
		return fmt.Errorf("%s: %w; run the command again to go on from there", f.url, withoutURL(err))
	}
	if !f.isAt(partial) {
		return errors.Join(fmt.Errorf("%s: what arrived does not match its checksum; run the command again", f.url), os.Remove(partial))
	}
	return os.Rename(partial, path)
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

func (f remoteFile) download(ctx context.Context, path string, report func(size int64)) error {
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
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.url, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // the server starts over
		have, err = file.Seek(0, io.SeekStart)
	default:
		err = errors.New("the hub answered " + response.Status)
	}
	for err == nil && have < f.size {
		var copied int64
		copied, err = io.CopyN(file, response.Body, min(1<<20, f.size-have))
		have += copied
		report(have)
	}
	return err
}
