package embed

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// referenceRow is what sentence-transformers made of a text; see testdata/reference.py.
type referenceRow struct {
	Text   string
	IDs    []int32
	Vector []float32
}

func TestTinyModelsMatchTheReferenceLibrary(t *testing.T) {
	for _, name := range []string{"tiny-unigram", "tiny-wordpiece"} {
		t.Run(name, func(t *testing.T) { compareWithReference(t, filepath.Join("testdata", name)) })
	}
}

func TestRealModelMatchesTheReferenceLibrary(t *testing.T) {
	compareWithReference(t, realModel(t))
}

func realModel(t testing.TB) string {
	dir := os.Getenv("MEMTEND_TEST_MODEL")
	if dir == "" {
		t.Skip("MEMTEND_TEST_MODEL does not name a model's folder; .ci/run fetches one")
	}
	return dir
}

func compareWithReference(t *testing.T, dir string) {
	var rows []referenceRow
	if err := json.Unmarshal(read(t, filepath.Join("testdata", filepath.Base(dir)+".json")), &rows); err != nil {
		t.Fatal(err)
	}
	model := open(t, dir)
	var texts []string
	for _, row := range rows {
		texts = append(texts, row.Text)
	}
	together := embed(t, model, texts...)
	lowest := float32(1)
	for i, row := range rows {
		if got := model.tokenize(row.Text); !slices.Equal(got, row.IDs) {
			t.Errorf("%.40q: tokens\n%v, want\n%v", row.Text, got, row.IDs)
		}
		cosine := together[i].Cosine(vector(t, row.Vector...))
		if lowest = min(lowest, cosine); !(cosine >= 0.999) {
			t.Errorf("%.40q: cosine %f", row.Text, cosine)
		}
		if alone := embed(t, model, row.Text)[0]; !slices.Equal(alone.values, together[i].values) {
			t.Errorf("%.40q: the vector depends on its batch", row.Text)
		}
	}
	t.Logf("lowest cosine of %d: %f", len(rows), lowest)
}

func BenchmarkOpen(b *testing.B) {
	dir, cache := realModel(b), b.TempDir()
	_, _ = OpenLocal(dir, cache)
	for b.Loop() {
		if _, err := OpenLocal(dir, cache); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkQuery(b *testing.B) {
	model := open(b, realModel(b))
	for b.Loop() {
		embed(b, model, "how do we install dependencies")
	}
}

func BenchmarkPassages(b *testing.B) {
	model := open(b, realModel(b))
	text := strings.Repeat("Rotate the signing key before each release. ", 5)
	for b.Loop() {
		embed(b, model, slices.Repeat([]string{text}, 16)...)
	}
	b.ReportMetric(float64(b.N*16*len(model.tokenize(text)))/b.Elapsed().Seconds(), "tokens/s")
}

func open(t testing.TB, dir string) *Local {
	t.Helper()
	model, err := OpenLocal(dir, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func embed(t testing.TB, embedder Embedder, texts ...string) []Vector {
	t.Helper()
	vectors, err := embedder.Embed(t.Context(), texts)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func vector(t testing.TB, values ...float32) Vector {
	t.Helper()
	v, err := NewVector(values)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
