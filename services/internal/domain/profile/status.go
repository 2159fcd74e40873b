package profile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	failureStatus = regexp.MustCompile(`^[345](\d\d|xx)$`)
	successStatus = regexp.MustCompile(`^2(\d\d|xx)$`)
)

// StatusSet is a set of HTTP statuses. The zero value is empty.
type StatusSet struct {
	// classes holds first digits: 5 stands for 500 to 599.
	classes []int
	codes   []int
}

// Contains reports whether status is in the set, by itself or by its class.
func (s StatusSet) Contains(status int) bool {
	return slices.Contains(s.classes, status/100) || slices.Contains(s.codes, status)
}

// String lists the classes and then the single statuses: "5xx 408 425 429".
func (s StatusSet) String() string {
	var words []string
	for _, class := range s.classes {
		words = append(words, strconv.Itoa(class)+"xx")
	}
	for _, code := range s.codes {
		words = append(words, strconv.Itoa(code))
	}
	return strings.Join(words, " ")
}

// add takes a status such as "429" or a class such as "5xx".
func (s *StatusSet) add(text string) error {
	lower := strings.ToLower(text)
	switch {
	case successStatus.MatchString(lower):
		return fmt.Errorf("%s always counts as delivered; remove it", text)
	case !failureStatus.MatchString(lower):
		return fmt.Errorf("%q is not a status from 300 to 599, or one of 3xx, 4xx, 5xx", text)
	}
	if code, err := strconv.Atoi(lower); err == nil {
		s.codes = insertSorted(s.codes, code)
	} else {
		s.classes = insertSorted(s.classes, int(lower[0]-'0'))
	}
	return nil
}

func insertSorted(sorted []int, n int) []int {
	at, found := slices.BinarySearch(sorted, n)
	if found {
		return sorted
	}
	return slices.Insert(sorted, at, n)
}
