package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
)

// logTable matches the tables that repair rebuild fills from Kafka, and their partitions. A backup may leave them out.
var logTable = regexp.MustCompile(`^((events|events_keys|deliveries|attempts)(_default|_[0-9]{8}(_copy)?)?|events_(sweeps|late|unused)|rollups|streams|dead_letters)$`)

// MissingTablesError means that tables are missing, and that an operator has to act.
type MissingTablesError struct {
	Tables []string
	// Fix is what to do.
	Fix string
}

func (e *MissingTablesError) Error() string { return e.Problem() + ": " + e.Fix }

// Problem is the error without its fix.
func (e *MissingTablesError) Problem() string {
	return "the database lacks the tables " + strings.Join(e.Tables, ", ")
}

// lacksLog compares the tables with those that the applied migrations created.
func (db *DB) lacksLog(ctx context.Context, schema Schema) (bool, error) {
	definitions, err := definitionsUpTo(schema.Applied)
	if err != nil {
		return false, err
	}
	present, err := QueryAll(ctx, db.Reader, ScanValue[string], `SELECT relname::text FROM pg_class
		WHERE relkind IN ('r', 'p', 'v') AND relnamespace IN (SELECT oid FROM pg_namespace WHERE nspname = ANY(current_schemas(false))) ORDER BY 1`)
	if err != nil {
		return false, fmt.Errorf("list the tables: %w", err)
	}
	var missing []string
	for _, d := range definitions {
		if !slices.Contains(present, d.table) && !slices.Contains(missing, d.table) {
			missing = append(missing, d.table)
		}
	}
	outsideLog := func(table string) bool { return !logTable.MatchString(table) }
	leftOfLog := slices.DeleteFunc(present, outsideLog)
	switch {
	case len(missing) == 0:
		return false, nil
	case slices.ContainsFunc(missing, outsideLog):
		return false, &MissingTablesError{missing, "restore a backup that has them. " +
			"If another program keeps its migrations in goose_db_version, give Hookferry a database or a schema of its own"}
	case schema.Applied > schema.Wanted:
		return false, &MissingTablesError{missing, "run hookferry migrate with the newer release that last migrated this database"}
	case len(leftOfLog) > 0:
		// A rebuild into part of a log would count attempts twice.
		return false, &MissingTablesError{missing, "drop the rest of the delivery log with DROP TABLE " + strings.Join(leftOfLog, ", ") +
			"; then run hookferry migrate and hookferry repair rebuild"}
	}
	return true, nil
}

// recreateLogTables creates the log's tables, if they are missing, as the applied migrations left them.
func (db *DB) recreateLogTables(ctx context.Context) error {
	schema, err := db.Schema(ctx)
	if err != nil || !schema.LacksLog {
		return err
	}
	definitions, err := definitionsUpTo(schema.Applied)
	if err != nil {
		return err
	}
	return InTransaction(ctx, db.Writer, func(tx *sql.Tx) error {
		for _, d := range definitions {
			if !logTable.MatchString(d.table) {
				continue
			}
			if err := Exec(ctx, tx, d.statement); err != nil {
				return fmt.Errorf("create %s again: %w", d.table, err)
			}
		}
		return nil
	})
}

// definition is a statement of a migration that creates, alters or indexes a table.
type definition struct{ table, statement string }

var (
	blocksAndComments = regexp.MustCompile(`(?s:-- \+goose StatementBegin.*?-- \+goose StatementEnd)|--.*`)
	definedTable      = regexp.MustCompile(`^\s*(?:CREATE TABLE|ALTER TABLE|CREATE (?:UNIQUE )?INDEX [\w ]+?\sON)\s+(?:IF NOT EXISTS |ONLY )?(\w+)`)
)

// definitionsUpTo reads the definitions from PostgreSQL's migrations, in order. It does not look inside DO blocks.
func definitionsUpTo(version int64) (definitions []definition, err error) {
	files, err := fs.Glob(migrations, "migrations/postgres/*.sql")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		number, err := goose.NumericComponent(file)
		if err != nil || number > version {
			return definitions, err
		}
		text, err := migrations.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for statement := range strings.SplitSeq(blocksAndComments.ReplaceAllString(string(text), ""), ";") {
			if match := definedTable.FindStringSubmatch(statement); match != nil {
				definitions = append(definitions, definition{match[1], statement})
			}
		}
	}
	return definitions, nil
}
