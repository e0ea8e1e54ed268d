// Package words says which script a character belongs to, and when two
// spellings are one word. Search, findings and capture all ask here, so they agree.
package words

import "unicode"

// The tests below run on every character of every note, so each first rules out the scripts that come before its own.
const (
	firstHangul = 0x1100
	firstHan    = 0x2E80
	firstKana   = 0x3041

	firstCommonHan, lastCommonHan = 0x4E00, 0x9FFF
)

// IsHan reports whether r is a Chinese character, which Japanese uses too.
func IsHan(r rune) bool {
	return r >= firstHan && (firstCommonHan <= r && r <= lastCommonHan || unicode.Is(unicode.Han, r))
}

// IsKana reports whether r is Japanese hiragana or katakana, or the mark that lengthens their vowels.
func IsKana(r rune) bool {
	return r >= firstKana && (r == 'ー' || unicode.In(r, unicode.Hiragana, unicode.Katakana))
}

// IsHiragana reports whether r is in the script of Japanese particles and endings.
func IsHiragana(r rune) bool { return r >= firstKana && unicode.Is(unicode.Hiragana, r) }

// IsHangul reports whether r is a Korean syllable or letter.
func IsHangul(r rune) bool { return r >= firstHangul && unicode.Is(unicode.Hangul, r) }

// IsCJK reports whether r is Chinese, Japanese or Korean: a script in which spaces do not tell where a word ends.
func IsCJK(r rune) bool { return r >= firstHangul && (IsHan(r) || IsKana(r) || IsHangul(r)) }
