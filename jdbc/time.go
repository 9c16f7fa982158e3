package jdbc

import (
	"context"
	"database/sql/driver"
	"math"
	"time"
)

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

func readTimestamp(r row, at int) (driver.Value, error) {
	calendar, err := r.utc()
	if err != nil {
		return nil, err
	}
	return readObject[time.Time](r.getTimestamp(r.results, at, calendar))
}

// readTime gives a time of day the date that time.Parse would.
func readTime(r row, at int) (driver.Value, error) {
	value, err := readTimestamp(r, at)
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
