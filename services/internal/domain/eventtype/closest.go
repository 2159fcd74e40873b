package eventtype

import "strings"

// Closest returns the name that differs from typed in the fewest adjacent characters, if those are few and at most limit. Case does not count.
func Closest(typed string, names []string, limit int) (best string) {
	fewest := min(len(typed)/3, limit) + 1
	for _, name := range names {
		a, b := strings.ToLower(typed), strings.ToLower(name)
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		if differing := max(len(a), len(b)); differing < fewest {
			best, fewest = name, differing
		}
	}
	return best
}
