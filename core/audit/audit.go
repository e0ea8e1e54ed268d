// Package audit finds duplicates, conflicts and secrets. It does
// no I/O: entries and evidence go in, and findings come out.
package audit

import (
	"cmp"
	"slices"
	"strings"

	"memtend/core/audit/claim"
	"memtend/core/memory"
	"memtend/core/secret"
)

// Audit is the entries of one project, read and ready to be checked.
type Audit struct {
	entries    []*memory.Entry
	reader     *claim.Reader
	documents  []*document
	statements []*statement
}

// Read prepares entries for checking. It leaves out retired ones.
func Read(entries []*memory.Entry) *Audit {
	a := &Audit{reader: claim.NewReader()}
	a.entries = slices.DeleteFunc(slices.Clone(entries), (*memory.Entry).Retired)
	slices.SortFunc(a.entries, func(x, y *memory.Entry) int {
		return cmp.Or(x.Updated.Compare(y.Updated), cmp.Compare(x.Path, y.Path), cmp.Compare(x.Line, y.Line), cmp.Compare(x.ID, y.ID))
	})
	records := map[uint64]*document{}
	for _, entry := range a.entries {
		// Stores repeat a record thousands of times over, and one reading serves for all.
		key := uint64(0)
		if entry.Shape == memory.Record {
			key = memory.Fingerprint(entry.Project, string(entry.Source), entry.Title, entry.Description, entry.Text)
			if first := records[key]; first != nil {
				first.twins = append(first.twins, entry)
				continue
			}
		}
		doc := a.readDocument(entry)
		records[key] = doc
		a.documents, a.statements = append(a.documents, doc), append(a.statements, doc.statements...)
	}
	for _, doc := range a.documents {
		doc.weigh(a.reader)
	}
	return a
}

// Check returns the secrets, conflicts and duplicates, most harmful first.
// closeness is the cosine between the vectors of two of Audit.Sentences; it may be nil.
func (a *Audit) Check(closeness func(i, j int) float32) []memory.Finding {
	findings := slices.Concat(findSecrets(a.entries), a.pairFindings(a.link(closeness)))
	Sort(findings)
	return findings
}

// Pairs returns the duplicates and conflicts among a few entries.
func Pairs(entries []*memory.Entry) []memory.Finding {
	if len(entries) < 2 {
		return nil
	}
	a := Read(entries)
	findings := a.pairFindings(a.link(nil))
	Sort(findings)
	return findings
}

// Against returns what one entry repeats or contradicts among others.
func Against(entry *memory.Entry, others []*memory.Entry) []memory.Finding {
	others = slices.DeleteFunc(slices.Clone(others), func(other *memory.Entry) bool { return other.ID == entry.ID })
	return slices.DeleteFunc(Pairs(append(others, entry)), func(f memory.Finding) bool {
		return !slices.ContainsFunc(f.Evidence, func(e memory.Evidence) bool { return e.Entry == entry.ID })
	})
}

var harm = []memory.FindingKind{memory.Secret, memory.Conflict, memory.IndexFault, memory.Stale, memory.Duplicate}

// Sort puts likely findings first and then the more harmful kinds, keeping the order within each.
func Sort(findings []memory.Finding) {
	rank := func(f *memory.Finding) int {
		switch {
		case f.Confidence == memory.Likely:
			return slices.Index(harm, f.Kind)
		case f.Rule == ruleOld || f.Rule == ruleExpired:
			return 2 * len(harm)
		}
		return len(harm) + slices.Index(harm, f.Kind)
	}
	ranked := make([][]memory.Finding, 2*len(harm)+1)
	for i := range findings {
		r := rank(&findings[i])
		ranked[r] = append(ranked[r], findings[i])
	}
	findings = findings[:0]
	for _, same := range ranked {
		findings = append(findings, same...)
	}
}

// Identified gives a finding its id, which lasts until an entry or a quoted sentence changes.
func Identified(f memory.Finding) memory.Finding {
	parts := make([]string, len(f.Evidence), len(f.Evidence)+1)
	for i, e := range f.Evidence {
		parts[i] = e.Entry + memory.Normalize(e.Quote)
	}
	slices.Sort(parts)
	kind := string(f.Kind)
	if f.Kind == memory.Stale || f.Kind == memory.IndexFault { // one sentence can be wrong in two ways
		kind += string(f.Rule)
	}
	f.ID = memory.Hash(append(parts, kind)...)
	return f
}

func confidence(firm bool) memory.Confidence {
	if firm {
		return memory.Likely
	}
	return memory.Possible
}

// Brief shortens text for a headline, with no secret and no Markdown in it.
func Brief(text string) string {
	const longest = 44 // columns
	text = strings.Join(strings.Fields(strings.NewReplacer("**", "", "`", "").Replace(secret.Redact(text))), " ")
	text = strings.TrimRight(text, ".。:：")
	width := 0
	for i, r := range text {
		if width++; r >= '⺀' {
			width++
		}
		if width > longest {
			if space := strings.LastIndexByte(text[:i], ' '); space > i-len("something") {
				i = space
			}
			return strings.TrimRight(text[:i], " ,;，") + "…"
		}
	}
	return text
}
