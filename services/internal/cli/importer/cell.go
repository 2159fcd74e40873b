package importer

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
)

var nullWord = regexp.MustCompile(`^(NULL|null|None|NaN|nan|N/A|\\N)$`)

// cell is one value of a row, in either format.
type cell struct {
	field
	heading string
	// text is a string's content, or any other JSON value as it was written.
	text string
	// json is nil in CSV.
	json jsontext.Value
}

func (c cell) isEmpty() bool {
	return c.text == "" || c.text == "[]" || c.text == "{}" || c.adjust != nil && nullWord.MatchString(c.text)
}

// itemOf makes an item of a row's cells.
func (n fieldResolver) itemOf(cells []cell) (it item, err error) {
	if cells, err = n.expandGroups(cells); err != nil {
		return it, err
	}
	chosen, err := chooseCells(withOutpostQueue(cells))
	if err != nil {
		return it, err
	}
	for _, column := range columns {
		if c, given := chosen[column]; given {
			if err := it.setCell(c); err != nil {
				return it, err
			}
		}
	}
	if err := it.setGroups(chosen); err != nil {
		return it, err
	}
	for _, c := range cells {
		if c.adjust == nil || c.isEmpty() {
			continue
		}
		if err := c.adjust(&it, c.text); errors.Is(err, errOtherMeaning) {
			return it, unknownField(c.heading)
		} else if err != nil {
			return it, fmt.Errorf("%.40s: %w", c.heading, err)
		}
	}
	for _, c := range cells {
		if c.ifEmpty == nil || !c.isEmpty() {
			continue
		}
		if err := c.ifEmpty(&it); err != nil {
			return it, fmt.Errorf("%.40s: %w", c.heading, err)
		}
	}
	return it, checkConvoyTypes(it, cells)
}

func (it *item) setCell(c cell) error {
	if c.json != nil {
		return it.setJSON(c)
	}
	return it.set(c.column, c.text)
}

// chooseCells picks one cell for each column. Two names of the same rank must agree.
func chooseCells(cells []cell) (map[string]cell, error) {
	chosen := map[string]cell{}
	for _, c := range cells {
		switch other, taken := chosen[c.column]; {
		case c.column == "", taken && c.isEmpty():
		case !taken, other.isEmpty(), c.fallback < other.fallback:
			chosen[c.column] = c
		case c.fallback == other.fallback && c.text != other.text:
			return nil, fmt.Errorf("%s: is given twice, as %.40q and %.40q", c.column, other.heading, c.heading)
		}
	}
	return chosen, nil
}
