package check

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"memtend/core/audit/stale"
	"memtend/core/catalog"
	"memtend/core/gitfacts"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
)

// stale asks the repository anew each time, and keeps the findings under its
// answers. So no change to a checkout, however it is made, can go unseen.
func (c *Checker) stale(
	ctx context.Context, p *catalog.Part, entries []*memory.Entry, stamp source.Stamp, skipGit bool,
) (findings []memory.Finding, trouble []memory.Message) {
	read := sync.OnceValue(func() *stale.Memory { return stale.Read(entries) })
	name, facts := "stale without git", gitfacts.Facts(nil)
	if !skipGit {
		var questions []gitfacts.Question
		if file := c.cacheFile("questions", p, stamp); !home.ReadJSON(file, &questions) {
			questions = read().Questions()
			home.CacheJSON(file, questions)
		}
		facts, trouble = c.repository(p).Ask(ctx, questions)
		name = "stale"
		stamp.AddText(fmt.Sprint(facts)) // in the order of its keys
	}
	return c.cached(name, p, stamp, func() outcome {
		report := read().Check(c.Catalog.Now, facts)
		for _, f := range report.Findings {
			locateProof(f.Evidence, p.Project.Checkout())
		}
		return outcome{report.Findings, report.Until, len(trouble) > 0 || ctx.Err() != nil}
	}), trouble
}

func (c *Checker) repository(p *catalog.Part) gitfacts.Repository {
	return gitfacts.Repository{Env: c.Sources.Env, Project: p.Project}
}

// locateProof gives the repository's lines the absolute paths that all evidence has.
func locateProof(evidence []memory.Evidence, checkout string) {
	for i, e := range evidence {
		if e.Proof && e.Entry == "" {
			evidence[i].Path = filepath.Join(checkout, e.Path)
		}
	}
}
