package words

import (
	"strings"
	"unicode/utf8"
)

// particles are what Korean writes straight after a noun, the longer first: case markers, auxiliaries and the copula.
var particles = strings.Fields(`
	으로부터 에게서 한테서 로부터 으로서 으로써 이라고 이라는 이라도 입니다 이에요
	에서 에게 한테 께서 으로 로서 로써 부터 까지 보다 처럼 만큼 마다 조차 마저 밖에 대로 하고 이랑 이나 이든 이란 이다 라고 라는 라도 예요
	은 는 이 가 을 를 의 에 로 와 과 도 만 랑 나 란 께 뿐 들`)

// Noun takes the particles off the end of a Korean word. It leaves one syllable only where the word has a
// single particle, since many nouns of two end as a particle does. It cannot tell 회의 from 회 and 의 either,
// so the result is something else to look for, and no replacement for the word.
func Noun(word string) string {
	for least := 1; ; least = 2 {
		shorter := word
		for _, particle := range particles {
			if rest, ok := strings.CutSuffix(word, particle); ok && utf8.RuneCountInString(rest) >= least {
				shorter = rest
				break
			}
		}
		if shorter == word {
			return word
		}
		word = shorter
	}
}

// IsParticle reports whether text is nothing but Korean particles, as after the Latin letters of API에서는.
func IsParticle(text string) bool {
	const noun = "xx"
	return text != "" && Noun(noun+text) == noun
}
