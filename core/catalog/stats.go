package catalog

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"memtend/core/marks"
	"memtend/core/memory"
	"memtend/core/source/store"
)

// Count is how many entries have something in common.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Rates sums up one month's spot checks, in entries.
type Rates struct {
	Month    string `json:"month"`
	Rated    int    `json:"rated"`
	Accurate int    `json:"accurate"`
	Current  int    `json:"current"`
	Useful   int    `json:"useful"`
}

// Stats counts the entries in scope. All but Retired leave out the retired ones.
type Stats struct {
	Entries    int     `json:"entries"`
	Sticky     int     `json:"sticky"`
	Retired    int     `json:"retired"`
	Projects   []Count `json:"projects"`
	Sources    []Count `json:"sources"`
	Kinds      []Count `json:"kinds"`
	Ages       []Count `json:"ages"`
	SpotChecks []Rates `json:"spot_checks"`
}

// Stats counts entries by project, source, kind and age, and spot checks by month.
func (c *Catalog) Stats() Stats {
	limits := []int{7, 30, 90, 365}
	stats := Stats{SpotChecks: c.rates(), Ages: []Count{
		{Name: "this week"}, {Name: "this month"}, {Name: "1-3 months"}, {Name: "3-12 months"}, {Name: "over a year"},
	}}
	projects, sources, kinds := map[string]int{}, map[string]int{}, map[string]int{}
	for _, entry := range c.Live() {
		stats.Entries++
		if entry.Sticky {
			stats.Sticky++
		}
		projects[entry.ProjectName]++
		sources[string(entry.Source)]++
		kinds[entry.Kind]++
		band, _ := slices.BinarySearch(limits, memory.DaysBetween(entry.Updated, c.Now))
		stats.Ages[band].Count++
	}
	stats.Retired = len(c.Entries) - stats.Entries
	stats.Projects, stats.Sources, stats.Kinds = largestFirst(projects), largestFirst(sources), largestFirst(kinds)
	return stats
}

func largestFirst(counts map[string]int) []Count {
	list := make([]Count, 0, len(counts))
	for name, count := range counts {
		list = append(list, Count{name, count})
	}
	slices.SortFunc(list, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return list
}

func (c *Catalog) rates() []Rates {
	var log []store.Mark
	for _, p := range c.Parts {
		log = append(log, p.Log...)
	}
	log = slices.DeleteFunc(log, func(mark store.Mark) bool { return mark.Rating == nil })
	marks.Sort(log)
	months := []Rates{}
	point := map[bool]int{true: 1}
	for _, mark := range log {
		if month := mark.Timestamp.Format("2006-01"); len(months) == 0 || months[len(months)-1].Month != month {
			months = append(months, Rates{Month: month})
		}
		rates := &months[len(months)-1]
		rates.Rated++
		rates.Accurate += point[mark.Rating.Accurate]
		rates.Current += point[mark.Rating.Current]
		rates.Useful += point[mark.Rating.Useful]
	}
	return months
}

// Sample picks up to ten entries at random, for a spot check. Instruction files, not Claude's work, are left out.
func (c *Catalog) Sample() []*memory.Entry {
	const size = 10
	entries := slices.DeleteFunc(c.Live(), func(entry *memory.Entry) bool { return entry.Traits().Instructs })
	rand.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	return entries[:min(len(entries), size)]
}
