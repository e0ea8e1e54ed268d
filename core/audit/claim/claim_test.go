package claim

import (
	"strconv"
	"strings"
	"testing"
)

func compare(a, b string) (Verdict, [2]*Claim) {
	reader := NewReader()
	claims := [2]*Claim{reader.Read(a), reader.Read(b)}
	reader.Weigh(claims[0])
	reader.Weigh(claims[1])
	return Compare(claims[0], claims[1]), claims
}

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want Relation
		firm bool
	}{
		{"Wedge the clay before throwing.", "Before throwing, wedge the clay.", Repeat, true},
		{"Deploy the shop after review.", "评审之后部署 shop。", Repeat, true},
		{"The glaze cache expires after 2 hours.", "The glaze cache expires after 120 minutes.", Repeat, true},
		{"部署前必须备份数据库。", "部署前必須備份數據庫。", Repeat, true},

		{"The shop runs on Node 22.", "The shop runs on Node 22.4.", Unrelated, false},

		{"Always wax the lids.", "Never wax the lids.", Polarity, true},
		{"部署前必须备份数据库。", "部署前不要备份数据库。", Polarity, true},
		{"Fire mugs with cones, not timers.", "Fire mugs with timers, not cones.", Polarity, true},
		{"If it rains, always cover the pallets.", "Never cover the pallets.", Polarity, false},
		{"The shop listens on port 8080.", "The shop listens on port 9090.", TwoValues, true},
		{"The shop is served at localhost:8080.", "The shop is served at localhost:9090.", TwoValues, true},
		{"The shop listened on port 8080 a year ago.", "The shop listens on port 9090.", TwoValues, false},
		{"The staging shop listens on port 8080.", "The shop listens on port 9090.", TwoValues, false},
		{"Receipts are kept in /srv/paper.", "Receipts are kept in /var/till.", TwoValues, false},
		{"The landlord is Ines.", "The landlord is Tomas.", TwoValues, true},
		{"Install the shop with npm.", "Install the shop with pnpm.", Rivals, true},
		{"Install the shop with npm.", "The shop install moved from npm to pnpm.", Rivals, false},
		{"The kiln rewiring is not finished.", "The kiln rewiring is finished.", OpenDone, false},

		{"The staging shop uses port 8080.", "The production shop uses port 9090.", Unrelated, false},
		{"Bisque firings last 8 hours.", "Raku firings last 2 hours.", Unrelated, false},
		{"Batch 14 gave 82 mugs.", "Batch 15 gave 91 mugs.", Unrelated, false},
		{"The crate holds 6 glazed mugs.", "The crate holds 12 glazed plates.", Unrelated, false},
		{"Last kiln inspection: March 2023.", "Last kiln inspection: March 2024.", Unrelated, false},
		{"Option A fires at cone 6.", "Option B fires at cone 9.", Unrelated, false},
		{"Never store glaze in the shed.", "Never store diesel in the shed.", Unrelated, false},
		{"Prefer stoneware over porcelain.", "Prefer porcelain over stoneware.", Unrelated, false},
		{"Never sell seconds at fairs.", "Selling seconds is fine at the charity stall.", Unrelated, false},
		{"釉薬の確認なしで焼成する。", "釉薬の確認をして焼成する。", Unrelated, false},
		{"", "", Unrelated, false},
	} {
		for _, order := range [][2]string{{test.a, test.b}, {test.b, test.a}} {
			if got, _ := compare(order[0], order[1]); got.Relation != test.want || got.Firm != test.firm {
				t.Errorf("%q and %q: %+v, want relation %d, firm %v", order[0], order[1], got, test.want, test.firm)
			}
		}
	}
}

func TestAgreeingDenialsAreNoContradiction(t *testing.T) {
	for _, texts := range [][2]string{
		{"Install the shop with pnpm, not npm.", "Never install the shop with npm."},
		{"Never fire the kiln without asking.", "Fire the kiln only after asking."},
		{"Don't forget to wax the lids.", "Always wax the lids."},
	} {
		if got, _ := compare(texts[0], texts[1]); got.Contradicts() {
			t.Errorf("%q: %+v", texts, got)
		}
	}
}

func TestDecidingWordsAreThoseWritten(t *testing.T) {
	verdict, claims := compare("上传的超时是 30 秒。", "上传的超时是 2 分钟。")
	for i, want := range []string{"30 秒", "2 分钟"} {
		if start, end := verdict.Deciding(i); claims[i].Text[start:end] != want {
			t.Errorf("deciding words %q, want %q", claims[i].Text[start:end], want)
		}
	}
}

func TestListsAreWellFormed(t *testing.T) {
	for name := range list("cues") {
		if cuesByName[name] == 0 {
			t.Errorf("cues.txt: no cue is called %q", name)
		}
	}
	for _, item := range list("units") {
		_, amount, _ := strings.Cut(item, "=")
		if _, err := strconv.ParseFloat(amount, 64); err != nil {
			t.Errorf("units.txt: %q has no size", item)
		}
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("Never use `npm` → 3.5GB, 端口 8080", "ＡＢＣ①ｍｓ １２ms option Ｂ --x /a/b")
	f.Fuzz(func(t *testing.T, a, b string) {
		verdict, claims := compare(a, b)
		for i, c := range claims {
			if start, end := verdict.Deciding(i); start > end || end > len(c.Text) {
				t.Errorf("deciding words %d to %d of %q", start, end, c.Text)
			}
		}
	})
}
