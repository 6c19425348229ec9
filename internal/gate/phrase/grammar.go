package phrase

import (
	"regexp"
	"sync"
)

// The patterns match folded text, in which the token has become a mark and the
// Japanese long-vowel mark a dash.
const (
	mark = "\x00"
	// gap has no question mark and no quote.
	gap = `[ ,.:;!~、。〜-]*`

	opening = `(?:(?:yes|yeah|yep|ok|okay|sure|please|go ahead(?: and)?|네|예|응|그래|좋아요?|좋습니다|はい|うん|ええ|では|じゃあ)` + gap + `)*`
	refusal = `(?:(?:no|nope|아니요?|아니오|아뇨|いいえ|いや)` + gap + `)?`
	closing = `(?:` + gap + `(?:please|now|thanks|thank you|감사합니다|고마워요?|(?:よろしく)?お願い(?:いた)?します|よろしく))*` + gap

	noun     = `(?:(?:the )?(?:action|token|request|item)|작업|토큰|요청|アクション|ト-クン)`
	particle = `(?:건?(?:을|를|은|는)|건|(?:작업|요청)(?:을|은)?|の件(?:を|は)?|を|は|の)`
	subject  = `(?:` + noun + gap + `)?[\x60*"'“‘「『(\[]*` + mark + `[\x60*"'”’」』)\]]* ?` + particle + `?`

	koreanEnding = `(?: ?(?:합니다|해요?|함|한다|할게요?|하겠습니다|하세요|요|입니다|이요|` +
		`해 ?(?:줘요?|주세요|주십시오|주시기 바랍니다)|바랍니다|(?:을 |를 )?부탁(?:해요?|합니다|드립니다|드려요)))?`
	japaneseRequest = `(?:ください|下さい|ね)?`
	japaneseEnding  = `(?: ?(?:します|する|いたします|致します|です|で|して` + japaneseRequest + `|[をで]?(?:お願い|おねがい)(?:します|いたします)?|願います))?`

	approveVerb = `(?:(?:i |is )?approved|(?:i )?(?:approve|authori[sz]e|allow)|(?:승인|허가|허용)` + koreanEnding + `|(?:承認|許可)` + japaneseEnding + `)`
	rejectVerb  = `(?:(?:i |is )?(?:rejected|denied)|(?:i )?(?:reject|deny|decline)|(?:거부|거절|반려)` + koreanEnding + `|(?:却下|拒否)` + japaneseEnding + `)`
	cancelVerb  = `(?:(?:i )?(?:cancel(?:l?ed)?|abort)|취소` + koreanEnding + `|(?:キャンセル|中止|取り?消し?)` + japaneseEnding +
		`|取り?消(?:す|します|して` + japaneseRequest + `))`

	// similar asks for the offered grant too. It is taken out before the verdict is read.
	similar = `[ ,]*(?:and|&|\+) (?:all |any )?similar(?: (?:ones|calls|actions))?|(?:[와과]|및|하고)? ?(?:비슷한|유사한?) ?(?:것|호출|작업)(?:들)?(?:도|을|를)?|` +
		`(?:と|および|及び)?(?:同様|類似)の?(?:もの|呼び出し|操作)(?:も|を)?`

	codeName = `(?:(?:your |my |the )?(?:(?:6|six)[ -]digit |one-time |totp |2fa |otp |verification )?code(?: is)?|totp|2fa|otp|` +
		`(?:인증 ?)?(?:코드|번호)[는은]?|(?:認証|確認)?コ-ドは?)`
	code = `(?:\b(?:and|with) )?\(?(?:` + codeName + `[ :=]*)?\b(\d(?:[ -]?\d){5})\b(?:입니다|으?로|です|で)?\)?`
)

type patterns struct {
	// whole matches a prompt, less its code, that is one verdict.
	whole map[Intent]*regexp.Regexp
	// within finds an approval inside other text.
	within *regexp.Regexp
	// code captures the digits of a one-time code among the words that introduce it.
	code    *regexp.Regexp
	similar *regexp.Regexp
}

var grammar = sync.OnceValue(func() patterns {
	eitherOrder := func(verb, between string) string {
		return `(?:` + verb + between + subject + `|` + subject + between + `(?:please )?` + verb + `)`
	}
	whole := func(start, verb string) *regexp.Regexp {
		return regexp.MustCompile(`^` + start + eitherOrder(verb, gap) + closing + `$`)
	}
	return patterns{
		whole: map[Intent]*regexp.Regexp{
			Approve: whole(opening, approveVerb),
			Reject:  whole(refusal+opening, rejectVerb),
			Cancel:  whole(refusal+opening, cancelVerb),
		},
		within:  regexp.MustCompile(eitherOrder(approveVerb, `[^\pL\pN]*`)),
		code:    regexp.MustCompile(code),
		similar: regexp.MustCompile(similar),
	}
})
