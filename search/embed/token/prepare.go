package token

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/blevesearch/vellum"
)

// description is what matters in a tokenizer.json.
type description struct {
	AddedTokens []struct {
		Content string
		Special bool
	} `json:"added_tokens"`
	Normalizer    normalizer
	PostProcessor struct {
		Single []struct{ SpecialToken struct{ ID string } }
	} `json:"post_processor"`
	Model struct {
		Type         string
		Vocab        json.RawMessage
		UnknownID    int32  `json:"unk_id"`
		Unknown      string `json:"unk_token"`
		Continuation string `json:"continuing_subword_prefix"`
		LongestWord  int    `json:"max_input_chars_per_word"`
	}
}

type normalizer struct {
	Type         string
	Normalizers  []normalizer
	CharMap      []byte `json:"precompiled_charsmap"`
	Lowercase    bool
	StripAccents *bool `json:"strip_accents"`
	SplitHan     bool  `json:"handle_chinese_chars"`
}

// scoredPiece is a row of a Unigram vocabulary: ["piece", score].
type scoredPiece struct {
	text  string
	score float32
}

func (p *scoredPiece) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[2]any{&p.text, &p.score})
}

// preparation collects the sections that Load will read.
type preparation struct {
	settings        settings
	ids             map[string]int32
	scores, charMap []byte
}

// Prepare turns the text of a tokenizer.json into the form that Load takes.
func Prepare(tokenizerJSON []byte) ([]byte, error) {
	var file description
	if err := json.Unmarshal(tokenizerJSON, &file); err != nil {
		return nil, fmt.Errorf("cut short or damaged (%w)", err)
	}
	var p preparation
	var err error
	switch file.Model.Type {
	case "Unigram":
		err = p.readUnigram(file)
	case "WordPiece":
		err = p.readWordPiece(file)
	default:
		err = fmt.Errorf("its model is %q, and only Unigram and WordPiece run here", file.Model.Type)
	}
	if err != nil {
		return nil, err
	}
	if err := p.readMarkers(file); err != nil {
		return nil, err
	}
	return p.finish()
}

func (p *preparation) readUnigram(file description) error {
	var pieces []scoredPiece
	if err := json.Unmarshal(file.Model.Vocab, &pieces); err != nil {
		return fmt.Errorf("its vocabulary is damaged (%w)", err)
	}
	const unknownPenalty = 10 // SentencePiece's constant
	p.ids = make(map[string]int32, len(pieces))
	p.settings.Unknown = file.Model.UnknownID
	for id, piece := range pieces {
		p.ids[piece.text] = int32(id)
		p.scores = binary.LittleEndian.AppendUint32(p.scores, math.Float32bits(piece.score))
		p.settings.UnknownScore = min(p.settings.UnknownScore, piece.score-unknownPenalty)
	}
	for _, step := range append(file.Normalizer.Normalizers, file.Normalizer) {
		switch step.Type {
		case "Precompiled":
			p.charMap = step.CharMap
		case "", "Sequence", "Strip", "Replace": // converted SentencePiece models use these to tidy spaces
		default:
			return fmt.Errorf("its normalizer %q does not run here", step.Type)
		}
	}
	return nil
}

func (p *preparation) readWordPiece(file description) error {
	if err := json.Unmarshal(file.Model.Vocab, &p.ids); err != nil {
		return fmt.Errorf("its vocabulary is damaged (%w)", err)
	}
	n := file.Normalizer
	if n.Type != "BertNormalizer" {
		return fmt.Errorf("its normalizer %q does not run here", n.Type)
	}
	p.settings = settings{
		WordPiece: true, Unknown: p.ids[file.Model.Unknown],
		Lowercase: n.Lowercase, StripAccents: n.Lowercase, SplitHan: n.SplitHan,
		Continuation: file.Model.Continuation, LongestWord: file.Model.LongestWord,
	}
	if n.StripAccents != nil {
		p.settings.StripAccents = *n.StripAccents
	}
	return nil
}

// readMarkers finds the tokens that go around a text, and takes all special
// tokens out of the pieces that text can match.
func (p *preparation) readMarkers(file description) error {
	template := file.PostProcessor.Single
	if len(template) != 3 {
		return errors.New("its post_processor does not put one token on each side of a text")
	}
	start, hasStart := p.ids[template[0].SpecialToken.ID]
	end, hasEnd := p.ids[template[2].SpecialToken.ID]
	if !hasStart || !hasEnd {
		return errors.New("its start and end tokens are not in its vocabulary")
	}
	ids := append(slices.Collect(maps.Values(p.ids)), p.settings.Unknown)
	if slices.Min(ids) < 0 {
		return errors.New("its vocabulary has a negative id")
	}
	p.settings.Start, p.settings.End, p.settings.Size = start, end, int(slices.Max(ids))+1
	for _, added := range file.AddedTokens {
		if added.Special {
			delete(p.ids, added.Content)
		}
	}
	return nil
}

func (p *preparation) finish() ([]byte, error) {
	var pieces bytes.Buffer
	builder, err := vellum.New(&pieces, nil)
	if err != nil {
		return nil, err
	}
	for _, piece := range slices.Sorted(maps.Keys(p.ids)) {
		if err := builder.Insert([]byte(piece), uint64(p.ids[piece])); err != nil {
			return nil, err
		}
	}
	if err := builder.Close(); err != nil {
		return nil, err
	}
	settings, err := json.Marshal(p.settings)
	return seal([...][]byte{
		settingsSection: settings, piecesSection: pieces.Bytes(), scoresSection: p.scores, charMapSection: p.charMap,
	}), err
}
