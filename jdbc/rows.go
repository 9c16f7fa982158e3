package jdbc

import (
	"cmp"
	"context"
	"database/sql/driver"
	"io"
	"reflect"
	"strings"
	"sync"
	"time"
)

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
	err := c.discard(r.current.results)
	if r.following != nil {
		err = cmp.Or(err, c.discard(r.following.results))
	}
	r.current, r.following = table{}, nil
	return c.failed(unlessEnded(cmp.Or(err, r.err)))
}

func (r *rows) Next(values []driver.Value) error {
	if r.current.results.IsNull() {
		return io.EOF
	}
	err := r.stmt.conn.readRow(&r.current, values)
	if err != nil && err != io.EOF {
		return cmp.Or(r.ctx.Err(), err)
	}
	return err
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
	return r.stmt.conn.failed(r.stmt.conn.discard(finished.results))
}

func (r *rows) ColumnTypeScanType(i int) reflect.Type { return r.current.columns[i].goType }

func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	name, _ := askMetadata[string](r, "getColumnTypeName", i) // empty stands for unknown
	return strings.ToUpper(name)
}

func askMetadata[T any](r *rows, getter string, i int) (T, error) {
	metadata, err := r.current.results.Call(context.Background(), "getMetaData")
	if err != nil {
		return *new(T), err
	}
	defer metadata.Release()
	return ask[T](context.Background(), metadata, getter, i+1)
}

func (r *rows) property(getter string, i int) (value int64, ok bool) {
	value, err := askMetadata[int64](r, getter, i)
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
