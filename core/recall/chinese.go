package recall

import (
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"memtend/assets"
	"memtend/search/words"
)

// stateWords are the screen's Chinese for the values of is:.
var stateWords = map[string]string{
	"置顶": "sticky", "全局": "global", "有效": "active", "提议": "proposed", "待确认": "proposed",
	"过期": "expired", "已过期": "expired", "归档": "archived", "已归档": "archived", "已取代": "superseded", "已被取代": "superseded",
}

// screenWords maps the screen's Chinese back to the English that it stands for.
var screenWords = sync.OnceValue(func() map[string][]string {
	var chinese map[string]string
	data, err := assets.FS.ReadFile("lang/zh.toml")
	if err == nil {
		err = toml.Unmarshal(data, &chinese)
	}
	if err != nil {
		panic(err) // embedded at build time
	}
	english := map[string][]string{}
	for key, word := range chinese {
		english[word] = append(english[word], key)
	}
	return english
})

// inEnglish returns what the screen may mean by a Chinese word, such as an entry's kind.
func inEnglish(word string) []string {
	if !strings.ContainsFunc(word, words.IsHan) {
		return nil
	}
	return screenWords()[words.Simplify(word)]
}
