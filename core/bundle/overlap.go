package bundle

// Overlap is the telling words of a task that an entry has.
type Overlap struct {
	Heading []string // where it says what it is about: title, description, index line, tags, or a section
	All     []string
}

func (p *packer) overlap(c *candidate) Overlap {
	if c.overlap == nil {
		c.overlap = new(p.Overlap(c.Entry))
	}
	return *c.overlap
}

// byChance tells a match that has one word of the task, and that only in passing. Small talk has many of those.
func (p *packer) byChance(c *candidate) bool {
	own := p.overlap(c)
	return len(own.Heading) == 0 && (len(own.All) == 1 || len(own.All) == 0 && !p.ByMeaning)
}

// onSubject tells a match that says it is about something in the task, or that was found by meaning alone.
func (p *packer) onSubject(c *candidate) bool {
	own := p.overlap(c)
	return len(own.Heading) > 0 || len(own.All) == 0 || p.measure(c.Text) <= tinyEntry
}

// namesTask tells a match that says it is about several of the task's words.
func (p *packer) namesTask(c *candidate) bool { return len(p.overlap(c).Heading) > 1 }

// belongs tells whether a weaker match is worth a place beside the best one. A standing rule binds even when it is
// about one step of the task, so it needs least. Otherwise, beside a strong match it must name the task, be close and
// on the subject, or be a short fact with several of the task's words. A weak best match may be the wrong one, so
// there it need only be no accident.
func (p *packer) belongs(c, best *candidate) bool {
	share := c.score / best.score
	near := share >= closeShare
	if c.IsPreference() && (near || len(p.overlap(c).Heading) > 0) || share >= namedShare && p.namesTask(c) {
		return true
	}
	if best.score >= strongScore && (!p.ByMeaning || best.score >= sureByMeaning) {
		shortFact := p.measure(c.Text) <= tinyEntry && !c.Preloaded && len(p.overlap(c).All) > 1
		return near && p.onSubject(c) || shortFact
	}
	return near || !p.byChance(c)
}
