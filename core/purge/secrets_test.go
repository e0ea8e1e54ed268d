package purge

import "testing"

func TestSecretsAreClearedOnlyWhereTheyAreSecrets(t *testing.T) {
	secrets := Secrets{"Zq7madeUp91xKv", `Wd51"Rtb\9x`, "postgres"}
	for _, c := range []struct{ path, text, want string }{
		{"a.md", "Use postgres.\nPOSTGRES_PASSWORD=postgres", "Use postgres.\nPOSTGRES_PASSWORD=[purged]"},
		{"a.md", "Log in with Zq7madeUp91xKv.", "Log in with [purged]."},
		{"a.md", "OTHER_PASSWORD=Hn27qLpz44", "OTHER_PASSWORD=Hn27qLpz44"},
		{"a.md", "- [Log in with Zq7made…](a.md) — or Zq…", "- [Log in with [purged]…](a.md) — or Zq…"},
		{"a.json", `{ "a": ["x Wd51\"Rtb\\9x"], "b": "\u0041" }`, `{ "a": ["x [purged]"], "b": "\u0041" }`},
		{"a.jsonl", `{"a":"x\nDB_PASSWORD=postgres\ny"}` + "\n" + `{"torn Zq7madeUp91xKv`,
			`{"a":"x\nDB_PASSWORD=[purged]\ny"}` + "\n" + `{"torn [purged]`},
	} {
		if got := secrets.clearFile(c.path, c.text); got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
	}
}

func TestAPassageGoesOnlyWhereItStandsWhole(t *testing.T) {
	taken := passage{text: "2. Sign it,\n   then push."}
	for text, want := range map[string]string{
		"1. Sign it,\n   then push.\n2. Wait.\n": "2. Wait.\n",
		"- Sign it,\n  then push.":               "",
		"- Sign it,\n  then push. Or wait.\n":    "- Sign it,\n  then push. Or wait.\n",
		"- Sign it,\n":                           "- Sign it,\n",
	} {
		if got := taken.outOf("CLAUDE.md", text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
