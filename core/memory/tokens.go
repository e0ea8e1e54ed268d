package memory

import "unicode/utf8"

// Tokens estimates a text's size for a model: four ASCII characters, two other letters or one East Asian
// character make a token.
func Tokens(text string) int {
	const firstEastAsian = 0x2E80
	quarters := 0
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf:
			quarters++
		case r < firstEastAsian:
			quarters += 2
		default:
			quarters += 4
		}
	}
	return (quarters + 3) / 4
}
