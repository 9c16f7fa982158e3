package jdbc

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado"
)

// conn is a java.sql.Connection. Package sql never uses it from two goroutines at once.
type conn struct {
	*api
	object   object
	calendar object // made when first needed

	worker  *worker       // made when first needed
	busy    chan struct{} // closed when a call that was left to finish has
	suspect bool          // a call has failed since the connection was last checked
	broken  atomic.Bool
}

var (
	_ driver.ConnBeginTx        = (*conn)(nil)
	_ driver.ConnPrepareContext = (*conn)(nil)
	_ driver.NamedValueChecker  = (*conn)(nil)
	_ driver.Pinger             = (*conn)(nil)
	_ driver.SessionResetter    = (*conn)(nil)
	_ driver.Validator          = (*conn)(nil)
)

// failed notes and describes the error of a call, which may be nil.
func (c *conn) failed(err error) error {
	if err == nil {
		return nil
	}
	c.suspect = true
	return c.describe(err)
}

func (c *conn) Close() error {
	if c.worker != nil {
		close(c.worker.jobs)
		c.worker = nil
	}
	return c.whenIdle(func() error { return unlessEnded(c.discard(c.object)) })
}

// unlessEnded lets a DB be closed after its VM, which has taken all of it along.
func unlessEnded(err error) error {
	if _, exited := errors.AsType[*cortado.ExitError](err); exited || errors.Is(err, cortado.ErrClosed) {
		return nil
	}
	return err
}

func (c *conn) IsValid() bool { return !c.broken.Load() }

func (c *conn) Ping(ctx context.Context) error {
	const seconds = 10
	valid, err := await(ctx, c, nil, func(ctx context.Context) (bool, error) { return ask[bool](ctx, c.object, "isValid", seconds) })
	if ctx.Err() != nil {
		return ctx.Err()
	} else if c.suspect = false; !valid || err != nil || c.broken.Load() {
		c.broken.Store(true)
		return driver.ErrBadConn
	}
	return nil
}

// ResetSession asks the driver, after any error, whether the connection has survived.
func (c *conn) ResetSession(ctx context.Context) error {
	if !c.suspect && c.busy == nil {
		return nil
	}
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if c.Ping(ctx) != nil {
		return driver.ErrBadConn
	}
	return nil
}

func (c *conn) CheckNamedValue(arg *driver.NamedValue) error {
	if arg.Name != "" {
		return fmt.Errorf("JDBC has no named parameters such as %q; use ? in order", arg.Name)
	}
	switch value := arg.Value.(type) {
	case cortado.Value, *big.Int, *big.Rat, []any:
		return nil
	case uint64:
		if value > math.MaxInt64 {
			arg.Value = new(big.Int).SetUint64(value)
			return nil
		}
	}
	return driver.ErrSkip
}

func (c *conn) Prepare(query string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), query)
}

// inserts reports whether to ask for generated keys, which some drivers refuse for other statements.
func inserts(query string) bool {
	for {
		switch query = strings.TrimSpace(query); {
		case strings.HasPrefix(query, "--"):
			_, query, _ = strings.Cut(query, "\n")
		case strings.HasPrefix(query, "/*"):
			_, query, _ = strings.Cut(query, "*/")
		default:
			verb := strings.ToUpper(query[:min(len(query), len("INSERT"))])
			return verb == "INSERT" || strings.HasPrefix(verb, "MERGE")
		}
	}
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	const returnGeneratedKeys = 1
	s := &stmt{conn: c, hasKeys: inserts(query)}
	if _, err := await(ctx, c, nil, func(ctx context.Context) (_ struct{}, err error) {
		if s.hasKeys {
			if s.object, err = c.prepareForKeys(ctx, c.object, query, returnGeneratedKeys); !c.isUnsupported(err) {
				return struct{}{}, err
			}
		}
		s.hasKeys = false
		s.object, err = c.prepare(ctx, c.object, query)
		return struct{}{}, err
	}); err != nil {
		_ = s.Close() // it may yet be prepared
		return nil, err
	}
	return s, nil
}

// isUnsupported reports whether a driver lacks an optional feature.
func (a *api) isUnsupported(err error) bool {
	failure, ok := a.describe(err).(*Error) //nolint:errorlint // describe does not wrap it
	return ok && (strings.HasPrefix(failure.SQLState, "0A") || strings.Contains(failure.Class, "FeatureNotSupported"))
}
