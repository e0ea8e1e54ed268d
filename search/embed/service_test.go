package embed

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// serviceAt serves /v1/embeddings with answer, and returns a client that was given path.
func serviceAt(t *testing.T, path string, answer func(texts []string) (status int, body string)) *Service {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/embeddings", func(out http.ResponseWriter, in *http.Request) {
		var question struct{ Input []string }
		if err := json.NewDecoder(in.Body).Decode(&question); err != nil {
			t.Error(err)
		}
		status, body := answer(question.Input)
		out.WriteHeader(status)
		fmt.Fprint(out, body)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	service, err := NewService(server.URL+path, "small", "k3y")
	if err != nil {
		t.Fatal(err)
	}
	return service
}

// inOrder gives rows with no index. The text "7" gets the vector (127, 7).
func inOrder(texts []string) (int, string) {
	var rows []string
	for _, text := range texts {
		n, _ := strconv.Atoi(text)
		rows = append(rows, fmt.Sprintf(`{"embedding":[127,%d]}`, n))
	}
	return http.StatusOK, `{"data":[` + strings.Join(rows, ",") + `]}`
}

func embedNumbers(t *testing.T, service *Service, count int) {
	t.Helper()
	var texts []string
	for n := range count {
		texts = append(texts, strconv.Itoa(n))
	}
	vectors, err := service.Embed(t.Context(), texts)
	if err != nil || len(vectors) != count {
		t.Fatalf("%d vectors for %d texts: %v", len(vectors), count, err)
	}
	for n, vector := range vectors {
		if int(vector.values[1]) != n {
			t.Errorf("text %d got the vector of %d", n, vector.values[1])
		}
	}
}

func TestEveryFormOfTheAddressWorks(t *testing.T) {
	for _, path := range []string{"", "/v1", "/v1/embeddings/", "/api/embed"} {
		embedNumbers(t, serviceAt(t, path, inOrder), 3)
	}
}

func TestAnIndexOutweighsTheOrder(t *testing.T) {
	embedNumbers(t, serviceAt(t, "", func([]string) (int, string) {
		return http.StatusOK, `{"data":[{"index":1,"embedding":[127,1]},{"index":0,"embedding":[127,0]}]}`
	}), 2)
}

func TestARefusedBatchIsHalvedAndTheSizeKept(t *testing.T) {
	for _, status := range []int{400, 413, 422} {
		var sizes []int
		service := serviceAt(t, "", func(texts []string) (int, string) {
			sizes = append(sizes, len(texts))
			if len(texts) > 10 {
				return status, "too many"
			}
			return inOrder(texts)
		})
		embedNumbers(t, service, 33)
		embedNumbers(t, service, 12)
		if want := []int{32, 16, 8, 8, 8, 8, 1, 8, 4}; !slices.Equal(sizes, want) {
			t.Errorf("after %d it sent %v, want %v", status, sizes, want)
		}
	}
}

func TestALongTextIsCutBetweenCharacters(t *testing.T) {
	var sent string
	service := serviceAt(t, "", func(texts []string) (int, string) {
		sent = texts[0]
		return inOrder(texts)
	})
	_, err := service.Embed(t.Context(), []string{"a" + strings.Repeat("长", 5000)})
	if err != nil || sent != "a"+strings.Repeat("长", 199) {
		t.Errorf("sent %d bytes: %v", len(sent), err)
	}
}

func TestAFailureSaysWhy(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{400, `{"error":{"message":"no such model"}}`, "no such model"},
		{404, `{"error":"pull it first"}`, "pull it first"},
		{401, `{"message":"k3y is wrong"}`, `"… is wrong"`},
		{200, `{"embedding":[]}`, "ends in /v1"},
		{200, `{"data":[{"embedding":[1]}]}`, "1 vectors for 2 texts"},
		{200, `{"data":[{"index":1,"embedding":[1]},{"embedding":[1]}]}`, "misnumbered"},
	} {
		service := serviceAt(t, "", func([]string) (int, string) { return c.status, c.body })
		_, err := service.Embed(t.Context(), []string{"a", "b"})
		if err == nil || !strings.Contains(err.Error(), c.want) || service.batch.Load() != serviceBatch {
			t.Errorf("%s: %v, with batches of %d", c.body, err, service.batch.Load())
		}
	}
}
