package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// A spreadsheet takes a long run of digits for a number, and saves only the first of them.
	scientific = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)
	// Data frames write whole numbers as 42.0, which would name another tenant or a second endpoint.
	trailingPointZero  = regexp.MustCompile(`^\d+\.0$`)
	thousandsSeparator = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// undoSpreadsheet reverses what spreadsheets and exports do to a cell, and refuses a value that they may have changed.
func undoSpreadsheet(column, text string) (string, error) {
	// In these columns NULL would be valid, and the endpoint would never get an event, or only empty ones.
	if nullWord.MatchString(text) && (slices.Contains([]string{"tenant", "external_id", "event_types", "transform"}, column) || slices.Contains(groupColumns, column)) {
		return "", errors.New("looks like an export's word for no value, such as NULL; leave the cell empty, or import JSON if it is a name")
	}
	switch {
	case slices.Contains(exactColumns, column):
		if scientific.MatchString(text) {
			return "", errors.New("a spreadsheet has rounded it to a number like 1.23E+15; export it again, with the column formatted as text")
		}
		if trailingPointZero.MatchString(text) {
			return "", errors.New(`looks like a whole number that an export gave a ".0"; remove that, or import JSON if it belongs there`)
		}
		// Exports write ="007" so that a spreadsheet keeps the text as it is.
		if inner, ok := strings.CutPrefix(text, `="`); ok && strings.HasSuffix(inner, `"`) {
			return strings.TrimSuffix(inner, `"`), nil
		}
	case slices.Contains(numberColumns, column):
		if thousandsSeparator.MatchString(text) {
			return "", fmt.Errorf("%s may be thousands or a fraction; write it without a separator, or with fewer decimals", text)
		}
		return strings.Replace(text, ",", ".", 1), nil
	}
	return text, nil
}
