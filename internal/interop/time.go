package interop

import (
	"reflect"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/vm"
)

const (
	instant        = "java/time/Instant"
	zonedDateTime  = "java/time/ZonedDateTime"
	offsetDateTime = "java/time/OffsetDateTime"
	localDateTime  = "java/time/LocalDateTime"
	localDate      = "java/time/LocalDate"
	localTime      = "java/time/LocalTime"
	offsetTime     = "java/time/OffsetTime"
	zoneOffset     = "java/time/ZoneOffset"
	date           = "java/util/Date"
	timestamp      = "java/sql/Timestamp"
)

func (s *session) timeWay(to *vm.Class) (way, error) {
	if to.Name() == timestamp { // not of the bootstrap loader
		from, err := s.t.FindMethod(to, "from", "(Ljava/time/Instant;)Ljava/sql/Timestamp;")
		return way{cost: wrapped + 2, convert: func(s *session, v reflect.Value) (vm.Value, error) {
			x := script{t: s.t, err: s.t.Initialise(to)}
			if moment := newTime(&x, instant, v); x.err == nil {
				return s.t.Call(from, moment.arg())
			}
			return vm.Value{}, x.err
		}}, err
	}
	return s.classWay(to, []string{instant, zonedDateTime, offsetDateTime, date, localDateTime, localDate, localTime}, newTime)
}

func newTime(x *script, class string, v reflect.Value) result {
	t, _ := reflect.TypeAssert[time.Time](v)
	moment := x.static(instant, "ofEpochSecond", "(JJ)Ljava/time/Instant;", vm.Long(t.Unix()), vm.Long(int64(t.Nanosecond())))
	switch class {
	case instant:
		return moment
	case date:
		return x.static(date, "from", "(Ljava/time/Instant;)Ljava/util/Date;", moment.arg())
	}
	_, offset := t.Zone()
	zone := x.static(zoneOffset, "ofTotalSeconds", "(I)Ljava/time/ZoneOffset;", vm.Int(int32(offset)))
	if name := t.Location().String(); class == zonedDateTime && strings.Contains(name, "/") && x.err == nil {
		id := x.hold(x.t.NewString(name))
		if region := x.static("java/time/ZoneId", "of", "(Ljava/lang/String;)Ljava/time/ZoneId;", id.arg()); x.err == nil {
			zone = region
		} else if x.t.Threw(x.err, "java/time/DateTimeException") { // a zone that only Go knows keeps its offset
			x.err = nil
			x.t.Catch()
		}
	}
	return x.static(class, "ofInstant", "(Ljava/time/Instant;Ljava/time/ZoneId;)L"+class+";", moment.arg(), zone.arg())
}

// timeOf reads a date or a time. One without a zone is taken to be in UTC, and one without a
// date to be on the first day of year 0, as time.Parse has it.
func (s *session) timeOf(x *script, source result) (t time.Time, ok bool) {
	const secondsPerDay = 24 * 60 * 60
	number := func(of result, getter string) int { return int(x.call(of, getter, "()I").Int()) }
	zone := func() *time.Location {
		if offset := number(x.call(source, "getOffset", "()Ljava/time/ZoneOffset;"), "getTotalSeconds"); offset != 0 {
			return time.FixedZone("", offset)
		}
		return time.UTC
	}
	part := func(getter, class string) time.Time {
		t, _ := s.timeOf(x, x.call(source, getter, "()L"+class+";"))
		return t
	}
	clock := func(day time.Time, in *time.Location) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day(),
			number(source, "getHour"), number(source, "getMinute"), number(source, "getSecond"), number(source, "getNano"), in)
	}
	if x.err != nil {
		return t, true
	}
	switch c := s.t.ClassOf(source.ref()); {
	case c.Name() == instant:
		t = time.Unix(x.call(source, "getEpochSecond", "()J").Long(), int64(number(source, "getNano"))).UTC()
	case c.Name() == offsetDateTime:
		t = part("toInstant", instant).In(zone())
	case c.Name() == zonedDateTime:
		t = part("toInstant", instant).In(zone())
		id := x.text(x.call(x.call(source, "getZone", "()Ljava/time/ZoneId;"), "getId", "()Ljava/lang/String;"))
		if region, err := remember(s.env, zoneKey(id), func() (*time.Location, error) { return time.LoadLocation(id) }); err == nil {
			t = t.In(region)
		}
	case c.Name() == localDate:
		t = time.Unix(x.call(source, "toEpochDay", "()J").Long()*secondsPerDay, 0).UTC()
	case c.Name() == localDateTime:
		t = clock(part("toLocalDate", localDate), time.UTC)
	case c.Name() == localTime:
		t = clock(time.Time{}.AddDate(-1, 0, 0), time.UTC)
	case c.Name() == offsetTime:
		t = clock(time.Time{}.AddDate(-1, 0, 0), zone())
	case c.Name() == timestamp || s.isA(c, "java/util/Calendar"):
		t = part("toInstant", instant)
	case s.isA(c, date):
		t = time.UnixMilli(x.call(source, "getTime", "()J").Long()).UTC()
	default:
		return t, false
	}
	return t, true
}

type zoneKey string
