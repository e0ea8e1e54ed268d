package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"memtend/config"
	"memtend/core/memory"
)

// sentences collects every literal that the screen translates: those given to
// T, Count, bind and memory.Say, and the titles of the groups of keys.
func sentences(t *testing.T) map[string]bool {
	found := map[string]bool{}
	add := func(args ...ast.Expr) {
		for _, arg := range args {
			if literal, ok := arg.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				found[text] = true
			}
		}
	}
	visit := func(node ast.Node) bool {
		if pair, ok := node.(*ast.KeyValueExpr); ok && types.ExprString(pair.Key) == "Title" {
			add(pair.Value)
		}
		if call, ok := node.(*ast.CallExpr); ok {
			switch types.ExprString(call.Fun) {
			case "s.T", "l.T", "memory.Say":
				add(call.Args[0])
			case "s.Count", "l.Count":
				add(call.Args[1:]...)
			case "bind":
				add(call.Args[1])
			}
		}
		return true
	}
	for _, root := range []string{"..", "../../core"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err == nil {
				ast.Inspect(file, visit)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func TestEverySentenceHasItsChinese(t *testing.T) {
	chinese, err := Load(config.Environment{Vars: []string{"LANG=zh_CN.UTF-8"}}, "auto")
	if err != nil {
		t.Fatal(err)
	}
	for _, english := range slices.Sorted(maps.Keys(sentences(t))) {
		values := []string{"<1>", "<2>", "<3>", "<4>", "<5>"}[:strings.Count(english, "%s")]
		said := chinese.Say(memory.Message{Format: english, Args: values})
		if chinese.sentences[english] == "" || strings.Contains(said, "%!") ||
			slices.ContainsFunc(values, func(value string) bool { return !strings.Contains(said, value) }) {
			t.Errorf("%q = %q", english, chinese.sentences[english])
		}
	}
}

func TestTheSystemsLanguageCountsWhereNothingElseNamesOne(t *testing.T) {
	system := config.Environment{SystemLanguage: "zh-CN"}
	alone, _ := Load(system, "auto")
	underLocale, _ := Load(system.With("LANG", "en_US.UTF-8"), "auto")
	underSetting, _ := Load(system, "en")
	if alone.IsEnglish() || !underLocale.IsEnglish() || !underSetting.IsEnglish() {
		t.Errorf("English: %t, %t and %t", alone.IsEnglish(), underLocale.IsEnglish(), underSetting.IsEnglish())
	}
}
