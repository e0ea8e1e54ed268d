package bundle

import "slices"

// Order is the ids of the included entries.
func (b *Bundle) Order() (ids []string) {
	for _, item := range b.Included {
		ids = append(ids, item.Entry.ID)
	}
	return ids
}

// Moved is the Order with one entry some places later, or earlier; where there is no such place, the Order as it is.
// It is not ok to put an ordinary entry before a sticky one.
func (b *Bundle) Moved(id string, by int) (order []string, ok bool) {
	order = b.Order()
	from := slices.Index(order, id)
	to := from + by
	if from < 0 || to < 0 || to >= len(order) {
		return order, true
	}
	order[from], order[to] = order[to], order[from]
	return order, b.Included[from].Entry.Sticky == b.Included[to].Entry.Sticky
}

// Wants reports whether an entry is in, or is out only because it was ticked out.
func (b *Bundle) Wants(id string) bool {
	return slices.Contains(b.Order(), id) ||
		slices.ContainsFunc(b.Omitted, func(out Omission) bool { return out.Dropped && out.Entry.ID == id })
}
