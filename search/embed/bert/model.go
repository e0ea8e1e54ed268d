// Package bert runs a BERT encoder straight from the bytes of a safetensors
// file, so that a mapped model costs almost nothing to open.
package bert

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
)

// Config is what the encoder needs from a model's config.json.
type Config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Width      int     `json:"hidden_size"`
	InnerWidth int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Positions  int     `json:"max_position_embeddings"`
	Vocabulary int     `json:"vocab_size"`
	TokenTypes int     `json:"type_vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
}

// Validate says why the encoder cannot run such a model, if it cannot.
func (c Config) Validate() error {
	switch {
	case c.Type != "bert":
		return fmt.Errorf("model_type is %q, and only \"bert\" runs here", c.Type)
	case c.Activation != "gelu":
		return fmt.Errorf("hidden_act is %q, and only \"gelu\" runs here", c.Activation)
	case min(c.Layers, c.Heads, c.Positions, c.Vocabulary, c.TokenTypes) < 1,
		c.Width%c.Heads != 0, min(c.Width/c.Heads, c.InnerWidth) < tileRows:
		return errors.New("its sizes are missing or do not fit together")
	}
	return nil
}

// Model is an encoder. It is safe for concurrent use.
type Model struct {
	config                       Config
	words, positions, tokenTypes []float32
	inputNorm                    affine
	layers                       []layer
	zeros                        []float32 // the bias of a product that has none
	workspaces                   sync.Pool
}

type layer struct {
	query, key, value, merge affine
	expand, contract         affine
	mergeNorm, outputNorm    affine
}

// affine is a linear layer, or a layer normalisation's gain and shift.
type affine struct{ weight, bias []float32 }

// New finds the model's tensors in file, which it keeps and never copies.
func New(config Config, file []byte) (*Model, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	tensors, err := safetensors.Deserialize(file)
	if err != nil {
		return nil, fmt.Errorf("cut short or damaged (%w)", err)
	}
	r, width := reader{tensors: tensors}, config.Width
	model := &Model{
		config:     config,
		words:      r.tensor("embeddings.word_embeddings.weight", config.Vocabulary, width),
		positions:  r.tensor("embeddings.position_embeddings.weight", config.Positions, width),
		tokenTypes: r.tensor("embeddings.token_type_embeddings.weight", config.TokenTypes, width),
		inputNorm:  r.affine("embeddings.LayerNorm", width),
	}
	for n := 0; n < config.Layers && r.err == nil; n++ {
		prefix := fmt.Sprintf("encoder.layer.%d.", n)
		model.layers = append(model.layers, layer{
			query:      r.affine(prefix+"attention.self.query", width, width),
			key:        r.affine(prefix+"attention.self.key", width, width),
			value:      r.affine(prefix+"attention.self.value", width, width),
			merge:      r.affine(prefix+"attention.output.dense", width, width),
			mergeNorm:  r.affine(prefix+"attention.output.LayerNorm", width),
			expand:     r.affine(prefix+"intermediate.dense", config.InnerWidth, width),
			contract:   r.affine(prefix+"output.dense", width, config.InnerWidth),
			outputNorm: r.affine(prefix+"output.LayerNorm", width),
		})
	}
	if r.err != nil {
		return nil, r.err
	}
	model.zeros = make([]float32, max(width, config.Positions))
	model.workspaces.New = func() any { return new(workspace) }
	return model, nil
}

// reader looks up tensors, and keeps the first failure.
type reader struct {
	tensors safetensors.SafeTensors
	err     error
}

func (r *reader) affine(name string, shape ...int) affine {
	return affine{r.tensor(name+".weight", shape...), r.tensor(name+".bias", shape[0])}
}

func (r *reader) tensor(name string, shape ...int) []float32 {
	view, found := r.tensors.Tensor(name)
	switch {
	case r.err != nil:
	case !found:
		r.err = fmt.Errorf("it has no tensor %s", name)
	case view.DType() != safetensors.F32:
		r.err = fmt.Errorf("its weights are %s, and only F32 runs here", view.DType())
	case !slices.EqualFunc(view.Shape(), shape, func(got uint64, want int) bool { return got == uint64(want) }):
		r.err = fmt.Errorf("%s has shape %v, but config.json implies %v", name, view.Shape(), shape)
	default:
		data := view.Data()
		return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4)
	}
	return nil
}
