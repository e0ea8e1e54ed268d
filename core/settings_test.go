package core

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"memtend/core/edit"
	"memtend/core/memory"
)

func TestAllProjectsEachKeepTheirOwnStoreAndService(t *testing.T) {
	var sent strings.Builder
	service := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		var asked struct{ Input []string }
		_ = json.NewDecoder(request.Body).Decode(&asked)
		var rows []string
		for i, text := range asked.Input {
			sent.WriteString(text)
			rows = append(rows, fmt.Sprintf(`{"index":%d,"embedding":[1,2]}`, i))
		}
		fmt.Fprintf(out, `{"data":[%s]}`, strings.Join(rows, ","))
	}))
	defer service.Close()
	w := newWorld(t)
	clinic := w.other("clinic")
	w.settings(fmt.Sprintf("embed_url = %q\n[projects.clinic]\nembed_url = ''\nmemory_dir = '~/clinic'\n", service.URL))
	w.record(edit.NewEntry{Text: "Prices are whole cents."})
	clinic.record(edit.NewEntry{Text: "The ward has a night rota."})

	all := w.everywhere()
	w.contains(strings.Join(all.search("night"), ""), "night rota")
	w.contains(sent.String(), "whole cents", "!rota")
	export, _, err := all.load().Exchange.Export()
	w.ok(err)
	w.contains(export, "whole cents", "night rota")
	all.archive("night rota")
	equal(w, clinic.entry("night rota").Status, memory.Archived)
}
