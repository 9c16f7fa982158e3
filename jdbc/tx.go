package jdbc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
)

type tx struct {
	*conn
	// undo has the calls that put the connection's settings back.
	undo []setting
}

type setting struct {
	setter string
	value  any
}

// isolationOf returns one of Connection's constants, or zero for the default.
func isolationOf(level sql.IsolationLevel) (int, error) {
	switch level {
	case sql.LevelDefault:
		return 0, nil
	case sql.LevelReadUncommitted:
		return 1, nil
	case sql.LevelReadCommitted:
		return 2, nil
	case sql.LevelRepeatableRead:
		return 4, nil
	case sql.LevelSerializable:
		return 8, nil
	default:
		return 0, fmt.Errorf("JDBC has no isolation level %s", level)
	}
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	isolation, err := isolationOf(sql.IsolationLevel(options.Isolation))
	if err != nil {
		return nil, err
	}
	t := &tx{conn: c}
	if _, err = await(ctx, c, nil, func(ctx context.Context) (_ struct{}, err error) {
		if isolation != 0 {
			err = t.change(ctx, "getTransactionIsolation", "setTransactionIsolation", isolation)
		}
		if options.ReadOnly && err == nil {
			err = t.change(ctx, "isReadOnly", "setReadOnly", true)
		}
		if err == nil {
			err = t.change(ctx, "getAutoCommit", "setAutoCommit", false)
		}
		return struct{}{}, err
	}); err != nil {
		_ = c.whenIdle(t.restore) // if that fails too, the connection is dropped
		return nil, err
	}
	return t, nil
}

func (t *tx) change(ctx context.Context, getter, setter string, value any) error {
	old, err := t.object.Call(ctx, getter)
	if err == nil {
		err = tell(ctx, t.object, setter, value)
	}
	if err == nil {
		t.undo = append(t.undo, setting{setter, old})
	}
	return err
}

func (t *tx) restore() error {
	for _, s := range slices.Backward(t.undo) {
		if err := tell(context.Background(), t.object, s.setter, s.value); err != nil {
			t.broken.Store(true)
			return err
		}
	}
	return nil
}

func (t *tx) Commit() error {
	ctx := context.Background()
	if _ = t.ready(ctx); t.broken.Load() {
		return errors.New("the connection was lost before the commit")
	}
	if err := tell(ctx, t.object, "commit"); err != nil {
		_ = t.rollBack() // if that fails too, the connection is dropped
		return t.failed(err)
	}
	_ = t.restore() // the commit stands, even if the connection is dropped
	return nil
}

func (t *tx) Rollback() error { return t.whenIdle(t.rollBack) }

// rollBack leaves the settings alone if it fails: going back to auto-commit would commit.
func (t *tx) rollBack() error {
	if err := tell(context.Background(), t.object, "rollback"); err != nil {
		t.broken.Store(true)
		return err
	}
	return t.restore()
}
