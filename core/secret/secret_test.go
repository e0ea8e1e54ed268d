package secret

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"memtend/core/memory"
)

func whole(sample string) string { return strings.ReplaceAll(sample, "…", "") }

func TestEachRuleMatchesItsSamples(t *testing.T) {
	set := rules()
	for _, r := range set.Rules {
		if len(r.Samples) == 0 {
			t.Errorf("%s has no sample", r.Name)
		}
		for _, sample := range r.Samples {
			text, matched := whole(sample), false
			for at := range text {
				if slices.ContainsFunc(r.Keywords, func(k string) bool { return hasPrefixFold(text[at:], k) }) {
					_, ok := set.match(r, text, at)
					matched = matched || ok
				}
			}
			if !matched || !strings.Contains(Redact(text), Mask) {
				t.Errorf("%s misses %q", r.Name, text)
			}
		}
	}
}

func TestRedactMasksOnlyTheValue(t *testing.T) {
	for text, want := range map[string]string{
		"The password is hunter2. Ask first.":          "The password is [redacted]. Ask first.",
		"数据库密码是Tr0ub4dor，不要外传":                         "数据库密码是[redacted]，不要外传",
		"export API_TOKEN=4f9Qz7Lm2Xv8 && make":        "export API_TOKEN=[redacted] && make",
		"postgres://app:s3cr@t9@db/shop":               "postgres://app:[redacted]@db/shop",
		`{"password": "open sesame"}`:                  `{"password": "[redacted]"}`,
		"a <private>b</private> c":                     "a [private] c",
		"a <PRIVATE why=\"x\">b</Private > c":          "a [private] c",
		"a <private>b<private>c</private>d</private>e": "a [private]e",
		"a <private>never closed\nb":                   "a [private]",
		"a <private hidden>b</private> c":              "a [private] c",
	} {
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLookAlikesStay(t *testing.T) {
	for _, text := range []string{
		"the fixed-password `test2-*` users",
		"Password: 20-character, from the vault",
		`grep "^DB_PASSWORD=" /run/app.env | cut -c 13-; psql "host=db1"`,
		"see risk-tracks-the-size-of-each-change-2026 and ask-every-time-before-a-release",
		"password: <YourPassword>", "PASSWORD=$DB_PASSWORD", "token=${GITHUB_TOKEN}",
		"postgres://user:pass@localhost/db", "commit 3f786850e387550fdab836ed7e6dc881de23001b",
		"session 7c9e6679-7425-40de-944b-e07fc1f90ae7", "version 0.9.3.0, 2.10.1.4.2 and 10.0.19041.1",
		"the range 10.0.0.0/8", "The password is stored in the vault.", "A password is required.",
		"The password is `DB_PASSWORD` in .env", "密码是必填项", "密码用 bcrypt 加密", "max_tokens: 128000",
		"Authorization: Bearer <token>", "Authorization: Bearer YOUR_TOKEN", "token = lexer.nextToken()",
		"password: string", "api_key=sk-xxxxxxxxxxxxxxxxxxxxxxxx", "mysql -u shop -p orders",
		"docker run mysql -p3306:3306", "ssh -p 2222 box", "mysql -p$DB_PASS", "pass=12 fail=0",
		"curl -u $USER:$TOKEN host", "curl -u user:password host", "docker login --password-stdin",
		"the --password flag is gone", "git push -u origin a:b", "sshpass -p \"$PASS\" ssh box",
		"use --token to sign in", "mkdir -p build/2026", "the first-pass traps.",
		"its cache-key 3f786850e387550fdab836ed", "Text in `<private>` tags is dropped.", "ssh -i <private key> host",
		"<private-key>", "a </private> b",
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestConfidenceAndName(t *testing.T) {
	for text, want := range map[string]Span{
		"at 10.4.0.17":                           {3, 12, "private address", memory.Possible},
		"the password is swordfish":              {16, 25, "password", memory.Possible},
		whole("TOKEN=gh…p_4f9Qz7Lm2Xv8Rb3Tn6Kp"): {6, 30, "GitHub token", memory.Likely},
	} {
		if got := Find(text); !slices.Equal(got, []Span{want}) {
			t.Errorf("Find(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestDockersOwnNetworkIsNoSecret(t *testing.T) {
	if got := Find("The host is 172.17.0.1 in a container."); len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestStripPrivateKeepsSecrets(t *testing.T) {
	if got := StripPrivate("pwd=hunter2 <private>salary</private>!"); got != "pwd=hunter2 !" {
		t.Errorf("got %q", got)
	}
}

func FuzzRedact(f *testing.F) {
	for _, r := range rules().Rules {
		f.Add(whole(r.Samples[0]))
	}
	f.Add("<private a=1><private></private")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, span := range Find(text) {
			if span.Start < end || span.End <= span.Start {
				t.Fatalf("span %v is empty or overlaps", span)
			}
			end = span.End
		}
		if utf8.ValidString(text) && !utf8.ValidString(Redact(text)) {
			t.Fatal("a character was cut")
		}
	})
}

func BenchmarkRedactCleanText(b *testing.B) {
	text := strings.Repeat("Run the tests before each commit, and keep the token budget small. 提交前先跑测试。\n", 120)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Redact(text)
	}
}
