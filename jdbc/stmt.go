package jdbc

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math/big"
	"time"
)

// stmt is a PreparedStatement.
type stmt struct {
	conn    *conn
	object  object
	hasKeys bool
	bound   int             // parameters, by the last execution
	types   map[int]sqlType // of the parameters that have been asked about
}

var (
	_ driver.StmtExecContext  = (*stmt)(nil)
	_ driver.StmtQueryContext = (*stmt)(nil)
)

func (s *stmt) Close() error {
	return s.conn.whenIdle(func() error { return unlessEnded(s.conn.discard(s.object)) })
}

// NumInput leaves the counting to the driver, which may need a round trip to tell.
func (s *stmt) NumInput() int { return -1 }

var errNoContext = errors.New("package sql calls only the methods that take a context")

func (s *stmt) Exec([]driver.Value) (driver.Result, error) { return nil, errNoContext }
func (s *stmt) Query([]driver.Value) (driver.Rows, error)  { return nil, errNoContext }

// bind copies the arguments to Java, before a cancelled caller can change them.
func (s *stmt) bind(ctx context.Context, args []driver.NamedValue) error {
	if err := s.conn.ready(ctx); err != nil {
		return err
	}
	if len(args) < s.bound {
		if err := tell(context.Background(), s.object, "clearParameters"); err != nil {
			return s.conn.failed(err)
		}
	}
	s.bound = len(args)
	for _, arg := range args {
		if err := s.set(arg.Ordinal, arg.Value); err != nil {
			return fmt.Errorf("argument %d: %w", arg.Ordinal, s.conn.failed(err))
		}
	}
	return nil
}

func (s *stmt) set(at int, value driver.Value) error {
	c := s.conn
	switch v := value.(type) {
	case nil:
		return tell(context.Background(), s.object, "setNull", at, s.typeOf(at))
	case bool:
		return c.setBool(s.object, at, v)
	case int64:
		return c.setInt(s.object, at, v)
	case float64:
		return c.setFloat(s.object, at, v)
	case string:
		return c.setString(s.object, at, v)
	case []byte:
		if v == nil {
			return s.set(at, nil)
		}
		return c.setBytes(s.object, at, v)
	case time.Time:
		return s.setTime(at, v)
	case *big.Int, *big.Rat:
		return tell(context.Background(), s.object, "setBigDecimal", at, v)
	case []any:
		return s.setAs(at, "java.lang.Object[]", v)
	}
	return tell(context.Background(), s.object, "setObject", at, value)
}

func (s *stmt) setAs(at int, class string, value any) error {
	converted, err := s.conn.vm.Convert(context.Background(), class, value)
	if err != nil {
		return err
	}
	defer converted.Release()
	return tell(context.Background(), s.object, "setObject", at, converted)
}

// typeOf returns a parameter's type, or zero, which is NULL, if the driver cannot tell.
func (s *stmt) typeOf(at int) sqlType {
	known, ok := s.types[at]
	if !ok {
		if metadata, err := s.object.Call(context.Background(), "getParameterMetaData"); err == nil {
			known, _ = ask[sqlType](context.Background(), metadata, "getParameterType", at)
			metadata.Release()
		}
		if s.types == nil {
			s.types = map[int]sqlType{}
		}
		s.types[at] = known
	}
	return known
}

func (s *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	if err := s.bind(ctx, args); err != nil {
		return nil, err
	}
	return await(ctx, s.conn, &s.object, func(ctx context.Context) (driver.Result, error) {
		if _, err := s.conn.execute(ctx, s.object); err != nil {
			return nil, err
		}
		count, err := s.conn.updateCount(s.object)
		r := result{affected: max(count, 0), idErr: errNoKey}
		if s.hasKeys && err == nil {
			r.id, r.idErr = s.lastKey()
		}
		return r, err
	})
}

var errNoKey = errors.New("the statement generated no key")

func (s *stmt) lastKey() (int64, error) {
	c := s.conn
	keys, err := c.generatedKeys(s.object)
	if err != nil || keys.IsNull() {
		return 0, cmp.Or(c.describe(err), errNoKey)
	}
	defer c.discard(keys) //nolint:errcheck // it was only read
	t, key := table{keys, []string{"of the key"}, []column{{read: readInt}}}, []driver.Value{nil}
	for err == nil {
		err = c.readRow(&t, key)
	}
	if err != io.EOF {
		return 0, err
	} else if id, ok := key[0].(int64); ok {
		return id, nil
	}
	return 0, errNoKey
}

type result struct {
	affected, id int64
	idErr        error
}

func (r result) LastInsertId() (int64, error) { return r.id, r.idErr }
func (r result) RowsAffected() (int64, error) { return r.affected, nil }

func (s *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	if err := s.bind(ctx, args); err != nil {
		return nil, err
	}
	r := &rows{stmt: s, ctx: ctx}
	if _, err := await(ctx, s.conn, &s.object, func(ctx context.Context) (struct{}, error) {
		isResultSet, err := s.conn.execute(ctx, s.object)
		if err == nil {
			r.current, err = s.findResults(isResultSet)
		}
		return struct{}{}, err
	}); err != nil {
		return nil, err
	}
	r.watch()
	return r, nil
}

// findResults passes over update counts. It returns an empty table if no result set follows them.
func (s *stmt) findResults(isResultSet bool) (table, error) {
	for !isResultSet {
		count, err := s.conn.updateCount(s.object)
		if err == nil && count >= 0 {
			isResultSet, err = s.conn.moreResults(s.object)
		}
		if err != nil || count < 0 {
			return table{}, err
		}
	}
	return s.conn.openTable(s.object)
}
