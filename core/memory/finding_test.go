package memory

import (
	"slices"
	"testing"
)

func TestSidesKeepEachSidesQuotesTogether(t *testing.T) {
	f := Finding{Evidence: []Evidence{{Quote: "a"}, {Quote: "b"}, {Quote: "c", Side: 1}}}
	sides := f.Sides()
	if len(sides) != 2 || len(sides[0]) != 2 || sides[1][0].Quote != "c" {
		t.Errorf("sides = %v", sides)
	}
}

func TestFormerDismissalsHold(t *testing.T) {
	evidence := []Evidence{{Former: []string{"a", "a2"}}, {Former: []string{"b"}}, {Former: []string{"c"}}, {}}
	for _, test := range []struct {
		kind      FindingKind
		dismissed []string
		want      bool
	}{
		{Stale, nil, false},
		{Stale, []string{"own"}, true},
		{Stale, []string{"a", "b"}, false},
		{Stale, []string{"a2", "b", "c"}, true},
		{Duplicate, []string{"a", "a2"}, false},
		{Duplicate, []string{"a", "b"}, true},
	} {
		f := Finding{ID: "own", Kind: test.kind, Evidence: evidence}
		if got := f.Dismissed(func(id string) bool { return slices.Contains(test.dismissed, id) }); got != test.want {
			t.Errorf("%s with %v dismissed: %v", test.kind, test.dismissed, got)
		}
	}
}
