package importer

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes is room for a million endpoints or so. The file is read whole.
const maxFileBytes = 256 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// read detects the format from the content. It returns an error only if the whole file is unusable.
func read(input io.Reader, ignored []string) (rows []row, err error) {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the file: %w", err)
	}
	text, headings := lineEnds.Replace(string(content)), columnResolver{ignored}
	switch start := strings.TrimSpace(text); {
	case len(content) > maxFileBytes:
		return nil, fmt.Errorf("the file has over %d MiB; split it", maxFileBytes>>20)
	case start == "":
		return nil, errors.New("the file is empty")
	case strings.HasPrefix(text, "PK\x03\x04"), strings.HasPrefix(text, "\xD0\xCF\x11\xE0"):
		return nil, errors.New("the file is a workbook or an archive; save it as CSV UTF-8")
	case strings.ContainsRune(text, 0):
		return nil, errors.New("the file is not UTF-8 text; save it as CSV UTF-8")
	case start[0] == '{' || start[0] == '[':
		rows = headings.readJSON(text)
	default:
		rows, err = headings.readCSV(text)
	}
	refuseDuplicates(rows)
	return rows, err
}

// refuseDuplicates keeps the first row for each endpoint. Two rows would overwrite each other on every run.
func refuseDuplicates(rows []row) {
	first := map[[2]string]string{}
	for i, r := range rows {
		key := [2]string{r.item.Tenant, r.item.ExternalID}
		switch position, repeated := first[key]; {
		case r.err != nil, key[0] == "", key[1] == "":
		case repeated:
			rows[i].err = fmt.Errorf("external_id: %s has the same tenant and external_id", position)
		default:
			first[key] = r.position
		}
	}
}
