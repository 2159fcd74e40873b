package routing

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// likeness says how two tenants' names differ. Lower is closer.
type likeness int

const (
	// sameLetters differ only in case and separators, such as Acme and acme-.
	sameLetters likeness = iota
	// oneTypo differ in one letter, or in the order of two.
	oneTypo
	// extraWord is a name with a word before or after the other, such as acme_inc.
	extraWord
	unlike
)

// Shorter names are too often like others by chance.
const minTypoLength, minWordLength = 4, 3

// SimilarTenants returns up to limit of the names that tenant may be another spelling of, closest first. Names whose digits differ are
// never similar, because shop-1042 and shop-1043 are two customers.
func SimilarTenants(tenant string, names iter.Seq[string], limit int) []string {
	var found [unlike][]string
	own := spelling{name: tenant, letters: appendLetters(nil, tenant)}
	var other spelling
	for other.name = range names {
		other.letters = appendLetters(other.letters[:0], other.name)
		if l := compare(own, other); l != unlike && other.name != tenant && len(found[l]) < limit {
			found[l] = append(found[l], other.name)
		}
	}
	all := slices.Concat(found[:]...)
	return all[:min(len(all), limit)]
}

// spelling is a name, and its letters and digits in lower case.
type spelling struct {
	name    string
	letters []byte
}

func appendLetters(letters []byte, name string) []byte {
	for _, c := range []byte(name) {
		if isUpper(c) {
			letters = append(letters, c-'A'+'a')
		} else if isLower(c) || isDigit(c) {
			letters = append(letters, c)
		}
	}
	return letters
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func compare(short, long spelling) likeness {
	if len(short.letters) > len(long.letters) {
		short, long = long, short
	}
	a, b := differingParts(short.letters, long.letters)
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	switch {
	case len(b) == 0 && slices.Equal(numbersIn(short.name), numbersIn(long.name)):
		return sameLetters
	case len(b) == 0:
		return unlike
	case (len(b) == 1 || isSwap) && len(long.letters) >= minTypoLength && !slices.ContainsFunc(a, isDigit) && !slices.ContainsFunc(b, isDigit):
		return oneTypo
	case len(short.letters) >= minWordLength && hasExtraWord(long, short.letters):
		return extraWord
	}
	return unlike
}

// differingParts cuts off the start and the end that two texts share.
func differingParts(a, b []byte) (_, _ []byte) {
	for len(a) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// numbersIn tells shop-1-23 from shop-12-3.
func numbersIn(name string) []string {
	return strings.FieldsFunc(name, func(c rune) bool { return !isDigit(byte(c)) })
}

func hasExtraWord(long spelling, letters []byte) bool {
	if extra, found := bytes.CutPrefix(long.letters, letters); found && !slices.ContainsFunc(extra, isDigit) && startsWord(long.name, len(letters)) {
		return true
	}
	extra, found := bytes.CutSuffix(long.letters, letters)
	return found && !slices.ContainsFunc(extra, isDigit) && startsWord(long.name, len(extra))
}

// startsWord reports whether a separator or a change of case follows the first count letters and digits of a name.
func startsWord(name string, count int) bool {
	for i := 0; i+1 < len(name); i++ {
		if isSeparator(rune(name[i])) {
			continue
		}
		if count--; count == 0 {
			return isSeparator(rune(name[i+1])) || isLower(name[i]) && isUpper(name[i+1])
		}
	}
	return false
}
