package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memtend/core/testhome"
)

// BenchmarkCollector gives the processor time of a whole search, with paceCollector and without.
func BenchmarkCollector(b *testing.B) {
	project := testhome.New(b).Project("shop")
	for n := range 2000 {
		project.Note(fmt.Sprint("note", n, ".md"),
			strings.Repeat(fmt.Sprintf("Order %d ships on day %d. ", n, n%7), 40), 1)
	}
	time.Sleep(3 * time.Second) // files are not cached while they may still be changing
	search := func(b *testing.B, memoryLimit string) time.Duration {
		memtend := command(project, "search", "order")
		memtend.Env = project.Env.With("GOMEMLIMIT", memoryLimit).Vars
		if err := memtend.Run(); err != nil {
			b.Fatal(err)
		}
		return memtend.ProcessState.UserTime() + memtend.ProcessState.SystemTime()
	}
	search(b, "")
	var paced, plain time.Duration
	for b.Loop() {
		paced += search(b, "")
		plain += search(b, "off")
	}
	b.ReportMetric(paced.Seconds()*1000/float64(b.N), "paced-ms")
	b.ReportMetric(plain.Seconds()*1000/float64(b.N), "plain-ms")
}
