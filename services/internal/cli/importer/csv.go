package importer

import (
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxHeaderLine is the last line on which the header row is looked for; a title may come before it.
const maxHeaderLine = 20

var (
	// A spreadsheet takes a long run of digits for a number, and saves only the first of them.
	scientific = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)
	// Data frames write whole numbers as 42.0, which would name another tenant or a second endpoint.
	trailingPointZero  = regexp.MustCompile(`^\d+\.0$`)
	nullWord           = regexp.MustCompile(`^(NULL|null|None|NaN|nan|N/A)$`)
	thousandsSeparator = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// table is the layout of a CSV file.
type table struct {
	delimiter rune
	// columns has an empty name where a column is ignored, and unnamed where it has no heading.
	columns []string
}

const unnamed = "?"

func (n columnResolver) readCSV(text string) ([]row, error) {
	var t table
	headerLine, headings := t.findHeader(text)
	if headings == nil {
		return nil, errors.New("the file is neither JSON nor CSV with a header row that names tenant and external_id")
	}
	for _, heading := range headings {
		column, err := unnamed, error(nil)
		if strings.TrimSpace(heading) != "" {
			column, err = n.column(heading)
		}
		if err == nil && column != "" && column != unnamed && slices.Contains(t.columns, column) {
			err = fmt.Errorf("two columns are named %s", column)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", headerLine, err)
		}
		t.columns = append(t.columns, column)
	}
	return t.readRows(dropLines(text, headerLine), headerLine), nil
}

// findHeader finds the header row, and sets t.delimiter to the character that separates its headings.
func (t *table) findHeader(text string) (lineNumber int, headings []string) {
	for line := range strings.Lines(text) {
		if lineNumber++; lineNumber > maxHeaderLine {
			break
		}
		for _, t.delimiter = range ",;\t|" {
			if headings, err := t.reader(line).Read(); err == nil && isHeader(headings) {
				return lineNumber, headings
			}
		}
	}
	return 0, nil
}

func isHeader(cells []string) bool {
	has := func(column string) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return foldedColumns[fold(cell)] == column })
	}
	return has("tenant") && has("external_id")
}

func (t *table) reader(text string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = t.delimiter, -1, t.delimiter != '\t'
	return reader
}

// readRows reads text, which is the file without its first linesBefore lines.
func (t *table) readRows(text string, linesBefore int) (rows []row) {
	for reader := t.reader(text); ; {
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
	return slices.EqualFunc(cells, t.columns, func(cell, column string) bool {
		return column == "" || column == unnamed || foldedColumns[fold(cell)] == column
	})
}

func (t *table) item(cells []string) (it item, err error) {
	for i := range max(len(cells), len(t.columns)) {
		column, text := unnamed, ""
		if i < len(t.columns) {
			column = t.columns[i]
		}
		if i < len(cells) {
			text = strings.TrimSpace(cells[i])
		} else if column != "" && column != unnamed {
			return it, fmt.Errorf("the row ends before its %s; it has %d cells, and the header %d", column, len(cells), len(t.columns))
		}
		if text, err = undoSpreadsheet(column, text); err != nil {
			return it, fmt.Errorf("%s: %w", column, err)
		}
		if column == unnamed && text != "" {
			return it, fmt.Errorf("cell %d has no heading; put a cell that holds a %q in quotes", i+1, t.delimiter)
		}
		if err := it.set(column, text); err != nil && column != "" {
			return it, err
		}
	}
	return it, nil
}

// undoSpreadsheet reverses what spreadsheets and exports do to a cell, and refuses a value that they may have changed.
func undoSpreadsheet(column, text string) (string, error) {
	// In these columns NULL would be a valid name, and the endpoint would never get an event.
	if nullWord.MatchString(text) && (column == "tenant" || column == "external_id" || column == "event_types") {
		return "", errors.New("looks like an export's word for no value, such as NULL; leave the cell empty, or import JSON if it is a name")
	}
	switch column {
	case "tenant", "external_id", "secret":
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
	case "max_concurrency", "rate_limit":
		if thousandsSeparator.MatchString(text) {
			return "", fmt.Errorf("%s may be thousands or a fraction; write it without a separator, or with fewer decimals", text)
		}
		return strings.Replace(text, ",", ".", 1), nil
	}
	return text, nil
}
