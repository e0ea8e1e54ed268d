package textfile

import "testing"

func TestEachSystemHasItsOwnSpellingsOfOnePath(t *testing.T) {
	type ignores struct{ letterCase, accentForm bool }
	for system, want := range map[string]ignores{"linux": {}, "windows": {true, false}, "darwin": {true, true}} {
		same := func(a, b string) bool { return pathKey(system, a) == pathKey(system, b) }
		got := ignores{same("c:/Été", "C:/été"), same("caf\u00e9", "cafe\u0301")}
		if got != want || same("cafe", "café") {
			t.Errorf("%s ignores %+v", system, got)
		}
	}
}
