package bundle

import (
	"fmt"
	"strings"
)

// phrases are what a bundle says in its own voice. The budget is planned in
// English, so no Chinese phrase may be longer than its English.
type phrases struct {
	opening, stickyHolds        string
	today, oneDay, days         string
	sticky, lastWork            string
	shortened, pointer, leftOut string
	stale, staleWhole           string
	conflict, says              string
	newer, older, itself        string
}

var english = phrases{
	opening: "Notes from earlier sessions. They may be out of date: " +
		"check them against the code before acting on them.",
	stickyHolds: " The user keeps the sticky ones in force.",
	today:       "from today",
	oneDay:      "1 day old",
	days:        "%d days old",
	sticky:      "sticky",
	lastWork:    "earlier conversation",
	shortened:   "(Shortened. Full text: %s)",
	pointer:     "(Only a pointer. Full text: %s)",
	leftOut:     "\n(No room for %d more%s)\n",
	stale:       "Out of date (%s): “%s”",
	staleWhole:  "Out of date (%s)",
	conflict:    "Conflict with %s",
	says:        ", which says: “%s”",
	newer:       "a newer entry (%s)",
	older:       "an older entry (%s)",
	itself:      "another part of this note",
}

var chinese = phrases{
	opening:     "以下是此前会话留下的笔记，可能已经过时，采用前请先对照代码核实。",
	stickyHolds: "置顶条目是用户要求始终遵守的。",
	today:       "今天",
	oneDay:      "1 天前",
	days:        "%d 天前",
	sticky:      "置顶",
	lastWork:    "此前的会话",
	shortened:   "（有删节，全文：%s）",
	pointer:     "（仅提要，全文：%s）",
	leftOut:     "\n（篇幅所限，略去 %d 条%s）\n",
	stale:       "已过时（%s）：“%s”",
	staleWhole:  "已过时（%s）",
	conflict:    "与%s冲突",
	says:        "，那里说：“%s”",
	newer:       "较新的一条（%s）",
	older:       "较旧的一条（%s）",
	itself:      "本笔记的另一处",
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

func (w *phrases) leftOutLine(count int, titles []string) string {
	list := ""
	if len(titles) > 0 {
		list = ": " + strings.Join(titles, "; ")
	}
	return fmt.Sprintf(w.leftOut, count, list)
}
