package jdbc

import (
	"context"
	"database/sql/driver"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/interop"
)

// sqlType is one of the constants of java.sql.Types.
type sqlType int32

const (
	typeLongNVarchar  sqlType = -16
	typeNChar         sqlType = -15
	typeNVarchar      sqlType = -9
	typeBit           sqlType = -7
	typeTinyInt       sqlType = -6
	typeBigInt        sqlType = -5
	typeLongVarBinary sqlType = -4
	typeVarBinary     sqlType = -3
	typeBinary        sqlType = -2
	typeLongVarchar   sqlType = -1
	typeChar          sqlType = 1
	typeNumeric       sqlType = 2
	typeDecimal       sqlType = 3
	typeInteger       sqlType = 4
	typeSmallInt      sqlType = 5
	typeFloat         sqlType = 6
	typeReal          sqlType = 7
	typeDouble        sqlType = 8
	typeVarchar       sqlType = 12
	typeBoolean       sqlType = 16
	typeDate          sqlType = 91
	typeTime          sqlType = 92
	typeTimestamp     sqlType = 93
	typeJavaObject    sqlType = 2000
	typeArray         sqlType = 2003
	typeBlob          sqlType = 2004
	typeClob          sqlType = 2005
	typeNClob         sqlType = 2011
	typeZonedTime     sqlType = 2013
	typeZonedStamp    sqlType = 2014
)

func (t sqlType) hasLength() bool {
	return slices.Contains([]sqlType{
		typeChar, typeVarchar, typeLongVarchar, typeClob, typeNChar, typeNVarchar, typeLongNVarchar, typeNClob,
		typeBinary, typeVarBinary, typeLongVarBinary, typeBlob,
	}, t)
}

// column is how the values of one column are read.
type column struct {
	sqlType sqlType
	goType  reflect.Type
	read    func(r row, at int) (driver.Value, error)
}

// row is a ResultSet in the middle of a [interop.Value.Read].
type row struct {
	*conn
	results object
	reader  interop.Reader
}

func (c *conn) columnOf(metadata interop.Reader, at int) (column, error) {
	number, err := metadata.Int(c.columnType, at)
	t := sqlType(number)
	switch t {
	case typeBoolean, typeBit:
		return column{t, reflect.TypeFor[bool](), readBool}, err
	case typeBigInt:
		var signed int64
		if signed, err = metadata.Int(c.isSigned, at); signed == 0 {
			break // int64 may be too small
		}
		fallthrough
	case typeTinyInt, typeSmallInt, typeInteger:
		return column{t, reflect.TypeFor[int64](), readInt}, err
	case typeReal, typeFloat, typeDouble:
		return column{t, reflect.TypeFor[float64](), readFloat}, err
	case typeBinary:
		var name string
		if name, _, err = metadata.String(c.typeName, at); strings.EqualFold(name, "UUID") {
			break
		}
		fallthrough
	case typeVarBinary, typeLongVarBinary, typeBlob, typeJavaObject:
		return column{t, reflect.TypeFor[[]byte](), readBytes}, err
	case typeDate, typeTimestamp:
		return column{t, reflect.TypeFor[time.Time](), readTimestamp}, err
	case typeTime:
		return column{t, reflect.TypeFor[time.Time](), readTime}, err
	case typeZonedTime, typeZonedStamp:
		return column{t, reflect.TypeFor[time.Time](), readZoned}, err
	case typeArray:
		return column{t, reflect.TypeFor[[]any](), readArray}, err
	default:
	}
	return column{t, reflect.TypeFor[string](), readString}, err
}

// orNull asks whether a value was NULL only if it is the zero that stands for that.
func orNull[T comparable](r row, value T, err error) (driver.Value, error) {
	if value == *new(T) && err == nil {
		if null, err := r.reader.Int(r.wasNull, 0); null != 0 || err != nil {
			return nil, err
		}
	}
	return value, err
}

func readBool(r row, at int) (driver.Value, error) {
	value, err := r.reader.Int(r.getBool, at)
	return orNull(r, value != 0, err)
}

func readInt(r row, at int) (driver.Value, error) {
	value, err := r.reader.Int(r.getInt, at)
	return orNull(r, value, err)
}

func readFloat(r row, at int) (driver.Value, error) {
	value, err := r.reader.Double(r.getFloat, at)
	return orNull(r, value, err)
}

func readString(r row, at int) (driver.Value, error) {
	value, ok, err := r.reader.String(r.getString, at)
	if !ok {
		return nil, err
	}
	return value, err
}

func readBytes(r row, at int) (driver.Value, error) {
	value, err := r.getBytes(r.results, at)
	if value == nil {
		return nil, err
	}
	return value, err
}

// readObject converts and releases what a getter has returned.
func readObject[T any](value object, err error) (driver.Value, error) {
	if err != nil || value.IsNull() {
		return nil, err
	}
	defer value.Release()
	return cortado.As[T](value)
}

func readArray(r row, at int) (driver.Value, error) {
	array, err := r.results.Call(context.Background(), "getArray", at)
	if err != nil || array.IsNull() {
		return nil, err
	}
	defer array.Release()
	return readObject[[]any](array.Call(context.Background(), "getArray"))
}

func readZoned(r row, at int) (driver.Value, error) {
	return readObject[time.Time](r.results.Call(context.Background(), "getObject", at))
}
