package jdbc

import (
	"context"

	"github.com/cortadovm/cortado"
)

type object = cortado.Value

// api is the methods of java.sql that run for every statement, row or value. Only those that
// wait for the database take a context.
type api struct {
	vm *cortado.VM

	prepare        func(ctx context.Context, connection object, query string) (object, error)
	prepareForKeys func(ctx context.Context, connection object, query string, keys int) (object, error)
	execute        func(ctx context.Context, statement object) (bool, error)
	updateCount    func(statement object) (int64, error)
	resultSet      func(statement object) (object, error)
	generatedKeys  func(statement object) (object, error)
	moreResults    func(statement object) (bool, error)
	close          func(closeable object) error

	setBool   func(statement object, at int, value bool) error
	setInt    func(statement object, at int, value int64) error
	setFloat  func(statement object, at int, value float64) error
	setString func(statement object, at int, value string) error
	setBytes  func(statement object, at int, value []byte) error

	next         func(results object) (bool, error)
	wasNull      func(results object) (bool, error)
	getBool      func(results object, at int) (bool, error)
	getInt       func(results object, at int) (int64, error)
	getFloat     func(results object, at int) (float64, error)
	getString    func(results object, at int) (*string, error)
	getBytes     func(results object, at int) ([]byte, error)
	getTimestamp func(results object, at int, calendar object) (object, error)

	metadata    func(results object) (object, error)
	columnCount func(metadata object) (int, error)
	columnType  func(metadata object, at int) (sqlType, error)
	columnLabel func(metadata object, at int) (string, error)
	typeName    func(metadata object, at int) (string, error)
	isSigned    func(metadata object, at int) (bool, error)

	sqlState  func(exception object) (*string, error)
	errorCode func(exception object) (int, error)
}

type binder struct {
	ctx context.Context
	vm  *cortado.VM
	err error
}

func bind[F any](b *binder, function *F, method string) {
	if b.err == nil {
		*function, b.err = cortado.Func[F](b.ctx, b.vm, method)
	}
}

func newAPI(ctx context.Context, vm *cortado.VM) (*api, error) {
	a, b := &api{vm: vm}, &binder{ctx: ctx, vm: vm}
	bind(b, &a.prepare, "java.sql.Connection.prepareStatement")
	bind(b, &a.prepareForKeys, "java.sql.Connection.prepareStatement")
	bind(b, &a.execute, "java.sql.PreparedStatement.execute")
	bind(b, &a.updateCount, "java.sql.Statement.getUpdateCount")
	bind(b, &a.resultSet, "java.sql.Statement.getResultSet")
	bind(b, &a.generatedKeys, "java.sql.Statement.getGeneratedKeys")
	bind(b, &a.moreResults, "java.sql.Statement.getMoreResults")
	bind(b, &a.close, "java.lang.AutoCloseable.close")
	bind(b, &a.setBool, "java.sql.PreparedStatement.setBoolean")
	bind(b, &a.setInt, "java.sql.PreparedStatement.setLong")
	bind(b, &a.setFloat, "java.sql.PreparedStatement.setDouble")
	bind(b, &a.setString, "java.sql.PreparedStatement.setString")
	bind(b, &a.setBytes, "java.sql.PreparedStatement.setBytes")
	bind(b, &a.next, "java.sql.ResultSet.next")
	bind(b, &a.wasNull, "java.sql.ResultSet.wasNull")
	bind(b, &a.getBool, "java.sql.ResultSet.getBoolean")
	bind(b, &a.getInt, "java.sql.ResultSet.getLong")
	bind(b, &a.getFloat, "java.sql.ResultSet.getDouble")
	bind(b, &a.getString, "java.sql.ResultSet.getString")
	bind(b, &a.getBytes, "java.sql.ResultSet.getBytes")
	bind(b, &a.getTimestamp, "java.sql.ResultSet.getTimestamp")
	bind(b, &a.metadata, "java.sql.ResultSet.getMetaData")
	bind(b, &a.columnCount, "java.sql.ResultSetMetaData.getColumnCount")
	bind(b, &a.columnType, "java.sql.ResultSetMetaData.getColumnType")
	bind(b, &a.columnLabel, "java.sql.ResultSetMetaData.getColumnLabel")
	bind(b, &a.typeName, "java.sql.ResultSetMetaData.getColumnTypeName")
	bind(b, &a.isSigned, "java.sql.ResultSetMetaData.isSigned")
	bind(b, &a.sqlState, "java.sql.SQLException.getSQLState")
	bind(b, &a.errorCode, "java.sql.SQLException.getErrorCode")
	return a, b.err
}

// discard closes a Java object, if there is one, and lets go of it.
func (a *api) discard(closeable object) error {
	if closeable.IsNull() {
		return nil
	}
	defer closeable.Release()
	return a.close(closeable)
}

// ask calls one of the rarer methods.
func ask[T any](ctx context.Context, receiver object, method string, args ...any) (T, error) {
	result, err := receiver.Call(ctx, method, args...)
	if err != nil {
		return *new(T), err
	}
	return cortado.As[T](result)
}

func tell(ctx context.Context, receiver object, method string, args ...any) error {
	_, err := receiver.Call(ctx, method, args...)
	return err
}
