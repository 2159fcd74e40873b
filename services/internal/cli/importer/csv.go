package importer

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxHeaderLine is the last line, not counting comments, on which the header row is looked for. A title may come before it.
const maxHeaderLine = 20

// table is the layout of a CSV file.
type table struct {
	fieldResolver
	delimiter rune
	// columns are cells without a value.
	columns []cell
}

func (n fieldResolver) readCSV(text string) ([]row, error) {
	t := table{fieldResolver: n}
	headerLine, headings := t.findHeader(text)
	if headings == nil {
		return nil, unknownFormat(text)
	}
	for _, heading := range headings {
		column, err := cell{heading: strings.TrimSpace(heading)}, error(nil)
		if column.heading != "" {
			column.field, err = n.field(heading)
		}
		if err == nil && column.isRead() && slices.ContainsFunc(t.columns, func(other cell) bool { return fold(other.heading) == fold(heading) }) {
			err = fmt.Errorf("two columns are named %.40s", cmp.Or(column.column, column.heading))
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", headerLine, err)
		}
		t.columns = append(t.columns, column)
	}
	return t.readRows(dropLines(text, headerLine), headerLine), nil
}

// findHeader finds the header row, and sets t.delimiter to the character that separates its headings. Some programs
// write the header as a comment, so one counts if there is no other.
func (t *table) findHeader(text string) (lineNumber int, headings []string) {
	number, titles := 0, 0
	for line := range strings.Lines(text) {
		if number++; !isComment(line) {
			titles++
		}
		if titles > maxHeaderLine {
			break
		}
		for _, delimiter := range ",;\t|" {
			cells, err := (&table{delimiter: delimiter}).reader(line).Read()
			if err != nil || !isHeader(cells) {
				continue
			}
			if t.delimiter, lineNumber, headings = delimiter, number, cells; !isComment(line) {
				return lineNumber, headings
			}
			break
		}
	}
	return lineNumber, headings
}

func isHeader(cells []string) bool {
	has := func(column string) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return fieldsByName[fold(cell)].column == column })
	}
	return has("external_id") && (has("tenant") || has("url"))
}

// isComment tells a comment from a row whose first cell starts with #, such as the id #1042.
func (t *table) isComment(line string) bool {
	if !isComment(line) {
		return false
	}
	first := t.columns[0].column
	cells, err := t.reader(line).Read()
	return first == "tenant" || first == "url" || strings.HasPrefix(line, "# ") || err != nil || len(cells) < len(t.columns)
}

func (t *table) reader(text string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = t.delimiter, -1, t.delimiter != '\t'
	return reader
}

// readRows reads text, which is the file without its first linesBefore lines.
func (t *table) readRows(text string, linesBefore int) (rows []row) {
	for reader := t.reader(text); ; {
		rest := strings.TrimLeft(text[reader.InputOffset():], "\n")
		if line, after, _ := strings.Cut(rest, "\n"); t.isComment(line) {
			text, linesBefore = after, linesBefore+strings.Count(text[:len(text)-len(after)], "\n")
			reader = t.reader(text)
			continue
		}
		cells, err := reader.Read()
		switch broken, isBroken := errors.AsType[*csv.ParseError](err); {
		case isBroken:
			err := errors.New(`a quote is out of place; put the cell in quotes, and write each quote inside it as ""`)
			rows = append(rows, row{position: fmt.Sprint("line ", linesBefore+broken.StartLine), err: err})
			// Start again after the row's first line, so that an unclosed quote does not swallow good rows.
			text, linesBefore = dropLines(text, broken.StartLine), linesBefore+broken.StartLine
			reader = t.reader(text)
		case err != nil:
			return rows
		// Skip empty rows, and the repeated header of concatenated files.
		case strings.TrimSpace(strings.Join(cells, "")) != "" && !t.isSameHeader(cells):
			line, _ := reader.FieldPos(0)
			it, err := t.item(cells)
			rows = append(rows, row{position: fmt.Sprint("line ", linesBefore+line), item: it, err: err})
		}
	}
}

func dropLines(text string, count int) string {
	for range count {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

func (t *table) isSameHeader(cells []string) bool {
	return slices.EqualFunc(cells, t.columns, func(text string, column cell) bool { return fold(text) == fold(column.heading) })
}

func (t *table) item(texts []string) (_ item, err error) {
	cells := make([]cell, max(len(texts), len(t.columns)))
	copy(cells, t.columns)
	for i := range cells {
		c := &cells[i]
		if i < len(texts) {
			c.text = strings.TrimSpace(texts[i])
		} else if c.isRead() {
			return item{}, fmt.Errorf("the row ends before its %.40s; it has %d cells, and the header %d", cmp.Or(c.column, c.heading), len(texts), len(t.columns))
		}
		// A table that has both uid and id has no uid in many rows.
		if c.fallback > 0 && nullWord.MatchString(c.text) {
			c.text = ""
		}
		if c.text, err = undoSpreadsheet(c.column, c.text); err != nil {
			return item{}, fmt.Errorf("%s: %w", c.column, err)
		}
		if c.heading == "" && c.text != "" {
			return item{}, fmt.Errorf("cell %d has no heading; put a cell that holds a %q in quotes", i+1, t.delimiter)
		}
	}
	return t.itemOf(cells)
}
