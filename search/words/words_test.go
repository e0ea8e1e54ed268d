package words

import "testing"

func TestScripts(t *testing.T) {
	type classes struct{ han, kana, hiragana, hangul bool }
	for text, want := range map[string]classes{
		"库庫々㐀𠮷":     {han: true},
		"のん":        {kana: true, hiragana: true},
		"デーｶ":       {kana: true},
		"배ㅋᄀ":       {hangul: true},
		"aé9я。，Ａ 😀": {},
	} {
		for _, r := range text {
			got := classes{IsHan(r), IsKana(r), IsHiragana(r), IsHangul(r)}
			if got != want || IsCJK(r) != (want != classes{}) {
				t.Errorf("%c is %+v, CJK %v; want %+v", r, got, IsCJK(r), want)
			}
		}
	}
}

func TestFold(t *testing.T) {
	for word, want := range map[string]string{
		"Redis": "redis", "CAFÉ": "cafe", "cafe\u0301": "cafe", "ＡＰＩ２": "api2", "ｶﾞ": "ガ", "배포": "배포", "": "",
		"資料庫": "资料库", "裡面": "里面", "裏面": "里面", "接著": "接着", "什麼": "什么", "Ａ類": "a类",
	} {
		if got := Fold(word); got != want {
			t.Errorf("%q folds to %q, want %q", word, got, want)
		}
	}
}

func TestSimplifyChangesOnlyTraditionalCharacters(t *testing.T) {
	if got := Simplify("以後都用 PNPM，别用 Café。"); got != "以后都用 PNPM，别用 Café。" {
		t.Errorf("got %q", got)
	}
}

// Were a Simplified form changed again, a text would not find its own translation.
func TestSimplifiedFormsAreFinal(t *testing.T) {
	if len(simplifiedForms()) < 4000 {
		t.Fatalf("the table has %d characters", len(simplifiedForms()))
	}
	for traditional, simplified := range simplifiedForms() {
		if !IsHan(traditional) || !IsHan(simplified) || simplify(simplified) != simplified {
			t.Errorf("%c gives %c, which gives %c", traditional, simplified, simplify(simplified))
		}
	}
}

func BenchmarkReadingTheSimplifiedForms(b *testing.B) {
	for b.Loop() {
		readSimplifiedForms()
	}
}

func TestNoun(t *testing.T) {
	for word, want := range map[string]string{
		"결제에서": "결제", "파일으로부터": "파일", "사용자들에게도": "사용자", "경로는": "경로", "값을": "값", "배포": "배포", "는": "는", "数据": "数据",
	} {
		if got := Noun(word); got != want {
			t.Errorf("%s gives %s, want %s", word, got, want)
		}
	}
	if !IsParticle("에서는") || IsParticle("서버는") || IsParticle("") {
		t.Error("particles and words are confused")
	}
}

func TestStem(t *testing.T) {
	for word, want := range map[string]string{"deploying": "deploy", "caches": "cach", "部署s": "部署s", "": ""} {
		if got := Stem(word); got != want {
			t.Errorf("%q stems to %q, want %q", word, got, want)
		}
	}
}
