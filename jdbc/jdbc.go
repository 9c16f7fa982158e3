// Package jdbc is a database/sql driver over any JDBC driver on a VM's class path.
//
//	vm, err := cortado.New(ctx, cortado.Config{ClassPath: []string{"h2.jar"}})
//	db := jdbc.Open(vm, "jdbc:h2:./shop", map[string]string{"user": "sa"})
//
// Placeholders are question marks. Close the DB before the VM. docs/jdbc.md has the types.
package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"maps"
	"sync/atomic"

	"github.com/cortadovm/cortado"
)

// Open returns a pool of connections to a JDBC URL. The properties, which may be nil, are
// those of DriverManager.getConnection. Like [sql.Open], it does not connect yet.
func Open(vm *cortado.VM, url string, properties map[string]string) *sql.DB {
	return sql.OpenDB(&connector{vm: vm, url: url, properties: maps.Clone(properties)})
}

// Driver is for code that needs a name for [sql.Register]. Its data source names are JDBC URLs.
type Driver struct{ VM *cortado.VM }

// Open implements [driver.Driver].
func (d Driver) Open(url string) (driver.Conn, error) {
	return (&connector{vm: d.VM, url: url}).Connect(context.Background())
}

// OpenConnector implements [driver.DriverContext].
func (d Driver) OpenConnector(url string) (driver.Connector, error) {
	return &connector{vm: d.VM, url: url}, nil
}

// Error is an SQLException.
type Error struct {
	SQLState string // such as 23505
	Code     int    // the database's own
	*cortado.Exception
}

// Unwrap returns the exception.
func (e *Error) Unwrap() error { return e.Exception }

type connector struct {
	vm         *cortado.VM
	url        string
	properties map[string]string
	api        atomic.Pointer[api]
}

func (c *connector) Driver() driver.Driver { return Driver{c.vm} }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	java := c.api.Load()
	if java == nil {
		var err error
		if java, err = newAPI(ctx, c.vm); err != nil {
			return nil, err
		}
		c.api.Store(java)
	}
	conn := &conn{api: java}
	if _, err := await(ctx, conn, nil, func(ctx context.Context) (_ struct{}, err error) {
		conn.object, err = c.vm.Call(ctx, "java.sql.DriverManager.getConnection(String, Properties)", c.url, c.properties)
		return struct{}{}, err
	}); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// describe makes an [*Error] of an SQLException.
func (a *api) describe(err error) error {
	exception, ok := err.(*cortado.Exception) //nolint:errorlint // only what Java has just thrown
	if !ok {
		return err
	}
	state, notSQL := a.sqlState(exception.Object)
	code, _ := a.errorCode(exception.Object)
	if notSQL != nil {
		return err
	}
	return &Error{SQLState: *cmp.Or(state, new("")), Code: code, Exception: exception}
}
