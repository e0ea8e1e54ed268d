package secret

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"memtend/assets"
)

// rule is one entry of assets/secrets/rules.toml, which explains the fields.
type rule struct {
	Name     string
	Keywords []string
	Pattern  string
	Long     bool
	Inside   bool
	Value    valueShape
	Possible bool
	Samples  []string

	compiled func() *regexp.Regexp
}

type trigger struct {
	keyword string
	rule    *rule
}

type ruleSet struct {
	Placeholders []string
	Plain        string
	Rules        []*rule `toml:"rule"`
	Columns      []*rule `toml:"column"`

	// Most bytes start no keyword. These let one pass over the text skip them,
	// and no pattern is compiled until its keyword turns up.
	starts   [1 << 16]bool
	triggers [1 << 8][]trigger
}

var rules = sync.OnceValue(func() *ruleSet {
	set := new(ruleSet)
	data, err := assets.FS.ReadFile("secrets/rules.toml")
	if err == nil {
		err = toml.Unmarshal(data, set)
	}
	if err != nil {
		panic(err) // embedded, so a fault of the build
	}
	set.Plain = " " + strings.ReplaceAll(set.Plain, "\n", " ")
	for _, r := range set.Rules {
		r.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + r.Pattern + `)`) })
		for _, keyword := range r.Keywords {
			set.starts[pairAt(keyword, 0)] = true
			set.triggers[keyword[0]] = append(set.triggers[keyword[0]], trigger{keyword, r})
		}
	}
	return set
})

// pairAt is the two bytes at i, with the bit that tells ASCII case apart set.
func pairAt(text string, i int) uint16 { return uint16(text[i])<<8 | uint16(text[i+1]) | 0x2020 }

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
