package search

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var notes = []string{
	0:  "Call getUserByID, never the raw query.",
	1:  "The configuration lives in app.toml and is reloaded on SIGHUP.",
	2:  "修复用户身份验证",
	3:  "数据库的迁移脚本放在 db/ 目录",
	4:  "Run the unit tests before each release.",
	5:  "Release notes list every unit that the tests cover.",
	6:  "Never push with --force; chain with && or use a->b in C++.",
	7:  "The café keeps max_retry_count at ３.",
	8:  "デプロイは金曜日に行わない",
	9:  "배포는 금요일에 하지 않는다",
	10: "身份证和用户名不同",
	11: "We host on GitHub.",
	12: "發票號碼按年度編排",
}

func TestFind(t *testing.T) {
	ix := indexOf(t, bodies(notes...))
	for query, want := range map[string][]int{
		"user": {0}, "getUserByID": {0}, "getuserbyid": {0}, "get_user": {0}, "UserBy": {0},
		"retry": {7}, "max_retry_count": {7}, "maxRetry": {7}, "github": {11}, "hub": {11},
		"cafe 3": {7}, "CAFÉ": {7}, "c++": {6}, "--force": {6}, "->": {6}, "app.toml": {1},
		// Every prefix on the way to a word, in any letter case.
		"q": {0}, "con": {1}, "configura": {1}, "CONFIGURATI": {1}, "config reload": {1},
		"reloading": {1}, "releases": {4, 5}, "tested": {4, 5},
		// One letter wrong, missing, extra or swapped.
		"sighop": {1}, "confguration": {1}, "querry": {0}, "relaese": {4, 5}, "confgurtion": nil, "rux ": nil,
		"unit tests": {4, 5}, "unit sighup": nil, "what is the configuration": {1}, "never": {0, 6},
		`"unit tests"`: {4}, `“unit tests”`: {4}, `"unit te`: {4}, `"tests unit"`: nil, `"unit test"`: nil,
		`"app toml"`: {1}, "release -notes": {4}, "release -note": {4}, `release -"unit tests"`: {5},
		"release -": {4, 5}, "release -not": {4, 5}, "用户身份": {2, 10}, `"用户身份"`: {2}, "验证": {2}, "库": {3}, "数据库迁移": {3},
		`"数据库迁移"`: nil, "数据仓库": nil, "用户 -验证": {10}, "用户 -用户身份": {10}, "db目录": {3}, "デプロイ": {8}, "金": {8},
		"배포": {9}, "금": {9},
		// Simplified and Traditional find each other.
		"发票号码": {12}, `"按年度编排"`: {12}, "驗證": {2}, `"數據庫的遷移"`: {3}, "年度 -发票": nil,
	} {
		if got := slices.Sorted(slices.Values(best(find(t, ix, query).Scores))); !slices.Equal(got, want) {
			t.Errorf("%s found %v, want %v", query, got, want)
		}
	}
}

func TestCloserMatchesComeFirst(t *testing.T) {
	for query, documents := range map[string][]Document{
		"用户身份":        bodies(notes[2], notes[10]),
		"port":        bodies("the port is closed", "the portal is closed"),
		"getUserByID": bodies("see getUserByID in the long list of calls", "get user by id"),
		"cache":       {{Heading: "cache", Body: "other words"}, {Heading: "other", Body: "cache words"}},
		"lint":        bodies("lint first", "lint "+strings.Repeat("word ", 50)),
	} {
		scores := find(t, indexOf(t, documents), query).Scores
		if !(scores[0] > scores[1] && scores[1] > 0 && scores[0] <= 1) {
			t.Errorf("%s scored %v", query, scores)
		}
	}
}

func TestAKoreanWordFindsItsNoun(t *testing.T) {
	ix := indexOf(t, bodies("서버 주소는 하나다", "서버에서 로그를 본다", "API 키 발급", "회의 기록", "회사 규칙", "결과 보고"))
	for query, want := range map[string][]int{
		"서버에서": {1, 0}, "서버에서는 주소를": {0}, "로그가": {1}, "API를": {2}, "키를": {2}, "결과는": {5},
		"회의": {3}, "회의에서": {3}, `"서버에서"`: {1}, "서버 -서버에서": {0}, "배포에서": nil,
	} {
		if got := best(find(t, ix, query).Scores); !slices.Equal(got, want) {
			t.Errorf("%s found %v, want %v", query, got, want)
		}
	}
}

func TestAChineseWordIsFoundAcrossALineEnd(t *testing.T) {
	ix := indexOf(t, bodies("先通知运\n维同事", "- 先通知运\r\n  维同事", "按时装运\n\n维修另算", "- 装运\n- 维修"))
	if got := best(find(t, ix, "运维").Scores); !slices.Equal(slices.Sorted(slices.Values(got)), []int{0, 1}) {
		t.Errorf("found %v", got)
	}
}

func TestAQuestionFindsWhatATaskFinds(t *testing.T) {
	texts := append(slices.Clone(notes), "How we should write up a failed release: blame nobody.")
	ix := indexOf(t, bodies(texts...))
	for _, question := range []string{
		"数据库迁移的脚本应该放在哪里", "用户验证怎么修", "驗證失敗？", "帮我把迁移脚本挪走", "배포는 언제 하나요",
		"how should we release", "What's reloading toml files", "push forcibly allowed?",
		"move the configuration elsewhere",
	} {
		got, want := best(find(t, ix, question).Scores), best(rank(t, ix, question))
		if want == nil || !slices.Equal(got, want) {
			t.Errorf("%s found %v, and as a task %v", question, got, want)
		}
	}
	for query, want := range map[string][]int{
		"how to release -notes -failed": {4}, `when are "unit tests" skipped`: {4},
		"release whereClause": nil, "release where.go": nil, "the release notes": {5}, "迁移 金曜日": nil,
	} {
		if got := slices.Sorted(slices.Values(best(find(t, ix, query).Scores))); !slices.Equal(got, want) {
			t.Errorf("%s found %v, want %v", query, got, want)
		}
	}
	q := Parse("how do I skip the unit tests before a release", nil)
	q.MinScore = rank(t, ix, q.Words())[5]
	matches, err := ix.Find(t.Context(), q, Complete)
	if got := best(matches.Scores); err != nil || !slices.Equal(got, []int{4, 5}) {
		t.Errorf("above a least score: %v, %v", got, err)
	}
	if got := marked(notes[3], find(t, ix, "migrations 放哪").Highlight(notes[3])); !strings.Contains(got, "[迁移]") {
		t.Errorf("marked %s", got)
	}
}

func TestAWordThatExistsIsNotATypo(t *testing.T) {
	if got := best(find(t, indexOf(t, bodies("mock the clock", "lock the door")), "mock").Scores); !slices.Equal(got,
		[]int{0}) {
		t.Errorf("found %v", got)
	}
}

func TestPhrasesAndExclusionsBarButMissingWordsDoNot(t *testing.T) {
	ix := indexOf(t, bodies("red fox runs", "red fox sleeps", "fox red runs, tired fox, red foxes", "red fox"))
	if got := find(t, ix, `"red fox" runs -sleeps`).Barred; !slices.Equal(got, []bool{false, true, true, false}) {
		t.Errorf("barred %v", got)
	}
}

func TestParse(t *testing.T) {
	q := Parse(`Kind:fact -tag:old project:"my app" https://x.dev 标签 tag：中文 -skip "two words" kind:`,
		[]string{"kind", "tag", "project"})
	want := []Filter{
		{"kind", "fact", false}, {"tag", "old", true}, {"project", "my app", false}, {"tag", "中文", false},
		{"kind", "", false},
	}
	if !reflect.DeepEqual(q.Filters, want) || q.Words() != "https://x.dev 标签 two words" {
		t.Errorf("filters %v, words %q", q.Filters, q.Words())
	}
}

func marked(text string, marks []Range) string {
	for _, mark := range slices.Backward(marks) {
		text = text[:mark.Start] + "[" + text[mark.Start:mark.End] + "]" + text[mark.End:]
	}
	return text
}

func TestSnippets(t *testing.T) {
	long := "Cache is mentioned early. " + strings.Repeat("Filler goes here.\n",
		20) + "Clear the cache before a deploy. " + strings.Repeat("More. ", 20)
	damaged := strings.Repeat("Filler. ", 9) + "A stray \ufffd byte. " + strings.Repeat("More. ", 9)
	texts := append(slices.Clone(notes), long, damaged, strings.Repeat("很长的句子。", 9))
	ix := indexOf(t, bodies(texts...))
	for _, c := range []struct {
		query    string
		document int
		want     string
	}{
		{"user", 0, "Call get[User]ByID, never the raw query."},
		{"the querry", 0, "Call getUserByID, never the raw [query]."},
		{"用户身份", 2, "修复[用户身份]验证"},
		{"号码", 12, "發票[號碼]按年度編排"},
		{"testing -notes", 4, "Run the unit [tests] before each release."},
		{"cache deploy", 13, "…the [cache] before a [deploy]. More. More.…"},
		{"", 13, "Cache is mentioned early. Filler goes h…"},
		{"stray", 14, "…A [stray] \ufffd byte. More. More. More. More…"},
		{"", 15, strings.Repeat("很长的句子。", 6) + "很长的…"},
	} {
		snippet := find(t, ix, c.query).Snippet(texts[c.document], 40)
		if got := marked(snippet.Text, snippet.Marks); got != c.want {
			t.Errorf("%s: got %q, want %q", c.query, got, c.want)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{
		"", `-"`, `kind:"a b" -x "y`, "a_b__C9 用户ｶﾞ\xff", "--- :: c# é́", "“”：", "ⅷ ㍿ ﷺ", "8 May 2023 5月8日",
	} {
		f.Add(seed, "Some text, 用户 and a_b. "+seed)
	}
	ix := indexOf(f, bodies(notes...))
	f.Fuzz(func(t *testing.T, query, text string) {
		matches, err := ix.Find(t.Context(), Parse(query, []string{"kind"}), Complete)
		if err != nil {
			t.Fatal(err)
		}
		for _, score := range slices.Concat(matches.Scores, rank(t, ix, query)) {
			if !(score >= 0 && score <= 1) {
				t.Fatalf("score %v", score)
			}
		}
		snippet, end := matches.Snippet(text, 20), 0
		for _, mark := range snippet.Marks {
			if mark.Start < end || mark.End <= mark.Start || mark.End > len(snippet.Text) {
				t.Fatalf("marks %v in %q", snippet.Marks, snippet.Text)
			}
			end = mark.End
		}
		if utf8.RuneCountInString(snippet.Text) > 20 {
			t.Fatalf("snippet %q is too long", snippet.Text)
		}
		newBatch([]uint64{1}, bodies(text)) // must not panic
	})
}
