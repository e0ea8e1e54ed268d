package gitfacts

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestPaths(t *testing.T) {
	c := newCheckout(t)
	c.commit("Start", map[string]string{
		"src/auth/jwt.ts": "jwt\n",
		"src/first.ts":    "first\n",
		"jobs/a.go":       "a\n",
		"jobs/b.go":       "b\n",
		"old/x.go":        "x\n",
		"a/twin.go":       "1\n",
		"b/twin.go":       "2\n",
		"conf/local.json": "{}\n",
		"docs/setup.md":   "setup\n",
		"back.go":         "back\n",
		"文档/说明 一.txt":     "说明\n",
		"fleeting.go":     "fleeting\n",
	})
	tidy := c.commit("Tidy", map[string]string{
		"src/auth/jwt.ts": "", "src/first.ts": "", "src/second.ts": "first\n", "jobs": "", "work/a.go": "a\n",
		"work/b.go": "b\n", "old": "", "a": "", "b": "", "conf/local.json": "", "back.go": "", "文档": "",
		".gitignore": "local.json\ndocs/out.md\n", "fleeting.go": "", "renamed.go": "fleeting\n",
	})
	c.commit("Again", map[string]string{"src/second.ts": "", "src/third.ts": "first\n", "renamed.go": ""})
	c.File("back.go", "not committed\n")
	c.expect(map[Question]string{
		aboutPath("src/auth/jwt.ts"): "gone " + tidy,
		aboutPath("auth/jwt.ts"):     "gone " + tidy,
		aboutPath("old"):             "gone " + tidy,
		aboutPath("文档/说明 一.txt"):     "gone " + tidy,
		aboutPath("src/first.ts"):    "gone " + tidy + " src/third.ts",
		aboutPath("first.ts"):        "gone " + tidy + " third.ts",
		aboutPath("jobs"):            "gone " + tidy + " work",
		aboutPath("fleeting.go"):     "gone " + tidy,
		aboutPath("twin.go"):         "unknown",
		aboutPath("auth"):            "unknown",
		aboutPath("conf/local.json"): "unknown",
		aboutPath("back.go"):         "present",
		aboutPath("third.ts"):        "present",
		aboutPath("docs/billing.md"): "missing",
		aboutPath("docs/out.md"):     "unknown",
		aboutPath("docs/run.sh"):     "unknown",
		aboutPath("other/repo.md"):   "unknown",
		aboutPath("../outside.md"):   "unknown",
	})
}

func TestAFileThatTheCodeStillNamesIsNotGone(t *testing.T) {
	c := newCheckout(t)
	c.commit("Start", map[string]string{
		"var/sales.log": "1\n", "var/refunds.log": "2\n", "old/menu.json": "3\n", "new/menu.json": "4\n",
		"var/sum.sh": "5\n",
		"till.sh":    "# once wrote var/refunds.log\nvar/sum.sh\ncat new/menu.json >> \"$VAR/sales.log\"\n",
	})
	tidy := c.commit("Tidy", map[string]string{"var": "", "old": ""})
	c.expect(map[Question]string{
		aboutPath("var/sales.log"):   "unknown",
		aboutPath("var/refunds.log"): "gone " + tidy,
		aboutPath("var/sum.sh"):      "gone " + tidy,
		aboutPath("old/menu.json"):   "gone " + tidy,
	})
}

func TestAnIgnoredPathIsNotGoneWithItsCopy(t *testing.T) {
	c := newCheckout(t)
	c.commit("Start", map[string]string{"sample/conf/local.py": "1\n", ".gitignore": "/conf/local.py\n"})
	tidy := c.commit("Tidy", map[string]string{"sample": ""})
	c.expect(map[Question]string{
		aboutPath("conf/local.py"): "unknown", aboutPath("sample/conf/local.py"): "gone " + tidy,
	})
}

func TestALooseLikenessIsNoRename(t *testing.T) {
	text := func(common, own string) string { return strings.Repeat(common+"\n", 13) + strings.Repeat(own+"\n", 7) }
	c := newCheckout(t)
	c.commit("Start",
		map[string]string{"oven.py": text("import a", "oven = 1"), "a/van.py": text("import b", "vans = 1")})
	tidy := c.commit("Tidy", map[string]string{
		"oven.py": "", "till.py": text("import a", "till = 2"), "a": "", "b/van.py": text("import b", "vans = 2"),
	})
	c.expect(map[Question]string{
		aboutPath("oven.py"):  "gone " + tidy,
		aboutPath("a/van.py"): "gone " + tidy,
	})
}

func TestANameThatLostOrGainedItsUnderscoreIsRenamed(t *testing.T) {
	c := newCheckout(t)
	c.commit("Start", map[string]string{
		"till.py": "def _count_coins():\ndef open_drawer():\ndef _print_slip():\n", "slips.py": "def print_slip():\n",
	})
	tidy := c.commit("Tidy", map[string]string{
		"till.py": "def _open_drawer(key):\n", "coins.py": "def count_coins(tray):\n",
	})
	c.expect(map[Question]string{
		aboutName("_count_coins"): "gone " + tidy + " count_coins",
		aboutName("open_drawer"):  "gone " + tidy + " _open_drawer",
		aboutName("_print_slip"):  "gone " + tidy,
	})
}

func TestNamesAndValues(t *testing.T) {
	c := newCheckout(t)
	c.commit("Start", map[string]string{
		"user.js": "function loadUserRecord(id) {}\nfunction dropUserRecord() { x }\n" +
			"function stillInUse() {}\nlet authSlice\n",
		"server.js": "function registerRoutes() {}\nfunction stillImported() {}\n",
		"conf.py":   "MAX_UPLOAD_MB = 5\nRETRY_LIMIT = 3\n",
		"Makefile":  "build:\n\techo\nlabels: build\n\techo\n",
		"package.json": `{"scripts": {` + "\n" + `"test:e2e": "run"` + "\n" +
			`}, "dependencies": {"react": "^18.2.0", "zod": "4.1.0"}}`,
		"go.mod":  "module shop\n\ngo 1.22\n\nrequire example.com/pgx/v5 v5.4.1\n",
		"VERSION": "2.1.0\n",
		"schema":  "class OvenTimer {\n}\n",
	})
	tidy := c.commit("Tidy", map[string]string{
		"user.js":      "function fetchUserRecord(id) {}\n",
		"other.js":     "stillInUse()\n",
		"authSlice.js": "export default 1\n",
		"NEWS.md":      "dropUserRecord is no more.\n",
		"server.js":    "import { stillImported } from './routes.js'\n",
		"routes.js":    "// Routes.\nexport function registerRoutes() {}\nexport function stillImported() {}\n",
		"conf.py":      "# MAX_UPLOAD_MB = 5\nMAX_UPLOAD_MB = 20  # videos\nRETRY_LIMIT = 3\n",
		"Makefile":     "build:\n\techo labels\n",
		"package.json": `{"dependencies": {"react": "^19.1.0", "@types/react": "18.0.0", "zod": "4.2.0"}}`,
		"go.mod":       "module shop\n\ngo 1.24\n\nrequire example.com/pgx/v5 v5.5.0\n",
		"VERSION":      "2.4.0\n",
		"schema":       "class FlourBin {\n}\n",
	})
	c.commit("Later", map[string]string{"user.js": "function fetchUserRecord(id) {}\n// more\n"})
	c.expect(map[Question]string{
		aboutName("loadUserRecord"):                 "gone " + tidy + " fetchUserRecord",
		aboutName("OvenTimer"):                      "gone " + tidy,
		aboutName("dropUserRecord"):                 "gone " + tidy,
		aboutName("stillInUse"):                     "present",
		aboutName("authSlice"):                      "present",
		aboutName("neverHeardOf"):                   "unknown",
		{Script, "labels", ""}:                      "gone " + tidy,
		{Script, "test:e2e", ""}:                    "gone " + tidy,
		{Script, "build", ""}:                       "present",
		{Definition, "registerRoutes", "server.js"}: "gone " + tidy + " routes.js",
		{Definition, "stillImported", "server.js"}:  "unknown",
		{Definition, "registerRoutes", "user.js"}:   "unknown",
		{Setting, "MAX_UPLOAD_MB", "5"}:             "gone " + tidy + " 20",
		{Setting, "MAX_UPLOAD_MB", "7"}:             "unknown",
		{Setting, "RETRY_LIMIT", "3"}:               "present",
		{Setting, "React", "18"}:                    "gone " + tidy + " 19.1.0",
		{Setting, "zod", "4"}:                       "present",
		{Setting, "zod", "4.1"}:                     "gone " + tidy + " 4.2.0",
		{Setting, "Go", "1.22"}:                     "gone " + tidy + " 1.24",
		{Setting, "pgx", "5.4.1"}:                   "gone " + tidy + " 5.5.0",
		{Setting, "VERSION", "2.1.0"}:               "gone " + tidy + " 2.4.0",
	})
	limit := Question{Setting, "MAX_UPLOAD_MB", "5"}
	facts, _ := c.ask(limit)
	if want := (Line{"conf.py", 2, "MAX_UPLOAD_MB = 20  # videos"}); facts[limit].Line != want {
		t.Errorf("proof: %v, want %v", facts[limit].Line, want)
	}
}

func TestDefinitionsInSeveralLanguages(t *testing.T) {
	for line, want := range map[string]bool{
		"func (s *Shop) openTill() error {":                true,
		"    def open_till(self):":                         true,
		"    public async Task<int> OpenTill(int drawer)":  true,
		"  private static final int OPEN_TILL = 4;":        true,
		"pub const OpenTill = struct {":                    true,
		"open_till() {":                                    true,
		"OPEN_TILL: int = 4":                               true,
		"\treturn shop.openTill()":                         false,
		"    open_till=4,":                                 false,
		"// func openTill is called at dawn":               false,
		"export default connect(openTill(drawer))":         false,
		"    private Till till = new DrawerTill(options);": false,
		"OPEN_TILL == 4":                                   false,
	} {
		got := false
		for name := range namesIn([]byte(line)) {
			got = got || name.defined
		}
		if got != want {
			t.Errorf("%q defines a name: %v, want %v", line, got, want)
		}
	}
}

func TestAFileThatGrewTooLargeLostNothing(t *testing.T) {
	c := newCheckout(t)
	c.commit("Start", map[string]string{"big.go": "func openTill() {}\n"})
	c.commit("Grow", map[string]string{"big.go": strings.Repeat("\n", largestFile) + "func openTill() {}\n"})
	c.expect(map[Question]string{aboutName("openTill"): "unknown"})
}

func TestMerges(t *testing.T) {
	c := newCheckout(t)
	c.commit("Start", nil)
	merge := func(branch, subject string) string {
		c.Git("checkout", "-qb", branch)
		c.commit("Work", nil)
		c.Git("checkout", "-q", "main")
		c.Git("merge", "--no-ff", "-m", subject, branch)
		return c.Git("rev-parse", "HEAD")[:abbreviation]
	}
	cards := merge("feat/cards", "Merge pull request #14 from shop/feat/cards")
	export := merge("feat/export", "Merge branch 'feat/export'")
	merge("feat/long", "Merge branch 'feat/long'")
	merge("feat/pulled", "Merge branch 'feat/pulled' of example.com:shop into feat/pulled")
	squash := c.commit("Add coupons (#15)", nil)
	c.commit("Prepare for #16", nil)
	c.Git("checkout", "-q", "feat/long")
	c.commit("More work", nil)
	c.Git("checkout", "-q", "main")
	c.expect(map[Question]string{
		{PullRequest, "14", ""}:     "gone " + cards,
		{PullRequest, "15", ""}:     "gone " + squash,
		{PullRequest, "1", ""}:      "unknown",
		{PullRequest, "16", ""}:     "unknown",
		{Branch, "feat/cards", ""}:  "gone " + cards,
		{Branch, "feat/export", ""}: "gone " + export,
		{Branch, "feat/long", ""}:   "unknown",
		{Branch, "feat/pulled", ""}: "unknown",
	})
}

func TestDescribe(t *testing.T) {
	c := newCheckout(t)
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	c.commit("Start", map[string]string{"till.go": "package till\n", "old.go": "x\n"})
	c.commit("Use "+token, map[string]string{"till.go": "package till\n\nconst shopToken = \"" + token + "\"\n"})
	c.commit("Elsewhere", map[string]string{"old.go": ""})
	found, _ := c.repository().Describe(t.Context(), []Citation{
		{Question: aboutName("shopToken")}, {Question: aboutName("neverHeardOf")}, {Question: aboutPath("old.go")},
		{aboutPath("till.go"), time.Now().Add(time.Hour)},
	})
	var got []string
	for _, d := range found {
		got = append(got, d.Name)
	}
	if !reflect.DeepEqual(got, []string{"shopToken", "old.go", "till.go"}) {
		t.Fatalf("described %v", got)
	}
	name := found[0]
	if name.Line.Number != 3 || !strings.HasPrefix(name.Line.Text, "const shopToken") || len(name.Commits) != 1 {
		t.Fatalf("the identifier: %+v", name)
	}
	if strings.Contains(name.Line.Text+name.Commits[0].Subject, token) {
		t.Errorf("a secret is shown: %+v", name)
	}
	if found[1].State != Gone || len(found[2].Commits) != 0 {
		t.Errorf("the paths: %+v", found[1:])
	}
}
