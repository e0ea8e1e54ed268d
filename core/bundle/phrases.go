package bundle

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memtend/core/memory"
)

// phrases are what a bundle says in its own voice. The budget is planned in
// English, so no Chinese phrase may be longer than its English.
type phrases struct {
	known, undated, ageRange string
	today, oneDay, days      string
	sticky, cut, leftOut     string
	conflict, mayConflict    string
}

var english = phrases{
	known:       "Known facts from earlier sessions (%s). Rely on them unless the code says otherwise.\n",
	undated:     "undated",
	ageRange:    "%d to %d days old",
	today:       "from today",
	oneDay:      "1 day old",
	days:        "%d days old",
	sticky:      "sticky",
	cut:         "(Shortened. Full text: %s)\n",
	leftOut:     "\n(No room for %d more%s)\n",
	conflict:    "Conflict: this is from %s; an entry from %s says: %s\n",
	mayConflict: "Possible conflict: this is from %s; an entry from %s says: %s\n",
}

var chinese = phrases{
	known:       "以下是此前会话中的已知事实（%s）。除非与代码不符，请以此为准。\n",
	undated:     "日期不详",
	ageRange:    "%d 至 %d 天前",
	today:       "今天",
	oneDay:      "1 天前",
	days:        "%d 天前",
	sticky:      "置顶",
	cut:         "（有删节，全文：%s）\n",
	leftOut:     "\n（篇幅所限，略去 %d 条%s）\n",
	conflict:    "冲突：本条记于 %s；记于 %s 的另一条说：%s\n",
	mayConflict: "可能冲突：本条记于 %s；记于 %s 的另一条说：%s\n",
}

func (w *phrases) age(days int) string {
	switch days {
	case 0:
		return w.today
	case 1:
		return w.oneDay
	}
	return fmt.Sprintf(w.days, days)
}

func (w *phrases) opening(ages []int) string {
	if len(ages) == 0 {
		return fmt.Sprintf(w.known, w.undated)
	}
	youngest, oldest := slices.Min(ages), slices.Max(ages)
	if youngest == oldest {
		return fmt.Sprintf(w.known, w.age(oldest))
	}
	return fmt.Sprintf(w.known, fmt.Sprintf(w.ageRange, youngest, oldest))
}

func (w *phrases) leftOutLine(count int, titles []string) string {
	list := ""
	if len(titles) > 0 {
		list = ": " + strings.Join(titles, "; ")
	}
	return fmt.Sprintf(w.leftOut, count, list)
}

// longestQuote is the size past which the other side of a conflict is named by its title.
const longestQuote = 200

func (w *phrases) conflictLine(e *memory.Entry, c conflict) string {
	format := w.mayConflict
	if c.likely {
		format = w.conflict
	}
	// A quote is cut from stored text, so it may have lost the words that mark it as a secret.
	says := oneLine(c.quote)
	if utf8.RuneCountInString(says) > longestQuote || !strings.Contains(oneLine(c.other.Description+"\n"+c.other.Text), says) {
		says = oneLine(c.other.Title)
	}
	return fmt.Sprintf(format, e.Updated.Format(time.DateOnly), c.other.Updated.Format(time.DateOnly), says)
}
