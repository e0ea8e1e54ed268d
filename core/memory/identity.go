package memory

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"
)

// idBytes keeps the chance of any collision among 100,000 entries near 1 in 50,000.
const idBytes = 6

// EntryID derives an entry's id. Stored marks depend on it, so it never changes.
func EntryID(source SourceName, projectKey, locator string) string {
	return Hash(string(source), projectKey, locator)
}

// Hash is the short hash behind every id.
func Hash(parts ...string) string {
	sum := digest(parts)
	return hex.EncodeToString(sum[:idBytes])
}

// Fingerprint is a hash for noticing that something changed.
func Fingerprint(parts ...string) uint64 {
	sum := digest(parts)
	return binary.BigEndian.Uint64(sum[:])
}

func digest(parts []string) [sha256.Size]byte {
	return sha256.Sum256([]byte(strings.Join(parts, "\x00")))
}

// Normalize folds letter case and white space, so that re-wrapping a text does
// not make it another one.
func Normalize(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(text)), " ")
}
