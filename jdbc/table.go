package jdbc

import (
	"database/sql/driver"
	"fmt"
	"io"

	"github.com/cortadovm/cortado/internal/interop"
)

// table is a ResultSet. The zero table has no columns and no rows.
type table struct {
	results object
	labels  []string
	columns []column
}

// openTable describes the columns anew, since the schema may have changed since the last execution.
func (c *conn) openTable(statement object) (t table, err error) {
	err = interop.Value(statement).Read(func(statement interop.Reader) error {
		results, err := statement.Object(c.resultSet, 0)
		if err != nil {
			return err
		}
		kept, err := results.Value()
		if t.results = object(kept); err != nil {
			return err
		}
		metadata, err := results.Object(c.metadata, 0)
		if err != nil {
			return err
		}
		count, err := metadata.Int(c.columnCount, 0)
		t.labels, t.columns = make([]string, count), make([]column, count)
		for i := 0; i < int(count) && err == nil; i++ {
			if t.labels[i], _, err = metadata.String(c.columnLabel, i+1); err == nil {
				t.columns[i], err = c.columnOf(metadata, i+1)
			}
		}
		return err
	})
	return t, err
}

// readRow moves to the next row and reads it, in one call of Java. It returns io.EOF after the last.
func (c *conn) readRow(t *table, values []driver.Value) error {
	reading := -1
	err := interop.Value(t.results).Read(func(results interop.Reader) error {
		more, err := results.Int(c.next, 0)
		if err == nil && more == 0 {
			return io.EOF
		}
		for i := 0; i < len(t.columns) && err == nil; i++ {
			reading = i
			values[i], err = t.columns[i].read(row{c, t.results, results}, i+1)
		}
		return err
	})
	if err == nil || err == io.EOF {
		return err
	} else if reading >= 0 {
		return fmt.Errorf("column %s: %w", t.labels[reading], c.failed(err))
	}
	return c.failed(err)
}
