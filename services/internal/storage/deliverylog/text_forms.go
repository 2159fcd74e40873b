package deliverylog

import "fmt"

// maxLabelGap is how many characters may stand between a label and its number, such as the `_number": "` of `"order_number": "1042"`.
const maxLabelGap = 32

// NewNumberText is NewText(typed) that also matches number where it is not part of a longer one. With a label, it must be the next
// number after the label, and close to it. typed must contain number.
func NewNumberText(typed, label, number string) Text {
	// An escaped character may end in a digit.
	const nonDigit = `(?:\D|\\u[0-9a-f]{4})`
	before := `(?:^|` + nonDigit + `)`
	if label != "" {
		before = fmt.Sprintf("%s%s{0,%d}", expression(label), nonDigit, maxLabelGap)
	}
	return NewText(number).matching(expression(typed) + "|" + before + expression(number) + `(?:\D|$)`)
}

// NewMemberText matches a member of a JSON object, or its start, however the producer spaced it. name has its quotes.
func NewMemberText(name, value string) Text {
	// No anchor spans a quote, so none spans the spaces.
	return NewText(name + value).matching(expression(name) + `\s*:\s*` + expression(value))
}
