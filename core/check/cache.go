package check

import (
	"encoding/binary"
	"os"
	"strconv"
	"sync"
	"time"

	"memtend/core/catalog"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
)

// stampOf changes with anything about the entries that a finding depends on.
func stampOf(entries []*memory.Entry) (stamp source.Stamp) {
	var facts []byte
	for _, e := range entries {
		facts = append(append(append(facts[:0], e.ID...), e.Path...), e.Status...)
		facts = strconv.AppendBool(strconv.AppendBool(facts, e.Sticky), e.StickyGlobal)
		for _, number := range []int64{
			int64(e.Version), e.Updated.Unix(), int64(e.Line), int64(e.DescriptionLine), e.KeptOn.Unix(),
			e.SnoozedUntil.Unix(),
		} {
			facts = binary.AppendVarint(facts, number)
		}
		for _, pointer := range e.Pointers {
			facts = binary.AppendVarint(facts, int64(pointer.Line))
		}
		stamp.AddText(string(facts))
	}
	return stamp
}

// program changes with the binary, whose rules the kept findings came from.
var program = sync.OnceValue(func() (stamp source.Stamp) {
	path, _ := os.Executable()
	stamp.Add(path)
	return stamp
})

// outcome is the findings of one sort in one project.
type outcome struct {
	findings []memory.Finding
	until    time.Time // when they will change by themselves; zero for never
	partial  bool      // some evidence could not be had, so they are not to be kept
}

func (c *Checker) cacheFile(name string, p *catalog.Part, stamp source.Stamp) home.Sealed {
	key := memory.Hash(name, p.Project.Key, p.Project.Checkout(), p.Project.FormerRoot)
	return home.Sealed{
		Path: home.Findings.Path(c.Sources.Env, key), Stamp: memory.Hash(stamp.String(), program().String()),
	}
}

// cached returns the findings kept under a name while their stamp holds.
func (c *Checker) cached(name string, p *catalog.Part, stamp source.Stamp, find func() outcome) []memory.Finding {
	file := c.cacheFile(name, p, stamp)
	if body, current := file.Read(); current {
		if findings, until := source.DecodeFindings(body); until.IsZero() || c.Catalog.Now.Before(until) {
			return findings
		}
	}
	found := find()
	if !found.partial {
		file.Cache(source.EncodeFindings(found.findings, found.until))
	}
	return found.findings
}
