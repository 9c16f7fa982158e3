package jdbc

import (
	"context"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/interop"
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
	generatedKeys  func(statement object) (object, error)
	moreResults    func(statement object) (bool, error)
	close          func(closeable object) error

	setBool   func(statement object, at int, value bool) error
	setInt    func(statement object, at int, value int64) error
	setFloat  func(statement object, at int, value float64) error
	setString func(statement object, at int, value string) error
	setBytes  func(statement object, at int, value []byte) error

	getBytes     func(results object, at int) ([]byte, error)
	getTimestamp func(results object, at int, calendar object) (object, error)

	resultSet interop.Getter // of a Statement
	// Of a ResultSet.
	next, wasNull, getBool, getInt, getFloat, getString, metadata interop.Getter
	// Of its metadata.
	columnCount, columnType, columnLabel, typeName, isSigned interop.Getter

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

func (b *binder) getter(class, method string) (g interop.Getter) {
	var mirror object
	if b.err == nil {
		mirror, b.err = b.vm.Class(b.ctx, class)
	}
	if b.err == nil {
		g, b.err = interop.Value(mirror).Getter(b.ctx, method)
	}
	return g
}

func newAPI(ctx context.Context, vm *cortado.VM) (*api, error) {
	a, b := &api{vm: vm}, &binder{ctx: ctx, vm: vm}
	bind(b, &a.prepare, "java.sql.Connection.prepareStatement")
	bind(b, &a.prepareForKeys, "java.sql.Connection.prepareStatement")
	bind(b, &a.execute, "java.sql.PreparedStatement.execute")
	bind(b, &a.updateCount, "java.sql.Statement.getUpdateCount")
	a.resultSet = b.getter("java.sql.Statement", "getResultSet()")
	bind(b, &a.generatedKeys, "java.sql.Statement.getGeneratedKeys")
	bind(b, &a.moreResults, "java.sql.Statement.getMoreResults")
	bind(b, &a.close, "java.lang.AutoCloseable.close")
	bind(b, &a.setBool, "java.sql.PreparedStatement.setBoolean")
	bind(b, &a.setInt, "java.sql.PreparedStatement.setLong")
	bind(b, &a.setFloat, "java.sql.PreparedStatement.setDouble")
	bind(b, &a.setString, "java.sql.PreparedStatement.setString")
	bind(b, &a.setBytes, "java.sql.PreparedStatement.setBytes")
	a.next = b.getter("java.sql.ResultSet", "next()")
	a.wasNull = b.getter("java.sql.ResultSet", "wasNull()")
	a.getBool = b.getter("java.sql.ResultSet", "getBoolean(int)")
	a.getInt = b.getter("java.sql.ResultSet", "getLong(int)")
	a.getFloat = b.getter("java.sql.ResultSet", "getDouble(int)")
	a.getString = b.getter("java.sql.ResultSet", "getString(int)")
	bind(b, &a.getBytes, "java.sql.ResultSet.getBytes")
	bind(b, &a.getTimestamp, "java.sql.ResultSet.getTimestamp")
	a.metadata = b.getter("java.sql.ResultSet", "getMetaData()")
	a.columnCount = b.getter("java.sql.ResultSetMetaData", "getColumnCount()")
	a.columnType = b.getter("java.sql.ResultSetMetaData", "getColumnType(int)")
	a.columnLabel = b.getter("java.sql.ResultSetMetaData", "getColumnLabel(int)")
	a.typeName = b.getter("java.sql.ResultSetMetaData", "getColumnTypeName(int)")
	a.isSigned = b.getter("java.sql.ResultSetMetaData", "isSigned(int)")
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
