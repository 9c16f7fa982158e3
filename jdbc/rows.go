package jdbc

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync"
	"time"
)

// table is a ResultSet. The zero table has no columns and no rows.
type table struct {
	results, metadata object
	labels            []string
	columns           []column
}

// openTable describes the columns anew, since the schema may have changed since the last execution.
func (c *conn) openTable(statement object) (t table, err error) {
	count := 0
	if t.results, err = c.resultSet(statement); err == nil {
		t.metadata, err = c.metadata(t.results)
	}
	if err == nil {
		count, err = c.columnCount(t.metadata)
	}
	t.labels, t.columns = make([]string, count), make([]column, count)
	for i := 0; i < count && err == nil; i++ {
		if t.labels[i], err = c.columnLabel(t.metadata, i+1); err == nil {
			t.columns[i], err = c.columnOf(t.metadata, i+1)
		}
	}
	return t, err
}

func (c *conn) closeTable(t table) error {
	t.metadata.Release()
	return c.discard(t.results)
}

type rows struct {
	stmt    *stmt
	ctx     context.Context
	current table
	// following is the next result set, once it has been looked for.
	following *table
	err       error // of that search

	unwatch func() bool
	// cancelling keeps Close waiting for a cancel, which might otherwise hit the next execution.
	cancelling sync.Mutex
	isClosed   bool
}

var (
	_ driver.RowsNextResultSet              = (*rows)(nil)
	_ driver.RowsColumnTypeDatabaseTypeName = (*rows)(nil)
	_ driver.RowsColumnTypeLength           = (*rows)(nil)
	_ driver.RowsColumnTypeNullable         = (*rows)(nil)
	_ driver.RowsColumnTypePrecisionScale   = (*rows)(nil)
	_ driver.RowsColumnTypeScanType         = (*rows)(nil)
)

// watch cancels the statement if the context ends while the database is still producing rows.
func (r *rows) watch() {
	if r.ctx.Done() != nil {
		r.unwatch = context.AfterFunc(r.ctx, r.cancelUntilClosed)
	}
}

// cancelUntilClosed waits first: cancelling is the usual way to stop reading early, for which a round trip would be wasted.
func (r *rows) cancelUntilClosed() {
	for isClosed := false; !isClosed; {
		time.Sleep(askEvery)
		r.cancelling.Lock()
		if isClosed = r.isClosed; !isClosed {
			askToCancel(context.Background(), r.stmt.object)
		}
		r.cancelling.Unlock()
	}
}

func (r *rows) Columns() []string { return r.current.labels }

func (r *rows) Close() error {
	c := r.stmt.conn
	if r.unwatch != nil && !r.unwatch() {
		r.cancelling.Lock()
		r.isClosed = true
		r.cancelling.Unlock()
	}
	err := c.closeTable(r.current)
	if r.following != nil {
		err = cmp.Or(err, c.closeTable(*r.following))
	}
	r.current, r.following = table{}, nil
	return c.failed(unlessEnded(cmp.Or(err, r.err)))
}

func (r *rows) Next(values []driver.Value) error {
	c, t := r.stmt.conn, &r.current
	if t.results.IsNull() {
		return io.EOF
	}
	if more, err := c.next(t.results); err != nil {
		return cmp.Or(r.ctx.Err(), c.failed(err))
	} else if !more {
		return io.EOF
	}
	for i, column := range t.columns {
		var err error
		if values[i], err = column.read(c, t.results, i+1); err != nil {
			return fmt.Errorf("column %s: %w", t.labels[i], c.failed(err))
		}
	}
	return nil
}

// HasNextResultSet is called at the end of the rows. JDBC cannot tell without moving on.
func (r *rows) HasNextResultSet() bool {
	if r.following == nil {
		r.following = &table{}
		var isResultSet bool
		if isResultSet, r.err = r.stmt.conn.moreResults(r.stmt.object); r.err == nil {
			*r.following, r.err = r.stmt.findResults(isResultSet)
		} else if r.stmt.conn.isUnsupported(r.err) {
			r.err = nil
		}
	}
	return r.err == nil && !r.following.results.IsNull()
}

func (r *rows) NextResultSet() error {
	if !r.HasNextResultSet() {
		return cmp.Or(r.stmt.conn.failed(r.err), io.EOF)
	}
	finished := r.current
	r.current, r.following = *r.following, nil
	return r.stmt.conn.failed(r.stmt.conn.closeTable(finished))
}

func (r *rows) ColumnTypeScanType(i int) reflect.Type { return r.current.columns[i].goType }

func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	name, _ := r.stmt.conn.typeName(r.current.metadata, i+1) // empty stands for unknown
	return strings.ToUpper(name)
}

func (r *rows) property(getter string, i int) (value int64, ok bool) {
	value, err := ask[int64](context.Background(), r.current.metadata, getter, i+1)
	return value, err == nil
}

func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) {
	const columnNullable, unknown = 1, 2
	answer, ok := r.property("isNullable", i)
	return answer == columnNullable, ok && answer != unknown
}

func (r *rows) ColumnTypeLength(i int) (length int64, ok bool) {
	if !r.current.columns[i].sqlType.hasLength() {
		return 0, false
	}
	return r.property("getPrecision", i)
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	if t := r.current.columns[i].sqlType; t == typeNumeric || t == typeDecimal {
		if precision, ok = r.property("getPrecision", i); ok {
			scale, ok = r.property("getScale", i)
		}
	}
	return precision, scale, ok
}
