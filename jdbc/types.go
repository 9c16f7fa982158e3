package jdbc

import (
	"context"
	"database/sql/driver"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cortadovm/cortado"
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
	read    func(c *conn, results object, at int) (driver.Value, error)
}

func (c *conn) columnOf(metadata object, at int) (column, error) {
	t, err := c.columnType(metadata, at)
	switch t {
	case typeBoolean, typeBit:
		return column{t, reflect.TypeFor[bool](), readBool}, err
	case typeBigInt:
		if signed, err := c.isSigned(metadata, at); !signed && err == nil {
			break // int64 may be too small
		}
		fallthrough
	case typeTinyInt, typeSmallInt, typeInteger:
		return column{t, reflect.TypeFor[int64](), readInt}, err
	case typeReal, typeFloat, typeDouble:
		return column{t, reflect.TypeFor[float64](), readFloat}, err
	case typeBinary:
		if name, _ := c.typeName(metadata, at); strings.EqualFold(name, "UUID") {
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
func orNull[T comparable](c *conn, results object, value T, err error) (driver.Value, error) {
	if value == *new(T) && err == nil {
		if null, err := c.wasNull(results); null || err != nil {
			return nil, err
		}
	}
	return value, err
}

func readBool(c *conn, results object, at int) (driver.Value, error) {
	value, err := c.getBool(results, at)
	return orNull(c, results, value, err)
}

func readInt(c *conn, results object, at int) (driver.Value, error) {
	value, err := c.getInt(results, at)
	return orNull(c, results, value, err)
}

func readFloat(c *conn, results object, at int) (driver.Value, error) {
	value, err := c.getFloat(results, at)
	return orNull(c, results, value, err)
}

func readString(c *conn, results object, at int) (driver.Value, error) {
	value, err := c.getString(results, at)
	if value == nil {
		return nil, err
	}
	return *value, err
}

func readBytes(c *conn, results object, at int) (driver.Value, error) {
	value, err := c.getBytes(results, at)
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

func readArray(_ *conn, results object, at int) (driver.Value, error) {
	array, err := results.Call(context.Background(), "getArray", at)
	if err != nil || array.IsNull() {
		return nil, err
	}
	defer array.Release()
	return readObject[[]any](array.Call(context.Background(), "getArray"))
}

func readZoned(_ *conn, results object, at int) (driver.Value, error) {
	return readObject[time.Time](results.Call(context.Background(), "getObject", at))
}

// utc returns the calendar in which values without a zone are read and written. Like Go's, it is
// Gregorian in every century. Not every driver knows java.time, but all take a calendar.
func (c *conn) utc() (object, error) {
	if !c.calendar.IsNull() {
		return c.calendar, nil
	}
	ctx := context.Background()
	zone, err := c.vm.Call(ctx, "java.util.TimeZone.getTimeZone", "UTC")
	if err != nil {
		return zone, err
	}
	calendar, err := c.vm.New(ctx, "java.util.GregorianCalendar", zone)
	if err == nil {
		err = tell(ctx, calendar, "setGregorianChange", time.UnixMilli(math.MinInt64/2))
	}
	if err == nil {
		c.calendar = calendar
	}
	return calendar, err
}

func readTimestamp(c *conn, results object, at int) (driver.Value, error) {
	calendar, err := c.utc()
	if err != nil {
		return nil, err
	}
	return readObject[time.Time](c.getTimestamp(results, at, calendar))
}

// readTime gives a time of day the date that time.Parse would.
func readTime(c *conn, results object, at int) (driver.Value, error) {
	value, err := readTimestamp(c, results, at)
	if t, ok := value.(time.Time); ok {
		return time.Date(0, 1, 1, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC), err
	}
	return nil, err
}

func (s *stmt) setTime(at int, t time.Time) error {
	switch s.typeOf(at) {
	case typeZonedTime, typeZonedStamp:
		return s.setAs(at, "java.time.OffsetDateTime", t)
	case typeDate: // these two are what the clock on the wall says, and no instant
		t = time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
	case typeTime:
		t = time.Date(1970, 1, 1, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
	default:
	}
	calendar, err := s.conn.utc()
	if err != nil {
		return err
	}
	return tell(context.Background(), s.object, "setTimestamp", at, t, calendar)
}
