package audit

import (
	"cmp"
	"math"
	"slices"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// profile is a whole entry's TF-IDF vector, of length 1 and ordered by term.
type profile []claim.Weighted

// newProfiles weighs the terms of each text against all the others. It reorders the terms.
func newProfiles(texts [][]claim.Term, termCount int) []profile {
	const padding = 10 // texts: among a few, a word that two share is not thereby common
	profiles, frequency := make([]profile, len(texts)), make([]int, termCount)
	for i, terms := range texts {
		slices.Sort(terms)
		for j, term := range terms {
			if j == 0 || term != terms[j-1] {
				profiles[i] = append(profiles[i], claim.Weighted{Term: term})
				frequency[term]++
			}
			profiles[i][len(profiles[i])-1].Weight++
		}
	}
	for _, p := range profiles {
		var squares float64
		for i, t := range p {
			rarity := math.Log(1 + float64(len(texts)+padding)/float64(frequency[t.Term]+1))
			weight := (1 + math.Log(float64(t.Weight))) * rarity
			p[i].Weight, squares = float32(weight), squares+weight*weight
		}
		for i := range p {
			p[i].Weight /= float32(math.Sqrt(squares))
		}
	}
	return profiles
}

// cosine runs from 0, for no shared word, to 1.
func cosine(a, b profile) (sum float32) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].Term < b[0].Term:
			a = a[1:]
		case a[0].Term > b[0].Term:
			b = b[1:]
		default:
			sum += a[0].Weight * b[0].Weight
			a, b = a[1:], b[1:]
		}
	}
	return sum
}

// Similarity ranks entries by how alike they are as wholes. It is safe for concurrent use.
type Similarity struct {
	entries  []*memory.Entry
	profiles []profile
}

// NewSimilarity reads the entries once; keep it to ask about several.
func NewSimilarity(entries []*memory.Entry) *Similarity {
	reader, topics := claim.NewReader(), make([][]claim.Term, len(entries))
	for i, entry := range entries {
		topics[i] = reader.Topic(entry.Title + ". " + entry.Description + ". " + entry.Text)
	}
	return &Similarity{entries, newProfiles(topics, reader.TermCount())}
}

// Nearest returns up to count entries that share words with one of those read, the most alike
// first. Each is of another file than the entry and the rest, or a record; none is retired.
func (s *Similarity) Nearest(entry *memory.Entry, count int) []*memory.Entry {
	at := slices.IndexFunc(s.entries, func(other *memory.Entry) bool { return other.ID == entry.ID })
	if at < 0 {
		return nil
	}
	var ranked []neighbour
	for i, other := range s.entries {
		if score := cosine(s.profiles[at], s.profiles[i]); score > 0 && !other.Retired() {
			ranked = append(ranked, neighbour{i, score})
		}
	}
	slices.SortStableFunc(ranked, func(a, b neighbour) int { return cmp.Compare(b.score, a.score) })
	taken := []*memory.Entry{entry}
	for _, n := range ranked {
		if len(taken) > count {
			break
		}
		next := s.entries[n.item]
		if !slices.ContainsFunc(taken, func(other *memory.Entry) bool { return fileKey(other) == fileKey(next) }) {
			taken = append(taken, next)
		}
	}
	return taken[1:]
}
