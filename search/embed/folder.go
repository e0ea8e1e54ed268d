package embed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/blevesearch/mmap-go"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memtend/search/embed/bert"
)

// The files of a model, as sentence-transformers lays them out.
const (
	modulesFile   = "modules.json"
	configFile    = "config.json"
	sentenceFile  = "sentence_bert_config.json"
	poolingFile   = "1_Pooling/config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

const maxJSONBytes = 64 << 20

// layout is what a model's small files say.
type layout struct {
	Config    bert.Config
	Pooling   bert.Pooling
	MaxTokens int
	Lowercase bool
}

// readLayout refuses a model that would not give the reference library's vectors here.
func readLayout(dir string) (layout, error) {
	var (
		config   bert.Config
		modules  []struct{ Type string }
		sentence struct {
			MaxTokens int  `json:"max_seq_length"`
			Lowercase bool `json:"do_lower_case"`
		}
		pooling struct {
			Mode  string `json:"pooling_mode"`
			Mean  bool   `json:"pooling_mode_mean_tokens"`
			First bool   `json:"pooling_mode_cls_token"`
		}
	)
	for _, err := range []error{
		decodeFile(dir, configFile, &config), decodeFile(dir, modulesFile, &modules),
		decodeFile(dir, sentenceFile, &sentence), decodeFile(dir, poolingFile, &pooling),
	} {
		if err != nil {
			return layout{}, err
		}
	}
	if err := config.Validate(); err != nil {
		return layout{}, inFile(dir, configFile, err)
	}
	for _, module := range modules {
		switch name := module.Type[strings.LastIndex(module.Type, ".")+1:]; name {
		case "Transformer", "Pooling", "Normalize":
		default:
			return layout{}, inFile(dir, modulesFile, fmt.Errorf("its %q step does not run here", name))
		}
	}
	found := layout{Config: config, MaxTokens: config.Positions, Lowercase: sentence.Lowercase}
	if sentence.MaxTokens > 0 {
		found.MaxTokens = min(sentence.MaxTokens, config.Positions)
	}
	switch {
	case pooling.First || pooling.Mode == "cls":
		found.Pooling = bert.FirstToken
	case !pooling.Mean && pooling.Mode != "mean":
		return layout{}, inFile(dir, poolingFile, errors.New("only mean and CLS pooling run here"))
	}
	return found, nil
}

func decodeFile[T any](dir, name string, into *T) error {
	data, err := readJSON(dir, name)
	if err != nil {
		return err
	}
	if err := json.NewDecoder(bytes.NewReader(data)).Decode(into); err != nil {
		return inFile(dir, name, fmt.Errorf("cut short or damaged (%w)", err))
	}
	return nil
}

func readJSON(dir, name string) ([]byte, error) {
	info, err := statPlain(dir, name)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxJSONBytes {
		return nil, inFile(dir, name, fmt.Errorf("larger than the limit of %d MiB", maxJSONBytes>>20))
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, inFile(dir, name, err)
}

// statPlain keeps a pipe or a device from being opened.
func statPlain(dir, name string) (fs.FileInfo, error) {
	info, err := os.Stat(filepath.Join(dir, name))
	if err == nil && (!info.Mode().IsRegular() || info.Size() == 0) {
		err = errors.New("empty, or not a plain file")
	}
	return info, inFile(dir, name, err)
}

// mapFile maps a file for the rest of the process. Only the pages that are used are read.
func mapFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return mmap.Map(file, mmap.RDONLY, 0)
}

// inFile names the file in an error, once.
func inFile(dir, name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", filepath.Join(dir, name), err)
}
